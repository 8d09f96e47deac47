package library

import (
	"cmp"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
)

// elasticsearch says a call of the official clients as the request that it sends.
func elasticsearch(c *Call) value {
	if !c.isOnResult() {
		return c.unreadLibrary()
	}
	made, index := c.client(), "/"+strings.Join(script.Texts(c.Option("index")), ",")
	method, path := "POST", index+"/_"+snake(Kebab(c.method()))
	switch name := c.method(); {
	case strings.HasSuffix(c.Callee.Name, ".indices.delete"):
		method, path = "DELETE", index
	case strings.HasPrefix(name, "get") || strings.HasPrefix(name, "exists") || c.passes(".cat.") ||
		lexicon.Set("info ping health stats scroll close").Has(name):
		method = "GET"
	}
	for _, server := range script.Texts(cmp.Or(made.Option("hosts", "node"), made.Arg(0))) {
		c.Send(nil, method, joinURL(server, path), cmp.Or(c.Option("body"), c.Arg(0), value(c.Named)))
	}
	return unknown
}

// supabase says a call of its clients' tables as the request that PostgREST gets.
func supabase(c *Call) value {
	table := c.Callee.MadeBy("from", "from_", "table")
	method := map[string]string{"insert": "POST", "upsert": "POST", "update": "PATCH", "delete": "DELETE"}[c.method()]
	switch {
	case table == nil || c.passes(".storage."):
		return c.unreadLibrary()
	case method != "":
		server := c.client().Text(0, "supabase_url")
		c.Send(nil, method, joinURL(server, "rest/v1/"+table.Text(0)), nil)
	}
	return c.handle()
}
