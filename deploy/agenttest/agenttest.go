// Package agenttest drives the real coding agents against a scripted model on
// loopback, in a throw-away home with a stand-in kubectl that only records its calls.
//
//	if !testbed.Isolate(t) {
//		return
//	}
//	s := agenttest.New(t, agent.Claude)
//	s.Prodgate("install", "claude")
//	results := s.Say("Tidy up.", agenttest.Shell("kubectl --context prod delete ns shop"))
//
// The file system is not isolated, and a command that passes really runs: script only harmless ones.
package agenttest

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"prodgate/classifier/testbed"
	"prodgate/envdetect/shellword"
	"prodgate/server/agent"
)

const patience = 3 * time.Minute

// A Home is a copy of testbed's invented machine that real programs run in. Its path has a space.
type Home struct {
	*testbed.Machine
	// Bin is first on PATH, and holds the stand-in kubectl.
	Bin string
	t   *testing.T
}

// NewHome lays out a home without prodgate. Whichever prodgate is on its PATH
// when the test ends is told to stop its daemon.
func NewHome(t *testing.T) *Home {
	t.Helper()
	// The test's own folder is closed to the account that the programs run under.
	dir, err := os.MkdirTemp("", "pg home ")
	check(t, err)
	m := testbed.New(t)
	check(t, os.CopyFS(dir, os.DirFS(m.Home)))
	m.Project = strings.Replace(m.Project, m.Home, dir, 1)
	m.Home, m.Dir = dir, m.Project
	h := &Home{Machine: m, Bin: m.Path("~/bin"), t: t}
	h.Setenv("HOME", dir)
	h.Setenv("TMPDIR", m.Path("~/.tmp"))
	h.Setenv("PATH", h.Bin+":/usr/local/bin:/usr/bin:/bin")
	h.Setenv("PRODGATE_SOCKET", m.Path("~/.gate.sock"))
	h.Write("~/.tmp/.keep", "")
	h.Write("~/bin/kubectl", "#!/bin/sh\necho \"kubectl $*\" >>\"$HOME/calls\"\n")
	h.Write("~/.profile", "PATH=\"$HOME/bin:$PATH\"\n") // a login shell has reset it
	t.Cleanup(func() {
		_, _ = h.Try("", "sh", "-c", "prodgate daemon stop") // there may be none
		_ = os.RemoveAll(dir)
	})
	return h
}

// LoginShell makes a shell the account's, and leaves $SHELL as it is. Call it before any program is run.
func (h *Home) LoginShell(shell string) { check(h.t, setLoginShell(h.Home, shell)) }

// Command prepares a program to run in the project. It ends with ctx.
func (h *Home) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = h.Dir, h.Environ, time.Second
	check(h.t, confine(cmd, h.Home))
	return cmd
}

// Try runs a program with some input, and returns all that it printed.
func (h *Home) Try(input, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := h.Command(ctx, program, args...)
	var output bytes.Buffer
	if cmd.Stdout, cmd.Stderr = &output, &output; input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	err := cmd.Run()
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	return output.String(), err
}

// Run runs a program that must succeed, and returns all that it printed.
func (h *Home) Run(program string, args ...string) string {
	h.t.Helper()
	output, err := h.Try("", program, args...)
	if err != nil {
		h.t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return output
}

// Prodgate runs the prodgate in Bin, as the person would in their own terminal.
func (h *Home) Prodgate(args ...string) string {
	h.t.Helper()
	return h.Run(filepath.Join(h.Bin, "prodgate"), args...)
}

// Ran returns the calls that reached the stand-in kubectl, such as "kubectl get pods".
func (h *Home) Ran() []string {
	h.t.Helper()
	text, err := os.ReadFile(h.Path("~/calls"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	check(h.t, err)
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

// A Session is one conversation with a real agent, in a Home that has prodgate in Bin.
// The agent may run any command, so that only a hook can stop one.
type Session struct {
	*Home
	// Program is the agent, and Args are added to its command line.
	Program string
	Args    []string

	driver driver
	model  *model
	turns  int
}

// New prepares a conversation. Call it under testbed.Isolate.
func New(t *testing.T, name agent.Name) *Session {
	t.Helper()
	s := &Session{Program: testbed.RealTool(t, string(name)), driver: drivers[name]}
	s.Home = NewHome(t)
	// Only node is wanted of its folder, which has the real kubectl too.
	check(t, os.Symlink(testbed.RealTool(t, "node"), filepath.Join(s.Bin, "node")))
	Build(t, s.Bin)
	s.model = newModel(t, s.driver.shell)
	s.driver.prepare(s.Home, s.model.url)
	return s
}

// Say sends the person's message, to which the model responds by making the calls
// one after another. It returns what the model was told of each. With Claude
// Code and Codex, a later message continues the conversation.
func (s *Session) Say(message string, calls ...Call) []string {
	s.t.Helper()
	results := s.Script(calls...)
	output := s.Run(s.Program, append(s.driver.args(message, s.turns), s.Args...)...)
	s.turns++
	told, finished := results()
	if !finished {
		s.t.Fatalf("the agent did not finish its calls: %q\n%s", told, output)
	}
	return told
}

// Watch starts the agent in a terminal, and returns the words that it has shown once they match, or it has ended.
func (s *Session) Watch(until *regexp.Regexp, args ...string) (screen string) {
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	line := "stty cols 200 rows 50; exec " + shellword.Quote(append([]string{s.Program}, args...)...)
	terminal := s.Command(ctx, testbed.RealTool(s.t, "script"), "--quiet", "--flush", "--command", line, os.DevNull)
	terminal.Env = append(slices.Clone(terminal.Env), "TERM=xterm")
	_, errIn := terminal.StdinPipe() // held open, as by a person who types nothing
	output, errOut := terminal.StdoutPipe()
	check(s.t, errors.Join(errIn, errOut, terminal.Start()))
	defer func() { cancel(); _ = terminal.Wait() }()
	spacing, shown := regexp.MustCompile(`(\x1b\[[0-9;?<>]*[a-zA-Z]|\s)+`), ""
	for chunk := make([]byte, 1<<16); !until.MatchString(screen); {
		n, err := output.Read(chunk)
		if err != nil {
			break
		}
		shown += string(chunk[:n])
		screen = spacing.ReplaceAllString(shown, " ")
	}
	return screen
}

// Script sets the model's next calls, for a test that starts the agent itself. The
// function that it returns gives their results so far, and whether that is all.
func (s *Session) Script(calls ...Call) func() (results []string, finished bool) {
	return s.model.script(calls)
}

// Heard reports whether any request to the model held text, which JSON must not escape.
func (s *Session) Heard(text string) bool { return s.model.heard(text) }
