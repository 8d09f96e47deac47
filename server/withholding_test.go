//go:build unix

package server_test

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"prodgate/server/withhold"
)

const (
	suite      = "pytest -q"
	withheld   = "~/.local/state/prodgate/withheld"
	mainSecret = "s3cr3t-of-main"
)

// A talk is a conversation of Claude Code's, in a project that has a client of AWS.
type talk struct{ *rig }

func newTalk(t *testing.T, environ ...string) talk {
	r := newRig(t)
	r.Environ = append(r.Environ, environ...)
	r.Write("requirements.txt", "boto3\npytest\n")
	r.Write("store.py", "import boto3\n")
	r.Write("bin/mend", "\x7fELF\x00")
	r.Write("~/.claude/session-env/talk/.keep", "")
	plain := r.Environ
	r.Setenv("CLAUDE_ENV_FILE", r.Path("~/.claude/session-env/talk/sessionstart-hook-0.sh"))
	r.hook(r.event("", fields{"hook_event_name": "SessionStart"}))
	r.Environ = plain
	return talk{r}
}

func (k talk) withholdProduction() {
	k.Write("~/.config/prodgate/map.yaml", "version: 1\nenvironments:\n  production:\n    production: true\n    withhold: true\n")
}

// run shows the hook a command, and returns the variables that its shell would have. The command is never reached.
func (k talk) run(want, command string, ending fields) (variables map[string]string, told string) {
	k.t.Helper()
	call := fields{"tool_use_id": rand.Text()}
	k.expect(want, command, call)
	shell := exec.Command("bash", "-c", withhold.Open(k.Path("~/.local/state/prodgate"), "talk").ShellLine("env && exit", command))
	shell.Env, variables = k.Environ, map[string]string{}
	output, err := shell.Output()
	must(k.t, err)
	for line := range strings.Lines(string(output)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		variables[name] = value
	}
	return variables, k.end(command, call, ending)
}

func (k talk) end(command string, more ...fields) string {
	hook := k.command("prodgate-hook")
	hook.Stdin = strings.NewReader(string(k.event(command, append(more, fields{"hook_event_name": "PostToolUse"})...)))
	output, err := hook.Output()
	must(k.t, err)
	return gjson.GetBytes(output, "hookSpecificOutput.additionalContext").Str
}

func (k talk) expectSwap(want string, swapped bool, commands ...string) {
	k.t.Helper()
	for _, command := range commands {
		if variables, _ := k.run(want, command, nil); (variables["AWS_CONFIG_FILE"] != "") != swapped {
			k.t.Errorf("%s: swapped is not %v", command, swapped)
		}
	}
}

func TestTheShellsAWSIdentityIsWithheld(t *testing.T) {
	k := newTalk(t, "AWS_PROFILE=prod")
	if got := k.expect(ask, suite); !strings.Contains(got.reason, "has shown yet") {
		t.Errorf("before any command has run: %s", got.reason)
	}
	k.expectSwap(pass, false, "ls", "aws s3 ls")
	k.expectSwap(pass, true, suite, "cd . && pytest -k 'a or b' 2>&1 | tail -5", "aws --profile staging s3 ls; "+suite, "./bin/mend")
	k.expectSwap(ask, false,
		"aws s3 ls && "+suite, "tox", "sudo "+suite, "env -i AWS_PROFILE=prod HOME=$HOME /usr/bin/pytest", "unset AWS_CONFIG_FILE; "+suite,
		"AWS_PROFILE=oncall "+suite, restart+"; "+suite, suite+" >nul")
	k.expect(ask, suite, fields{"tool_name": "Monitor"})
	k.expect(ask, suite, fields{"session_id": "another"})

	variables, _ := k.run(pass, suite, nil)
	if config, err := os.ReadFile(variables["AWS_CONFIG_FILE"]); err != nil || strings.Contains(string(config), "500000000001") ||
		!strings.Contains(string(config), "[profile staging]\nsso_session = corp") || variables["KUBECONFIG"] != "" {
		t.Errorf("%v, %v\n%s", err, variables, config)
	}

	k.Write("~/.claude/session-env/talk/cwdchanged-hook-0.sh", "export AWS_CONFIG_FILE=~/.aws/config\n")
	k.expect(ask, suite)
	k.Write("~/.claude/session-env/talk/cwdchanged-hook-0.sh", "export EDITOR=vi\n")
	k.expectSwap(pass, true, suite)
	k.Write("~/.claude/settings.json", `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "shorten"}]}]}}`)
	k.expectSwap(ask, false, suite)
	k.Write("~/.config/prodgate/map.yaml", "version: 1\nmode: observe\n")
	k.expectSwap(pass, false, suite)
}

func TestAfterAnAttemptTheLineAsks(t *testing.T) {
	k := newTalk(t, "AWS_PROFILE=prod")
	k.run(pass, "ls", nil)
	if _, told := k.run(pass, suite, fields{"error": "Exit code 1\nassert 1 == 2"}); told != "" {
		t.Errorf("an ordinary failure was taken for an attempt: %s", told)
	}
	if _, told := k.run(pass, suite, fields{"error": "An error occurred (InvalidAccessKeyId)"}); !strings.Contains(told, "will ask the user") {
		t.Errorf("the model was told %q", told)
	}
	if !slices.Contains(k.logged("event"), "withheld") {
		t.Error("the attempt is not in the log")
	}
	k.expectSwap(ask, false, suite+" | tail")
	k.prodgate("approve", k.code(k.expect(deny, suite, held)))
	k.expectSwap(pass, false, suite)
}

func TestAnApprovalOutranksTheSwap(t *testing.T) {
	k := newTalk(t, "AWS_PROFILE=prod")
	k.prodgate("approve", k.code(k.expect(deny, suite, held)))
	k.run(pass, "ls", nil)
	k.expectSwap(pass, false, suite)
	k.expectSwap(pass, true, suite)
}

func TestASwapThatWasMissedIsNotTrustedAgain(t *testing.T) {
	k := newTalk(t, "AWS_PROFILE=prod")
	k.run(pass, "ls", nil)
	call := fields{"tool_use_id": "unseen"}
	k.expect(pass, suite, call)
	k.expect(deny, suite, fields{"agent_id": "helper"})
	if told := k.end(suite, call); !strings.Contains(told, "meant to withhold") {
		t.Errorf("the model was told %q", told)
	}
	k.expect(ask, "./bin/mend")
}

func TestAnEnvironmentIsWithheldByTheMap(t *testing.T) {
	k := newTalk(t, "REPORTS=postgres://store:"+mainSecret+"@db.main.corp.example/store", "TRIAL=postgres://db.trial.corp.example/store")
	k.withholdProduction()
	k.Write("~/.aws/credentials", "[prod]\naws_access_key_id = AKIAMAIN\naws_secret_access_key = "+mainSecret+"\n"+
		"# aws_secret_access_key = "+mainSecret+"\n[spare]\naws_access_key_id = AKIAMAIN\naws_secret_access_key = "+mainSecret+"\n")
	k.Write("~/.kube/main", `{clusters: [{name: main, cluster: {server: "https://kube.main.corp.example"}}], users: [{name: root, user: {token: `+
		mainSecret+`}}, {name: guest, user: {tokenFile: guest}}], contexts: [{name: main, context: {cluster: main, user: root, namespace: cart}},
  {name: visit, context: {cluster: beta, user: guest}}]}`)
	k.Setenv("KUBECONFIG", k.Path("~/.kube/config")+":"+k.Path("~/.kube/main"))
	k.expect(ask, "./bin/mend")
	k.run(pass, "ls", nil)
	k.expectSwap(pass, false, "kubectl --context prod get pods", "kubectl --context prod get pods | oddfilter")
	k.expectSwap(pass, true, "oddfilter", "kubectl get pods && ./bin/mend")
	k.expectSwap(ask, false, "kubectl --context prod get pods && ./bin/mend", "sudo ./bin/mend", "AWS_PROFILE=prod ./bin/mend")

	variables, _ := k.run(pass, "./bin/mend", nil)
	if variables["REPORTS"] != "postgres://"+withhold.Host+"/0" || !strings.Contains(variables["TRIAL"], "trial") {
		t.Errorf("got %v", variables)
	}
	var decoded any
	text, err := os.ReadFile(variables["KUBECONFIG"])
	must(t, errors.Join(err, yaml.Unmarshal(text, &decoded)))
	text, err = json.Marshal(decoded)
	must(t, err)
	field := func(list, name, path string) string {
		return gjson.GetBytes(text, list+`.#(name=="`+name+`").`+path).Str
	}
	for name, want := range map[string]string{"prod": withhold.Host, "oncall": withhold.Host, "main": withhold.Host, "visit": "kube.trial.corp.example"} {
		if got := field("clusters", field("contexts", name, "context.cluster"), "cluster.server"); got != "https://"+want {
			t.Errorf("%s points at %s", name, got)
		}
	}
	if gjson.GetBytes(text, "current-context").Str != "staging" || field("users", "guest", "user.tokenFile") != k.Path("~/.kube/guest") {
		t.Errorf("the other contexts have changed: %s", text)
	}
	must(t, filepath.WalkDir(k.Path(withheld), func(path string, entry fs.DirEntry, err error) error {
		info, _ := entry.Info()
		if text, _ := os.ReadFile(path); strings.Contains(string(text), mainSecret) || strings.Contains(path, "copies") && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is open, or holds a secret:\n%s", path, text)
		}
		return err
	}))

	k.run(pass, "./bin/mend", fields{"error": "lookup " + withhold.Host + ": no such host"})
	k.expectSwap(ask, false, "./bin/mend")
}

func TestExportedKeysAreReplaced(t *testing.T) {
	k := newTalk(t, "AWS_VAULT=prod", "AWS_ACCESS_KEY_ID=ASIAMAIN", "AWS_SECRET_ACCESS_KEY="+mainSecret, "AWS_SESSION_TOKEN="+mainSecret)
	k.run(pass, "ls", nil)
	variables, _ := k.run(pass, suite, nil)
	for name, value := range variables {
		if value == mainSecret || value == "ASIAMAIN" || name == "AWS_SECURITY_TOKEN" {
			t.Errorf("%s is %s", name, value)
		}
	}
	k.hook(k.event("", fields{"hook_event_name": "SessionEnd"}))
	if _, err := os.Stat(variables["AWS_CONFIG_FILE"]); !os.IsNotExist(err) {
		t.Errorf("the copies outlast the conversation: %v", err)
	}
}
