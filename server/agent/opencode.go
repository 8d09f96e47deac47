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
export const Prodgate = async ({ directory, client }) => ({
  "tool.execute.before": async (input, output) => {
    const { decision, reason, notice } = await send("tool.execute.before", { directory, input, output })
    if (notice) client.tui.showToast({ body: { message: notice, variant: "warning" } }).catch(() => {})
    if (decision) throw new Error(reason)
  },
  "tool.execute.after": async (input) => {
    await send("tool.execute.after", { directory, input })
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
			File: func(m settings.Machine, scope settings.Scope) string {
				if scope == settings.Managed { // that folder has no plugins folder
					return m.File(layout, scope, "prodgate.js")
				}
				return m.File(layout, scope, "plugins/prodgate.js")
			},
			Plugin: openCodePlugin, ManagedList: config,
			Obstacle: func(m settings.Machine, r settings.Registration) *settings.Obstacle {
				if value := m.View.Getenv(pure); value == "1" || strings.EqualFold(value, "true") {
					return settings.Blocked("plugins are disabled: "+pure+" is set", "unset it")
				}
				listed := settings.Read(m.View, m.File(layout, settings.Managed, config)).Get(`plugin.#(=="./prodgate.js")`)
				if r.Scope == settings.Managed && listed.Type != gjson.String {
					return settings.Blocked("the managed configuration does not list the plugin", "sudo prodgate install "+string(name)+" --managed")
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
