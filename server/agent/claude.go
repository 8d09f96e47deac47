package agent

import (
	"cmp"
	"crypto/rand"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"prodgate/classifier"
	"prodgate/classifier/agentdir"
	"prodgate/classifier/effect"
	"prodgate/classifier/language/shell"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
	"prodgate/server/agent/settings"
)

// Claude is Claude Code, whose protocol most other agents took over.
const Claude Name = "claude"

var claude = Agent{
	Name: Claude, Title: "Claude Code", Layout: agentdir.Claude,
	protocol: protocol{
		kinds: claudeKinds, decode: decodeClaude, action: claudeAction,
		showsAsk: claudeShowsAsk, stop: claudeStop, pass: systemMessage, greet: claudeGreet,
	},
	recognises: func(payload object) bool { return payload.has("prompt_id") },
	shell:      claudeShell, LoadsAliases: true,
	Hooks: settings.Hooks{
		File:    claudeFile,
		Grouped: true,
		Events: append(
			claudeEvents("Bash", "PowerShell", "Monitor", "Write", "Edit", "MultiEdit", "NotebookEdit", "Skill", "ExitWorktree", "mcp__.*"),
			settings.Event{Name: "SessionEnd"}),
		Handler: func(m settings.Machine, scope settings.Scope, e settings.Event, args []string) settings.Handler {
			h := settings.Handler{Type: "command", Command: m.Hook, Args: args, Timeout: settings.Timeout, OnFailure: e.OnFailure()}
			// Copilot runs a project's entries too, but without args and in a shell.
			if scope == settings.Project && m.OS != "windows" && settings.NeedsQuotes(m.Hook) {
				h.Command, h.Args = m.CommandLine(args...), nil
			}
			return h
		},
		Elsewhere: func(m settings.Machine) []settings.Source {
			sources := settings.Sources(settings.Project, m.File(agentdir.Claude, settings.Project, "settings.local.json"))
			for _, plugin := range claudePlugins(m.View, m.ProjectDir()) {
				sources = append(sources, settings.Sources(settings.User, filepath.Join(plugin.dir, "hooks", "hooks.json"))...)
			}
			return append(sources, settings.Sources(settings.Managed, claudeManaged(m)...)...)
		},
		Obstacle: claudeObstacle,
	},
	Probe:      claudeProbe("Bash", "permission_mode"),
	Transcript: Transcript{Speech: claudeSpeech, Calls: claudeCalls, Marks: []string{`"tool_use"`}},
}

func claudeEvents(tools ...string) []settings.Event {
	return []settings.Event{
		{Name: "PreToolUse", Tools: tools, Stops: true}, {Name: "PostToolUse", Tools: tools}, {Name: "PostToolUseFailure", Tools: tools},
		{Name: "SessionStart"},
	}
}

// claudeProbe plays an agent that has a shell tool and a member of its own in Claude Code's payload.
func claudeProbe(tool, member string) Probe {
	return Probe{
		Covers: selects(tool), Decision: "hookSpecificOutput.permissionDecision",
		Payload: func(call ProbeCall) map[string]any {
			return document{
				"hook_event_name": call.Event, "session_id": call.Conversation, "transcript_path": "", "cwd": call.Dir, member: "default",
				"tool_name": tool, "tool_input": document{"command": call.Command}, "tool_use_id": rand.Text(),
			}
		},
	}
}

var claudeKinds = map[string]Kind{
	"PreToolUse": PreTool, "PostToolUse": PostTool, "PostToolUseFailure": PostTool,
	"SessionStart": SessionStart, "SessionEnd": SessionEnd,
}

// decodeClaude reads the members that most agents took over from Claude Code.
func decodeClaude(e *Event, payload object) {
	e.Conversation = payload.optional("session_id")
	e.Call = payload.optional("tool_use_id")
	e.Prompt = cmp.Or(payload.optional("prompt_id"), payload.optional("turn_id"))
	e.Subagent = payload.optional("agent_id")
	e.Transcript = payload.optional("transcript_path")
	e.Mode = payload.optional("permission_mode")
	e.Failed = payload.has("error")
	e.enter(payload.optional("cwd"))
	e.project(e.view.Getenv("CLAUDE_PROJECT_DIR"))
}

func claudeAction(e *Event, payload object) classifier.Action {
	switch e.Tool = payload.text("tool_name"); e.Tool {
	case "Bash", "PowerShell":
		return classifier.Command{Text: payload.object("tool_input").text("command"), PowerShell: e.Tool == "PowerShell"}
	case "Monitor": // it may watch something other than a command
		if input := payload.object("tool_input"); input.has("command") {
			return classifier.Command{Text: input.text("command")}
		}
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		if strings.HasPrefix(payload.get("tool_input").Str, "*** ") { // Copilot calls its apply_patch Edit
			return patchChange(e.Tool, payload, "tool_input")
		}
		return fileChange(e.Tool, payload.object("tool_input"))
	case "apply_patch":
		return patchChange(e.Tool, payload, "tool_input")
	case "Skill":
		return skillCommands(e, payload.object("tool_input"))
	case "ExitWorktree":
		return exitWorktree(e, payload.object("tool_input"), filepath.Dir(e.view.FindUp(".git")))
	}
	return doubleUnderscoreCall(e, payload, "tool_input")
}

// doubleUnderscoreCall reads a call of mcp__SERVER__TOOL. For another tool it returns nil.
func doubleUnderscoreCall(e *Event, payload object, key string) classifier.Action {
	if rest, ok := strings.CutPrefix(e.Tool, "mcp__"); ok {
		server, tool, _ := strings.Cut(rest, "__")
		// The server's own name may hold "__" too.
		if name := payload.get("mcp_server").Get("name").Str; len(name) > len(server) && strings.HasPrefix(rest, name+"__") {
			server, tool = name, rest[len(name+"__"):]
		}
		return mcpCall(server, tool, payload, key)
	}
	return nil
}

// mcpCall reads a call whose arguments are under key. A tool may take none.
func mcpCall(server, tool string, payload object, key string) classifier.Action {
	call := classifier.MCPCall{Server: server, Tool: tool, Arguments: "{}"}
	if payload.has(key) {
		call.Arguments = payload.encodedObject(key).raw
	}
	return call
}

// exitWorktree reads a call that may remove the work tree dir. Unless it is told to discard changes, it refuses to lose any.
func exitWorktree(e *Event, input object, dir string) classifier.Action {
	if input.optional("action") != "remove" || !input.get("discard_changes").Bool() {
		return nil
	}
	e.Implied = true
	return classifier.Command{Text: shellword.Quote("git", "worktree", "remove", "--force", dir)}
}

// claudeShell follows Claude Code, whose every shell sources a snapshot of the
// user's aliases and functions, then the files that the session's hooks wrote.
func claudeShell(e *Event) shell.Setup {
	v := e.view
	program := bashOrZsh(v.Getenv("CLAUDE_CODE_SHELL"), v.Getenv("SHELL"))
	snapshot := newestSnapshot(v, program)
	if program == "" {
		program = bashOrZsh(snapshot, installedZsh(v), "bash")
	}
	setup := plainShell(v, program)
	if setup.Aliases = []string{snapshot}; snapshot == "" { // it is made only after the first call's hook has answered
		setup.Aliases = userFiles(v, program)
	}
	setup.Startup = append(setup.Startup, existing(v, v.Getenv("CLAUDE_ENV_FILE"))...)
	if !filepath.IsLocal(e.Conversation) {
		return setup
	}
	dir := agentdir.Claude.User(v, "session-env", e.Conversation)
	names := list(v, dir)
	for _, prefix := range []string{"setup-hook-", "sessionstart-hook-", "cwdchanged-hook-", "filechanged-hook-"} {
		for _, name := range names {
			if strings.HasPrefix(name, prefix) {
				setup.Startup = append(setup.Startup, filepath.Join(dir, name))
			}
		}
	}
	return setup
}

// installedZsh looks where Claude Code does when the user's shell is neither bash nor zsh.
func installedZsh(v view.View) string {
	for _, dir := range append(filepath.SplitList(v.Getenv("PATH")), "/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin") {
		if zsh := filepath.Join(dir, "zsh"); v.IsFile(zsh) {
			return zsh
		}
	}
	return ""
}

// newestSnapshot relies on the time in a snapshot's name, which has no session id. With no program, either shell's will do.
func newestSnapshot(v view.View, program string) string {
	dir := agentdir.Claude.User(v, "shell-snapshots")
	for _, name := range slices.Backward(list(v, dir)) {
		if strings.HasPrefix(name, "snapshot-"+program) {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

// claudeShowsAsk is false beside a PermissionRequest hook, which can approve an ask before anyone sees it.
func claudeShowsAsk(e *Event) bool {
	return e.view.Getenv("CLAUDE_CODE_ENTRYPOINT") == "cli" &&
		slices.Contains([]string{"default", "acceptEdits", "plan", "dontAsk", "bypassPermissions"}, e.Mode) &&
		len(awaitedHooks(e.view, cmp.Or(e.Request.Project, e.Request.Dir), "PermissionRequest", e.Tool)) == 0
}

func claudeStop(verdict effect.Verdict, reason, notice string) document {
	return document{"hookSpecificOutput": document{
		"hookEventName": "PreToolUse", "permissionDecision": verdict.String(), "permissionDecisionReason": reason,
	}}.with("systemMessage", notice)
}

func systemMessage(notice string) document { return document(nil).with("systemMessage", notice) }

func claudeGreet(text string) document {
	return document{"hookSpecificOutput": document{"hookEventName": "SessionStart", "additionalContext": text}}
}

var claudeFile = settings.In(agentdir.Claude, "settings.json", "managed-settings.json")

// claudeManaged returns the administrator's settings files.
func claudeManaged(m settings.Machine) []string {
	dropIns := jsonFiles(m.View, m.File(agentdir.Claude, settings.Managed, "managed-settings.d"))
	return append([]string{claudeFile(m, settings.Managed)}, dropIns...)
}

// claudeSettings returns the settings files that Claude Code may read in a project, weakest first.
func claudeSettings(v view.View, project string) []string {
	own := filepath.Join(project, agentdir.Claude.Project)
	return append(
		[]string{agentdir.Claude.User(v, "settings.json"), filepath.Join(own, "settings.json"), filepath.Join(own, "settings.local.json")},
		claudeManaged(settings.Machine{View: v, OS: v.OS()})...)
}

type claudePlugin struct{ name, dir string }

// claudePlugins returns the plugins that are installed and enabled in a project.
func claudePlugins(v view.View, project string) []claudePlugin {
	enabled := map[string]bool{}
	for _, file := range claudeSettings(v, project) {
		for id, setting := range settings.Read(v, file).Get("enabledPlugins").Map() {
			enabled[id] = setting.Bool()
		}
	}
	var plugins []claudePlugin
	installed := settings.Read(v, agentdir.Claude.User(v, "plugins", "installed_plugins.json"))
	for id, installs := range installed.Get("plugins").ForEach {
		for _, install := range installs.Array() {
			if dir := install.Get("installPath").Str; enabled[id.Str] && dir != "" {
				name, _, _ := strings.Cut(id.Str, "@")
				plugins = append(plugins, claudePlugin{name, dir})
			}
		}
	}
	return plugins
}

// awaitedHooks returns the hooks that Claude Code waits for, at an event of a tool.
func awaitedHooks(v view.View, project, event, tool string) (hooks []gjson.Result) {
	files := claudeSettings(v, project)
	for _, plugin := range claudePlugins(v, project) {
		files = append(files, pluginHookFiles(v, plugin.dir)...)
	}
	for _, file := range files {
		for _, group := range settings.Read(v, file).Get("hooks." + event).Array() {
			if settings.Matches(group.Get("matcher").Str, tool) {
				hooks = append(hooks, group.Get("hooks").Array()...)
			}
		}
	}
	return slices.DeleteFunc(hooks, func(hook gjson.Result) bool { return hook.Get("async").Bool() })
}

// pluginHookFiles includes the plugin's manifest, which holds hooks or names further files of them.
func pluginHookFiles(v view.View, dir string) []string {
	manifest := filepath.Join(dir, ".claude-plugin", "plugin.json")
	files := []string{filepath.Join(dir, "hooks", "hooks.json"), manifest}
	for _, named := range settings.Read(v, manifest).Get("hooks").Array() {
		if named.Type == gjson.String {
			files = append(files, filepath.Join(dir, named.Str))
		}
	}
	return files
}

func claudeObstacle(m settings.Machine, r settings.Registration) *settings.Obstacle {
	if r.Written.Lax {
		return settings.NotPlain
	}
	managed := claudeManaged(m)
	if r.Scope == settings.Managed { // only an administrator can switch these off
		return m.SwitchedOff("disableAllHooks", gjson.True, managed...)
	}
	if only, file := settings.Last(m.View, "allowManagedHooksOnly", managed...); only.Bool() {
		return settings.Blocked("only managed hooks run: allowManagedHooksOnly is true in "+file, "sudo prodgate install claude --managed")
	}
	return m.SwitchedOff("disableAllHooks", gjson.True, append(claudeSettings(m.View, m.ProjectDir()), managed...)...)
}

// claudeSpeech picks out the person's words. Most "user" records are not theirs:
// tool results, summaries, hooks' feedback, and prompts that the model wrote.
func claudeSpeech(record gjson.Result) Speech {
	kind := record.Get("type").Str
	if kind != "user" && kind != "attachment" || record.Get("isSidechain").Bool() {
		return Speech{}
	}
	read := Speech{Turn: record.Get("promptId").Str}
	var content gjson.Result
	switch origin := record.Get("origin.kind").Str; {
	case record.Get("isMeta").Bool(), record.Get("isCompactSummary").Bool():
	case kind == "attachment":
		attachment := record.Get("attachment")
		if attachment.Get("type").Str == "queued_command" && attachment.Get("origin.kind").Str == "human" {
			content = attachment.Get("prompt")
		}
	case record.Get("toolDenialKind").Str == "user-rejected":
		content = record.Get("userFeedback")
	case origin == "human", origin == "" && record.Get("promptSource").Str == "sdk":
		content = record.Get("message.content")
	}
	if content.Exists() {
		read.Spoke, read.ID = true, cmp.Or(record.Get("uuid").Str, read.Turn)+record.Get("timestamp").Str
		read.Text = added().ReplaceAllString(textOf(content), " ")
	}
	return read
}

// added matches what the client puts into a person's message.
var added = sync.OnceValue(func() *regexp.Regexp {
	const tags = `(system-reminder|ide_\w+|command-name|command-message)`
	return regexp.MustCompile(`(?s)<` + tags + `>.*?</` + tags + `>|\[(Image|Pasted text) #[^\]]*\]`)
})

func claudeCalls(record gjson.Result) (dir string, calls []PastCall) {
	if record.Get("type").Str != "assistant" {
		return "", nil
	}
	for _, block := range record.Get("message.content").Array() {
		name := block.Get("name").Str
		if block.Get("type").Str == "tool_use" && (name == "Bash" || name == "Monitor" || name == "PowerShell") {
			command := classifier.Command{Text: block.Get("input.command").Str, PowerShell: name == "PowerShell"}
			dir, calls = record.Get("cwd").Str, append(calls, PastCall{ID: block.Get("id").Str, Command: command})
		}
	}
	return dir, calls
}
