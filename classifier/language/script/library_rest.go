package script

import (
	"cmp"
	"strings"

	"prodgate/classifier/lexicon"
)

// elasticsearch says a call of the official clients as the request that it sends.
func elasticsearch(c *call) value {
	if !strings.Contains(c.callee.name, "().") {
		return c.unreadLibrary()
	}
	made, index := c.callee.firstCall(), "/"+strings.Join(textsOf(c.option("index")), ",")
	method, path := "POST", index+"/_"+strings.ReplaceAll(kebab(c.callee.method()), "-", "_")
	switch name := c.callee.method(); {
	case strings.HasSuffix(c.callee.name, ".indices.delete"):
		method, path = "DELETE", index
	case strings.HasPrefix(name, "get") || strings.HasPrefix(name, "exists") || strings.Contains(c.callee.name, ".cat.") || lexicon.Set("info ping health stats scroll close").Has(name):
		method = "GET"
	}
	for _, server := range textsOf(cmp.Or(made.option("hosts", "node"), made.arg(0))) {
		c.send(positional(), method, joinURL(server, path), cmp.Or(c.option("body"), c.arg(0), value(c.named)))
	}
	return unknown
}

// supabase says a call of its clients' tables as the request that PostgREST gets.
func supabase(c *call) value {
	table := c.callee.madeBy("from", "from_", "table")
	method := map[string]string{"insert": "POST", "upsert": "POST", "update": "PATCH", "delete": "DELETE"}[c.callee.method()]
	switch {
	case table == nil || strings.Contains(c.callee.name, ".storage."):
		return c.unreadLibrary()
	case method != "":
		c.send(positional(), method, joinURL(textOf(c.callee.firstCall().arg(0, "supabase_url")), "rest/v1/"+textOf(table.arg(0))), nil)
	}
	return c.handle()
}
