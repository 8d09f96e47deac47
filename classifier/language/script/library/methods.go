package library

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/view"
)

// OnMethod implements script.Runtime.
func (s *Session) OnMethod(at script.Site, receiver value) value {
	c, name := s.At(at), at.Callee.Name
	if name == "start" && script.Field(receiver, name) == nil && script.Field(receiver, "run") != nil { // a thread's
		name = "run"
	}
	if o, isObject := receiver.(*object); isObject {
		switch own := o.Get(name); {
		case o.Role == script.Module && name == "update" && own == nil: // of globals()
			return c.mergeArguments(o, c.Positional...)
		case o.Role != script.Dictionary || script.Is[*function](own) || script.Is[*external](own):
			return s.Call(c.Node, s.Member(o, name), c.Arguments)
		}
	}
	switch name {
	case "apply", "call":
		if x, isLibrary := receiver.(*external); script.Is[*function](receiver) || isLibrary && libraryFunctions()[x.Name] != nil {
			args := c.From(1)
			if name == "apply" {
				args = script.Positional(c.Sequence(c.Arg(1)).Possible()...)
			}
			return s.Call(c.Node, receiver, args)
		}
	case "then":
		return s.Call(c.Node, script.OneOf(c.Arg(0)), script.Positional(receiver))
	case "catch", "finally":
		c.callBack(unknown)
		return receiver
	}
	var result value
	switch r := receiver.(type) {
	case null:
		if s.language.chainsNull {
			return r
		}
	case *external:
		return s.Call(c.Node, s.externalMember(r, name), c.Arguments)
	case *function:
		if name == "bind" && len(c.Positional) > 1 {
			return &script.Partial{Arguments: script.Positional(append([]value{r}, c.Positional[1:]...)...)}
		}
		if added, isCommand := c.Arg(0).(*function); isCommand && name == "add_command" && c.Text(1, "name") != "" {
			s.renamed[added.Node] = append(s.renamed[added.Node], c.Text(1, "name"))
		}
		return r
	case *list:
		result = c.listMethod(r)
	case *object:
		result = c.dictionaryMethod(r, name)
	case *openFile:
		result = c.fileMethod(r)
	case pattern:
		result = s.patternMethod(r, name, c.Arg(0))
	case *process:
		if input := c.Arg(0, "input"); name == "communicate" && input != nil {
			s.feed(r, script.Text(input))
		}
	case *argumentParser:
		result = c.parserMethod(r)
	case script.Path:
		result = c.pathMethod(string(r), name)
	case string, script.Secret:
		result = s.EachCombination(c.Positional, func(settled []value) value {
			return c.given(&arguments{Positional: settled, Named: c.Named}).textMethod(r, cmp.Or(s.language.methods[name], name))
		})
	}
	if result == nil {
		c.unknownMethod()
	}
	return script.OrUnknown(result)
}

// unknownMethod goes by a method's name alone, where that says enough.
func (c *Call) unknownMethod() {
	switch name := c.Callee.Name; {
	case name == "unlink" && len(c.Positional) == 0:
		c.Remove(unknown, false)
	case name == "to_sql":
		c.writeFrame()
	case startsWithAny(name, "to_ write_") && strings.HasPrefix(c.Text(0), "s3://"): // a data frame's
		c.RunAWS([]string{"s3", "cp", "-", c.Text(0)})
	case c.seemsToSendSQL():
		c.execute(c.databases.last, c.Text(0))
	default:
		c.lostTrack = c.lostTrack || !onlyLooks(name) && !dataMethods.Has(name)
		c.callBack(unknown)
	}
}

// dataMethods are the commonest of text, lists, dates and answers.
const dataMethods lexicon.Set = `map forEach filter slice join split strip trim lower upper toLowerCase toUpperCase includes startswith
	startsWith endswith endsWith replace format padStart padEnd toString toFixed toISOString toLocaleString isoformat strftime
	items keys values entries json text decode fetchone fetchall fetchmany first all raise_for_status`

func (c *Call) listMethod(l *list) value {
	switch name := c.Callee.Name; name {
	case "append", "push", "add":
		c.Add(l, c.Positional...)
	case "extend", "update":
		c.Extend(l, c.Arg(0))
	case "concat":
		for _, more := range c.Positional {
			l = c.JoinLists(l, script.EachOption(more, func(v value) value { return script.AsList(v) }))
		}
		return l
	case "join":
		return c.EachCombination([]value{l}, func(settled []value) value {
			return script.JoinItems(settled[0].(*list), c.Text(0))
		})
	case "includes", "has":
		return c.Contains(l, c.Arg(0)).Value()
	case "indexOf", "index":
		if at := slices.Index(l.Items, c.Arg(0)); l.IsExact() && c.Contains(l, c.Arg(0)) != script.Maybe {
			return at
		}
	case "findIndex":
		tests := c.Sequence(c.applyToItems(l, c.Arg(0), "map"))
		at := slices.IndexFunc(tests.Items, func(v value) bool { return script.MayHold(v) })
		if tests.IsExact() && (at < 0 || script.TruthOf(tests.Items[at]) == script.Yes) {
			return at
		}
	case "slice":
		return script.Slice(l, c.Arg(0), c.Arg(1))
	case "at":
		return c.Index(l, c.Arg(0))
	case "copy", "sort", "reverse", "values", "flat", "toSorted", "fill", "keys":
		return l
	case "entries":
		return enumerate(l, 0)
	case "map", "forEach", "flatMap", "filter", "find", "some", "every":
		return c.applyToItems(l, c.Arg(0), name)
	case "pop":
		return c.Index(c.Splice(l, cmp.Or(c.Arg(0), -1), 1), 0)
	case "shift":
		return c.Index(c.Splice(l, 0, 1), 0)
	case "unshift":
		c.Splice(l, 0, 0, c.Positional...)
	case "insert":
		c.Splice(l, c.Arg(0), 0, c.From(1).Positional...)
	case "splice":
		if count, isKnown := cmp.Or[value](c.Arg(1), len(l.Items)).(int); isKnown {
			return c.Splice(l, c.Arg(0), count, c.From(2).Positional...)
		}
		return c.Splice(l, unknown, 0, c.From(2).Positional...)
	case "remove":
		if at := slices.Index(l.Items, c.Arg(0)); at >= 0 && c.Contains(l, c.Arg(0)) == script.Yes {
			c.Splice(l, at, 1)
		} else {
			c.Splice(l, unknown, 0)
		}
	case "clear":
		c.Splice(l, 0, len(l.Items))
	case "reduce":
		total := script.OrUnknown(c.Arg(1))
		c.Each(l, nil, func(item value) { total = c.apply(c.Arg(0), total, item, unknown) })
		if l.IsExact() && c.Arg(1) != nil {
			return total
		}
	default:
		return nil
	}
	return unknown
}

// applyToItems calls f with each item, as map, filter and their kin do.
func (c *Call) applyToItems(over, f value, method string) value {
	results, position := c.NewList(), 0
	c.Each(over, bodyOf(f), func(item value) {
		args := script.Positional(item)
		if c.Node.Kids[0].Kind == syntax.Member { // a method's callback also gets the index
			args.Positional = append(args.Positional, unknown)
			if l, ok := over.(*list); ok && l.IsExact() {
				args.Positional[1], position = position, position+1
			}
		}
		result := item // as in filter(None, …)
		if f != nil {
			result = c.Call(c.Node, f, args)
		}
		switch method {
		case "filter", "find":
			c.AddIf(script.TruthOf(result), results, item)
		case "flatMap":
			c.Extend(results, script.EachOption(result, func(v value) value { return script.AsList(v) }))
		default:
			c.Add(results, result)
		}
	})
	switch method {
	case "map", "flatMap", "filter":
		return results
	case "find":
		return c.firstOf(results, null{})
	case "some", "every":
		return quantify(results, method == "some")
	}
	return unknown
}

// quantify returns whether any of the items is true, or else whether all are.
func quantify(items *list, isAny bool) value {
	var result value = !isAny
	for _, item := range items.Possible() {
		if holds := script.TruthOf(item); holds == script.TruthFrom(isAny) && items.IsExact() {
			return isAny
		} else if holds != script.TruthFrom(!isAny) {
			result = unknown
		}
	}
	return result
}

// firstOf returns any of the items, since an iterator may have been advanced, or otherwise if there may be none.
func (c *Call) firstOf(l *list, otherwise value) value {
	if l.IsExact() && len(l.Items) > 0 {
		return script.OneOf(l.Items...)
	}
	return script.OneOf(append(l.Possible(), otherwise)...)
}

func enumerate(l *list, start value) *list {
	pairs := &list{Repeats: l.Repeats}
	for i, item := range l.Possible() {
		var place value = unknown
		if first, isKnown := start.(int); isKnown && l.IsExact() {
			place = first + i
		}
		pairs.Items = append(pairs.Items, &list{Items: []value{place, item}})
	}
	return pairs
}

func (c *Call) dictionaryMethod(o *object, name string) value {
	switch name {
	case "has", "hasOwnProperty":
		return c.Contains(o, c.Arg(0)).Value()
	case "get", "pop", "setdefault":
		found := c.dictionaryEntry(o, c.Arg(0), c.Arg(1, "default"))
		if name == "setdefault" && found != c.dictionaryEntry(o, c.Arg(0), nil) {
			c.SetMember(o, c.Text(0), found)
		}
		if name == "pop" && view.Known(c.Text(0)) && script.IsGiven(c.dictionaryEntry(o, c.Arg(0), nil)) {
			c.SetMember(o, c.Text(0), null{})
		}
		return found
	case "set":
		c.SetMember(o, c.Text(0), script.OrUnknown(c.Arg(1)))
		return o
	case "keys":
		return c.KeysOf(o)
	case "values":
		return c.ValuesOf(o)
	case "items", "entries":
		return c.pairsOf(o)
	case "copy":
		return c.mergeArguments(c.NewDictionary(), o)
	case "update", "assign":
		return c.mergeArguments(o, c.Positional...)
	}
	return nil
}

// mergeArguments copies the entries of sources, and the call's keyword arguments, into o.
func (c *Call) mergeArguments(o *object, sources ...value) value {
	for _, source := range sources {
		c.Merge(o, source)
	}
	c.Merge(o, c.Named)
	return o
}

// dictionaryEntry returns what o holds under key, or else fallback if there is one.
func (s *Session) dictionaryEntry(o *object, key, fallback value) value {
	found := script.EachOption(key, func(key value) value {
		if !view.Known(script.Text(key)) {
			return s.Item(o, key)
		}
		return s.ObjectMember(o, script.Text(key))
	})
	return script.EveryOption(found, func(option value) value {
		if !script.IsGiven(option) && fallback != nil {
			return fallback
		}
		return option
	})
}

func (s *Session) pairsOf(o *object) *list {
	return s.ListEntries(o, func(key string, v value) value { return &list{Items: []value{key, v}} })
}
