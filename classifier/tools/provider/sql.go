package provider

import (
	"prodgate/classifier/language/sql"
	"prodgate/classifier/tool"
)

// SQL judges statements that run on the call's target, inside the resources named.
func SQL(c *tool.Call, text string, dialect sql.Dialect, within ...string) {
	for _, e := range sql.Effects(dialect, text, c.Locate) {
		if e.Impact != tool.Read {
			e.Resources = append(e.Resources, within...)
		}
		c.Emit(e)
	}
}

// Console judges a database's client: the statements given, or else those on
// standard input, or else an interactive session.
func Console(c *tool.Call, given string, dialect sql.Dialect, within ...string) {
	if given == "" && !c.HasStdin {
		c.Report(tool.CannotTell, "opens a database console, where anything may be run,", within...)
		return
	}
	if given == "" {
		given = c.Stdin
	}
	SQL(c, given, dialect, within...)
}
