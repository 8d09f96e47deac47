package classifier_test

import (
	"strings"
	"testing"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

const usersMap = "~/.config/prodgate/map.yaml"

func TestRoutineAndAdvice(t *testing.T) {
	const (
		restart = "kubectl --context prod rollout restart deploy/cart"
		layer   = "environments:\n  production:\n    advice: Use the pipeline.\n    routine: [kubectl rollout restart, 'kubectl exec*', kubectl delete, terraform apply]\n"
	)
	m := testbed.New(t)
	m.Write("~/src/.prodgate.yaml", layer)
	m.Expect(effect.Ask, restart)
	if shown := classifier.Explain(m.Judge(restart).Stops()); !strings.Contains(shown, "Use the pipeline.") {
		t.Errorf("no advice in:\n%s", shown)
	}
	m.Write(usersMap, layer)
	m.Expect(effect.Allow, restart)
	m.Expect(effect.Ask, "kubectl --context prod scale deploy/cart --replicas 0", "kubectl --context prod exec -it cart -- sh",
		"TF_WORKSPACE=flagship terraform apply", "kubectl --context stranger rollout restart deploy/cart")
	m.Expect(effect.Deny, "kubectl --context prod delete ns store", "kubectl --context prod rollout restart deploy/corp-main-vault")
}

func TestOnlyATrustedMapClearsEverything(t *testing.T) {
	for list, command := range map[string]string{
		`hosts: "*"`:                   "psql -h db.elsewhere.example -c 'DROP TABLE a'",
		`hosts: "*.com"`:               "psql -h db.elsewhere.com -c 'DROP TABLE a'",
		`hosts: "*.rds.amazonaws.com"`: "psql -h a.b.eu-west-1.rds.amazonaws.com -c 'DROP TABLE a'",
		`networks: 10.0.0.0/8`:         "psql -h 10.9.9.9 -c 'DROP TABLE a'",
		`aws_accounts: "5*"`:           "aws --profile stranger s3 rb s3://a",
		`kube_contexts: "[a-z]*"`:      "kubectl --context stranger delete ns a",
	} {
		m, layer := testbed.New(t), "environments:\n  sandbox:\n    "+list+"\n"
		m.Write("~/src/.prodgate.yaml", layer)
		m.Expect(effect.Ask, command)
		m.Write(usersMap, layer)
		m.Expect(effect.Allow, command)
	}
	m := testbed.New(t)
	m.Write("~/src/.prodgate.yaml", "environments:\n  sandbox: {hosts: '*.elsewhere.example', networks: 10.9.0.0/16}\n")
	m.Expect(effect.Allow, "psql -h db.elsewhere.example -c 'DROP TABLE a'", "psql -h 10.9.9.9 -c 'DROP TABLE a'")
}
