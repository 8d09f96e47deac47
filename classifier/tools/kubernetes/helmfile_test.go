package kubernetes_test

import (
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

func TestHelmfileFollowsBasesAndNestedStates(t *testing.T) {
	m := testbed.New(t)
	m.Write("helmfile.yaml", "helmfiles: [path: apps/*/helmfile.yaml, helmfile.yaml]\n")
	m.Write("apps/web/helmfile.yaml", "bases: [../../common.yaml]\n---\nreleases: [name: web]\n")
	m.Write("common.yaml", "environments: {blue: {kubeContext: oncall}, green: {kubeContext: staging}}\n")
	m.Expect(effect.Allow, "helmfile -e green destroy")
	m.Expect(effect.Deny, "helmfile -e blue destroy")
	m.Expect(effect.Ask, "mv common.yaml other.yaml && helmfile -e green destroy")
}
