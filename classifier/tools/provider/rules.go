package provider

import (
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// ShortHelp is the first rule of a tool for which -h asks for help.
var ShortHelp = tool.Rule{Verbs: "**", Impact: tool.Read, When: func(c *tool.Call) bool {
	return c.Rest == nil && c.Has("-h") && !slices.ContainsFunc(c.Args[slices.Index(c.Args, "-h")+1:], func(arg string) bool {
		return slices.Contains(c.Operands, arg) // as in a remote command's "-h HOST"
	})
}}

// SkipVerb is the action of a word that only comes before the real verb.
func SkipVerb(c *tool.Call) {
	c.Operands = c.Objects
	c.ApplyRules()
}

// Items returns the values of flags that each take a list with commas.
func Items(c *tool.Call, flags ...string) (items []string) {
	for _, list := range c.Values(flags...) {
		items = append(items, strings.Split(list, ",")...)
	}
	return items
}

// HasObjects is a condition: operands follow the verb.
func HasObjects(c *tool.Call) bool { return len(c.Objects) > 0 }

// NoObjects is its opposite.
func NoObjects(c *tool.Call) bool { return len(c.Objects) == 0 }

// Is returns a condition: one of the flags has one of the lower-case values, in any case.
func Is(values lexicon.Set, flags ...string) func(*tool.Call) bool {
	return func(c *tool.Call) bool { return values.Has(strings.ToLower(c.Value(flags...))) }
}

// FollowsFlag reports whether an operand may really be the value of a flag that the tool does not declare.
func FollowsFlag(c *tool.Call, operand string) bool {
	at := slices.Index(c.Args, operand)
	return at > 0 && strings.HasPrefix(c.Args[at-1], "-") && !strings.Contains(c.Args[at-1], "=")
}

// Downloads reports whether a copy's operands begin with a remote one and end with one that is plainly not.
// A value of a flag that is not declared can then never pass for the destination of an upload.
func Downloads(c *tool.Call, isRemote func(string) bool) bool {
	destination := Last(c)
	return isRemote(c.Object(0)) && !isRemote(destination) && !strings.HasPrefix(destination, view.Unknown)
}

// First returns, as a rule's resources, the first operand after the verb: the others are values, and may be secret.
func First(c *tool.Call) []string { return c.Objects[:min(1, len(c.Objects))] }

// Last returns the last operand after the verb, or "".
func Last(c *tool.Call) string { return c.Object(max(len(c.Objects)-1, 0)) }

// None gives a rule no resources.
func None(*tool.Call) []string { return nil }

// Phrase returns does, or else the call's operation, with the names that it acts on.
func Phrase(c *tool.Call, does string, names []string) string {
	if does == "" {
		if does = "runs " + c.Operation(); len(names) > 0 {
			does += " on"
		}
	}
	return tool.Phrase(does, names...)
}
