package framework

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/view"
)

var configFile = view.Format[*syntax.Program]{MaxSize: 1 << 20, Parse: func(path, text string) (*syntax.Program, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".py":
		return syntax.ParsePython(text), nil
	case ".json":
		text = "(" + text + "\n)"
	}
	// An exported object is a value like any other here, and never a block.
	return syntax.ParseJavaScript(strings.Replace(text, "export default {", "module.exports = {", 1)), nil
}}

// A config is a settings file in Python, JavaScript or JSON. It is searched for
// the literals and variables that name a database; nothing in it is called.
type config struct {
	variables database.Variables
	file      string
	// statements are those that run, as far as the conditions can be worked out.
	statements []*syntax.Node
	assigned   map[string]*syntax.Node
	steps      int
	// broken says that part of the file could not be parsed.
	broken bool
}

// maxConfigSteps bounds the following of names, which may go in a circle.
const maxConfigSteps = 2000

// loadConfig returns an empty config for a file that cannot be read.
func loadConfig(variables database.Variables, path string) *config {
	v := variables.View
	c := &config{variables: variables, file: v.Short(v.Abs(path)), assigned: map[string]*syntax.Node{}}
	if program, err := configFile.Load(v, path); err == nil {
		c.broken = program.SkippedLine > 0
		c.gather(program.Body)
	}
	return c
}

func kid(n *syntax.Node, i int) *syntax.Node {
	if n == nil || i < 0 || i >= len(n.Kids) || n.Kids[i] == nil {
		return &syntax.Node{}
	}
	return n.Kids[i]
}

func (c *config) gather(n *syntax.Node) {
	switch {
	case n == nil:
	case n.Kind == syntax.Block, n.Kind == syntax.Try:
		for _, statement := range n.Kids {
			c.gather(statement)
		}
	case n.Kind == syntax.If:
		for _, branch := range c.branches(n) {
			c.gather(branch)
		}
	default:
		if c.statements = append(c.statements, n); n.Kind == syntax.Assign {
			c.assign(kid(n, 0), kid(n, 1))
		}
	}
}

// assign follows name = value, and const { name = fallback } = value.
func (c *config) assign(pattern, value *syntax.Node) {
	switch pattern.Kind {
	case syntax.Name:
		c.assigned[pattern.Text] = value
	case syntax.Assign:
		c.assign(kid(pattern, 0), &syntax.Node{Kind: syntax.Binary, Text: "??", Kids: []*syntax.Node{value, kid(pattern, 1)}})
	case syntax.Object:
		for _, entry := range pattern.Kids {
			c.assign(kid(entry, 1), &syntax.Node{Kind: syntax.Member, Text: kid(entry, 0).Text, Kids: []*syntax.Node{value}})
		}
	}
}

// branches returns the branches of an If that may be taken.
func (c *config) branches(n *syntax.Node) []*syntax.Node {
	condition, wanted := kid(n, 0), true
	if condition.Kind == syntax.Not {
		condition, wanted = kid(condition, 0), false
	}
	left, right := c.text(condition).Value, ""
	if operator := condition.Text; condition.Kind == syntax.Binary && (strings.HasPrefix(operator, "==") || strings.HasPrefix(operator, "!=")) {
		left, right, wanted = c.text(kid(condition, 0)).Value, c.text(kid(condition, 1)).Value, wanted == (operator[0] == '!')
	}
	switch {
	case !view.Known(left + right):
		return []*syntax.Node{kid(n, 1), kid(n, 2)}
	case (left != right) == wanted:
		return []*syntax.Node{kid(n, 1)}
	}
	return []*syntax.Node{kid(n, 2)}
}

// resolve follows names, and conditions that can be worked out.
func (c *config) resolve(n *syntax.Node) *syntax.Node {
	for c.steps++; c.steps < maxConfigSteps; c.steps++ {
		if n.Kind == syntax.Name && c.assigned[n.Text] != nil {
			n = c.assigned[n.Text]
		} else if n.Kind != syntax.If {
			return n
		} else if taken := c.branches(n); len(taken) == 1 {
			n = taken[0]
		} else {
			break
		}
	}
	return &syntax.Node{}
}

func isVariableName(name string) bool {
	return name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}

// text returns a value, with the variable that it comes from as its source.
func (c *config) text(n *syntax.Node) envdetect.Setting {
	value := view.Unknown
	switch n = c.resolve(n); n.Kind {
	case syntax.String, syntax.Number:
		value = n.Text
	case syntax.Member, syntax.Index: // process.env.NAME, env.NAME, os.environ["NAME"]
		if name := cmp.Or(n.Text, kid(n, 1).Text); strings.HasPrefix(strings.ToLower(kid(n, 0).Text), "env") {
			return c.variables.Get(name)
		}
	case syntax.Call:
		return c.called(n)
	case syntax.Template:
		value = ""
		for i := range n.Kids {
			value += c.text(kid(n, i)).Value
		}
	case syntax.Binary:
		switch left, right := c.text(kid(n, 0)), c.text(kid(n, 1)); n.Text {
		case "||", "??", "or":
			return left.Or(right)
		case "/": // BASE_DIR / "db.sqlite3"
			return right
		case "+":
			value = left.Value + right.Value
		}
	}
	return envdetect.Setting{Value: value, Source: c.file}
}

// called reads the many ways to get a variable: os.getenv("NAME", "fallback"),
// env("NAME"), env.db(), dj_database_url.config(default=…).
func (c *config) called(call *syntax.Node) envdetect.Setting {
	function, first := kid(call, 0).Text, kid(call, 1)
	var fallback envdetect.Setting
	for i := 1; i < len(call.Kids); i++ {
		if argument := kid(call, i); argument.Kind == syntax.Keyword && argument.Text == "default" {
			fallback = c.text(kid(argument, 0))
		} else if argument.Kind != syntax.Keyword && i == 2 {
			fallback = c.text(argument)
		}
	}
	switch {
	case first.Kind == syntax.String && isVariableName(first.Text):
		return c.variables.Get(first.Text).Or(fallback)
	case function == "db", function == "db_url", function == "config" && kid(kid(call, 0), 0).Text == "dj_database_url":
		return c.variables.Get("DATABASE_URL").Or(fallback)
	case slices.Contains([]string{"parse", "str", "int", "String", "Number", "parseInt"}, function):
		return c.text(first)
	case function == "join", function == "resolve":
		return c.text(kid(call, len(call.Kids)-1))
	}
	return envdetect.Setting{Value: view.Unknown, Source: c.file}
}

// field returns the value under the first of keys that an object has, in any case, or nil.
func (c *config) field(object *syntax.Node, keys ...string) *syntax.Node {
	for _, key := range keys {
		for i := len(object.Kids) - 1; i >= 0 && object.Kind == syntax.Object; i-- {
			switch entry := kid(object, i); {
			case entry.Kind == syntax.Entry && strings.EqualFold(kid(entry, 0).Text, key):
				return kid(entry, 1)
			case entry.Kind == syntax.Spread:
				if value := c.field(c.resolve(kid(entry, 0)), key); value != nil {
					return value
				}
			}
		}
	}
	return nil
}

// connection reads one database's settings: a string, or an object of them.
func (c *config) connection(n *syntax.Node, driver string) []database.Connection {
	if n = c.resolve(n); n.Kind != syntax.Object {
		return given(c.variables.View, c.text(n))
	}
	get := func(keys ...string) envdetect.Setting {
		if value := c.field(n, keys...); value != nil {
			return c.text(value)
		}
		return envdetect.Setting{}
	}
	driver = cmp.Or(get("engine", "dialect", "client", "type").Value, driver)
	if inner := c.field(n, "connection", "dbCredentials", "datasource"); inner != nil {
		return c.connection(inner, driver)
	}
	if url := c.variables.Get(get("use_env_variable").Value).Or(get("directUrl", "url", "connectionString", "uri")); url.Value != "" {
		return given(c.variables.View, url)
	}
	return fromParts(driver, get("host", "server"), get("port").Value, get("filename", "storage", "database", "name").Value)
}

// fromParts returns the connection that separate settings give, unless they are all empty.
func fromParts(driver string, host envdetect.Setting, port, name string) []database.Connection {
	scheme := database.Scheme(driver[strings.LastIndexByte(driver, '.')+1:])
	if scheme == "sqlite" {
		return found(database.Connection{Scheme: scheme, File: name, Source: host.Source}, name != "")
	}
	return found(database.At(cmp.Or(scheme, "postgres"), host, port, name), host.Value != "" || name != "")
}

// search returns the first object in n, outermost first, that has any of the keys, or nil.
func (c *config) search(nodes []*syntax.Node, keys ...string) *syntax.Node {
	for _, n := range nodes {
		if n == nil {
			continue
		}
		if c.field(n, keys...) != nil {
			return n
		}
		if object := c.search(n.Kids, keys...); object != nil {
			return object
		}
	}
	return nil
}

// connectionFor returns the database of a JavaScript tool's file: the one under
// the stage's name, or else the only one.
func (c *config) connectionFor(stage string) []database.Connection {
	if stages := c.search(c.statements, stage); stages != nil && stage != "" {
		return c.connection(c.field(stages, stage), "")
	}
	if only := c.search(c.statements, "connection", "dbCredentials", "datasource", "dialect", "url", "host", "database"); only != nil {
		return c.connection(only, "")
	}
	if c.broken {
		return given(c.variables.View, envdetect.Setting{Value: view.Unknown, Source: c.file})
	}
	return nil
}
