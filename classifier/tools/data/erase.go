package data

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// eraseDatabase reports the loss of a whole database, which may not be the one connected to.
func eraseDatabase(c *tool.Call, does, name string) {
	emitErasing(c, effect.Effect{
		Impact: deletion(name), Does: tool.Phrase(does, name), Resources: []string{name},
		Erases: target.Clue{Kind: target.Database, Value: name},
		Locate: func() target.Target { return c.Locate().With(target.Database, name, "") },
	})
}

// emitErasing is Emit for an effect that may erase a database. One that the line itself made is no loss.
func emitErasing(c *tool.Call, e effect.Effect) {
	if name := e.Erases.Value; name != "" {
		if key := madeKey(c, e.Locate, name); c.View.Holds(key) {
			e.Impact, e.Erases = tool.Write, target.Clue{}
			if slices.Contains(e.Resources, name) { // once it is dropped, another may take its name
				c.View = c.View.WithFact(key, "")
			}
		}
	}
	c.Emit(e)
}

// noteMade records that a database is new if the call succeeds.
func noteMade(c *tool.Call, locate func() target.Target, name string) {
	if key := madeKey(c, locate, name); view.Known(key) {
		c.View = c.View.WithFactOnSuccess(key)
	}
}

// madeKey tells servers apart. Local sockets share a label, so what chooses among them counts too.
func madeKey(c *tool.Call, locate func() target.Target, name string) string {
	server, _, _ := strings.Cut(locate().Label, "/")
	if strings.HasPrefix(c.Name, "my") || strings.HasPrefix(c.Name, "maria") {
		server += " mysql " + c.Value("-P", "--port") + c.Value("-S", "--socket")
	} else {
		server += " " + c.Setting("-h", "--host", "$PGHOST").Value + " " + c.Setting("-p", "--port", "$PGPORT").Value
	}
	return "made the database " + name + " on " + server
}

// BackUpBeforeLoss judges a database's file as edited if any of the effects loses
// data in bulk, so that the only copy is backed up first. file may be empty.
func BackUpBeforeLoss(c *tool.Call, file string, effects []effect.Effect) {
	if file == "" || !slices.ContainsFunc(effects, func(e effect.Effect) bool { return e.Impact == tool.Destructive }) {
		return
	}
	// The latest changes may still be in SQLite's or DuckDB's log.
	for _, path := range []string{file, file + "-wal", file + ".wal"} {
		if c.View.IsFile(path) {
			local.Of(c).Edit(path, view.Unknown)
		}
	}
}
