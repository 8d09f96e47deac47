//go:build unix

package withhold

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"prodgate/classifier/testbed"
)

func joined(t testing.TB) Conversation {
	return Open(filepath.Join(t.TempDir(), "it's $a [state]"), "talk")
}

// markIn returns the MARK that the shell of a command has. The command itself is never reached.
func markIn(t testing.TB, c Conversation, shell, command string) string {
	t.Helper()
	cmd := exec.Command(testbed.RealTool(t, shell), "-c", c.ShellLine(`printf %s "${MARK-}" && exit`, command))
	cmd.Dir, cmd.Env = t.TempDir(), []string{"HOME=" + t.TempDir(), "LANG=C.UTF-8", "PATH=/nonexistent"}
	output, err := cmd.CombinedOutput()
	if left, _ := os.ReadDir(cmd.Dir); err != nil || len(left) > 0 {
		t.Fatalf("%s, %q: %v, left %v\n%s", shell, command, err, left, output)
	}
	return string(output)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func FuzzCommandStaysText(f *testing.F) {
	for _, seed := range []string{
		"pytest", `say 'a "b"' \$c | wc`, "cat <<'END'\n$(>made) `>made`\nEND", "a \\\n  b", "') >made ;; *) '", "esac; >made #", "* [a-z] ?(x) ~ !!",
		"naïve\t→ ✓", `'"\`, "${x:=$(>made)}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, command string) {
		c := joined(t)
		call := c.Call("1", "", command)
		if !call.IsRecognisable() {
			t.Skip()
		}
		const mark = `a'b "$(>made)"`
		must(t, call.Announce([]string{"MARK=" + mark}))
		for _, shell := range []string{"bash", "zsh"} {
			if got := markIn(t, c, shell, command); got != mark {
				t.Errorf("%s: %q got %q", shell, command, got)
			}
			if got := markIn(t, c, shell, "x"+command+"y"); got != "" {
				t.Errorf("%s: a longer command than %q got %q", shell, command, got)
			}
		}
	})
}

func TestCallsKeepTheirOwnSwaps(t *testing.T) {
	c := joined(t)
	first, second := c.Call("1", "", "make test"), c.Call("2", "helper", "make test all")
	must(t, first.Announce([]string{"MARK=first"}))
	must(t, second.Announce([]string{"MARK=second"}))
	twin := c.Call("3", "helper", "make 'test'")
	if !first.IsAlone() || !second.IsAlone() || twin.IsAlone() {
		t.Error("only a call with the same words must wait")
	}
	for command, want := range map[string]string{"make test": "first", "make test all": "second", "make": "", "make test && make ship": ""} {
		if got := markIn(t, c, "bash", command); got != want {
			t.Errorf("%s got %q, want %q", command, got, want)
		}
	}
	if !twin.IsAlone() || markIn(t, c, "bash", "make test") != "" {
		t.Error("a swap outlived the start of its shell")
	}
}

func TestOnlyTheProbedCommandShowsTheSwap(t *testing.T) {
	c := joined(t)
	must(t, c.Call("1", "", "ls").Probe())
	if markIn(t, c, "zsh", "rewritten ls"); c.IsShown() {
		t.Error("another command showed it")
	}
	if markIn(t, c, "zsh", "ls"); !c.IsShown() {
		t.Error("it was not shown")
	}
	must(t, c.End())
	if markIn(t, c, "zsh", "ls"); c.IsShown() {
		t.Error("it is still shown after the end")
	}
}

func TestAbandonedConversationsGo(t *testing.T) {
	state := t.TempDir()
	old, live := Open(state, "old"), Open(state, "live")
	must(t, old.Call("1", "", "ls").Probe())
	must(t, live.Call("1", "", "ls").Probe())
	must(t, os.Chtimes(old.dir, time.Time{}, time.Now().Add(-48*time.Hour)))
	must(t, live.Prune())
	if exists(old.dir) || exists(old.notes) || !exists(live.dir) {
		t.Error("only the old one should have gone")
	}
}

// BenchmarkIdleShell reports what the env file's line costs a shell for which nothing waits.
func BenchmarkIdleShell(b *testing.B) {
	for _, shell := range []string{"bash", "zsh"} {
		b.Run(shell, func(b *testing.B) {
			c := joined(b)
			must(b, c.write(c.waiting(anchor), ""))
			cmd := exec.Command(testbed.RealTool(b, shell), "-s")
			cmd.Stdin, cmd.Env = strings.NewReader(strings.Repeat(c.line(), b.N)), []string{"HOME=" + b.TempDir()}
			must(b, cmd.Run())
			b.ReportMetric(float64(cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())/float64(b.N), "cpu-ns/op")
		})
	}
}
