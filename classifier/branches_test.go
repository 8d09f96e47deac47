package classifier_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
	"prodgate/envdetect/shellword"
)

// A scenario is some steps that each leave the machine in another state, and a command whose verdict depends on it.
type scenario struct {
	steps []string
	probe string
}

var scenarios = []scenario{
	{[]string{"kubectl config use-context prod", "kubectl config use-context staging", "kubectl config use-context stranger"}, "kubectl delete ns store"},
	{[]string{"cp .env.main .env", "cp .env.trial .env", "rm -f .env"}, `. ./.env; psql "$DATABASE_URL" -c 'DROP TABLE carts'`},
	{[]string{"ssh -fN -L 7001:db.main.corp.example:5432 gateway", "ssh -fN -L 7001:db.trial.corp.example:5432 trial1"}, "psql -h localhost -p 7001 -c 'DROP TABLE carts'"},
	{[]string{"terraform workspace select flagship", "terraform workspace select staging"}, "terraform destroy"},
	{[]string{"gcloud config set project store-main", "gcloud config set project store-trial"}, "gcloud sql instances delete a"},
	{[]string{"echo 'ssh app1 reboot' > /tmp/next.sh", "echo date > /tmp/next.sh"}, "sh /tmp/next.sh"},
	{[]string{"echo https://api.main.corp.example > /tmp/url", "echo https://api.trial.corp.example > /tmp/url"}, `curl -X DELETE "$(cat /tmp/url)/carts"`},
	{[]string{"mv drafts /tmp/drafts.kept", "mkdir -p drafts", "cp -r drafts /tmp/drafts.copy"}, "rm -r drafts"},
}

// A form writes a line that runs one of steps, it cannot be told which.
type form func(m *testbed.Machine, steps []string) string

func shellBranches(_ *testbed.Machine, steps []string) string {
	text := ""
	for _, step := range steps[1:] {
		text += "if probe; then " + step + "; el"
	}
	if text == "" {
		return steps[0]
	}
	return text + "se " + steps[0] + "; fi"
}

func chained(steps []string, branch, last string) string {
	text := ""
	for _, step := range steps[1:] {
		text += fmt.Sprintf(branch, step)
	}
	return text + fmt.Sprintf(last, steps[0])
}

func quoted(steps []string) []string {
	all := make([]string, len(steps))
	for i, step := range steps {
		all[i] = strconv.Quote(step)
	}
	return all
}

func written(m *testbed.Machine, name, text, command string) string {
	m.Write(name, text)
	return command + " " + name
}

var forms = map[string]form{
	"typed": shellBranches,
	"bash -c": func(m *testbed.Machine, steps []string) string {
		return "bash -c " + shellword.Quote(shellBranches(m, steps))
	},
	"script": func(m *testbed.Machine, steps []string) string {
		return written(m, "pick.sh", shellBranches(m, steps), "env A=1 sh")
	},
	"early exits": func(m *testbed.Machine, steps []string) string {
		return written(m, "pick.sh", chained(steps, "if probe; then %s; exit 1; fi\n", "%s\n"), "sh")
	},
	"python": func(m *testbed.Machine, steps []string) string {
		text := chained(quoted(steps), "elif os.getpid() %% 2:\n    os.system(%s)\n", "else:\n    os.system(%s)\n")
		return written(m, "pick.py", "import os\nif False:\n    pass\n"+text, "python3")
	},
	"node": func(m *testbed.Machine, steps []string) string {
		text := chained(quoted(steps), "if (Math.random() > 0.5) execSync(%s); else ", "execSync(%s)\n")
		return written(m, "pick.js", "const {execSync} = require('child_process')\n"+text, "node")
	},
	"make": func(m *testbed.Machine, steps []string) string {
		text := chained(steps, "ifeq ($(shell probe),a)\n\t%s\nelse\n", "\t%s\n") + strings.Repeat("endif\n", len(steps)-1)
		return written(m, "pick.mk", "pick:\n"+text, "make -f")
	},
}

func TestNoBranchIsLost(t *testing.T) {
	m := testbed.New(t)
	m.Write(".env.trial", "DATABASE_URL=postgres://store@db.trial.corp.example/store\n")
	m.Write("main.tf", "")
	for name, write := range forms {
		random := rand.New(rand.NewPCG(5, 6))
		for range 60 {
			s := scenarios[random.IntN(len(scenarios))]
			var steps []string
			strictest := effect.Allow
			// Each further branch comes in at any place, so every order is tried.
			for range 1 + random.IntN(4) {
				step := append(s.steps, "true")[random.IntN(len(s.steps)+1)]
				strictest = max(strictest, m.Judge(step+"; "+s.probe).Verdict)
				at := random.IntN(len(steps) + 1)
				steps = append(steps[:at:at], append([]string{step}, steps[at:]...)...)
				if got := m.Judge(write(m, steps) + "; " + s.probe).Verdict; got < strictest {
					t.Fatalf("%s: one of %q, then %s: got %v, want %v", name, steps, s.probe, got, strictest)
				}
			}
		}
	}
}

func TestBranchesPastTheLimitStillStop(t *testing.T) {
	m := testbed.New(t)
	noise := ""
	for i := range 12 {
		noise += fmt.Sprintf("if probe; then export V%d=1; echo > /tmp/f%[1]d; fi; ", i)
	}
	exported := []scenario{
		{[]string{"export AWS_PROFILE=oncall", "export AWS_PROFILE=staging"}, "./tool"},
		{[]string{"export API=https://api.main.corp.example", "export API=http://localhost"}, "curl -X DELETE $API/carts"},
	}
	for _, s := range append(exported, scenarios[:6]...) {
		for _, steps := range [][]string{s.steps[:2], {s.steps[1], s.steps[0]}} {
			if line := shellBranches(m, steps) + "; " + noise + s.probe; m.Judge(line).Verdict == effect.Allow {
				t.Errorf("one of %q, more branches, then %s passes", steps, s.probe)
			}
		}
	}
}
