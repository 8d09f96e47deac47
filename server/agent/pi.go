package agent

import (
	"path"
	"path/filepath"
	"strings"

	"prodgate/classifier"
	"prodgate/classifier/agentdir"
	"prodgate/classifier/language/shell"
	"prodgate/envdetect/view"
	"prodgate/server/agent/settings"
)

// Pi is the pi coding agent, which has no managed settings.
const Pi Name = "pi"

const piExtension = "extensions/prodgate.js"

var pi = Agent{
	Name: Pi, Title: "pi", Layout: agentdir.Pi,
	protocol: pluginProtocol(piAction),
	shell:    piShell,
	Hooks: settings.Hooks{
		File: settings.In(agentdir.Pi, piExtension, ""),
		Plugin: `
export default (pi) => {
  const describe = (event, { cwd, sessionManager }) => ({
    directory: cwd,
    transcript: sessionManager.getSessionFile(),
    input: { tool: event.toolName, sessionID: sessionManager.getSessionId(), callID: event.toolCallId },
  })
  pi.on("tool_call", async (event, context) => {
    const { decision, reason, notice } = await send("tool.execute.before", { ...describe(event, context), output: { args: event.input } })
    if (notice && context.hasUI) context.ui.notify(notice, "warning")
    if (decision) return { block: true, reason }
  })
  pi.on("tool_result", async (event, context) => {
    const call = describe(event, context)
    await send("tool.execute.after", { ...call, input: { ...call.input, args: event.input, failed: event.isError } })
  })
  pi.on("before_agent_start", async ({ systemPrompt }, { cwd, sessionManager }) => {
    const context = await greeting(cwd, sessionManager.getSessionId())
    if (context) return { systemPrompt: systemPrompt + "\n\n" + context }
  })
}
`,
		Obstacle: func(m settings.Machine, r settings.Registration) *settings.Obstacle {
			if r.Scope == settings.Project && !piTrusts(m.View) {
				return settings.Blocked("the project is not trusted, so pi skips its extensions", "start `pi` here, and trust the folder")
			}
			return m.Listed("extensions", piExcludes, m.File(agentdir.Pi, r.Scope, "settings.json"))
		},
	},
	Probe: pluginProbe("bash"),
}

func piAction(e *Event, call object) classifier.Action {
	switch e.Tool {
	case "bash", "powershell":
		return classifier.Command{Text: call.object("args").text("command"), PowerShell: e.Tool == "powershell"}
	case "write", "edit":
		return fileChange(e.Tool, call.object("args"))
	}
	return doubleUnderscoreCall(e, call, "args")
}

// piShell follows pi, which runs bash unless its settings name another shell, and puts their prefix before each command.
func piShell(e *Event) shell.Setup {
	v := e.view
	files := []string{agentdir.Pi.User(v, "settings.json")}
	if own := filepath.Join(agentdir.Pi.Project, "settings.json"); v.IsFile(own) && piTrusts(v) {
		files = append(files, own)
	}
	program, _ := settings.Last(v, "shellPath", files...)
	setup := plainShell(v, bashOrZsh(program.Str, "bash"))
	if prefix, _ := settings.Last(v, "shellCommandPrefix", files...); prefix.Str != "" {
		setup.Prelude = []string{prefix.Str}
	}
	return setup
}

// piTrusts reads the decision that is saved for the working folder, or the nearest above it.
func piTrusts(v view.View) bool {
	decisions := settings.Read(v, agentdir.Pi.User(v, "trust.json")).Map()
	for dir, last := v.Dir(), ""; dir != last; dir, last = filepath.Dir(dir), dir {
		if decisions[dir].IsBool() {
			return decisions[dir].Bool()
		}
	}
	return settings.Read(v, agentdir.Pi.User(v, "settings.json")).Get("defaultProjectTrust").Str == "always"
}

// piExcludes reports whether an item of "extensions" leaves prodgate's out: "-path" or "!pattern".
func piExcludes(item string) bool {
	if !strings.HasPrefix(item, "-") && !strings.HasPrefix(item, "!") {
		return false
	}
	excluded, _ := path.Match(path.Base(item[1:]), path.Base(piExtension)) // a malformed pattern excludes nothing
	return excluded
}
