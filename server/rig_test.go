//go:build unix

package server_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"prodgate/classifier/testbed"
	"prodgate/deploy/agenttest"
	"prodgate/hookclient"
	"prodgate/server"
)

const (
	danger  = "kubectl --context prod delete namespace cart"
	restart = "kubectl --context prod rollout restart deployment/cart"
	pass    = "pass"
	ask     = "ask"
	deny    = "deny"
)

var (
	programs  string
	buildOnce sync.Once
)

func TestMain(m *testing.M) {
	var err error
	if programs, err = os.MkdirTemp("", "pg"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(programs)
	m.Run()
}

// A rig is the invented machine, with the built programs and a daemon of its own.
// No command that it sends is ever run.
type rig struct {
	*testbed.Machine
	t           testing.TB
	bin, socket string
	// wrapper, if set, is the command under which the programs run.
	wrapper []string
}

func newRig(t testing.TB) *rig {
	t.Helper()
	buildOnce.Do(func() { agenttest.Build(t, programs) })
	_, err := os.Stat(filepath.Join(programs, "prodgate-hook")) // the build may have failed in another test
	must(t, err)
	sockets, err := os.MkdirTemp("", "pg") // the test's own folder has too long a path
	must(t, err)
	r := &rig{Machine: testbed.New(t), t: t, bin: programs}
	r.Setenv("CLAUDE_CODE_ENTRYPOINT", "cli")
	r.Setenv("GORACE", "atexit_sleep_ms=0 log_path="+filepath.Join(sockets, "race"))
	r.useSocket(filepath.Join(sockets, "s"))
	t.Cleanup(func() {
		r.stop()
		reports, _ := filepath.Glob(filepath.Join(sockets, "race.*")) // the pattern is sound
		for _, path := range reports {
			report, _ := os.ReadFile(path)
			t.Errorf("a program had a data race:\n%s", report)
		}
		_ = os.RemoveAll(sockets)
	})
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) useSocket(path string) {
	r.Setenv("PRODGATE_SOCKET", path)
	r.socket = hookclient.SocketPath([]string{"PRODGATE_SOCKET=" + path})
}

// withoutDaemon leaves the hook only its stand-in.
func (r *rig) withoutDaemon() { r.useSocket(r.Path(".env/s")) }

func (r *rig) stop() { _ = server.Stop(r.socket) } // there may be none

// daemon has the hook start the daemon, and describes it.
func (r *rig) daemon() (status server.Status) {
	r.t.Helper()
	eventually(r.t, "a daemon listens", func() bool {
		r.expect(deny, danger)
		var err error
		status, err = server.Ping(r.socket)
		return err == nil
	})
	return status
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never came true that " + what)
		}
	}
}

type fields = map[string]any

// held makes Claude Code's ask a held one.
var held = fields{"permission_mode": "auto"}

func (r *rig) event(command string, more ...fields) []byte {
	event := fields{
		"hook_event_name": "PreToolUse", "session_id": "talk", "permission_mode": "default", "cwd": r.Dir, "tool_use_id": rand.Text(),
		"transcript_path": r.Path("~/talk.jsonl"), "tool_name": "Bash", "tool_input": fields{"command": command},
	}
	for _, others := range more {
		maps.Copy(event, others)
	}
	data, _ := json.Marshal(event) // it is plain data
	return data
}

// say adds a message of the person's to the transcript.
func (r *rig) say(text string) {
	earlier, _ := os.ReadFile(r.Path("~/talk.jsonl")) // there may be none
	record, _ := json.Marshal(fields{
		"type": "user", "uuid": rand.Text(), "timestamp": time.Now(), "origin": fields{"kind": "human"}, "message": fields{"content": text},
	})
	r.Write("~/talk.jsonl", string(earlier)+string(record)+"\n")
}

// An answer is what the agent makes of the hook's output.
type answer struct{ verdict, reason, notice string }

func readAnswer(status int, stdout, stderr []byte) answer {
	output := gjson.GetBytes(stdout, "hookSpecificOutput")
	switch {
	case status == 2 && len(stderr) > 0 && !bytes.Contains(stderr, []byte("goroutine ")):
		return answer{verdict: deny, reason: string(stderr)}
	case status != 0 || len(stdout) > 0 && !json.Valid(stdout):
		return answer{verdict: "broken", reason: fmt.Sprintf("exit %d: %s%s", status, stdout, stderr)}
	case !output.Exists():
		return answer{verdict: pass, reason: string(stdout) + string(stderr)}
	}
	return answer{output.Get("permissionDecision").Str, output.Get("permissionDecisionReason").Str, gjson.GetBytes(stdout, "systemMessage").Str}
}

var codeInReason = regexp.MustCompile(`prodgate approve (\d+)`)

func (r *rig) code(a answer) string {
	r.t.Helper()
	match := codeInReason.FindStringSubmatch(a.reason)
	if match == nil {
		r.t.Fatalf("no code in %q", a.reason)
	}
	return match[1]
}

func (r *rig) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(r.t.Context(), time.Minute)
	r.t.Cleanup(cancel)
	argv := slices.Concat(r.wrapper, []string{filepath.Join(r.bin, program)}, args)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = r.Dir, r.Environ, time.Minute
	return cmd
}

// hook runs the hook's program.
func (r *rig) hook(input []byte, args ...string) answer {
	var stdout, stderr bytes.Buffer
	cmd := r.command("prodgate-hook", args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return answer{verdict: "broken", reason: err.Error()}
	}
	return readAnswer(cmd.ProcessState.ExitCode(), stdout.Bytes(), stderr.Bytes())
}

func (r *rig) expect(want, command string, more ...fields) answer {
	r.t.Helper()
	got := r.hook(r.event(command, more...))
	if got.verdict != want {
		r.t.Errorf("%.200s\n  got %s, want %s\n%s", command, got.verdict, want, got.reason)
	}
	return got
}

// message is what the hook would send for an event.
func (r *rig) message(event []byte, environ ...string) []byte {
	request := hookclient.Request{
		Kind: hookclient.Judge, PID: os.Getpid(), Sent: time.Now().UnixMicro(), Program: filepath.Join(r.bin, "prodgate"), Dir: r.Dir,
		Environ: append(r.Environ[:len(r.Environ):len(r.Environ)], environ...), Event: event,
	}
	return request.Encode()
}

// send stands in for the hook, on the socket.
func (r *rig) send(message []byte) answer {
	conn, err := hookclient.Dial(r.socket)
	if err != nil {
		return answer{verdict: "broken", reason: err.Error()}
	}
	defer conn.Close()
	reply, err := hookclient.Exchange(conn, message, make([]byte, 1024))
	if err != nil || reply.Kind != hookclient.Answer {
		return answer{verdict: "broken", reason: fmt.Sprint(err, string(reply.Stderr))}
	}
	return readAnswer(0, reply.Stdout, reply.Stderr)
}

// prodgate runs a command that must succeed, as the person would.
func (r *rig) prodgate(args ...string) string {
	r.t.Helper()
	output, err := r.command("prodgate", args...).CombinedOutput()
	if err != nil {
		r.t.Fatalf("prodgate %q: %v\n%s", args, err, output)
	}
	return string(output)
}

// logged returns one field of each record in the audit log.
func (r *rig) logged(path string) (values []string) {
	r.t.Helper()
	for line := range strings.Lines(r.prodgate("log", "--json")) {
		values = append(values, gjson.Get(line, path).String())
	}
	return values
}

func together(n int, run func(i int)) {
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { run(i) })
	}
	all.Wait()
}
