package library

import (
	"slices"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/view"
)

// typeFunctions ask what a value is, or has.
func typeFunctions() table {
	ofEach := func(ask func(*Call, value) value) handler {
		return func(c *Call) value {
			subject := append(slices.Clip(c.Positional), unknown)[0] // Arg would leave out null
			return script.EveryOption(subject, func(option value) value { return ask(c, option) })
		}
	}
	return table{
		"typeof": ofEach(typeOf), "isinstance": ofEach(isInstance), "getattr": ofEach(attribute),
		"hasattr": ofEach(func(c *Call, owner value) value { return c.hasAttribute(owner).Value() }),
		"Array.isArray": ofEach(func(c *Call, v value) value {
			if typeOf(c, v) == unknown {
				return unknown
			}
			return script.Is[*list](v)
		}),
		"Object.hasOwn": ofEach(func(c *Call, owner value) value { return c.Contains(owner, c.Arg(1)).Value() }),
		"typing.cast":   func(c *Call) value { return c.Arg(1) },
		"setattr": func(c *Call) value {
			c.SetMember(c.Arg(0), c.Text(1), script.OrUnknown(c.Arg(2)))
			return null{}
		},
	}
}

func typeOf(c *Call, v value) value {
	switch v := v.(type) {
	case null:
		return "undefined"
	case bool:
		return "boolean"
	case int:
		return "number"
	case *function:
		return "function"
	case *list:
		return "object"
	case *object:
		if v.Role == script.Dictionary {
			return "object"
		}
	case string:
		if v != unknown {
			return "string"
		}
	case *external:
		if own := map[string]string{"require": "function", "process": "object", "document": "undefined"}[v.Name]; own != "" {
			return own
		}
		// No runtime defines a name such as DRY_RUN.
		isSet := c.HasUnread || IsInert(v.Name) || c.Setting("globalThis", v.Name) != nil || c.Setting("global", v.Name) != nil
		if isVariableName(v.Name) && !isSet {
			return "undefined"
		}
		c.IsGuessing = c.IsGuessing || !strings.Contains(v.Name, "()") // what a call gives may really vary
	}
	return unknown
}

// isInstance answers only for Python's own types. A list stands for a tuple and a set too.
func isInstance(c *Call, v value) value {
	types := map[value]lexicon.Set{"undefined": "", "boolean": "bool int", "number": "int", "string": "str", "object": "dict"}
	own, isPlain := types[typeOf(c, v)]
	if script.Is[*list](v) {
		own = "list tuple set"
	}
	var holds value = false
	for _, class := range script.AsList(c.Arg(1)).Items {
		x, isNamed := class.(*external)
		switch {
		case !isPlain || !isNamed || !lexicon.Set("bool int str dict list tuple set").Has(x.Name), own.Has(x.Name) && script.Is[*list](v):
			holds = unknown
		case own.Has(x.Name):
			return true
		}
	}
	return holds
}

// hasAttribute answers for the objects whose every attribute was seen to be set.
func (c *Call) hasAttribute(owner value) script.Truth {
	name := c.Text(1)
	o, isObject := owner.(*object)
	switch {
	case script.Is[*external](owner):
		c.IsGuessing = true
		return script.Maybe
	case !isObject || !view.Known(name) || o.Role != script.Instance && o.Role != script.Class:
		return script.Maybe
	case o.Held(name) != nil:
		return script.Yes
	}
	for ; o != nil; o = o.Parent {
		if o.Open || o.Base != nil || c.HasUnread || o.Get("__getattr__") != nil {
			return script.Maybe
		}
	}
	return script.No
}

func attribute(c *Call, owner value) value {
	x, isLibrary := owner.(*external)
	switch name := c.Text(1); {
	case !view.Known(name) && isLibrary: // a method that is chosen as the program runs may be any
		return x.Member(unknown)
	case !view.Known(name):
		c.HasUnread = true
		return unknown
	case len(c.Positional) > 2 && !isLibrary && c.hasAttribute(owner) == script.No:
		return c.Positional[2]
	default:
		return c.Member(owner, name)
	}
}
