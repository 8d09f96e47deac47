package classifier

import (
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
)

// reach judges unread code by what its project's configuration names, and reports whether it is the project's own.
func (w *walk) reach(inv effect.Invocation) bool {
	program := inv.Args[0]
	if !strings.Contains(program, "/") || !w.inProject(inv.View, program) || w.isInstalled(inv.View.Abs(program)) {
		return false
	}
	if t, named := database.Application(w.Scene(inv.View), ".env"); named {
		w.Report(inv, effect.Effect{
			Impact: effect.CannotTell, Operation: tool.ProgramName(program), Does: "runs the project's code against its database",
			OnlyProduction: true, Locate: func() target.Target { return t },
		})
	}
	return true
}
