package remote_test

import (
	"strings"
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

func TestClustersBehindOneTeleportProxyAreToldApart(t *testing.T) {
	m := testbed.New(t)
	var contexts, users string
	for _, cluster := range []string{"blue", "green", "grey"} {
		named := strings.NewReplacer("NAME", "gate.corp.example-"+cluster, "CLUSTER", cluster)
		contexts += named.Replace("- {name: NAME, context: {cluster: gate, user: NAME}}\n")
		users += named.Replace("- {name: NAME, user: {exec: {command: tsh, args: [kube, credentials, --kube-cluster=CLUSTER]}}}\n")
	}
	m.Write("~/.kube/config", "current-context: gate.corp.example-green\nclusters: [{name: gate, cluster: {server: 'https://gate.corp.example'}}]\n"+
		"contexts:\n"+contexts+"users:\n"+users)
	m.Write("~/.config/prodgate/map.yaml", "environments: {production: {kube_contexts: ['*-blue']}, staging: {kube_contexts: ['*-green']}}")
	const wipe = "kubectl delete ns store"
	m.Expect(effect.Allow, wipe, "tsh kube login green && "+wipe)
	m.Expect(effect.Ask, "tsh kube login grey && "+wipe)
	m.Expect(effect.Deny, "tsh kube login blue && "+wipe)
}
