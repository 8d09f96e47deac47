package agent

import (
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier"
	"prodgate/classifier/agentdir"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
	"prodgate/server/agent/settings"
)

// Cline is Cline's command line, which has no managed settings. Its command hooks
// can only end the whole task, so it gets a plugin.
const Cline Name = "cline"

var cline = Agent{
	Name: Cline, Title: "Cline", Layout: agentdir.Cline,
	protocol: pluginProtocol(clineAction),
	shell:    alwaysBash,
	Hooks: settings.Hooks{
		File: settings.In(agentdir.Cline, "plugins/prodgate.js", ""),
		Plugin: `
// Cline gives up on a plugin after three seconds.
const patience = 2_700
let directory, session

const describe = ({ toolCall }) => ({ tool: toolCall.toolName, sessionID: session, callID: toolCall.toolCallId })

export default {
  name: "prodgate",
  manifest: { capabilities: ["hooks", "rules"] },
  setup(api, context) {
    directory = context.cwd ?? context.workspaceInfo?.rootPath
    session = context.session?.sessionId
    api.registerRule({ id: "prodgate", content: () => greeting(directory, session, patience) })
  },
  hooks: {
    async beforeTool(call) {
      const payload = { directory, input: describe(call), output: { args: call.input } }
      const { decision, reason } = await send("tool.execute.before", payload, patience)
      if (decision) return { skip: true, reason }
    },
    async afterTool(call) {
      const input = { ...describe(call), args: call.input, failed: call.result?.isError }
      await send("tool.execute.after", { directory, input }, patience)
    },
  },
}
`,
		Obstacle: func(m settings.Machine, r settings.Registration) *settings.Obstacle {
			file := agentdir.Cline.User(m.View, "data", "settings", "global-settings.json")
			return m.Listed("disabledPlugins", func(path string) bool { return path == r.Path }, file)
		},
	},
	Probe: pluginProbe("run_commands"),
}

func clineAction(e *Event, call object) classifier.Action {
	switch e.Tool {
	case "run_commands":
		commands := clineCommands(call.get("args"))
		if len(commands) == 0 {
			call.text("args.commands") // it reports them as missing
		}
		return e.nativeCommand(apart(commands))
	case "editor":
		args := call.object("args")
		edit := classifier.Edit{Path: args.text("path"), Old: args.optional("old_text"), New: args.text("new_text")}
		if args.has("insert_line") {
			edit.Old, edit.New = "", view.Unknown
		}
		return classifier.FileChange{Tool: e.Tool, Edits: []classifier.Edit{edit}}
	case "apply_patch":
		return patchChange(e.Tool, call, "args")
	}
	if server, tool, ok := strings.Cut(e.Tool, "__"); ok {
		return mcpCall(server, tool, call, "args")
	}
	return nil
}

// clineCommands reads the many shapes that run_commands accepts: a line, a program
// with its arguments or a list of either, bare or under one of three names.
func clineCommands(input gjson.Result) (lines []string) {
	switch {
	case input.Type == gjson.String:
		if encoded := gjson.Parse(input.Str); encoded.Type == gjson.JSON && gjson.Valid(input.Str) {
			return append(clineCommands(encoded), input.Str)
		}
		return []string{input.Str}
	case input.IsArray():
		for _, item := range input.Array() {
			lines = append(lines, clineCommands(item)...)
		}
	case input.Get("args").IsArray():
		lines = []string{input.Get("command").Str}
		if args := commandLine(input.Get("args")); args != "" {
			lines[0] = shellword.Quote(lines[0]) + " " + args
		}
		return append(lines, clineCommands(input.Get("commands"))...)
	case input.IsObject():
		for _, key := range []string{"commands", "command", "cmd"} {
			lines = append(lines, clineCommands(input.Get(key))...)
		}
	}
	return lines
}
