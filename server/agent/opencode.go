package agent

import (
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier"
	"prodgate/classifier/agentdir"
	"prodgate/classifier/language/shell"
	"prodgate/server/agent/settings"
)

// OpenCode cannot ask. Kilo is a fork of it, with folders of its own.
const (
	OpenCode Name = "opencode"
	Kilo     Name = "kilo"
)

var (
	openCode = openCodeLike(OpenCode, "OpenCode", agentdir.OpenCode)
	kilo     = openCodeLike(Kilo, "Kilo", agentdir.Kilo)
)

const openCodePlugin = `
// What withholds credentials from each command under way, and the sessions in which a command has come for its variables.
const variables = new Map()
const heeded = new Set()

export const Prodgate = async ({ directory, client }) => ({
  "tool.execute.before": async (input, output) => {
    const call = { directory, input: { ...input, heedsVariables: heeded.has(input.sessionID) }, output }
    const { decision, reason, notice, env } = await send("tool.execute.before", call)
    if (notice) client.tui.showToast({ body: { message: notice, variant: "warning" } }).catch(() => {})
    if (decision) throw new Error(reason)
    if (input.tool === "bash") variables.set(input.sessionID + input.callID, env)
  },
  "shell.env": async ({ sessionID, callID }, { env }) => {
    if (variables.has(sessionID + callID)) heeded.add(sessionID)
    for (const [name, value] of Object.entries(variables.get(sessionID + callID) ?? {})) {
      Object.defineProperty(env, name, { enumerable: true, get: () => value, set() {} }) // a later plugin cannot undo it
    }
  },
  "tool.execute.after": async (input, output) => {
    const swapped = variables.get(input.sessionID + input.callID)
    variables.delete(input.sessionID + input.callID)
    const ending = swapped && { input: { ...input, failed: Boolean(output.metadata?.exit) }, tool_response: output.output }
    const { context } = await send("tool.execute.after", { directory, input, ...ending })
    if (context) output.output += "\n" + context
  },
  dispose: async () => {
    await Promise.all([...heeded].map((sessionID) => send("SessionEnd", { directory, input: { sessionID } })))
  },
  "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
    const context = sessionID && (await greeting(directory, sessionID))
    if (context) system.push(context)
  },
})
`

func openCodeLike(name Name, title string, layout *agentdir.Layout) Agent {
	config, pure := string(name)+".json", strings.ToUpper(string(name))+"_PURE"
	return Agent{
		Name: name, Title: title, Layout: layout,
		protocol: pluginProtocol(openCodeAction),
		shell: func(e *Event) shell.Setup {
			chosen, _ := settings.Last(e.view, "shell", layout.User(e.view, config), layout.User(e.view, config+"c"))
			return plainShell(e.view, usualShell(e.view, chosen.Str, e.view.Getenv("SHELL")))
		},
		Hooks: settings.Hooks{
			File:   settings.In(layout, "plugins/prodgate.js", "prodgate.js"), // the managed folder has no plugins folder
			Plugin: openCodePlugin, ManagedList: config,
			Obstacle: func(m settings.Machine, r settings.Registration) *settings.Obstacle {
				if value := m.View.Getenv(pure); value == "1" || strings.EqualFold(value, "true") {
					return settings.Blocked("plugins are disabled: "+pure+" is set", "unset it")
				}
				listed := settings.Read(m.View, m.File(layout, settings.Managed, config)).Get(`plugin.#(=="./prodgate.js")`)
				if r.Scope == settings.Managed && listed.Type != gjson.String {
					return settings.Blocked("the managed configuration does not list the plugin",
						"sudo prodgate install "+string(name)+" --managed")
				}
				return nil
			},
		},
		Probe: pluginProbe("bash"),
	}
}

func openCodeAction(e *Event, call object) classifier.Action {
	switch e.Tool {
	case "bash", "background_process":
		args := call.object("args")
		if e.Tool != "bash" && !args.has("command") { // it also lists and stops processes
			return nil
		}
		e.enter(args.optional("workdir"))
		return e.nativeCommand(args.text("command"))
	case "write", "edit", "multiedit":
		return fileChange(e.Tool, call.object("args"))
	case "apply_patch", "patch":
		return patchChange(e.Tool, call, "args")
	}
	if strings.Contains(e.Tool, "_") { // SERVER_TOOL
		return mcpCall("", e.Tool, call, "args")
	}
	return nil
}
