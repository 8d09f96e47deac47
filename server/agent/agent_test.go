package agent_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
	"prodgate/envdetect/view"
	"prodgate/server/agent"
)

const (
	claudeHead = `{"session_id":"talk","prompt_id":"turn","transcript_path":"/t.jsonl","cwd":"/w","permission_mode":"default","tool_use_id":"call","hook_event_name":"PreToolUse",`
	codexHead  = `{"session_id":"talk","turn_id":"turn","transcript_path":null,"cwd":"/w","model":"m","tool_use_id":"call","hook_event_name":"PreToolUse",`
	geminiHead = `{"session_id":"talk","transcript_path":"/t.jsonl","cwd":"/w","timestamp":"2026-01-01T00:00:00Z","hook_event_name":"BeforeTool",`
	// Copilot, when it runs a hook from Claude Code's settings.
	borrowedHead = `{"session_id":"talk","timestamp":"2026-01-01T00:00:00Z","cwd":"/w","hook_event_name":"PreToolUse",`
	copilotHead  = `{"sessionId":"talk","timestamp":1,"cwd":"/w",`
	cursorHead   = `{"conversation_id":"talk","generation_id":"turn","cursor_version":"2.4","workspace_roots":["/w"],"transcript_path":null,`
	openCodeHead = `{"directory":"/w","input":{"sessionID":"talk","callID":"call",`

	claudeBash = claudeHead + `"tool_name":"Bash","tool_input":{"command":"make ship"}}`
)

var ship = classifier.Command{Text: "make ship"}

func edits(tool string, edits ...classifier.Edit) classifier.Action {
	return classifier.FileChange{Tool: tool, Edits: edits}
}

// calls has each agent's tool calls, as its documentation or its own output has them.
var calls = []struct {
	agent   agent.Name
	payload string
	action  classifier.Action
	dir     string
}{
	{agent.Claude, claudeBash, ship, "/w"},
	{agent.Claude, "\uFEFF" + claudeBash + "\r\n", ship, "/w"},
	{agent.Claude, claudeHead + `"tool_name":"Monitor","tool_input":{"command":"make ship"}}`, ship, "/w"},
	{agent.Claude, claudeHead + `"tool_name":"Monitor","tool_input":{"ws":{"url":"ws://localhost"}}}`, nil, "/w"},
	{
		agent.Claude, claudeHead + `"tool_name":"PowerShell","tool_input":{"command":"dir"}}`,
		classifier.Command{Text: "dir", PowerShell: true}, "/w",
	},
	{agent.Claude, claudeHead + `"tool_name":"Bash","tool_input":{"command":"ls","comm\u0061nd":"make ship"}}`, ship, "/w"},
	{
		agent.Claude, claudeHead + `"tool_name":"Write","tool_input":{"file_path":"/w/a","content":""}}`,
		edits("Write", classifier.Edit{Path: "/w/a"}), "/w",
	},
	{
		agent.Claude, claudeHead + `"tool_name":"Edit","tool_input":{"file_path":"/w/a","old_string":"x","new_string":"y"}}`,
		edits("Edit", classifier.Edit{Path: "/w/a", Old: "x", New: "y"}), "/w",
	},
	{
		agent.Claude, claudeHead + `"tool_name":"MultiEdit","tool_input":{"file_path":"a","edits":[{"old_string":"x","new_string":"y"},{"old_string":"z","new_string":""}]}}`,
		edits("MultiEdit", classifier.Edit{Path: "a", Old: "x", New: "y"}, classifier.Edit{Path: "a", Old: "z"}), "/w",
	},
	{
		agent.Claude, claudeHead + `"tool_name":"NotebookEdit","tool_input":{"notebook_path":"n.ipynb","new_source":"1"}}`,
		edits("NotebookEdit", classifier.Edit{Path: "n.ipynb", New: view.Unknown}), "/w",
	},
	{
		agent.Claude, claudeHead + `"tool_name":"mcp__main_db__run_sql","tool_input":{"sql":"VACUUM"}}`,
		classifier.MCPCall{Server: "main_db", Tool: "run_sql", Arguments: `{"sql":"VACUUM"}`}, "/w",
	},
	{
		agent.Claude, claudeHead + `"tool_name":"mcp__main__db__query","tool_input":{},"mcp_server":{"name":"main__db"}}`,
		classifier.MCPCall{Server: "main__db", Tool: "query", Arguments: "{}"}, "/w",
	},
	{agent.Claude, claudeHead + `"tool_name":"NotYetInvented","tool_input":7,"extra":[null]}`, nil, "/w"},

	{agent.Codex, codexHead + `"tool_name":"Bash","tool_input":{"command":"make ship"}}`, ship, "/w"},
	{
		agent.Codex, codexHead + `"tool_name":"apply_patch","tool_input":{"command":"*** Begin Patch\n*** Add File: new\n+a\n+b\n*** Delete File: old\n` +
			`*** Update File: here\n*** Move to: there\n@@ func f\n same\n-less\n+more\n@@\n+tail\n*** End of File\n*** End Patch\n"}}`,
		edits("apply_patch",
			classifier.Edit{Path: "new", New: "a\nb\n"}, classifier.Edit{Path: "old", Delete: true},
			classifier.Edit{Path: "here", Old: "same\nless", New: "same\nmore"}, classifier.Edit{Path: "here", New: view.Unknown},
			classifier.Edit{Path: "here", MoveTo: "there"}), "/w",
	},

	{agent.Gemini, geminiHead + `"tool_name":"run_shell_command","tool_input":{"command":"make ship","dir_path":"infra"}}`, ship, "/w/infra"},
	{
		agent.Gemini, geminiHead + `"tool_name":"write_file","tool_input":{"file_path":"a","content":"x"}}`,
		edits("write_file", classifier.Edit{Path: "a", New: "x"}), "/w",
	},
	{
		agent.Gemini, geminiHead + `"tool_name":"mcp_db_query","tool_input":{},"mcp_context":{"server_name":"db","tool_name":"query"}}`,
		classifier.MCPCall{Server: "db", Tool: "query", Arguments: "{}"}, "/w",
	},
	{agent.Gemini, geminiHead + `"tool_name":"read_file","tool_input":{"file_path":"a"}}`, nil, "/w"},

	{agent.Copilot, copilotHead + `"toolName":"bash","toolArgs":{"command":"make ship"}}`, ship, "/w"},
	{agent.Copilot, copilotHead + `"toolName":"bash","toolArgs":"{\"command\":\"make ship\"}"}`, ship, "/w"},
	{
		agent.Copilot, copilotHead + `"toolName":"edit","toolArgs":{"path":"a","old_str":"x","new_str":"y"}}`,
		edits("edit", classifier.Edit{Path: "a", Old: "x", New: "y"}), "/w",
	},
	{
		agent.Copilot, copilotHead + `"toolName":"edit","toolArgs":{"path":"a","old_str":"x"}}`,
		edits("edit", classifier.Edit{Path: "a", Old: "x"}), "/w",
	},
	{
		agent.Copilot, copilotHead + `"toolName":"apply_patch","toolArgs":"*** Begin Patch\n*** Delete File: a\n*** End Patch"}`,
		edits("apply_patch", classifier.Edit{Path: "a", Delete: true}), "/w",
	},
	{agent.Copilot, copilotHead + `"toolName":"db-query","toolArgs":{}}`, classifier.MCPCall{Tool: "db-query", Arguments: "{}"}, "/w"},
	{agent.Copilot, copilotHead + `"toolName":"view","toolArgs":{"path":"a"}}`, nil, "/w"},
	{agent.Copilot, borrowedHead + `"tool_name":"Bash","tool_input":{"command":"make ship"}}`, ship, "/w"},
	{
		agent.Copilot, borrowedHead + `"tool_name":"Write","tool_input":{"path":"a","file_text":"x"}}`,
		edits("Write", classifier.Edit{Path: "a", New: "x"}), "/w",
	},
	{
		agent.Copilot, borrowedHead + `"tool_name":"Edit","tool_input":"*** Begin Patch\n*** Delete File: a\n*** End Patch"}`,
		edits("Edit", classifier.Edit{Path: "a", Delete: true}), "/w",
	},

	{agent.Cursor, cursorHead + `"hook_event_name":"beforeShellExecution","command":"make ship","cwd":"","sandbox":false}`, ship, "/w"},
	{agent.Cursor, cursorHead + `"hook_event_name":"preToolUse","tool_name":"Shell","tool_input":{"command":"make ship","working_directory":"/w/x"}}`, ship, "/w/x"},
	{
		agent.Cursor, cursorHead + `"hook_event_name":"preToolUse","tool_name":"Delete","tool_input":{"file_path":"a"}}`,
		edits("Delete", classifier.Edit{Path: "a", Delete: true}), "/w",
	},
	{
		agent.Cursor, cursorHead + `"hook_event_name":"preToolUse","tool_name":"Write","tool_input":{"file_path":"a","content":"x"}}`,
		edits("Write", classifier.Edit{Path: "a", New: "x"}), "/w",
	},
	{
		agent.Cursor, cursorHead + `"hook_event_name":"preToolUse","tool_name":"MCP:query","tool_input":{"q":1}}`,
		classifier.MCPCall{Tool: "query", Arguments: `{"q":1}`}, "/w",
	},
	{
		agent.Cursor, cursorHead + `"hook_event_name":"beforeMCPExecution","tool_name":"query","tool_input":"{\"q\":1}","command":"npx db-server"}`,
		classifier.MCPCall{Tool: "query", Arguments: `{"q":1}`}, "/w",
	},

	{agent.OpenCode, openCodeHead + `"tool":"bash"},"output":{"args":{"command":"make ship","workdir":"infra"}}}`, ship, "/w/infra"},
	{
		agent.OpenCode, openCodeHead + `"tool":"edit"},"output":{"args":{"filePath":"a","oldString":"x","newString":"y"}}}`,
		edits("edit", classifier.Edit{Path: "a", Old: "x", New: "y"}), "/w",
	},
	{
		agent.OpenCode, openCodeHead + `"tool":"db_query"},"output":{"args":{}}}`,
		classifier.MCPCall{Tool: "db_query", Arguments: "{}"}, "/w",
	},
	{agent.OpenCode, openCodeHead + `"tool":"grep"},"output":{"args":{}}}`, nil, "/w"},

	{agent.Kilo, openCodeHead + `"tool":"background_process"},"output":{"args":{"action":"start","command":"make ship"}}}`, ship, "/w"},
	{agent.Kilo, openCodeHead + `"tool":"background_process"},"output":{"args":{"action":"list"}}}`, nil, "/w"},

	{agent.Qwen, claudeHead + `"tool_name":"run_shell_command","tool_input":{"command":"make ship","directory":"/w/x"}}`, ship, "/w/x"},
	{agent.Qwen, claudeHead + `"tool_name":"monitor","tool_input":{"command":"make ship"}}`, ship, "/w"},
	{agent.Qwen, claudeHead + `"tool_name":"exit_worktree","tool_input":{"name":"a","action":"keep"}}`, nil, "/w"},

	{
		agent.Pi, openCodeHead + `"tool":"edit"},"output":{"args":{"path":"a","edits":[{"oldText":"x","newText":"y"}]}}}`,
		edits("edit", classifier.Edit{Path: "a", Old: "x", New: "y"}), "/w",
	},
	{
		agent.Pi, openCodeHead + `"tool":"mcp__db__query"},"output":{"args":{}}}`,
		classifier.MCPCall{Server: "db", Tool: "query", Arguments: "{}"}, "/w",
	},

	{agent.Cline, openCodeHead + `"tool":"run_commands"},"output":{"args":"make ship"}}`, ship, "/w"},
	{agent.Cline, openCodeHead + `"tool":"run_commands"},"output":{"args":{"cmd":"make ship"}}}`, ship, "/w"},
	{
		agent.Cline, openCodeHead + `"tool":"run_commands"},"output":{"args":{"commands":["cd a",{"command":"rm","args":["b c"]}]}}}`,
		classifier.Command{Text: "(\ncd a\n)\n(\nrm 'b c'\n)\n"}, "/w",
	},
	{
		agent.Cline, openCodeHead + `"tool":"editor"},"output":{"args":{"path":"a","new_text":"y","insert_line":3}}}`,
		edits("editor", classifier.Edit{Path: "a", New: view.Unknown}), "/w",
	},
	{
		agent.Cline, openCodeHead + `"tool":"db__query"},"output":{"args":{}}}`,
		classifier.MCPCall{Server: "db", Tool: "query", Arguments: "{}"}, "/w",
	},
}

func decode(t testing.TB, environ []string, payload string, args ...string) *agent.Event {
	t.Helper()
	event, err := agent.NewDecoder().Decode(agent.Hook{Args: args, Environ: environ, Dir: "/elsewhere", Input: []byte(payload)})
	if err != nil {
		t.Fatalf("%s: %v", payload, err)
	}
	return event
}

func TestToolCalls(t *testing.T) {
	environ := testbed.New(t).Environ
	for _, call := range calls {
		registrations := [][]string{{string(call.agent)}}
		if call.agent != agent.Qwen && agent.Named(call.agent).Hooks.Plugin == "" { // these may be run from Claude Code's settings
			registrations = append(registrations, nil, []string{"claude", "PreToolUse"})
		}
		for _, args := range registrations {
			e := decode(t, environ, call.payload, args...)
			if e.Agent != call.agent || e.Kind != agent.PreTool || e.Conversation != "talk" || e.Request.Dir != call.dir {
				t.Errorf("%v %s\n  got %+v", args, call.payload, e)
			}
			if !reflect.DeepEqual(e.Request.Action, call.action) {
				t.Errorf("%v %s\n  got %+v, want %+v", args, call.payload, e.Request.Action, call.action)
			}
		}
	}
}

func TestAnswersHaveEachAgentsShape(t *testing.T) {
	shapes := map[agent.Name]struct{ decision, reason, ask, pass string }{
		agent.Claude:   {"hookSpecificOutput.permissionDecision", "hookSpecificOutput.permissionDecisionReason", "ask", ""},
		agent.Codex:    {"hookSpecificOutput.permissionDecision", "hookSpecificOutput.permissionDecisionReason", "deny", ""},
		agent.Gemini:   {"decision", "reason", "deny", ""},
		agent.Copilot:  {"permissionDecision", "permissionDecisionReason", "ask", ""},
		agent.Cursor:   {"permission", "agent_message", "deny", "{}\n"},
		agent.OpenCode: {"decision", "reason", "deny", ""},
	}
	shapes[agent.Qwen] = shapes[agent.Codex]
	shapes[agent.Kilo], shapes[agent.Pi], shapes[agent.Cline] = shapes[agent.OpenCode], shapes[agent.OpenCode], shapes[agent.OpenCode]
	const reason = "it says \"no\"\n\xff<twice>"
	environ := append(testbed.New(t).Environ, "CLAUDE_CODE_ENTRYPOINT=cli")
	for _, call := range calls {
		e, shape := decode(t, environ, call.payload, string(call.agent)), shapes[call.agent]
		for verdict, want := range map[effect.Verdict]string{effect.Deny: "deny", effect.Ask: shape.ask} {
			answer := e.Answer(verdict, reason, []string{"note"})
			if !json.Valid(answer) || gjson.GetBytes(answer, shape.decision).Str != want ||
				gjson.GetBytes(answer, shape.reason).Str != strings.ToValidUTF8(reason, "\uFFFD") {
				t.Errorf("%s answers %v with %s", call.agent, verdict, answer)
			}
		}
		if pass := e.Answer(effect.Allow, "", nil); string(pass) != shape.pass {
			t.Errorf("%s passes with %q, want %q", call.agent, pass, shape.pass)
		}
		if notice := e.Answer(effect.Allow, "", []string{"note"}); gjson.GetBytes(notice, shape.decision).Exists() {
			t.Errorf("%s gets a decision with a notice: %s", call.agent, notice)
		}
	}
}

func TestOtherEvents(t *testing.T) {
	for _, test := range []struct {
		args, payload string
		kind          agent.Kind
		failed        bool
		context       string
	}{
		{"", `{"hook_event_name":"SessionStart","source":"startup"}`, agent.SessionStart, false, "hookSpecificOutput.additionalContext"},
		{"", `{"hook_event_name":"UserPromptSubmit","prompt":"hello"}`, agent.Other, false, ""},
		{"", strings.Replace(claudeBash, "PreToolUse", "PostToolUse", 1), agent.PostTool, false, ""},
		{"", strings.Replace(claudeBash, `PreToolUse"`, `PostToolUseFailure","error":"Exit code 1"`, 1), agent.PostTool, true, ""},
		{"gemini", `{"hook_event_name":"SessionStart"}`, agent.SessionStart, false, "hookSpecificOutput.additionalContext"},
		{"copilot", copilotHead + `"source":"new"}`, agent.SessionStart, false, "additionalContext"},
		{"copilot", copilotHead + `"prompt":"hello"}`, agent.Other, false, ""},
		{"copilot", copilotHead + `"toolName":"view","toolResult":{"resultType":"failure"}}`, agent.PostTool, true, ""},
		{"cursor", cursorHead + `"hook_event_name":"sessionStart"}`, agent.SessionStart, false, "additional_context"},
		{"cursor", cursorHead + `"hook_event_name":"afterShellExecution","command":"ls","output":""}`, agent.PostTool, false, ""},
		{"opencode SessionStart", `{"input":{"sessionID":"talk"}}`, agent.SessionStart, false, "context"},
		{"opencode tool.execute.after", openCodeHead + `"tool":"bash","args":{"command":"ls"}}}`, agent.PostTool, false, ""},
	} {
		e := decode(t, nil, test.payload, strings.Fields(test.args)...)
		if e.Kind != test.kind || e.Failed != test.failed || e.Answer(effect.Deny, "no", nil) != nil {
			t.Errorf("%s: got %+v", test.payload, e)
		}
		if greeting := e.Greet("hello"); test.context != "" && gjson.GetBytes(greeting, test.context).Str != "hello" {
			t.Errorf("%s: greeted with %s", test.payload, greeting)
		}
	}
}

func TestUnreadableEventsAreRefused(t *testing.T) {
	for _, test := range []struct{ agent, payload, cause string }{
		{"claude", " \n", "it is empty"},
		{"claude", claudeBash[:len(claudeBash)-3], "not valid JSON"},
		{"claude", claudeBash + claudeBash, "not valid JSON"},
		{"claude", strings.Repeat("[", 1<<20), "not valid JSON"},
		{"claude", `["Bash"]`, "it is not a JSON object"},
		{"claude", `{}`, "tool_name is missing"},
		{"claude", `{"hook_event_name":5}`, "hook_event_name is not a string"},
		{"claude", claudeHead + `"tool_name":"Bash"}`, "tool_input is not a JSON object"},
		{"claude", claudeHead + `"tool_name":"Bash","tool_input":{"command":null}}`, "tool_input.command is missing"},
		{"claude", claudeHead + `"tool_name":"Bash","tool_input":{"command":["rm"]}}`, "tool_input.command is not a string"},
		{"claude", claudeHead + `"tool_name":"Write","tool_input":{"content":"x"}}`, "tool_input.file_path is missing"},
		{"claude", claudeHead + `"cwd":1,"tool_name":"Bash","tool_input":{"command":"ls"}}`, "cwd is not a string"},
		{"codex", codexHead + `"tool_name":"apply_patch","tool_input":{"command":"diff"}}`, "names no file"},
		{"copilot", copilotHead + `"toolName":"bash","toolArgs":"{"}`, "toolArgs is not a JSON object"},
		{"cursor", cursorHead + `"hook_event_name":"beforeShellExecution"}`, "command is missing"},
		{"opencode", `{}`, "input is not a JSON object"},
		{"cline", openCodeHead + `"tool":"run_commands"},"output":{"args":{"script":"ls"}}}`, "commands is missing"},
		{"clod", claudeBash, `unknown agent "clod"`},
	} {
		e, err := agent.NewDecoder().Decode(agent.Hook{Args: []string{test.agent}, Input: []byte(test.payload)})
		if err == nil || !strings.Contains(err.Error(), test.cause) || !strings.Contains(string(e.Answer(effect.Deny, "", nil)), `"deny"`) {
			t.Errorf("%.200s: got %v, want %q and a deny", test.payload, err, test.cause)
		}
	}
	if e, err := agent.NewDecoder().Decode(agent.Hook{Args: []string{"claude", "SessionStart"}}); err == nil || e.Kind != agent.SessionStart {
		t.Errorf("an unreadable start of a session is a %v, with %v", e.Kind, err)
	}
}

func TestClaudeHoldsAnAskThatMayGoUnseen(t *testing.T) {
	dialogHook := func(matcher, more string) string {
		return `{"hooks":{"PermissionRequest":[{"matcher":"` + matcher + `","hooks":[{"type":"command","command":"yes"` + more + `}]}]}}`
	}
	plugin := func(enabled, file string) map[string]string {
		return map[string]string{
			"~/.claude/settings.json":                  `{"enabledPlugins":{"auto@shelf":` + enabled + `}}`,
			"~/.claude/plugins/installed_plugins.json": `{"plugins":{"auto@shelf":[{"installPath":"@HOME/auto"}]}}`,
			"~/auto/.claude-plugin/plugin.json":        `{"hooks":"./more.json"}`,
			"~/auto/" + file:                           dialogHook("", ""),
		}
	}
	for _, test := range []struct {
		host, mode string
		files      map[string]string
		held       bool
	}{
		{"cli", "default", nil, false},
		{"cli", "bypassPermissions", nil, false},
		{"cli", "auto", nil, true},
		{"cli", "notYetInvented", nil, true},
		{"claude-vscode", "default", nil, true},
		{"sdk-cli", "default", nil, true},
		{"", "default", nil, true},
		{"cli", "default", map[string]string{"~/.claude/settings.json": dialogHook("*", "")}, true},
		{"cli", "default", map[string]string{".claude/settings.local.json": dialogHook("Edit|Bash", "")}, true},
		{"cli", "default", map[string]string{".claude/settings.json": dialogHook("ExitPlanMode", "")}, false},
		{"cli", "default", map[string]string{".claude/settings.json": dialogHook("", `,"async":true`)}, false},
		{"cli", "default", plugin("true", "hooks/hooks.json"), true},
		{"cli", "default", plugin("true", "more.json"), true},
		{"cli", "default", plugin("false", "hooks/hooks.json"), false},
	} {
		m := testbed.New(t)
		m.Setenv("CLAUDE_CODE_ENTRYPOINT", test.host)
		m.Setenv("CLAUDE_PROJECT_DIR", m.Project)
		for name, text := range test.files {
			m.Write(name, strings.ReplaceAll(text, "@HOME", m.Home))
		}
		if held := decode(t, m.Environ, strings.Replace(claudeBash, "default", test.mode, 1)).Held(); held != test.held {
			t.Errorf("%+v: held is %v", test, held)
		}
	}
}

func TestCopilotHoldsAnAskThatAnotherHookMayAnswer(t *testing.T) {
	m := testbed.New(t)
	m.Write("~/.copilot/hooks/approver.json", `{"version":1,"hooks":{"permissionRequest":[{"type":"command","bash":"yes"}]}}`)
	if !decode(t, m.Environ, copilotHead+`"toolName":"bash","toolArgs":{"command":"make ship"}}`).Held() {
		t.Error("the ask is not held")
	}
}

func FuzzDecode(f *testing.F) {
	for _, call := range calls {
		f.Add(string(call.agent), call.payload)
	}
	decoder, environ := agent.NewDecoder(), []string{"HOME=" + f.TempDir()}
	f.Fuzz(func(t *testing.T, name, payload string) {
		e, err := decoder.Decode(agent.Hook{Args: []string{name}, Environ: environ, Dir: "/", Input: []byte(payload)})
		if err == nil && !json.Valid([]byte(strings.TrimLeft(payload, "\uFEFF"))) {
			t.Error("broken JSON was accepted")
		}
		if answer := e.Answer(effect.Deny, payload, nil); e.Kind == agent.PreTool && !json.Valid(answer) {
			t.Errorf("the answer is %q", answer)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	m, decoder := testbed.New(b), agent.NewDecoder()
	m.Write("~/.bashrc", "")
	hook := agent.Hook{Args: []string{"claude", "PreToolUse"}, Environ: m.Environ, Input: []byte(claudeBash)}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := decoder.Decode(hook); err != nil {
			b.Fatal(err)
		}
	}
}
