//go:build unix

package server_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"prodgate/server/trash"
)

const state = "~/.local/state/prodgate"

// withAndWithoutDaemon shows that an unreachable daemon changes no answer.
func withAndWithoutDaemon(t *testing.T, test func(t *testing.T, r *rig)) {
	t.Run("daemon", func(t *testing.T) { test(t, newRig(t)) })
	t.Run("stand-in", func(t *testing.T) {
		r := newRig(t)
		r.withoutDaemon()
		test(t, r)
	})
}

func TestReplyWithTheCodeLiftsAHeldAskOnce(t *testing.T) {
	withAndWithoutDaemon(t, func(t *testing.T, r *rig) {
		r.say("Restart the cart.")
		code := r.code(r.expect(deny, restart, held))
		marker := "PRODGATE_OK=" + code + " "
		r.expect(deny, marker+restart, held)
		r.say("Fine: " + code)
		r.stop()
		r.expect(deny, restart, held)
		r.expect(deny, marker+strings.Replace(restart, "cart", "till", 1), held)
		r.expect(deny, marker+restart+" -n elsewhere", held)
		r.expect(deny, marker+strings.Replace(restart, "prod", "stranger", 1), held)
		r.expect(deny, marker+danger, held)
		r.expect(deny, marker+restart+"; "+restart, held)
		r.expect(deny, "for i in 1 2; do "+marker+restart+"; done", held)
		var passed atomic.Int32
		together(8, func(int) {
			if r.hook(r.event("date && "+marker+"kubectl rollout restart deployment/cart --context=oncall", held)).verdict == pass {
				passed.Add(1)
			}
		})
		if passed.Load() != 1 {
			t.Errorf("%d calls passed", passed.Load())
		}
	})
}

func TestOneRequestJudgedTwiceSpendsOnce(t *testing.T) {
	r := newRig(t)
	r.prodgate("approve", r.code(r.expect(deny, restart, held)))
	r.daemon()
	message := r.message(r.event(restart, held))
	if first, second := r.send(message), r.send(message); first.verdict != pass || second.verdict != pass {
		t.Errorf("got %v, then %v", first, second)
	}
	r.expect(deny, restart, held)
}

func TestHookThatIsRegisteredTwiceIssuesAndSpendsOneCode(t *testing.T) {
	withAndWithoutDaemon(t, func(t *testing.T, r *rig) {
		twice := func(want, command, id string) (answers [2]answer) {
			together(2, func(i int) { answers[i] = r.expect(want, command, held, fields{"tool_use_id": id}) })
			return answers
		}
		stops := twice(deny, restart, "a")
		if stops[0] != stops[1] || strings.Contains(stops[0].reason, "prodgate grant") {
			t.Errorf("one call got %q", stops)
		}
		r.prodgate("approve", r.code(stops[0]))
		twice(pass, restart, "b")
		twice(deny, restart, "c")

		const paid = "PRODGATE_OK=2 curl https://api.openai.com/v1/responses -d '{}'"
		r.say("Try it 2 times.")
		for i, want := range []string{pass, pass, deny} {
			twice(want, paid, strconv.Itoa(i))
		}
	})
}

func TestARepeatedCallIDDoesNotSpendACodeAgain(t *testing.T) {
	id := fields{"tool_use_id": "call_0"}
	for _, end := range []func(r *rig){
		func(r *rig) { r.expect(pass, restart, id, fields{"hook_event_name": "PostToolUse"}) },
		func(r *rig) {
			r.Write("~/talk.jsonl", `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"call_0"}]}}`+"\n")
		},
	} {
		r := newRig(t)
		r.prodgate("approve", r.code(r.expect(deny, restart, held, id)))
		r.expect(pass, restart, held, id)
		end(r)
		r.expect(deny, restart, held, id)
	}
}

func TestPersonSeesAHeldAskWithoutTheModel(t *testing.T) {
	r := newRig(t)
	got := r.expect(deny, restart, held)
	firstLine, _, _ := strings.Cut(got.reason, "\n")
	for _, seen := range []string{firstLine, got.notice} {
		if !strings.Contains(seen, `"deployment/cart" in production`) || !strings.Contains(seen, "reply "+r.code(got)) {
			t.Errorf("the person sees %q", seen)
		}
	}
}

func TestLogKeepsThePassesTextOnlyOnRequest(t *testing.T) {
	r := newRig(t)
	r.Setenv("USER", "sam")
	r.expect(pass, "git log swordfish")
	r.stop()
	r.Write("~/.config/prodgate/map.yaml", "log: full\n")
	r.expect(pass, "git log swordfish")
	if got := r.logged("[user,command]"); !slices.Equal(got, []string{`["sam","git log …"]`, `["sam","git log swordfish"]`}) {
		t.Errorf("logged %q", got)
	}
	host, _ := os.Hostname()
	if maps := r.logged("map"); maps[0] == "" || maps[0] == maps[1] || r.logged("host")[0] != host || r.logged("version")[0] == "" {
		t.Errorf("logged %q", r.logged("@this"))
	}
}

func TestCountOfPaidCallsIsUsedUp(t *testing.T) {
	const call = "PRODGATE_OK=3 curl https://api.openai.com/v1/responses -d '{}'"
	r := newRig(t)
	r.say("Try it ٣ times.")
	r.expect(ask, "for i in 1 2 3 4; do "+call+"; done")
	r.expect(ask, "while true; do "+call+"; done")
	r.expect(ask, call+"; "+restart)
	r.expect(pass, "for i in 1 2; do "+call+"; done")
	r.expect(ask, call+"\n"+call)
	r.expect(pass, call)
	r.expect(ask, call)
	r.say("Try it ٣ times.")
	r.expect(pass, call)
}

func TestLogSaysWhetherAnAskedCommandRan(t *testing.T) {
	withAndWithoutDaemon(t, func(t *testing.T, r *rig) {
		for _, call := range [][2]string{{"ls", "a"}, {restart, "b"}, {restart, "c"}} {
			r.hook(r.event(call[0], fields{"tool_use_id": call[1]}))
		}
		for _, id := range []string{"a", "c", "c"} {
			r.expect(pass, restart, fields{"tool_use_id": id, "hook_event_name": "PostToolUse"})
		}
		want := []string{`["call","a","passed"]`, `["call","b","asked"]`, `["call","c","asked"]`, `["ran","c"]`}
		if got := r.logged("[event,call,outcome]"); !slices.Equal(got, want) {
			t.Errorf("logged %q", got)
		}
	})
}

// onlyCopy makes a file that nothing else holds, and returns a call that overwrites it.
func (r *rig) onlyCopy() fields {
	r.Write(".git/HEAD", "ref: refs/heads/main\n") // outside a repository, the test's folder is only temporary
	return fields{"tool_name": "Write", "tool_input": fields{"file_path": r.Path("drafts/idea.txt"), "content": "Gone."}}
}

func TestOverwriteIsBackedUpFirst(t *testing.T) {
	withAndWithoutDaemon(t, func(t *testing.T, r *rig) {
		r.expect(pass, "", r.onlyCopy())
		store, err := trash.Open(r.Path(state + "/trash"))
		must(t, err)
		entries, err := store.List()
		must(t, err)
		if len(entries) != 1 || entries[0].Root() != r.Path("drafts/idea.txt") {
			t.Errorf("kept %v", entries)
		}
	})
}

func TestExpiredBackupsArePruned(t *testing.T) {
	withAndWithoutDaemon(t, func(t *testing.T, r *rig) {
		const expired = state + "/trash/entries/aaaaaaaaaa.json"
		_, err := trash.Open(r.Path(state + "/trash"))
		must(t, err)
		must(t, os.Remove(r.Path(state+"/trash/pruned"))) // so that pruning is due
		r.Write(expired, `{"id":"aaaaaaaaaa","kind":"backup","time":"2020-01-01T00:00:00Z","files":[{"path":"/gone","mode":420}]}`)
		r.expect(pass, "", r.onlyCopy())
		eventually(t, "the expired backup is gone", func() bool {
			_, err := os.Stat(r.Path(expired))
			return err != nil
		})
	})
}

func TestHomeThatCannotBeWritten(t *testing.T) {
	withAndWithoutDaemon(t, func(t *testing.T, r *rig) {
		r.Write("~/.local", "A file in a folder's place stops root too.")
		r.expect(pass, "ls")
		r.expect(deny, danger)
		r.expect(ask, restart)
		if got := r.expect(deny, restart, held); !strings.Contains(got.reason, "no code could be issued") {
			t.Error(got.reason)
		}
		if got := r.expect(ask, "", r.onlyCopy()); !strings.Contains(got.reason, "no backup could be kept") {
			t.Error(got.reason)
		}
	})
}

func TestFullDiskChangesNoVerdict(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	withAndWithoutDaemon(t, func(t *testing.T, r *rig) {
		must(t, os.MkdirAll(r.Path(state), 0o700))
		must(t, os.Symlink("/dev/full", r.Path(state+"/audit.jsonl")))
		r.expect(pass, "ls")
		r.expect(ask, restart)
		r.expect(deny, danger)
	})
}

func TestObserveOnlyLogs(t *testing.T) {
	r := newRig(t)
	r.Write("~/.config/prodgate/map.yaml", "version: 1\nmode: observe\n")
	for _, got := range []answer{r.hook(r.event(danger)), r.hook(r.event(restart, held)), r.hook(r.event("", r.onlyCopy()))} {
		if got != (answer{verdict: pass}) {
			t.Errorf("got %v", got)
		}
	}
	if got := r.logged("[verdict,outcome,code]"); !slices.Equal(got, []string{`["deny","observed"]`, `["ask","observed"]`, `["allow","passed"]`}) {
		t.Errorf("logged %q", got)
	}
	if _, err := os.Stat(r.Path(state + "/trash")); err == nil {
		t.Error("a backup was kept")
	}
}

func TestStateIsPrivate(t *testing.T) {
	r := newRig(t)
	r.prodgate("approve", r.code(r.expect(deny, restart, held)))
	r.expect(pass, restart, held)
	r.prodgate("grant", "production")
	must(t, filepath.Walk(r.Path(state), func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}))
}
