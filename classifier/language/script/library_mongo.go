package script

import (
	"cmp"
	"strconv"
	"strings"

	"prodgate/classifier/lexicon"
)

// mongoSelectors choose a database or a collection by their argument.
const mongoSelectors = "db collection get_database get_collection get_default_database"

// A mongoCall is one method of a collection, or of a database if it names no collection.
type mongoCall struct {
	database, collection, method string
	args                         []value
}

// mongo evaluates a call of the official drivers.
func mongo(c *call) value {
	method := c.callee.method()
	switch {
	case !strings.Contains(c.callee.name, "().") || lexicon.Set("connect admin").Has(method) || lexicon.Set(mongoSelectors).Has(method):
		return c.handle()
	case lexicon.Set(clientOwn).Has(method) || strings.HasPrefix(method, "list_") || lexicon.Set("server_info index_information indexes listDatabases").Has(method):
		return unknown
	}
	m := mongoCall{method: camel(method), args: c.positional}
	m.database, m.collection = selectedBy(c.callee)
	switch first := c.arg(0); {
	case first == nil:
	case method == "drop_database":
		m = mongoCall{database: textOf(first), method: "dropDatabase"}
	case m.method == "dropCollection":
		m.collection, m.method, m.args = textOf(first), "drop", nil
	case method == "command" && isA[string](first):
		document := &object{}
		document.own(textOf(first)).value = cmp.Or(c.arg(1), 1)
		m.method, m.args = "runCommand", []value{document}
	case method == "command":
		m.method = "runCommand"
	}
	c.run(c.node, "mongosh", cmp.Or(textOf(c.callee.firstCall().arg(0, "host")), "mongodb://localhost"), "--eval", m.statement())
	return unknown
}

// selectedBy returns the names through which a client's method was reached, as members or by selectors.
func selectedBy(method *external) (database, collection string) {
	for x := method.parent; x.parent != nil && strings.Contains(x.parent.name, "()"); x = x.parent {
		if x.args == nil {
			database, collection = x.method(), database
			continue
		}
		args := x.args
		x = x.parent
		if lexicon.Set(mongoSelectors).Has(x.method()) {
			database, collection = textOf(args.arg(0)), database
		}
	}
	return database, collection
}

// statement spells the call for mongosh.
func (m mongoCall) statement() string {
	text := "db"
	if m.database != "" {
		text += ".getSiblingDB(" + strconv.Quote(m.database) + ")"
	}
	if m.collection != "" {
		text += ".getCollection(" + strconv.Quote(m.collection) + ")"
	}
	args := strings.ReplaceAll(jsonOf(&list{items: m.args}), `"`+unknown+`"`, unknown)
	return text + "." + m.method + "(" + args[1:len(args)-1] + ")"
}

// mongoose works out only reads, and the calls that lose data in bulk.
func mongoose(c *call) value {
	switch method := c.callee.method(); method {
	case "connect", "createConnection":
		c.configure("mongoose", "url", c.arg(0))
	case "dropDatabase", "deleteMany", "drop":
		m := mongoCall{method: method, args: c.positional}
		if method != "dropDatabase" {
			m.collection = cmp.Or(textOf(cmp.Or(c.callee.madeBy("model", "collection"), positional()).arg(0)), unknown)
		}
		own := cmp.Or(c.callee.madeBy("createConnection"), positional())
		if url := cmp.Or(own.arg(0), c.setting("mongoose", "url")); url != nil {
			c.run(c.node, "mongosh", textOf(url), "--eval", m.statement())
		}
	}
	if method := c.callee.method(); onlyLooks(method) || lexicon.Set("model Schema collection toArray").Has(method) {
		return c.handle()
	}
	return mapper(c)
}
