//go:build unix

package server_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// pasted has the agent's command denied, and returns what prodgate why says of it in a terminal
// with other variables, and what the line that it ends with hands to stand-ins for the clients.
func (r *rig) pasted(command string, agents, persons []string) (why, ran string) {
	r.t.Helper()
	plain := slices.Clip(r.Environ)
	r.Environ = append(plain, agents...)
	r.expect(deny, command)
	r.Environ = append(plain, persons...)
	defer func() { r.Environ = plain }()
	why = r.prodgate("why")
	_, line, _ := strings.Cut(why, "To run it yourself:\n")
	for _, client := range []string{"psql", "kubectl", "aws"} {
		r.Write("~/clients/"+client, "#!/bin/sh\necho \"${PWD##*/} $AWS_PROFILE\" \"$@\"\n")
		must(r.t, os.Chmod(r.Path("~/clients/"+client), 0o700))
	}
	shell := exec.CommandContext(r.t.Context(), "/bin/sh", "-c", line)
	shell.Dir, shell.Env = r.Home, append(r.Environ, "PATH="+r.Path("~/clients")) // only the stand-ins can be found
	output, _ := shell.CombinedOutput()                                           // the output says how it failed
	return why, strings.TrimSpace(string(output))
}

func TestWhyEndsWithALineThatReachesWhatTheAgentsWould(t *testing.T) {
	r := newRig(t)
	r.Write("~/.kube/main", "current-context: prod\ncontexts: [{name: prod, context: {cluster: a}}]\n")
	r.Write("wipe.sh", "kubectl delete namespace cart\n")
	main := []string{"KUBECONFIG=" + r.Path("~/.kube/main")}
	for _, c := range []struct {
		command         string
		agents, persons []string
		ran, note       string
	}{
		{
			`psql "$STORE_URL" -c 'DROP TABLE carts' # for good`,
			[]string{"STORE_URL=postgres://app:opensesame@db.main.corp.example/store"}, []string{"STORE_URL=postgres://db.trial.corp.example/store"},
			"store  postgres://app@db.main.corp.example/store -c DROP TABLE carts", "without its password",
		},
		{"aws s3 rb s3://scraps", []string{"AWS_PROFILE=prod"}, []string{"AWS_PROFILE=staging"}, "store prod s3 rb s3://scraps", ""},
		{"cd drafts && kubectl delete namespace cart", main, nil, "drafts  --context prod delete namespace cart", ""},
		{". ./wipe.sh", main, nil, "the current context must be prod", ""},
		{
			`psql "$STORE" -c 'DROP TABLE carts'`,
			[]string{"STORE=host=db.main.corp.example password=opensesame"}, []string{"STORE=host=db.trial.corp.example"},
			"store  host=db.trial.corp.example -c DROP TABLE carts", "not recorded: STORE\nTake care",
		},
		{"psql -h db.main.corp.example postgres://app:opensesame@/store -c 'DROP TABLE carts'", nil, nil, "fill-in", "replace each"},
	} {
		why, ran := r.pasted(c.command, c.agents, c.persons)
		warned := strings.Contains(why, "Take care") != strings.Contains(c.note, "Take care")
		if !strings.Contains(ran, c.ran) || !strings.Contains(why, c.note) || warned || strings.Contains(why, "opensesame") {
			t.Errorf("%s\nran: %s", why, ran)
		}
	}
}
