package agent

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier"
	"prodgate/classifier/agentdir"
	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
	"prodgate/server/agent/settings"
)

// Copilot is GitHub's Copilot CLI.
const Copilot Name = "copilot"

var copilot = Agent{
	Name: Copilot, Title: "Copilot CLI", Layout: agentdir.Copilot,
	protocol: protocol{
		kinds:  map[string]Kind{"preToolUse": PreTool, "postToolUse": PostTool, "sessionStart": SessionStart},
		decode: decodeCopilot, action: copilotAction, showsAsk: copilotShowsAsk,
		stop: func(verdict effect.Verdict, reason, _ string) document { return copilotStop(verdict, reason) },
		pass: copilotPass, greet: copilotGreet,
	},
	dialect: func(payload object) *protocol {
		if payload.has("hook_event_name") {
			return &copilotAsClaude
		}
		return nil
	},
	recognises: func(payload object) bool {
		if payload.has("hook_event_name") {
			return payload.has("timestamp") && !payload.has("transcript_path") && !payload.has("cursor_version")
		}
		return payload.has("sessionId")
	},
	shell: alwaysBash,
	// It blocks by itself when a hook fails, and has no setting for a timeout.
	Hooks: settings.Hooks{
		File:      copilotFile,
		Versioned: true,
		Events:    []settings.Event{{Name: "preToolUse", Stops: true}, {Name: "postToolUse"}, {Name: "sessionStart"}},
		Handler: func(m settings.Machine, _ settings.Scope, _ settings.Event, args []string) settings.Handler {
			return settings.Handler{Type: "command", Exec: m.Hook, Args: args, TimeoutSec: settings.Timeout}
		},
		Elsewhere: func(m settings.Machine) []settings.Source {
			sources := settings.Sources(settings.User, agentdir.Copilot.User(m.View, "settings.json"))
			for _, scope := range settings.Scopes {
				sources = append(sources, settings.Sources(scope, jsonFiles(m.View, filepath.Dir(copilotFile(m, scope)))...)...)
			}
			return sources
		},
		Obstacle: copilotObstacle,
	},
	Probe: Probe{Covers: selects("bash"), Decision: "permissionDecision", Payload: func(call ProbeCall) map[string]any {
		return document{"sessionId": call.Conversation, "cwd": call.Dir, "toolName": "bash", "toolArgs": document{"command": call.Command}}
	}},
	Transcript: Transcript{Path: func(e *Event, v view.View) string {
		return agentdir.Copilot.User(v, "session-state", e.Conversation, "events.jsonl")
	}},
}

// copilotAsClaude is Copilot on an event that is spelled in Claude Code's way, as
// in a project's Claude Code settings.
var copilotAsClaude = protocol{
	kinds:    claudeKinds,
	decode:   decodeClaude,
	action:   claudeAction,
	showsAsk: copilotShowsAsk,
	// Only missing members tell this payload from Claude Code's, so the answer suits both.
	stop: func(verdict effect.Verdict, reason, _ string) document {
		answer := claudeStop(verdict, reason, "")
		maps.Copy(answer, copilotStop(verdict, reason))
		return answer
	},
	pass:  copilotPass,
	greet: copilotGreet,
}

func copilotStop(verdict effect.Verdict, reason string) document {
	return document{"permissionDecision": verdict.String(), "permissionDecisionReason": reason}
}

func copilotPass(string) document { return nil }

func copilotGreet(text string) document { return document{"additionalContext": text} }

// copilotShowsAsk relies on Copilot to prompt even under --allow-all, and to refuse
// when headless, unless another hook is there to answer for the person.
func copilotShowsAsk(e *Event) bool {
	project := cmp.Or(e.Request.Project, e.Request.Dir)
	files := slices.Concat(
		jsonFiles(e.view, agentdir.Copilot.User(e.view, "hooks")), []string{agentdir.Copilot.User(e.view, "settings.json")},
		jsonFiles(e.view, filepath.Join(project, ".github", "hooks")), jsonFiles(e.view, filepath.Join(project, ".github", "copilot")),
		jsonFiles(e.view, filepath.Join(project, ".claude")),
	)
	return !slices.ContainsFunc(files, func(file string) bool {
		hooks := settings.Read(e.view, file).Get("hooks")
		return hooks.Get("permissionRequest.0").Exists() || hooks.Get("PermissionRequest.0").Exists()
	})
}

func decodeCopilot(e *Event, payload object) {
	switch { // the payload does not name its event
	case payload.has("toolResult"):
		e.Kind = PostTool
		e.Failed = payload.get("toolResult").Get("resultType").Str != "success"
	case payload.has("toolName"), payload.has("toolArgs"):
	case payload.has("source"):
		e.Kind = SessionStart
	case payload.has("prompt"), payload.has("reason"):
		e.Kind = Other
	}
	e.Conversation = payload.optional("sessionId")
	e.enter(payload.optional("cwd"))
	e.project(e.view.Getenv("COPILOT_PROJECT_DIR"), e.view.Getenv("CLAUDE_PROJECT_DIR"))
}

func copilotAction(e *Event, payload object) classifier.Action {
	switch e.Tool = payload.text("toolName"); e.Tool {
	case "bash", "powershell":
		return classifier.Command{Text: payload.encodedObject("toolArgs").text("command"), PowerShell: e.Tool == "powershell"}
	case "create", "edit", "str_replace_editor":
		if input := payload.encodedObject("toolArgs"); input.optional("command") != "view" {
			return fileChange(e.Tool, input)
		}
	case "apply_patch":
		return patchChange(e.Tool, payload, "toolArgs")
	}
	if strings.Contains(e.Tool, "-") { // SERVER-TOOL; no built-in tool has a hyphen
		return mcpCall("", e.Tool, payload, "toolArgs")
	}
	return nil
}

var copilotFile = settings.In(agentdir.Copilot, "hooks/prodgate.json", "policy.d/prodgate.json")

func copilotObstacle(m settings.Machine, r settings.Registration) *settings.Obstacle {
	if (r.Written.Lax || r.Written.ByteOrderMark) && filepath.Base(r.Path) != "settings.json" {
		return settings.NotPlain
	}
	if r.Scope == settings.Managed {
		return nil
	}
	home, project := agentdir.Copilot.User(m.View), m.File(agentdir.Copilot, settings.Project, "copilot")
	return cmp.Or(m.SwitchedOff("disableAllHooks", gjson.True, r.Path), m.SwitchedOff("disableAllHooks", gjson.True,
		filepath.Join(home, "config.json"), filepath.Join(home, "settings.json"),
		filepath.Join(project, "settings.json"), filepath.Join(project, "settings.local.json")))
}
