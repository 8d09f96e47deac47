package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"prodgate/envdetect/view"
	"prodgate/server/agent"
)

const (
	earlier     = `{"type":"user","promptId":"p1","timestamp":"2031-05-01T10:00:00.000Z","origin":{"kind":"human"},"message":{"content":"earlier"}}`
	codexSpoken = `{"type":"event_msg","payload":{"turn_id":"p1","item":{"type":"UserMessage","content":[{"type":"text","text":"earlier"}]}}}`
)

func eventWith(t *testing.T, name agent.Name, records ...string) *agent.Event {
	t.Helper()
	path := filepath.Join(t.TempDir(), "talk.jsonl")
	if err := os.WriteFile(path, []byte(strings.Join(records, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return &agent.Event{Agent: name, Transcript: path, Prompt: "p1"}
}

func anything(string) bool { return true }

func TestOnlyThePersonSpeaks(t *testing.T) {
	for want, records := range map[string][]string{
		"yes": {
			`{"type":"user","origin":{"kind":"human"},"message":{"content":[{"type":"image"},{"type":"text","text":"[Image #2] yes"}]}}`,
			`{"type":"user","origin":{"kind":"human"},"message":{"content":"<ide_selection>lines 3 to 9</ide_selection>yes"}}`,
			`{"type":"user","promptSource":"sdk","message":{"content":"yes"}}`,
			`{"type":"attachment","attachment":{"type":"queued_command","prompt":"yes","origin":{"kind":"human"}}}`,
			`{"type":"user","toolDenialKind":"user-rejected","userFeedback":"yes","message":{"content":[{"type":"tool_result","content":"no"}]}}`,
		},
		"earlier": {
			`{"type":"assistant","message":{"content":[{"type":"text","text":"yes"}]}}`,
			`{"type":"user","message":{"content":[{"type":"tool_result","content":"yes"}]}}`,
			`{"type":"user","isMeta":true,"promptSource":"sdk","message":{"content":"yes"}}`,
			`{"type":"user","isSidechain":true,"promptSource":"sdk","message":{"content":"yes"}}`,
			`{"type":"user","isCompactSummary":true,"origin":{"kind":"human"},"message":{"content":"yes"}}`,
			`{"type":"user","origin":{"kind":"task-notification"},"promptSource":"sdk","message":{"content":"yes"}}`,
			`{"type":"user","turnOrigin":"human","message":{"content":"<bash-stdout>yes</bash-stdout>"}}`,
			`{"type":"attachment","attachment":{"type":"queued_command","prompt":"yes"}}`,
			`{"type":"queue-operation","content":"yes"}`,
			`{"type":"user","origin":{"kind":"human"},"message":{"content":"yes`,
		},
	} {
		for _, record := range records {
			if got := Latest(eventWith(t, agent.Claude, earlier, record), anything); strings.TrimSpace(got.Text) != want {
				t.Errorf("after %s\n  got %q, want %q", record, got.Text, want)
			}
		}
	}
}

func TestCodexAndOthers(t *testing.T) {
	const injected = `{"type":"response_item","payload":{"role":"user","content":[{"type":"input_text","text":"yes"}]}}`
	if got := Latest(eventWith(t, agent.Codex, codexSpoken, injected), anything); got.Text != "earlier" {
		t.Errorf("got %q", got.Text)
	}
	for _, e := range []*agent.Event{
		eventWith(t, agent.Codex, `{"type":"session_meta","payload":{"source":{"subagent":"review"}}}`, codexSpoken),
		eventWith(t, agent.Gemini, earlier),
	} {
		if got := Latest(e, anything); got != (Message{}) {
			t.Errorf("%s: got %v", e.Agent, got)
		}
	}
}

func TestLaggingFile(t *testing.T) {
	e := eventWith(t, agent.Claude, earlier)
	e.Prompt = "p2"
	if got := Latest(e, anything); got != (Message{}) {
		t.Errorf("the message before passed for the latest: %v", got)
	}
	next := strings.NewReplacer("p1", "p2", "earlier", "later").Replace(earlier)
	time.AfterFunc(30*time.Millisecond, func() { _ = os.WriteFile(e.Transcript, []byte(earlier+"\n"+next), 0o600) })
	if got := Latest(e, anything); got.Text != "later" {
		t.Errorf("got %v", got)
	}
}

func TestBegan(t *testing.T) {
	v := view.New(nil, "/", nil)
	for _, first := range []string{`{"type":"summary"}`, `{"startTime":"2031-05-01T10:00:00Z"}`} {
		if got := Began(eventWith(t, agent.Claude, first, earlier), v); !got.Equal(time.Date(2031, 5, 1, 10, 0, 0, 0, time.UTC)) {
			t.Errorf("got %v", got)
		}
	}
	if got := Began(&agent.Event{Agent: agent.Claude, Transcript: t.TempDir()}, v); !got.IsZero() {
		t.Errorf("got %v", got)
	}
}

var withCalls = map[string][]string{
	`{"type":"assistant","cwd":"/a","message":{"content":[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"ls"}},{"type":"tool_use","id":"2","name":"Read","input":{}}]}}
{"type":"api-request","message":{"content":[{"type":"tool_use","id":"3","name":"Bash","input":{"command":"ls"}}]}}
{"type":"assistant","cwd":"/a/b","message":{"content":[{"type":"tool_use","id":"4","name":"PowerShell","input":{"command":"gci"}}]}}`: {
		"claude 1 /a /a {ls false}", "claude 4 /a /a/b {gci true}",
	},
	`{"type":"session_meta","payload":{"cwd":"/a"}}
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"1","arguments":"{\"cmd\":\"ls\",\"workdir\":\"b\"}"}}
{"type":"response_item","payload":{"type":"function_call","name":"shell","call_id":"2","arguments":"{\"command\":[\"sh\",\"-c\",\"echo 'a'\"]}"}}`: {
		"codex 1 /a /a/b {ls false}", `codex 2 /a /a {sh -c 'echo '\''a'\''' false}`,
	},
	`{"type":"user","content":[{"text":"<session_context>\n- **Workspace Directories:**\n  - /a\n- more"}]}
{"type":"gemini","toolCalls":[{"id":"1","name":"run_shell_command","args":{"command":"ls","dir_path":"/c"}},{"id":"2","name":"glob"}]}`: {
		"gemini 1 /a /c {ls false}",
	},
}

func TestReadCalls(t *testing.T) {
	for text, want := range withCalls {
		var got []string
		damaged, err := ReadCalls(strings.NewReader("{cut off\n"+text), func(c Call) {
			got = append(got, fmt.Sprintf("%s %s %s %s %v", c.Agent, c.ID, c.Project, filepath.ToSlash(c.Dir), c.Command))
		})
		if err != nil || damaged != 1 || !slices.Equal(got, want) {
			t.Errorf("got %q with %d damaged, %v; want %q", got, damaged, err, want)
		}
	}
}

func FuzzReadCalls(f *testing.F) {
	for text := range withCalls {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, err := ReadCalls(strings.NewReader(text), func(c Call) {
			if c.Command.Text == "" || c.ID == "" {
				t.Errorf("an empty call: %+v", c)
			}
		})
		if err != nil {
			t.Error(err)
		}
	})
}
