package provider

import (
	"prodgate/classifier/effect"
	"prodgate/classifier/owncode"
	"prodgate/classifier/tool"
	"prodgate/envdetect/reach"
)

// RunsApplication judges a provider's local server, which runs the project's code with the project's configuration.
func RunsApplication(c *tool.Call) {
	code := owncode.Code{Run: reach.Run{Program: c.Name, Stage: c.Setting("--stage")}, Operation: c.Operation(), What: "the application"}
	owncode.Judge(c.Walk, c.Invocation, code)
}

// RunsFunctions judges an emulator that also hands the code the credentials of the tool's own target.
func RunsFunctions(c *tool.Call) {
	c.Emit(effect.Effect{Impact: effect.CannotTell, Does: "runs the project's functions with its credentials", OnlyProduction: true})
	RunsApplication(c)
}
