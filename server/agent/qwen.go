package agent

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier"
	"prodgate/classifier/agentdir"
	"prodgate/server/agent/settings"
)

// Qwen is Qwen Code, which has Claude Code's hooks and Gemini CLI's tools.
const Qwen Name = "qwen"

var qwenFile = movableSettings(agentdir.Qwen, "QWEN_CODE_SYSTEM_SETTINGS_PATH")

var qwen = Agent{
	Name: Qwen, Title: "Qwen Code", Layout: agentdir.Qwen,
	// It documents a dialog for an ask, but a host that drives it may answer that, and the event does not tell.
	protocol: protocol{
		kinds: claudeKinds, decode: decodeClaude, action: qwenAction, stop: claudeStop, pass: systemMessage, greet: claudeGreet,
	},
	shell: alwaysBash,
	Hooks: settings.Hooks{
		File:    qwenFile,
		Grouped: true,
		Events:  claudeEvents("run_shell_command", "monitor", "write_file", "edit", "notebook_edit", "exit_worktree", "mcp__.*"),
		Handler: func(m settings.Machine, _ settings.Scope, e settings.Event, args []string) settings.Handler {
			return settings.Handler{
				Name: "prodgate", Type: "command", Command: m.Hook, Args: args, Timeout: settings.Timeout, OnFailure: e.OnFailure(),
			}
		},
		Obstacle: qwenObstacle,
	},
	Probe: claudeProbe("run_shell_command", "permission_mode"),
}

func qwenAction(e *Event, payload object) classifier.Action {
	switch e.Tool = payload.text("tool_name"); e.Tool {
	case "run_shell_command", "monitor":
		input := payload.object("tool_input")
		e.enter(input.optional("directory"))
		return classifier.Command{Text: input.text("command")}
	case "write_file", "edit", "notebook_edit":
		return fileChange(e.Tool, payload.object("tool_input"))
	case "exit_worktree":
		input, trees := payload.object("tool_input"), filepath.Join(agentdir.Qwen.Project, "worktrees")
		return exitWorktree(e, input, filepath.Join(cmp.Or(e.view.FindUp(trees), trees), input.text("name")))
	}
	return doubleUnderscoreCall(e, payload, "tool_input")
}

func qwenObstacle(m settings.Machine, r settings.Registration) *settings.Obstacle {
	if r.Entry.Get("enabled").Type == gjson.False {
		return settings.Blocked(`the hook is disabled: it has "enabled": false`, "remove that setting")
	}
	user, project, managed := qwenFile(m, settings.User), qwenFile(m, settings.Project), qwenFile(m, settings.Managed)
	lists := slices.Compact([]string{user, r.Path, managed}) // a project's list governs only its own hooks
	// A hook's key ends in a hash, so any that is for its event and matcher may be its own.
	named := func(item string) bool {
		return item == r.Entry.Get("name").Str || strings.HasPrefix(item, "v1:"+r.Event+":"+r.Matcher+":")
	}
	off := cmp.Or(m.SwitchedOff("disableAllHooks", gjson.True, user, project, managed), m.Listed("hooks.disabled", named, lists...))
	approval := settings.Read(m.View, agentdir.Qwen.User(m.View, "hookApprovals.json")).Get(gjson.Escape(m.ProjectDir()))
	if off == nil && r.Scope == settings.Project && approval.Get("status").Str != "approved" {
		return settings.Blocked("the project's hooks are not approved yet, so Qwen Code skips them", "start `qwen` here, and approve them")
	}
	return off
}
