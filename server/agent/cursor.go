package agent

import (
	"cmp"
	"strings"

	"prodgate/classifier"
	"prodgate/classifier/agentdir"
	"prodgate/classifier/effect"
	"prodgate/classifier/language/shell"
	"prodgate/server/agent/settings"
)

// Cursor is the editor's agent, and its command line.
const Cursor Name = "cursor"

// cursorFileTools leaves out the shell and MCP, which have events of their own.
var cursorFileTools = []string{"Write", "Edit", "Delete"}

var cursor = Agent{
	Name: Cursor, Title: "Cursor", Layout: agentdir.Cursor,
	protocol: protocol{
		kinds: map[string]Kind{
			"preToolUse": PreTool, "beforeShellExecution": PreTool, "beforeMCPExecution": PreTool,
			"postToolUse": PostTool, "postToolUseFailure": PostTool, "afterShellExecution": PostTool, "afterMCPExecution": PostTool,
			"sessionStart": SessionStart,
		},
		decode: decodeCursor,
		action: cursorAction,
		stop: func(verdict effect.Verdict, reason, notice string) document {
			shown := strings.TrimSpace(reason + "\n" + notice)
			return document{"permission": verdict.String(), "user_message": shown, "agent_message": reason}
		},
		// Under failClosed, silence counts as a failure: no opinion is an empty object.
		pass:  func(notice string) document { return document{}.with("user_message", notice) },
		greet: func(text string) document { return document{"additional_context": text} },
	},
	recognises: func(payload object) bool { return payload.has("cursor_version") },
	// Commands run in one terminal of the user's own shell.
	keepsShell: true, LoadsAliases: true,
	shell: func(e *Event) shell.Setup {
		setup := plainShell(e.view, usualShell(e.view, e.view.Getenv("SHELL")))
		setup.Aliases = userFiles(e.view, setup.Program)
		setup.Exports, setup.Prelude = setup.Aliases, e.earlierCommands()
		return setup
	},
	Hooks: settings.Hooks{
		File:      settings.In(agentdir.Cursor, "hooks.json", "hooks.json"),
		Versioned: true,
		Events: []settings.Event{
			{Name: "beforeShellExecution", Stops: true}, {Name: "beforeMCPExecution", Stops: true},
			{Name: "preToolUse", Tools: cursorFileTools, Stops: true},
			{Name: "afterShellExecution"}, {Name: "afterMCPExecution"}, {Name: "postToolUse", Tools: cursorFileTools},
			{Name: "sessionStart"},
		},
		Handler: func(m settings.Machine, _ settings.Scope, e settings.Event, args []string) settings.Handler {
			return settings.Handler{Command: m.CommandLine(args...), Timeout: settings.Timeout, FailClosed: e.Stops}
		},
	},
	Probe: Probe{
		Covers: func(r settings.Registration) bool { // the matcher of beforeShellExecution selects commands, not tools
			return r.Event == "beforeShellExecution" && r.Matcher == "" || r.Event == "preToolUse" && settings.Matches(r.Matcher, "Shell")
		},
		Payload: func(call ProbeCall) map[string]any {
			payload := document{
				"hook_event_name": call.Event, "conversation_id": call.Conversation, "cursor_version": "0",
				"workspace_roots": []string{call.Dir}, "cwd": call.Dir,
			}
			if call.Event == "preToolUse" {
				payload["tool_name"], payload["tool_input"] = "Shell", document{"command": call.Command}
			} else {
				payload["command"] = call.Command
			}
			return payload
		},
		Decision: "permission",
	},
}

func decodeCursor(e *Event, payload object) {
	e.Conversation = cmp.Or(payload.optional("conversation_id"), payload.optional("session_id"))
	e.Call = payload.optional("tool_use_id")
	e.Prompt = payload.optional("generation_id")
	e.Transcript = payload.optional("transcript_path")
	e.Failed = payload.has("error_message")
	// The user's hooks start in ~/.cursor, and cwd may be empty.
	e.project(payload.get("workspace_roots").Get("0").Str, e.view.Getenv("CURSOR_PROJECT_DIR"))
	e.enter(e.Request.Project)
	e.enter(payload.optional("cwd"))
}

func cursorAction(e *Event, payload object) classifier.Action {
	if !payload.has("tool_name") {
		e.Tool = "Shell"
		return e.nativeCommand(payload.text("command"))
	}
	e.Tool = payload.text("tool_name")
	if tool, ok := strings.CutPrefix(e.Tool, "MCP:"); ok || strings.HasSuffix(payload.optional("hook_event_name"), "MCPExecution") {
		return mcpCall(payload.optional("mcp_server_name"), tool, payload, "tool_input")
	}
	switch e.Tool {
	case "Shell":
		input := payload.encodedObject("tool_input")
		e.enter(cmp.Or(input.optional("working_directory"), input.optional("cwd")))
		return e.nativeCommand(input.text("command"))
	case "Delete":
		path := payload.encodedObject("tool_input").text(pathKeys...)
		return classifier.FileChange{Tool: e.Tool, Edits: []classifier.Edit{{Path: path, Delete: true}}}
	}
	return claudeAction(e, payload)
}
