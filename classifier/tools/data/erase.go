package data

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var madeFact = view.Fact[bool]{Name: "database that the line made", Merge: func(a, b bool) bool { return a && b }}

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
		key := madeKey(c, e.Locate, name)
		if made, _ := madeFact.Get(c.View, key); made {
			e.Impact, e.Erases = tool.Write, target.Clue{}
			if slices.Contains(e.Resources, name) { // once it is dropped, another may take its name
				c.View = madeFact.Set(c.View, key, false)
			}
		}
	}
	c.Emit(e)
}

// noteMade records that a database is new if the call succeeds.
func noteMade(c *tool.Call, locate func() target.Target, name string) {
	if key := madeKey(c, locate, name); view.Known(key) {
		c.Failed = cmp.Or(c.Failed, new(c.View))
		c.View = madeFact.Set(c.View, key, true)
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
	return name + " on " + server
}
