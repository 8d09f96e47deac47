package script

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/view"
)

// OnMethod implements script.Runtime.
func (s *session) OnMethod(at site, receiver value) value {
	c, name := s.at(at), at.callee.name
	if o, ok := receiver.(*object); ok && o.role == module && name == "update" && field(o, name) == nil { // of globals()
		return c.mergeArguments(o, c.positional...)
	} else if ok && (o.role != dictionary || isA[*function](field(o, name)) || isA[*external](field(o, name))) {
		return s.call(c.node, s.member(o, name), c.arguments)
	}
	switch name {
	case "then":
		return s.call(c.node, oneOf(c.arg(0)), positional(receiver))
	case "catch", "finally":
		c.callBack(unknown)
		return receiver
	}
	var result value
	switch r := receiver.(type) {
	case *external:
		return s.call(c.node, s.externalMember(r, name), c.arguments)
	case *function:
		return c.functionMethod(r)
	case *list:
		result = c.listMethod(r)
	case *object:
		result = c.dictionaryMethod(r, name)
	case *openFile:
		result = c.fileMethod(r)
	case pattern:
		result = s.patternMethod(r, name, c.arg(0))
	case *process:
		if input := c.arg(0, "input"); name == "communicate" && input != nil {
			s.feed(r, textOf(input))
		}
	case *argumentParser:
		result = c.parserMethod(r)
	case filePath:
		result = c.pathMethod(string(r), name)
	case string, secret:
		result = s.eachCombination(c.positional, func(settled []value) value {
			return c.given(&arguments{settled, c.named}).textMethod(r, cmp.Or(s.language.methods[name], name))
		})
	}
	if result == nil {
		c.unknownMethod()
	}
	return orUnknown(result)
}

// unknownMethod goes by a method's name alone, where that says enough.
func (c *call) unknownMethod() {
	switch name := c.callee.name; {
	case name == "unlink" && len(c.positional) == 0:
		c.remove(unknown)
	case name == "to_sql":
		c.writeFrame()
	case (strings.HasPrefix(name, "to_") || strings.HasPrefix(name, "write_")) && strings.HasPrefix(textOf(c.arg(0)), "s3://"): // a data frame's
		c.runAWS([]string{"s3", "cp", "-", textOf(c.arg(0))}, nil)
	case c.seemsToSendSQL():
		c.execute(c.databases.last, textOf(c.arg(0)))
	default:
		c.callBack(unknown)
	}
}

// functionMethod evaluates JavaScript's call. Any other method, such as bind, leaves f as it is.
func (c *call) functionMethod(f *function) value {
	if c.callee.name == "call" {
		return c.callFunction(f, c.from(1))
	}
	return f
}

func (c *call) listMethod(l *list) value {
	switch name := c.callee.name; name {
	case "append", "push", "add":
		c.add(l, c.positional...)
	case "extend", "update":
		c.extend(l, c.arg(0))
	case "concat":
		for _, more := range c.positional {
			l = c.joinLists(l, eachOption(more, func(v value) value { return asList(v) }))
		}
		return l
	case "join":
		return c.eachCombination([]value{l}, func(settled []value) value {
			return derived(joinItems(settled[0].(*list), textOf(c.arg(0))), l)
		})
	case "includes", "has":
		return c.contains(l, c.arg(0)).value()
	case "indexOf", "index":
		if at := slices.Index(l.items, c.arg(0)); l.isExact() && c.contains(l, c.arg(0)) != maybe {
			return at
		}
	case "slice":
		return slice(l, c.arg(0), c.arg(1))
	case "at":
		return c.index(l, c.arg(0))
	case "copy", "sort", "reverse", "values", "flat", "toSorted", "fill", "keys":
		return l
	case "entries":
		return enumerate(l)
	case "map", "forEach", "flatMap", "filter", "find", "some", "every":
		return c.applyToItems(l, c.arg(0), name)
	case "pop", "shift", "insert", "unshift", "remove", "splice", "clear":
		taken := oneOf(l.possible()...)
		l.items, l.repeats = append(l.possible(), c.positional...), max(l.repeats, 1)
		return orUnknown(taken)
	default:
		return nil
	}
	return unknown
}

// applyToItems calls f with each item, as map, filter and their kin do.
func (c *call) applyToItems(over, f value, method string) value {
	results, position := c.newList(), 0
	var body *syntax.Node
	if read, ok := f.(*function); ok {
		body = read.node
	}
	turn := func(item value) {
		args := positional(item)
		if c.node.Kids[0].Kind == syntax.Member { // a method's callback also gets the index
			args.positional = append(args.positional, unknown)
			if l, ok := over.(*list); ok && l.isExact() {
				args.positional[1], position = position, position+1
			}
		}
		if result := c.call(c.node, f, args); method == "filter" || method == "find" {
			c.addIf(truthOf(result), results, item)
		} else {
			c.add(results, result)
		}
	}
	c.each(over, body, turn)
	switch method {
	case "map", "filter":
		return results
	case "find":
		return c.firstOf(results, null{})
	}
	return unknown
}

// firstOf returns any of the items, since an iterator may have been advanced, or otherwise if there may be none.
func (c *call) firstOf(l *list, otherwise value) value {
	if l.isExact() && len(l.items) > 0 {
		return oneOf(l.items...)
	}
	return oneOf(append(l.possible(), otherwise)...)
}

func enumerate(l *list) *list {
	pairs := &list{repeats: l.repeats}
	for _, item := range l.possible() {
		pairs.items = append(pairs.items, &list{items: []value{unknown, item}})
	}
	return pairs
}

func (c *call) dictionaryMethod(o *object, name string) value {
	switch name {
	case "get", "pop", "setdefault":
		found := c.dictionaryEntry(o, c.arg(0), c.arg(1, "default"))
		if name == "setdefault" && found != c.dictionaryEntry(o, c.arg(0), nil) {
			c.setMember(o, textOf(c.arg(0)), found)
		}
		if name == "pop" && o == c.environ {
			c.view = c.view.Unsetenv(textOf(c.arg(0)))
		}
		return found
	case "set":
		c.setMember(o, textOf(c.arg(0)), orUnknown(c.arg(1)))
		return o
	case "keys":
		return c.sequence(o)
	case "values":
		return c.valuesOf(o)
	case "items", "entries":
		return c.listEntries(o, func(key string, v value) value { return &list{items: []value{key, v}} })
	case "copy":
		return c.mergeArguments(c.newDictionary(), o)
	case "update":
		return c.mergeArguments(o, c.positional...)
	}
	return nil
}

// mergeArguments copies the entries of sources, and the call's keyword arguments, into o.
func (c *call) mergeArguments(o *object, sources ...value) value {
	for _, source := range sources {
		c.merge(o, source)
	}
	c.merge(o, c.named)
	return o
}

// dictionaryEntry returns what o holds under key, or else fallback if there is one.
func (s *session) dictionaryEntry(o *object, key, fallback value) value {
	var found []value
	for _, option := range optionsOf(eachOption(key, func(key value) value {
		if !view.Known(textOf(key)) {
			return s.item(o, key)
		}
		return s.objectMember(o, textOf(key))
	})) {
		if !isGiven(option) && fallback != nil {
			option = fallback
		}
		found = append(found, option)
	}
	return oneOf(found...)
}
