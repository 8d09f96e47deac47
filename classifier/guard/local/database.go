package local

import (
	"slices"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// BackUpBeforeLoss judges a database's file as edited if any of the effects loses
// data in bulk, so that the only copy is backed up first. file may be empty.
func BackUpBeforeLoss(c *tool.Call, file string, effects []effect.Effect) {
	if file == "" || !slices.ContainsFunc(effects, func(e effect.Effect) bool { return e.Impact == tool.Destructive }) {
		return
	}
	// The latest changes may still be in SQLite's or DuckDB's log.
	for _, path := range []string{file, file + "-wal", file + ".wal"} {
		if c.View.IsFile(path) {
			Of(c).Edit(path, view.Unknown)
		}
	}
}
