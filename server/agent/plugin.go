package agent

import (
	_ "embed"
	"strings"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/server/agent/settings"
)

// An agent with no command hooks gets a plugin: plugin.js, followed by its own
// part. All of them send the same payload, which has the shape of OpenCode's arguments.
//
//go:embed plugin.js
var pluginHead string

// PluginEvent is the event that a plugin sends before a tool call.
const PluginEvent = "tool.execute.before"

// Plugin returns the agent's script, which runs prodgate-hook from PATH.
func (a *Agent) Plugin() string {
	return strings.Replace(pluginHead, "AGENT", string(a.Name), 1) + a.Hooks.Plugin
}

var pluginKinds = map[string]Kind{PluginEvent: PreTool, "tool.execute.after": PostTool, "SessionStart": SessionStart}

// pluginProtocol takes the function that reads a call of e.Tool, whose arguments are under "args" in call.
func pluginProtocol(action func(e *Event, call object) classifier.Action) protocol {
	return protocol{
		kinds: pluginKinds,
		decode: func(e *Event, payload object) {
			input := payload.object("input")
			e.Conversation, e.Call = input.optional("sessionID"), input.optional("callID")
			e.Transcript, e.Failed = payload.optional("transcript"), input.get("failed").Bool()
			e.enter(payload.optional("directory"))
			e.project(e.view.Dir())
		},
		action: func(e *Event, payload object) classifier.Action {
			call := payload.object("input")
			if e.Tool = call.text("tool"); e.Kind == PreTool {
				call = payload.object("output")
			}
			return action(e, call)
		},
		stop: func(verdict effect.Verdict, reason, notice string) document {
			return document{"decision": verdict.String(), "reason": reason}.with("notice", notice)
		},
		pass:  func(notice string) document { return document(nil).with("notice", notice) },
		greet: func(text string) document { return document{"context": text} },
	}
}

func pluginProbe(tool string) Probe {
	return Probe{
		Covers: func(settings.Registration) bool { return true }, Decision: "decision",
		Payload: func(call ProbeCall) map[string]any {
			return document{
				"directory": call.Dir, "input": document{"tool": tool, "sessionID": call.Conversation},
				"output": document{"args": document{"command": call.Command}},
			}
		},
	}
}
