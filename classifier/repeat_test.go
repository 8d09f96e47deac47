package classifier_test

import (
	"encoding/json"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

// costly returns a command with enough steps before it for its judgement to be kept.
func costly(command string) string { return strings.Repeat("true; ", 40) + command }

// settle waits until files are old enough for their stamps to be trusted.
func settle() { time.Sleep(120 * time.Millisecond) }

func isKept(m *testbed.Machine, line string) bool {
	return m.Classifier.Recalls(m.Request(classifier.Command{Text: line}))
}

// keep judges a line until its judgement is kept. A stamp that happens to be a round time needs two seconds.
func keep(t *testing.T, m *testbed.Machine, line string) {
	t.Helper()
	for range 50 {
		if m.Judge(line); isKept(m, line) {
			return
		}
		settle()
	}
	t.Fatalf("never kept: %s", line)
}

func asJSON(t *testing.T, j classifier.Judgement) string {
	t.Helper()
	text, err := json.Marshal(j)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestAKeptJudgementIsWhatANewOneWouldBe(t *testing.T) {
	probes := []string{
		"sh release.sh", "npm test", "make reset", "kubectl delete ns store", "rm -r docs", "echo > lib/kept.go", "rm -r current/",
		`. ./.env; psql "$DATABASE_URL" -c 'DROP TABLE carts'`, "git push", "git reset --hard", "find docs -size +1 -delete",
		"tidectl restart --context prod", "helm upgrade store .", "cp README.md docs/new.md", "curl -X POST https://shop.main.corp.example",
	}
	changes := []string{
		"echo 'ssh app1 reboot' > release.sh", "echo 'ssh trial1 ls' > release.sh", "rm -f release.sh",
		"cp .env.main .env", "echo DATABASE_URL=postgres://localhost/store_trial > .env", "ln -sf .env.main .env.local", "rm -f .env.local",
		`printf 'reset:\n\tssh app1 reboot\n' > Makefile`, `printf 'reset:\n\tdate\n' > GNUmakefile`, "rm -f GNUmakefile",
		"sed -i.old 's/^current-context.*/current-context: prod/' ~/.kube/config",
		"sed -i.old 's/^current-context.*/current-context: staging/' ~/.kube/config",
		"seq 900 > docs/new.md", "rm -f docs/new.md", "date >> lib/kept.go", "git add -A; git commit -q --allow-empty -m more",
		"ln -sfn drafts current", "ln -sfn dist current", "git checkout -qB shipping", "git checkout -qB topic",
		"sed -i.old s/main.corp/other.corp/ .prodgate.yaml", "sed -i.old s/other.corp/main.corp/ .prodgate.yaml",
	}
	m := testbed.New(t).WithRepository()
	m.Write("package.json", `{"scripts": {"test": "jest"}, "dependencies": {"dotenv": "1", "pg": "1"}}`)
	m.Write("index.js", "require('dotenv').config(); connect(process.env.DATABASE_URL)")
	random, recalled := rand.New(rand.NewPCG(1, 2)), 0
	for _, i := range slices.Concat(random.Perm(len(changes)), random.Perm(len(changes))) {
		m.Shell(changes[i])
		settle()
		for _, line := range probes {
			if isKept(m, line) {
				recalled++
			}
			got := asJSON(t, m.Judge(line))
			want := asJSON(t, classifier.New().Judge(t.Context(), m.Request(classifier.Command{Text: line})))
			if got != want {
				t.Fatalf("%s, after %s:\n got %s\nwant %s", line, changes[i], got, want)
			}
			m.Judge(line) // one that has just been found stale is kept the next time
		}
	}
	if recalled < len(changes) {
		t.Errorf("only %d judgements were recalled", recalled)
	}
}

func TestACheapJudgementIsKeptOnlyOnceItIsRepeated(t *testing.T) {
	m, line := testbed.New(t), "kubectl --context prod delete pod carts-"+rand.N(time.Hour).String()
	settle()
	if m.Judge(line); isKept(m, line) {
		t.Error("it was kept the first time")
	}
	keep(t, m, line)
}

func TestAKeptJudgementEndsWhenATunnelOpens(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the stand-in is handed its socket as Linux does it")
	}
	m := testbed.New(t)
	port, stop := m.HoldPort("0", "postgres -p PORT")
	line := costly("psql -h localhost -p " + port + " -c 'DROP TABLE carts'")
	keep(t, m, line)
	m.Expect(effect.Allow, line)
	stop()
	_, stop = m.HoldPort(port, "ssh -N -L PORT:db.main.corp.example:5432 gateway")
	m.Expect(effect.Deny, line)
	stop()
	m.Expect(effect.Allow, line)
}

func TestAKeptJudgementIsNotThatOfAnotherShell(t *testing.T) {
	m, line := testbed.New(t), costly("aws s3 rb s3://uploads")
	keep(t, m, line)
	m.Expect(effect.Allow, line)
	m.Setenv("AWS_PROFILE", "prod")
	m.Expect(effect.Deny, line)
}

func TestAKeptJudgementGetsANewDigest(t *testing.T) {
	m, line := testbed.New(t), costly("aws --profile prod s3 cp page.html s3://uploads/")
	m.Write("page.html", "first")
	approved := digests(m, line)
	keep(t, m, line)
	if !covers(approved, digests(m, line)) {
		t.Error("the approval does not cover the same call")
	}
	m.Write("page.html", "other")
	if covers(approved, digests(m, line)) {
		t.Error("the approval covers another file")
	}
}
