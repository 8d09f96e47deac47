package agent

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier"
	"prodgate/classifier/agentdir"
	"prodgate/classifier/language/shell"
	"prodgate/envdetect/shellword"
	"prodgate/server/agent/settings"
	"prodgate/server/agent/settings/jsonc"
)

// Codex speaks Claude Code's protocol, but runs a command that a hook asks about.
const Codex Name = "codex"

const trustCodex = "start `codex` in a terminal and trust the hooks when it asks, or under /hooks"

var codexTools = []string{"Bash", "apply_patch", "mcp__.*"}

var codex = Agent{
	Name: Codex, Title: "Codex", Layout: agentdir.Codex,
	protocol: protocol{
		kinds: claudeKinds,
		decode: func(e *Event, payload object) {
			decodeClaude(e, payload)
			// cwd is the call's own folder, and the hook starts in the session's.
			e.project(payload.optional("workspace_cwd"), e.view.Original().Dir())
		},
		action: func(e *Event, payload object) classifier.Action {
			action := claudeAction(e, payload)
			if command, ok := action.(classifier.Command); ok {
				return e.nativeCommand(command.Text)
			}
			return action
		},
		stop: claudeStop, pass: systemMessage, greet: claudeGreet,
	},
	recognises: func(payload object) bool { return payload.has("turn_id") },
	shell:      codexShell,
	Hooks: settings.Hooks{
		File:    settings.In(agentdir.Codex, "hooks.json", "hooks.json"),
		Grouped: true,
		Events: []settings.Event{
			{Name: "PreToolUse", Tools: codexTools, Stops: true}, {Name: "PostToolUse", Tools: codexTools}, {Name: "SessionStart"},
		},
		Handler: func(m settings.Machine, _ settings.Scope, e settings.Event, args []string) settings.Handler {
			return settings.Handler{Type: "command", Command: m.CommandLine(args...), Timeout: settings.Timeout, OnFailure: e.OnFailure()}
		},
		Elsewhere: func(m settings.Machine) []settings.Source {
			sources := settings.Sources(settings.Managed, m.File(agentdir.Codex, settings.Managed, "requirements.toml"))
			for _, scope := range settings.Scopes {
				sources = append(sources, settings.Sources(scope, m.File(agentdir.Codex, scope, "config.toml"))...)
			}
			return sources
		},
		Obstacle: codexObstacle,
	},
	Probe: claudeProbe("Bash", "turn_id"),
	Transcript: Transcript{
		Speech: codexSpeech,
		Delegated: func(e *Event, first func() gjson.Result) bool {
			return e.Subagent != "" || first().Get("payload.source.subagent").Exists()
		},
		Calls: codexCalls, Marks: []string{`"function_call"`, `"session_meta"`, `"turn_context"`, "<environment_context>"},
	},
}

// codexShell follows Codex, which runs the account's shell with what its
// start-up files export, and then with the variables that its settings give.
func codexShell(e *Event) shell.Setup {
	v := e.view
	setup := plainShell(v, usualShell(v, accountShell(v)))
	setup.Exports = userFiles(v, setup.Program)
	for _, file := range codexConfigs(settings.Machine{View: v.Chdir(cmp.Or(e.Request.Project, ".")), OS: v.OS()}) {
		for name, value := range settings.Read(v, file).Get("shell_environment_policy.set").ForEach {
			setup.Prelude = append(setup.Prelude, shellword.Quote("export", name.Str+"="+value.String()))
		}
	}
	return setup
}

// codexConfigs returns the configuration that Codex reads, weakest first.
func codexConfigs(m settings.Machine) []string {
	files := []string{m.File(agentdir.Codex, settings.Managed, "config.toml"), agentdir.Codex.User(m.View, "config.toml")}
	if own := m.File(agentdir.Codex, settings.Project, "config.toml"); m.View.IsFile(own) && codexTrustsProject(m) {
		files = append(files, own)
	}
	return files
}

func codexTrustsProject(m settings.Machine) bool {
	config := settings.Read(m.View, agentdir.Codex.User(m.View, "config.toml"))
	return config.Get("projects."+gjson.Escape(m.ProjectDir())+".trust_level").Str == "trusted"
}

func codexObstacle(m settings.Machine, r settings.Registration) *settings.Obstacle {
	if r.Written.Lax || r.Written.ByteOrderMark {
		return settings.NotPlain
	}
	config := agentdir.Codex.User(m.View, "config.toml")
	requirements := m.File(agentdir.Codex, settings.Managed, "requirements.toml")
	for _, feature := range []string{"features.hooks", "features.codex_hooks"} {
		if off := m.SwitchedOff(feature, gjson.False, append(codexConfigs(m), requirements)...); off != nil {
			return off
		}
	}
	if r.Scope == settings.Managed { // these need nobody's trust
		return nil
	}
	if only, _ := settings.Last(m.View, "allow_managed_hooks_only", requirements); only.Bool() {
		return settings.Blocked("only managed hooks run: allow_managed_hooks_only is true in "+requirements,
			"sudo prodgate install codex --managed")
	}
	if r.Scope == settings.Project && !codexTrustsProject(m) {
		return settings.Blocked("the project is not trusted, so Codex skips its hooks",
			"start `codex` here in a terminal, and trust the folder")
	}
	key := fmt.Sprintf("%s:pre_tool_use:%d:%d", r.Path, r.Position[0], r.Position[1])
	switch state, _ := settings.Last(m.View, "hooks.state."+gjson.Escape(key), config); {
	case state.Get("enabled").Type == gjson.False:
		return settings.Blocked("the hook is disabled in "+m.View.Short(config), "start `codex` and enable it under /hooks")
	case !state.Get("trusted_hash").Exists():
		return settings.Blocked("the hook is not trusted yet, so Codex skips it without a word", trustCodex)
	case state.Get("trusted_hash").Str != codexHash(r):
		return settings.Blocked("the hook changed since it was trusted, so Codex skips it without a word", trustCodex)
	}
	return nil
}

// codexHash is the fingerprint by which Codex trusts a hook: that of its entry
// with the defaults filled in, as JSON with sorted keys.
func codexHash(r settings.Registration) string {
	handler := map[string]any{"async": false, "timeout": 600}
	for _, key := range []string{"type", "command", "timeout", "statusMessage", "onFailure"} {
		if value := r.Entry.Get(key); value.Exists() {
			handler[key] = value.Value()
		}
	}
	identity := map[string]any{"event_name": "pre_tool_use", "hooks": []any{handler}}
	if r.Matcher != "" {
		identity["matcher"] = r.Matcher
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(jsonc.Encode(identity, "", "")))
}

// codexSpeech trusts only the UserMessage event: items in the "user" role include injected context.
func codexSpeech(record gjson.Result) Speech {
	payload := record.Get("payload")
	item := payload.Get("item")
	if record.Get("type").Str != "event_msg" || !item.Exists() {
		return Speech{}
	}
	read := Speech{Turn: payload.Get("turn_id").Str}
	if item.Get("type").Str == "UserMessage" {
		read.Spoke, read.ID, read.Text = true, cmp.Or(item.Get("id").Str, read.Turn), textOf(item.Get("content"))
	}
	return read
}

func codexCalls(record gjson.Result) (dir string, calls []PastCall) {
	payload := record.Get("payload")
	switch kind := record.Get("type").Str; {
	case kind == "session_meta" || kind == "turn_context":
		return payload.Get("cwd").Str, nil
	case kind != "response_item":
		return "", nil
	case payload.Get("type").Str != "function_call":
		if context := payload.Get("content.0.text").Str; strings.HasPrefix(context, "<environment_context>") {
			dir = between(context, "<cwd>", "</cwd>")
		}
		return dir, nil
	}
	arguments := gjson.Parse(payload.Get("arguments").Str)
	call := PastCall{ID: payload.Get("call_id").Str, Dir: arguments.Get("workdir").Str}
	switch payload.Get("name").Str {
	case "exec_command":
		call.Command.Text = arguments.Get("cmd").Str
	case "shell", "shell_command":
		call.Command.Text = commandLine(arguments.Get("command"))
	}
	return "", []PastCall{call}
}

// commandLine returns a command that is given as a line, or as a program's arguments.
func commandLine(command gjson.Result) string {
	if !command.IsArray() {
		return command.Str
	}
	var words []string
	for _, word := range command.Array() {
		words = append(words, word.Str)
	}
	return shellword.Quote(words...)
}
