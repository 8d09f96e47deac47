package local

import (
	"slices"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// BackUpBeforeLoss has the only copy of a database's file backed up first, if any
// of the effects loses data in bulk, or may. file may be empty.
func BackUpBeforeLoss(c *tool.Call, file string, effects []effect.Effect) {
	loses := slices.ContainsFunc(effects, func(e effect.Effect) bool { return e.Impact == tool.Destructive })
	mayLose := slices.ContainsFunc(effects, func(e effect.Effect) bool { return e.Impact == tool.CannotTell || e.MayDestroy })
	if file == "" || !loses && !mayLose {
		return
	}
	// The latest changes may still be in SQLite's or DuckDB's log.
	for _, path := range []string{file, file + "-wal", file + ".wal"} {
		switch {
		case !c.View.IsFile(path):
		case loses:
			Of(c).Edit(path, view.Unknown)
		case c.View.Remote() == nil:
			Of(c).Keep(c.View.Abs(path))
		}
	}
}
