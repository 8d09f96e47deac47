package library

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/view"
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

func (p *argumentParser) mayBeChosen(words []string) bool {
	if p.parent == nil {
		return true
	}
	isNamed := slices.ContainsFunc(p.names, func(name string) bool { return !view.Known(name) || slices.Contains(words, name) })
	return (isNamed || !view.Known(strings.Join(words, ""))) && p.parent.mayBeChosen(words)
}

func (c *Call) parserMethod(parser *argumentParser) value {
	switch c.Callee.Name {
	case "add_parser":
		return &argumentParser{parser, append(script.Texts(cmp.Or[value](c.Option("aliases"), &list{})), script.Text(c.Arg(0, "name")))}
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
	line.words = c.spelledOut(line.words)
	given, defaults := &object{}, &object{}
	var operands []declaration
	for _, d := range c.declarations {
		switch {
		case !d.parser.mayBeChosen(line.words):
		case d.method == "set_defaults":
			for key, v := range d.Named.Entries {
				defaults.Put(key, script.OneOf(defaults.Own(key).Value, v))
			}
		case !strings.HasPrefix(script.Text(d.Arg(0)), "-"):
			operands = append(operands, d)
		default:
			found, fallback := c.optionIn(line, d)
			if own := line.values.Own(d.key()); own.Value == nil { // the first default holds
				own.Value = fallback
			}
			if found != nil {
				given.Put(d.key(), script.OneOf(given.Own(d.key()).Value, found))
			}
		}
	}
	words, _ := line.operandsAfter(0)
	for _, d := range operands {
		switch {
		case len(words) == 0:
			line.values.Put(d.key(), c.defaultOf(d))
		case d.takesMany():
			given.Own(d.key()).Value, words = script.Listed(words, func(word string) value { return c.converted(word, d) }), nil
		default:
			given.Own(d.key()).Value, words = c.converted(words[0], d), words[1:]
		}
	}
	c.Merge(line.values, defaults)
	c.Merge(line.values, given)
	return line
}

// spelledOut returns the words with each abbreviated option in full.
func (c *Call) spelledOut(words []string) []string {
	var flags []string
	for _, d := range c.declarations {
		if d.parser.mayBeChosen(words) {
			flags = append(flags, d.Texts()...)
		}
	}
	words = slices.Clone(words)
	for i, word := range words {
		name, _, _ := strings.Cut(word, "=")
		at := slices.IndexFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, name) })
		if at >= 0 && len(name) > 2 && strings.HasPrefix(name, "--") && name != "--help" && !slices.Contains(flags, name) {
			words[i] = flags[at] + word[len(name):]
		}
	}
	return words
}

func (c *Call) defaultOf(d declaration) value {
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
	return cmp.Or(script.Text(d.Option("dest")), strings.ReplaceAll(strings.TrimLeft(name, "-"), "-", "_"))
}

func (d declaration) takesMany() bool { return d.Option("nargs") != nil && d.Option("nargs") != "?" }

func (c *Call) converted(word string, d declaration) value {
	if convert, ok := d.Option("type").(*external); ok {
		return c.Call(c.Node, convert, script.Positional(word))
	}
	return word
}

// optionIn returns the option's value on the line, or nil, and its default.
func (c *Call) optionIn(line *parsedArguments, d declaration) (found, fallback value) {
	flags, action := d.Texts(), cmp.Or(script.Text(d.Option("action")), "store")
	fallback = c.defaultOf(d)
	if x, ok := d.Option("action").(*external); ok && x.Method() == "BooleanOptionalAction" {
		return line.takeOption(append(flags, "/--no-"+strings.TrimLeft(flags[len(flags)-1], "-")), true), fallback
	}
	if action == "append" && d.Option("nargs") == nil || action == "store" && lexicon.Set("+ *").Has(script.Text(d.Option("nargs"))) {
		if words := line.takeAll(flags, action == "store"); len(words) > 0 {
			given := script.Listed(words, func(word string) value { return c.converted(word, d) })
			if action == "append" {
				given = c.JoinLists(script.AsList(fallback), given)
			}
			return given, fallback
		}
	}
	found = line.takeOption(flags, !lexicon.Set("store append extend").Has(action))
	if action == "store_true" || action == "store_false" {
		fallback = cmp.Or[value](d.Option("default"), action == "store_false")
	}
	switch {
	case found == nil || found == unknown:
	case action == "store_true" || action == "store_false":
		found = action == "store_true"
	case action == "store_const":
		found = script.OrUnknown(d.Option("const"))
	case action != "store" || d.Option("nargs") != nil:
		found = unknown
	default:
		found = c.converted(script.Text(found), d)
	}
	return found, fallback
}
