package agent

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/tidwall/gjson"

	"prodgate/classifier"
	"prodgate/classifier/agentdir"
	"prodgate/classifier/effect"
	"prodgate/server/agent/settings"
)

// Gemini is Gemini CLI.
const Gemini Name = "gemini"

var (
	geminiTools = []string{"run_shell_command", "write_file", "replace", "mcp_.*"}
	geminiFile  = movableSettings(agentdir.Gemini, "GEMINI_CLI_SYSTEM_SETTINGS_PATH")
)

var gemini = Agent{
	Name: Gemini, Title: "Gemini CLI", Layout: agentdir.Gemini,
	Caveat: "It runs no hook in a folder that it does not trust.",
	protocol: protocol{
		kinds: map[string]Kind{"BeforeTool": PreTool, "AfterTool": PostTool, "SessionStart": SessionStart},
		decode: func(e *Event, payload object) {
			decodeClaude(e, payload)
			e.Failed = payload.get("tool_response").Get("error").Exists()
			e.project(e.view.Getenv("GEMINI_PROJECT_DIR"), e.view.Dir())
		},
		action:   geminiAction,
		showsAsk: geminiHasTerminal,
		stop: func(verdict effect.Verdict, reason, notice string) document {
			if verdict == effect.Ask { // the dialog shows the message, and not the reason
				notice = strings.TrimSpace(reason + "\n" + notice)
			}
			return document{"decision": verdict.String(), "reason": reason}.with("systemMessage", notice)
		},
		pass:  systemMessage,
		greet: claudeGreet,
	},
	recognises: func(payload object) bool {
		event := payload.get("hook_event_name").Str
		return event == "BeforeTool" || event == "AfterTool"
	},
	shell: alwaysBash,
	Hooks: settings.Hooks{
		File:    geminiFile,
		Grouped: true,
		Events: []settings.Event{
			{Name: "BeforeTool", Tools: geminiTools, Stops: true}, {Name: "AfterTool", Tools: geminiTools}, {Name: "SessionStart"},
		},
		Handler: func(m settings.Machine, _ settings.Scope, _ settings.Event, args []string) settings.Handler {
			const milliseconds = 1000
			return settings.Handler{
				Name: "prodgate", Type: "command", Command: m.CommandLine(args...), Timeout: settings.Timeout * milliseconds,
			}
		},
		Obstacle: geminiObstacle,
	},
	Probe: Probe{
		Covers: selects("run_shell_command"), Payload: claudeProbe("run_shell_command", "timestamp").Payload, Decision: "decision",
	},
	Transcript: Transcript{Calls: geminiCalls, Marks: []string{`"toolCalls"`, "<session_context>"}},
}

func geminiAction(e *Event, payload object) classifier.Action {
	switch e.Tool = payload.text("tool_name"); e.Tool {
	case "run_shell_command":
		input := payload.object("tool_input")
		e.enter(input.optional("dir_path"))
		return e.nativeCommand(input.text("command"))
	case "write_file", "replace":
		return fileChange(e.Tool, payload.object("tool_input"))
	}
	if payload.has("mcp_context") {
		names := payload.object("mcp_context")
		return mcpCall(names.text("server_name"), names.text("tool_name"), payload, "tool_input")
	}
	if joined, ok := strings.CutPrefix(e.Tool, "mcp_"); ok {
		return mcpCall("", joined, payload, "tool_input")
	}
	return nil
}

// geminiHasTerminal looks at the process that started the hook, since nothing in
// the event shows that nobody is there, and a headless Gemini waits on an ask for ever.
func geminiHasTerminal(e *Event) bool {
	if e.pid == 0 || e.view.Getenv("CI") == "true" || e.view.Getenv("GITHUB_ACTIONS") == "true" {
		return false
	}
	ancestor := &process.Process{Pid: int32(e.pid)}
	for range 4 { // the hook, and a shell, may lie between
		args, err := ancestor.CmdlineSlice()
		if err != nil {
			return false
		}
		if isGemini(args) {
			return !slices.ContainsFunc(args, runsGeminiHeadless) && onTerminal(ancestor)
		}
		if ancestor, err = ancestor.Parent(); err != nil {
			return false
		}
	}
	return false
}

// isGemini tells Gemini, which runs under node, from a shell that names it as the hook's argument.
func isGemini(args []string) bool {
	runsHook := func(arg string) bool { return strings.Contains(arg, "prodgate") && strings.Contains(arg, " gemini") }
	isItsPath := func(arg string) bool { return strings.Contains(arg, "/gemini") }
	return !slices.ContainsFunc(args, runsHook) && slices.ContainsFunc(args, isItsPath)
}

func runsGeminiHeadless(arg string) bool {
	flag, _, _ := strings.Cut(arg, "=")
	return slices.Contains([]string{"-p", "--prompt", "--acp", "--experimental-acp"}, flag)
}

// onTerminal reports whether a process's input and output are both a terminal.
func onTerminal(p *process.Process) bool {
	files, _ := p.OpenFiles() // where they cannot be listed, the ask is held
	terminals := 0
	for _, file := range files {
		if file.Fd <= 1 && (strings.HasPrefix(file.Path, "/dev/pts/") || strings.HasPrefix(file.Path, "/dev/tty")) {
			terminals++
		}
	}
	return terminals == 2
}

// movableSettings finds settings.json, for an agent whose managed one a variable can move.
func movableSettings(l *agentdir.Layout, variable string) func(settings.Machine, settings.Scope) string {
	return func(m settings.Machine, scope settings.Scope) string {
		if moved := m.View.Getenv(variable); scope == settings.Managed && moved != "" {
			return m.Root + moved
		}
		return m.File(l, scope, "settings.json")
	}
}

func geminiObstacle(m settings.Machine, r settings.Registration) *settings.Obstacle {
	if r.Written.TrailingCommas || r.Written.ByteOrderMark {
		return settings.Blocked("Gemini CLI cannot parse the file, and will not start",
			"take out its trailing commas and byte order mark; comments may stay")
	}
	user, project, managed := geminiFile(m, settings.User), geminiFile(m, settings.Project), geminiFile(m, settings.Managed)
	named := func(name string) bool { return name == cmp.Or(r.Entry.Get("name").Str, r.Line) }
	off := cmp.Or(m.Listed("hooksConfig.disabled", named, user, project, managed),
		m.SwitchedOff("hooksConfig.enabled", gjson.False, user, project, managed))
	checked, _ := settings.Last(m.View, "security.folderTrust.enabled", user, managed)
	if off == nil && checked.Type != gjson.False && geminiDistrusts(m) {
		return settings.Blocked("this folder is marked as not trusted, so Gemini CLI runs no hook in it",
			"start `gemini` here, and trust it under /permissions")
	}
	return off
}

// geminiDistrusts reads the longest rule that covers the working folder. With
// none, Gemini asks the person before it does anything.
func geminiDistrusts(m settings.Machine) bool {
	rules := settings.Read(m.View, agentdir.Gemini.User(m.View, "trustedFolders.json"))
	longest, distrusted := -1, false
	for folder, level := range rules.Map() {
		covered := folder
		if level.Str == "TRUST_PARENT" {
			covered = filepath.Dir(folder)
		}
		if path, err := filepath.Rel(covered, m.View.Dir()); err == nil && !strings.HasPrefix(path, "..") && len(folder) > longest {
			longest, distrusted = len(folder), level.Str == "DO_NOT_TRUST"
		}
	}
	return distrusted && m.View.Getenv("GEMINI_CLI_TRUST_WORKSPACE") != "true"
}

func geminiCalls(record gjson.Result) (dir string, calls []PastCall) {
	// Only the context that opens the conversation names its folder.
	if context := record.Get("content.0.text").Str; strings.HasPrefix(context, "<session_context>") {
		dir = between(context, "**Workspace Directories:**\n  - ", "\n")
	}
	for _, call := range record.Get("toolCalls").Array() {
		if args := call.Get("args"); call.Get("name").Str == "run_shell_command" {
			command := classifier.Command{Text: args.Get("command").Str}
			calls = append(calls, PastCall{call.Get("id").Str, args.Get("dir_path").Str, command})
		}
	}
	return dir, calls
}
