package script

import (
	"cmp"
	"strconv"

	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/view"
)

func firstArgument(c *call) value { return c.arg(0) }

func builtinFunctions() table {
	return table{
		"require importlib.import_module __import__ import": importByName,
		"module.createRequire":                              func(*call) value { return &external{name: "require"} },
		"exec eval":                                         evaluateText,
		"runpy.run_path":                                    func(c *call) value { c.run(c.node, "python", textOf(c.arg(0, "path_name"))); return unknown },
		"getattr":                                           func(c *call) value { return c.attribute(textOf(c.arg(1))) },
		"(exit) SystemExit typer.Exit sys.exit exit quit process.exit Deno.exit": exit,
		"range " + syntax.RangeName: numberRange,
		"Array":                     func(c *call) value { return repeated(c.arg(0)) },
		"Array.from":                arrayFrom,
		"str String":                toText,
		"int Number parseInt":       func(c *call) value { return toNumber(c.arg(0)) },
		"bool Boolean":              func(c *call) value { return truthOf(c.arg(0)).value() },
		"len":                       func(c *call) value { return c.member(oneOf(c.arg(0)), "length") },
		"next":                      func(c *call) value { return c.firstOf(c.sequence(c.arg(0)), cmp.Or(c.arg(1), value(unknown))) },
		"enumerate":                 func(c *call) value { return enumerate(c.sequence(c.arg(0))) },
		"map filter":                func(c *call) value { return c.applyToItems(c.arg(1), c.arg(0), c.callee.name) },
		"dict Map Object.fromEntries types.SimpleNamespace": func(c *call) value { return c.mergeArguments(c.newDictionary(), c.positional...) },
		"Object.assign": assignProperties,
		"Object.keys Object.values Object.entries": objectListing,
		"json.dumps JSON.stringify":                func(c *call) value { return derived(jsonOf(c.arg(0)), c.exposed(c.arg(0))) },
		"yaml.safe_load js-yaml.load":              func(c *call) value { return parseYAML(textOf(c.content(c.arg(0)))) },
		"json.loads JSON.parse json.load":          func(c *call) value { return parseJSON(textOf(c.content(c.arg(0)))) },
		"functools.partial":                        func(c *call) value { return &partial{c.arguments} },
		"argparse.ArgumentParser":                  func(*call) value { return &argumentParser{} },
		"vars":                                     func(c *call) value { return c.mergeArguments(&object{open: true}, c.positional...) },
		"typer.run":                                typerRun,
		"util.parseArgs":                           parseArgs,
		"sys.path.insert sys.path.append":          extendSearchPath,
		"unittest.main":                            runTests,
		"globals locals":                           func(c *call) value { return c.enclosing(functionScope) },
		"zip":                                      zip,

		"list tuple set frozenset sorted reversed iter Set tqdm.tqdm": copyOfSequence,
		`asyncio.run Promise.all Promise.allSettled Promise.resolve Object.freeze util.promisify textwrap.dedent contextlib.closing
			copy.copy copy.deepcopy structuredClone encodeURIComponent urllib.parse.quote urllib.parse.quote_plus Buffer.from`: firstArgument,
	}
}

func importByName(c *call) value {
	if name := textOf(c.arg(0)); view.Known(name) {
		return c.importModule(name)
	}
	c.hasUnread = true
	return unknown
}

func (c *call) attribute(name string) value {
	if view.Known(name) {
		return c.member(c.arg(0), name)
	}
	// A method that is chosen as the program runs may be any.
	if x, ok := c.arg(0).(*external); ok {
		return x.member(unknown)
	}
	c.hasUnread = true
	return unknown
}

func evaluateText(c *call) value {
	text := textOf(c.arg(0))
	if !c.walk.Spend(len(text) / 100) {
		c.hasUnread = true
		return unknown
	}
	return c.runUnit(&unit{Program: c.language.parse(text), file: c.unit.file, isMain: c.unit.isMain}, c.scope)
}

func exit(c *call) value {
	if status := c.arg(0); status == nil || status == 0 {
		c.exit()
	} else {
		c.fail()
	}
	return unknown
}

func numberRange(c *call) value {
	limits := []int{0, 0, 1}
	for i, arg := range c.positional[:min(len(c.positional), len(limits))] {
		number, isNumber := arg.(int)
		if !isNumber {
			return repeated(unknown)
		}
		limits[i] = number
		if len(c.positional) == 1 {
			limits[0], limits[1] = 0, number
		}
	}
	return c.span(limits[0], limits[1], cmp.Or(limits[2], 1))
}

func arrayFrom(c *call) value {
	items := c.arg(0)
	if length := field(items, "length"); length != nil {
		items = repeated(length)
	}
	if c.arg(1) == nil {
		return c.sequence(items)
	}
	return c.applyToItems(items, c.arg(1), "map")
}

func zip(c *call) value {
	rows := repeated(unknown)
	for _, column := range c.positional {
		if l := c.sequence(column); l.isExact() && (rows.repeats > 0 || len(l.items) < len(rows.items)) {
			rows = &list{items: make([]value, len(l.items))}
		}
	}
	for i := range rows.items {
		row := &list{}
		for _, column := range c.positional {
			row.items = append(row.items, orUnknown(c.index(c.sequence(column), i)))
		}
		rows.items[i] = row
	}
	return rows
}

func copyOfSequence(c *call) value {
	copied := c.newList()
	if c.arg(0) != nil {
		c.extend(copied, c.arg(0))
	}
	return copied
}

func toText(c *call) value {
	return eachOption(orUnknown(c.arg(0)), func(v value) value { return derived(textOf(v), c.exposed(v)) })
}

func toNumber(v value) value {
	if number, err := strconv.ParseInt(textOf(v), 10, 32); err == nil {
		return int(number)
	}
	return unknown
}

func assignProperties(c *call) value {
	if o, ok := c.arg(0).(*object); ok {
		return c.mergeArguments(o, c.positional[1:]...)
	}
	return unknown
}

func objectListing(c *call) value {
	if o, ok := c.arg(0).(*object); ok {
		return c.dictionaryMethod(o, c.callee.method())
	}
	return unknown
}
