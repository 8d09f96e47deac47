package library

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
)

// An argumentParser is argparse's. That of a subcommand has a parent, and the names that choose it.
type argumentParser struct {
	parent *argumentParser
	names  []string
}

// A declaration is a call on a parser. It is kept until the words to parse are known.
type declaration struct {
	*arguments
	method string
	parser *argumentParser
}

func (p *argumentParser) mayBeChosen(line *parsedArguments) bool {
	return p.parent == nil || slices.ContainsFunc(p.names, line.mayName) && p.parent.mayBeChosen(line)
}

func (c *Call) parserMethod(parser *argumentParser) value {
	switch c.Callee.Name {
	case "add_parser":
		return &argumentParser{parser, append(script.Texts(cmp.Or[value](c.Option("aliases"), &list{})), c.Text(0, "name"))}
	case "add_argument", "add_subparsers", "set_defaults":
		c.declarations = append(c.declarations, declaration{c.Arguments, c.Callee.Name, parser})
	case "parse_args", "parse_intermixed_args":
		line := c.parseDeclared()
		if line.asksForHelp() {
			c.Exit()
		}
		return line.values
	case "parse_known_args":
		return &list{Items: []value{c.parseDeclared().values, unknown}}
	}
	return parser
}

// parseDeclared applies the declarations to the call's words, or else to the program's.
func (c *Call) parseDeclared() *parsedArguments {
	line := newParsedArguments(c.parsed.words)
	if words := c.Arg(0, "args"); script.Is[*list](words) { // otherwise it is likeliest to be part of the program's
		line = newParsedArguments(append([]string{""}, script.Texts(words)...))
	}
	c.Charge(len(c.declarations) * len(line.words))
	chosen := slices.DeleteFunc(slices.Clone(c.declarations), func(d declaration) bool { return !d.parser.mayBeChosen(&line) })
	options := make([]*parameter, len(chosen))
	for i, d := range chosen {
		options[i] = d.parameter()
	}
	line.take(options, true)
	given, defaults := &object{}, &object{}
	var operands []declaration
	for i, d := range chosen {
		switch {
		case d.method == "set_defaults":
			for key, v := range d.Named.Entries {
				defaults.Put(key, script.OneOf(defaults.Held(key), v))
			}
		case len(options[i].flags) == 0:
			operands = append(operands, d)
		default:
			line.values.Put(d.key(), cmp.Or(line.values.Held(d.key()), c.defaultOf(d))) // the first default holds
			given.Put(d.key(), script.OneOf(given.Held(d.key()), c.optionValue(d, options[i])))
		}
	}
	words, _ := line.operandsAfter(0)
	for _, d := range operands {
		switch {
		case len(words) == 0:
			line.values.Put(d.key(), c.defaultOf(d))
		case d.takesMany():
			given.Put(d.key(), script.Listed(words, func(word string) value { return c.converted(word, d) }))
			words = nil
		default:
			given.Put(d.key(), c.converted(words[0], d))
			words = words[1:]
		}
	}
	c.Merge(line.values, defaults)
	c.Merge(line.values, given)
	return &line
}

func (c *Call) defaultOf(d declaration) value {
	if action := d.action(); action == "store_true" || action == "store_false" {
		return cmp.Or[value](d.Option("default"), action == "store_false")
	}
	if word, ok := d.Option("default").(string); ok {
		return c.converted(word, d)
	}
	if l, ok := d.Option("default").(*list); ok && len(l.Items) == 0 {
		return &list{IsFinal: true}
	}
	return cmp.Or[value](d.Option("default"), null{})
}

// key returns the attribute that holds an argument.
func (d declaration) key() string {
	names := append(d.Texts(), "")
	name := names[max(slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, "--") }), 0)]
	return cmp.Or(d.OptionText("dest"), snake(strings.TrimLeft(name, "-")))
}

func (d declaration) takesMany() bool { return d.Option("nargs") != nil && d.Option("nargs") != "?" }

func (c *Call) converted(word value, d declaration) value {
	if convert, ok := d.Option("type").(*external); ok {
		return c.apply(convert, word)
	}
	return word
}

func (d declaration) action() string {
	if class, ok := d.Option("action").(*external); ok {
		return class.Method()
	}
	return cmp.Or(d.OptionText("action"), "store")
}

// parameter returns one with no flags for anything but an option.
func (d declaration) parameter() *parameter {
	if !strings.HasPrefix(d.Text(0), "-") {
		return &parameter{}
	}
	p := &parameter{flags: d.Texts()}
	switch count, isCounted := d.Option("nargs").(int); {
	case d.action() == "BooleanOptionalAction":
		p.negations = []string{"--no-" + strings.TrimLeft(p.flags[len(p.flags)-1], "-")}
	case !lexicon.Set("store append extend").Has(d.action()):
	case isCounted:
		p.takes = max(min(count, script.MaxItems), 1)
	case d.takesMany():
		p.takes = script.MaxItems
	default:
		p.takes = 1
	}
	return p
}

// optionValue returns what an option's action makes of its uses on the line, or nil.
func (c *Call) optionValue(d declaration, p *parameter) value {
	all := func() *list { return script.Listed(p.given, func(word value) value { return c.converted(word, d) }) }
	switch action, nargs := d.action(), d.Option("nargs"); {
	case p.last() == nil:
		return nil
	case action == "append" && nargs == nil:
		return c.JoinLists(script.AsList(c.defaultOf(d)), all())
	case action == "store" && (nargs == "+" || nargs == "*"):
		return all()
	case p.last() == unknown || action == "BooleanOptionalAction":
		return p.last()
	case action == "store_true" || action == "store_false":
		return action == "store_true"
	case action == "store_const":
		return script.OrUnknown(d.Option("const"))
	case action == "store" && nargs == nil:
		return c.converted(p.last(), d)
	}
	return unknown
}
