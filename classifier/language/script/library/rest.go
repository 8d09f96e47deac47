package library

import (
	"cmp"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
)

// elasticsearch says a call of the official clients as the request that it sends.
func elasticsearch(c *Call) value {
	if !strings.Contains(c.Callee.Name, "().") {
		return c.unreadLibrary()
	}
	made, index := c.Callee.FirstCall(), "/"+strings.Join(script.Texts(c.Option("index")), ",")
	method, path := "POST", index+"/_"+strings.ReplaceAll(Kebab(c.Callee.Method()), "-", "_")
	switch name := c.Callee.Method(); {
	case strings.HasSuffix(c.Callee.Name, ".indices.delete"):
		method, path = "DELETE", index
	case strings.HasPrefix(name, "get") || strings.HasPrefix(name, "exists") || strings.Contains(c.Callee.Name, ".cat.") ||
		lexicon.Set("info ping health stats scroll close").Has(name):
		method = "GET"
	}
	for _, server := range script.Texts(cmp.Or(made.Option("hosts", "node"), made.Arg(0))) {
		c.Send(script.Positional(), method, joinURL(server, path), cmp.Or(c.Option("body"), c.Arg(0), value(c.Named)))
	}
	return unknown
}

// supabase says a call of its clients' tables as the request that PostgREST gets.
func supabase(c *Call) value {
	table := c.Callee.MadeBy("from", "from_", "table")
	method := map[string]string{"insert": "POST", "upsert": "POST", "update": "PATCH", "delete": "DELETE"}[c.Callee.Method()]
	switch {
	case table == nil || strings.Contains(c.Callee.Name, ".storage."):
		return c.unreadLibrary()
	case method != "":
		server := script.Text(c.Callee.FirstCall().Arg(0, "supabase_url"))
		c.Send(script.Positional(), method, joinURL(server, "rest/v1/"+script.Text(table.Arg(0))), nil)
	}
	return c.handle()
}
