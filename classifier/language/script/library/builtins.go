package library

import (
	"cmp"
	"strconv"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/view"
)

func firstArgument(c *Call) value { return c.Arg(0) }

func builtinFunctions() table {
	return table{
		"require importlib.import_module __import__ import": importByName,
		"module.createRequire":                              func(*Call) value { return &external{Name: "require"} },
		"exec eval":                                         evaluateText,
		"runpy.run_path":                                    func(c *Call) value { return c.runs("python", c.Text(0, "path_name")) },
		"(exit) SystemExit typer.Exit sys.exit exit quit process.exit Deno.exit": exit,
		"range " + syntax.RangeName: numberRange,
		"Array":                     func(c *Call) value { return script.Repeated(c.Arg(0)) },
		"Array.from":                arrayFrom,
		"str String":                toText,
		"int Number parseInt":       func(c *Call) value { return toNumber(c.Arg(0)) },
		"bool Boolean":              func(c *Call) value { return script.TruthOf(c.Arg(0)).Value() },
		"len":                       func(c *Call) value { return c.Member(script.OneOf(c.Arg(0)), "length") },
		"next":                      func(c *Call) value { return c.firstOf(c.Sequence(c.Arg(0)), cmp.Or(c.Arg(1), value(unknown))) },
		"enumerate":                 func(c *Call) value { return enumerate(c.Sequence(c.Arg(0)), cmp.Or(c.Arg(1, "start"), 0)) },
		"map filter":                func(c *Call) value { return c.applyToItems(c.Arg(1), c.Arg(0), c.Callee.Name) },
		"dict collections.OrderedDict Map Object.fromEntries types.SimpleNamespace": func(c *Call) value {
			return c.mergeArguments(c.NewDictionary(), c.Positional...)
		},
		"Object.assign Object.keys Object.values Object.entries": objectFunction,
		"json.dumps JSON.stringify": func(c *Call) value {
			return script.Derived(script.JSON(c.Arg(0)), c.exposed(c.Arg(0)))
		},
		"any all":                         func(c *Call) value { return quantify(c.Sequence(c.Arg(0)), c.Callee.Name == "any") },
		"functools.partial":               func(c *Call) value { return &script.Partial{Arguments: c.Arguments} },
		"p-map":                           func(c *Call) value { return c.applyToItems(c.Arg(0), c.Arg(1), "map") },
		"argparse.ArgumentParser":         func(*Call) value { return &argumentParser{} },
		"vars":                            func(c *Call) value { return c.mergeArguments(&object{Open: true}, c.Positional...) },
		"fire.Fire":                       fire,
		"collections.namedtuple":          namedTuple,
		"typer.run":                       typerRun,
		"util.parseArgs":                  parseArgs,
		"sys.path.insert sys.path.append": extendSearchPath,
		"unittest.main":                   runTests,
		"globals locals":                  func(c *Call) value { return c.Enclosing(script.FunctionScope) },
		"zip":                             zip,

		"list tuple set frozenset sorted reversed iter Set tqdm.tqdm": copyOfSequence,
		`asyncio.run Promise.all Promise.allSettled Promise.resolve Object.freeze util.promisify textwrap.dedent contextlib.closing
			copy.copy copy.deepcopy structuredClone encodeURIComponent urllib.parse.quote urllib.parse.quote_plus Buffer.from
			urllib.parse.urlparse urllib.parse.urlsplit`: firstArgument,
	}
}

func importByName(c *Call) value {
	if name := c.Text(0); view.Known(name) {
		return c.importModule(name)
	}
	c.HasUnread = true
	return unknown
}

func evaluateText(c *Call) value {
	text := c.Text(0)
	if !c.Walk.Spend(len(text) / 100) {
		c.HasUnread = true
		return unknown
	}
	return c.RunUnit(&script.Unit{Program: c.language.parse(text), File: c.Unit.File, IsMain: c.Unit.IsMain}, c.Scope)
}

func exit(c *Call) value {
	if status := c.Arg(0); status == nil || status == 0 {
		c.Exit()
	} else {
		c.Fail()
	}
	return unknown
}

func numberRange(c *Call) value {
	limits := []int{0, 0, 1}
	for i, arg := range c.Positional[:min(len(c.Positional), len(limits))] {
		number, isNumber := arg.(int)
		if !isNumber {
			return script.Repeated(unknown)
		}
		limits[i] = number
		if len(c.Positional) == 1 {
			limits[0], limits[1] = 0, number
		}
	}
	return c.Span(limits[0], limits[1], cmp.Or(limits[2], 1))
}

func arrayFrom(c *Call) value {
	items := c.Arg(0)
	if length := script.Field(items, "length"); length != nil {
		items = script.Repeated(length)
	}
	if c.Arg(1) == nil {
		return c.Sequence(items)
	}
	return c.applyToItems(items, c.Arg(1), "map")
}

func zip(c *Call) value {
	rows := script.Repeated(unknown)
	for _, column := range c.Positional {
		if l := c.Sequence(column); l.IsExact() && (rows.Repeats > 0 || len(l.Items) < len(rows.Items)) {
			rows = &list{Items: make([]value, len(l.Items))}
		}
	}
	for i := range rows.Items {
		row := &list{}
		for _, column := range c.Positional {
			row.Items = append(row.Items, script.OrUnknown(c.Index(c.Sequence(column), i)))
		}
		rows.Items[i] = row
	}
	return rows
}

func copyOfSequence(c *Call) value {
	copied := c.NewList()
	if c.Arg(0) != nil {
		c.Extend(copied, c.Arg(0))
	}
	return copied
}

func toText(c *Call) value {
	return script.EachOption(script.OrUnknown(c.Arg(0)), func(v value) value { return script.Derived(script.Text(v), c.exposed(v)) })
}

func toNumber(v value) value {
	if number, err := strconv.ParseInt(script.Text(v), 10, 32); err == nil {
		return int(number)
	}
	return unknown
}

// objectFunction evaluates a function of JavaScript's Object as the dictionary's method.
func objectFunction(c *Call) value {
	if o, ok := c.Arg(0).(*object); ok {
		return c.given(c.From(1)).dictionaryMethod(o, c.method())
	}
	return unknown
}

func namedTuple(c *Call) value {
	class := &object{Role: script.Class}
	for _, name := range wordsIn(strings.Join(script.Texts(c.Arg(1, "field_names")), " ")) {
		class.Put(name, unknown)
	}
	return class
}
