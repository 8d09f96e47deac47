package mcp

import (
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/envdetect/target"
)

// arguments are a call's, by name in snake case, whatever case the server uses.
type arguments map[string]gjson.Result

func parseArguments(input string) arguments {
	members := gjson.Parse(input).Map()
	parsed := arguments{}
	for _, wrapper := range []string{"params", "parameters", "arguments", "args", "input", "request"} {
		parsed.add(members[wrapper].Map()) // some servers put their arguments a level down
	}
	parsed.add(members)
	return parsed
}

func (a arguments) add(members map[string]gjson.Result) {
	for name, value := range members {
		if value.Type != gjson.Null {
			a[snakeCase(name)] = value
		}
	}
}

func snakeCase(name string) string { return strings.Join(target.Words(name), "_") }

// argument returns the first of the named arguments that is given.
func (a arguments) argument(names ...string) (value gjson.Result, name string) {
	for _, name := range names {
		if value, given := a[name]; given {
			return value, name
		}
	}
	return value, ""
}

// texts returns an argument that is a string or a list of them.
func (a arguments) texts(names ...string) []string {
	var texts []string
	value, _ := a.argument(names...)
	for _, item := range value.Array() {
		if item.Type == gjson.String && item.Str != "" {
			texts = append(texts, item.Str)
		}
	}
	return texts
}

func (a arguments) text(names ...string) string { return strings.Join(a.texts(names...), " ") }

func (a arguments) isOn(name string) bool { return a[name].Bool() }
