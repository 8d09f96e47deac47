package provider

import (
	"slices"

	"prodgate/classifier/effect"
	"prodgate/classifier/owncode"
	"prodgate/classifier/tool"
	"prodgate/envdetect/reach"
)

// RunsApplication judges a provider's local server, which runs the project's code with the project's configuration.
func RunsApplication(c *tool.Call) { RunsWith()(c) }

// RunsWith is RunsApplication for a server that also loads files of its own, or those of --env-file.
func RunsWith(files ...string) func(*tool.Call) {
	return func(c *tool.Call) {
		run := reach.Run{Program: c.Name, Stage: c.Setting("--stage"), Arguments: slices.Concat(files, c.Values("--env-file"))}
		owncode.Judge(c.Walk, c.Invocation, owncode.Code{Run: run, Operation: c.Operation(), What: "the application"})
	}
}

// RunsFunctions judges an emulator that also hands the code the credentials of the tool's own target.
func RunsFunctions(c *tool.Call) {
	c.Emit(effect.Effect{Impact: effect.CannotTell, Does: "runs the project's functions with its credentials", OnlyProduction: true})
	RunsApplication(c)
}
