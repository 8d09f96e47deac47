// Package testbed gives tests an invented machine to judge commands on, and
// finds the real tools that they compare prodgate with.
//
// On that machine, the profiles and contexts "prod" and "oncall" and the hosts
// *.main.corp.example are production; "staging" (the default) and
// *.trial.corp.example are not; "stranger" and *.elsewhere.example are in no
// map. machine.txtar has the rest.
package testbed

import (
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"prodgate/classifier"
	"prodgate/classifier/effect"
)

//go:embed machine.txtar
var archive []byte

// A Machine is a throw-away home folder with a project in it.
type Machine struct {
	Home, Project string
	// Dir is where commands run; it starts as Project.
	Dir        string
	Environ    []string
	Classifier *classifier.Classifier
	t          testing.TB
}

// New lays out the machine for one test.
func New(t testing.TB) *Machine {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	project := filepath.Join(home, "src", "store")
	const closedPort = "http://127.0.0.1:1"
	m := &Machine{Home: home, Project: project, Dir: project, Classifier: classifier.New(), t: t, Environ: []string{
		"HOME=" + home, "USER=engineer", "SHELL=/bin/bash", "PATH=/usr/bin:/bin", "AWS_EC2_METADATA_DISABLED=true",
		"AWS_ENDPOINT_URL_STS=" + closedPort, "AWS_ENDPOINT_URL_SSO=" + closedPort, "AWS_ENDPOINT_URL_SSO_OIDC=" + closedPort,
	}}
	for _, file := range txtar.Parse(archive).Files {
		m.Write("~/"+file.Name, string(file.Data))
	}
	return m
}

// Path returns the absolute form of a path from the project, or from "~/".
func (m *Machine) Path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(m.Home, rest)
	}
	return filepath.Join(m.Project, name)
}

// Write makes a file, and its folders.
func (m *Machine) Write(name, text string) {
	path := m.Path(name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		m.t.Fatal(err)
	}
}

// Setenv sets a variable in the agent's shell.
func (m *Machine) Setenv(name, value string) { m.Environ = append(m.Environ, name+"="+value) }

// Request returns the request for an action on this machine.
func (m *Machine) Request(action classifier.Action) classifier.Request {
	return classifier.Request{Action: action, Dir: m.Dir, Project: m.Project, Environ: m.Environ}
}

// Judge judges a shell command.
func (m *Machine) Judge(command string) classifier.Judgement {
	return m.Classifier.Judge(m.t.Context(), m.Request(classifier.Command{Text: command}))
}

// Expect fails the test for each of commands that gets another verdict.
func (m *Machine) Expect(want effect.Verdict, commands ...string) {
	m.t.Helper()
	for _, command := range commands {
		if got := m.Judge(command); got.Verdict != want {
			m.t.Errorf("%s\n  got %v, want %v\n%s", command, got.Verdict, want, classifier.Explain(got.Effects))
		}
	}
}

// RealTool returns the path of an installed program. Without it the test is
// skipped, or fails under CI.
func RealTool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed", name)
	} else if err != nil {
		t.Skipf("%s is not installed", name)
	}
	return path
}
