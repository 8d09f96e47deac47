package classifier_test

import (
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
	"prodgate/classifier/tools"
)

// digests returns those of a line's asks, or nil if it is not asked about.
func digests(m *testbed.Machine, line string) (all []string) {
	if j := m.Judge(line); j.Verdict == effect.Ask {
		for _, e := range j.Stops() {
			all = append(all, e.Digest())
		}
	}
	return all
}

func covers(approved, sent []string) bool {
	return sent != nil && !slices.ContainsFunc(sent, func(digest string) bool { return !slices.Contains(approved, digest) })
}

func TestChangingAnyArgumentChangesTheDigest(t *testing.T) {
	m, tried := testbed.New(t), 0
	for _, family := range tools.Families {
		for _, declared := range family.Tools {
			for _, line := range slices.Concat(declared.Examples.Write, declared.Examples.Unknown, declared.Examples.Ask) {
				approved := digests(m, line)
				if !covers(approved, digests(m, line)) {
					t.Errorf("%s: its own digest does not cover it", line)
				}
				for _, end := range argumentEnds(line) {
					tried++
					if changed := line[:end] + "7" + line[end:]; covers(approved, digests(m, changed)) {
						t.Errorf("%s\n  also covers %s", line, changed)
					}
				}
			}
		}
	}
	if tried < 2000 {
		t.Errorf("only %d changes were tried", tried)
	}
}

// argumentEnds returns where each argument ends, if line is one simple command. In a longer line, some are harmless.
func argumentEnds(line string) (ends []int) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 {
		return nil
	}
	if call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		for _, word := range call.Args[1:] {
			ends = append(ends, int(word.End().Offset()))
		}
	}
	return ends
}

func TestOnlySpellingMayDiffer(t *testing.T) {
	m := testbed.New(t)
	m.Write("app.yaml", "kind: Deployment\nmetadata: {name: cart}\n")
	m.Write("chart/values.yaml", "replicas: 2\n")
	for approved, retyped := range map[string]string{
		"kubectl --context prod -n store scale deploy/cart --replicas=3": "date; kubectl scale deploy/cart --replicas 3 --namespace=store --context=oncall | tail -1",
		"aws --profile prod s3 cp app.yaml s3://carts/ --acl private":    "AWS_PROFILE=oncall aws s3 cp app.yaml s3://carts/ --acl=private",
	} {
		if !covers(digests(m, approved), digests(m, "PRODGATE_OK=1 "+retyped)) {
			t.Errorf("%s does not cover %s", approved, retyped)
		}
	}
	for approved, other := range map[string]string{
		"helm --kube-context prod upgrade a chart --set a=1 --set a=2":               "helm --kube-context prod upgrade a chart --set a=2 --set a=1",
		"TF_WORKSPACE=flagship TF_VAR_size=2 terraform apply":                        "TF_WORKSPACE=flagship TF_VAR_size=0 terraform apply",
		"echo 'DELETE FROM a WHERE id = 1' | psql -h db.main.corp.example":           "echo 'DELETE FROM a WHERE id = 2' | psql -h db.main.corp.example",
		"for n in 1 2; do kubectl --context prod scale deploy/a --replicas=$n; done": "for n in 1 0; do kubectl --context prod scale deploy/a --replicas=$n; done",
		"kubectl --context prod delete pod $(list-pods --failed)":                    "kubectl --context prod delete pod $(list-pods --all)",
		"echo 'mode: enforce' >> .prodgate.yaml":                                     "echo 'mode: observe' >> .prodgate.yaml",
	} {
		if covers(digests(m, approved), digests(m, other)) {
			t.Errorf("%s covers %s", approved, other)
		}
	}
	for line, file := range map[string]string{
		"kubectl --context prod apply -f app.yaml": "app.yaml", "helm --kube-context prod upgrade a ./chart": "chart/values.yaml",
		"aws --profile prod lambda invoke --function-name a --payload file://event.json out": "event.json", "rm -r drafts": "drafts/new.txt",
	} {
		approved := digests(m, line)
		if m.Write(file, "kind: Deployment\nmetadata: {name: cart}\n# changed\n"); approved == nil || covers(approved, digests(m, line)) {
			t.Errorf("%s is still covered once %s has changed", line, file)
		}
	}
}
