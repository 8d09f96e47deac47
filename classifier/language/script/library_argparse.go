package script

import (
	"cmp"
	"slices"
	"strings"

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

func (c *call) parserMethod(parser *argumentParser) value {
	switch c.callee.name {
	case "add_parser":
		return &argumentParser{parser, append(textsOf(cmp.Or[value](c.option("aliases"), &list{})), textOf(c.arg(0, "name")))}
	case "add_argument", "add_subparsers", "set_defaults":
		c.declarations = append(c.declarations, declaration{c.arguments, c.callee.name, parser})
	case "parse_args", "parse_intermixed_args":
		line := c.parseDeclared()
		if line.asksForHelp() {
			c.exit()
		}
		return line.values
	case "parse_known_args":
		return &list{items: []value{c.parseDeclared().values, unknown}}
	}
	return parser
}

// parseDeclared applies the declarations to the call's words, or else to the program's.
func (c *call) parseDeclared() *parsedArguments {
	line := newParsedArguments(c.parsed.words)
	if words := c.arg(0, "args"); isA[*list](words) { // otherwise it is likeliest to be part of the program's
		line = newParsedArguments(append([]string{""}, textsOf(words)...))
	}
	c.charge(len(c.declarations) * len(line.words))
	line.words = c.spelledOut(line.words)
	given, defaults := &object{}, &object{}
	var operands []declaration
	for _, d := range c.declarations {
		switch {
		case !d.parser.mayBeChosen(line.words):
		case d.method == "set_defaults":
			for key, v := range d.named.entries {
				defaults.put(key, oneOf(defaults.own(key).value, v))
			}
		case !strings.HasPrefix(textOf(d.arg(0)), "-"):
			operands = append(operands, d)
		default:
			found, fallback := c.optionIn(line, d)
			if own := line.values.own(d.key()); own.value == nil { // the first default holds
				own.value = fallback
			}
			if found != nil {
				given.put(d.key(), oneOf(given.own(d.key()).value, found))
			}
		}
	}
	words, _ := line.operandsAfter(0)
	for _, d := range operands {
		switch {
		case len(words) == 0:
			line.values.put(d.key(), c.defaultOf(d))
		case d.takesMany():
			given.own(d.key()).value, words = listed(words, func(word string) value { return c.converted(word, d) }), nil
		default:
			given.own(d.key()).value, words = c.converted(words[0], d), words[1:]
		}
	}
	c.merge(line.values, defaults)
	c.merge(line.values, given)
	return line
}

// spelledOut returns the words with each abbreviated option in full.
func (c *call) spelledOut(words []string) []string {
	var flags []string
	for _, d := range c.declarations {
		if d.parser.mayBeChosen(words) {
			flags = append(flags, d.texts()...)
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

func (c *call) defaultOf(d declaration) value {
	if word, ok := d.option("default").(string); ok {
		return c.converted(word, d)
	}
	return cmp.Or[value](d.option("default"), null{})
}

// key returns the attribute that holds an argument.
func (d declaration) key() string {
	names := append(d.texts(), "")
	name := names[max(slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, "--") }), 0)]
	return cmp.Or(textOf(d.option("dest")), strings.ReplaceAll(strings.TrimLeft(name, "-"), "-", "_"))
}

func (d declaration) takesMany() bool { return d.option("nargs") != nil && d.option("nargs") != "?" }

func (c *call) converted(word string, d declaration) value {
	if convert, ok := d.option("type").(*external); ok {
		return c.call(c.node, convert, positional(word))
	}
	return word
}

// optionIn returns the option's value on the line, or nil, and its default.
func (c *call) optionIn(line *parsedArguments, d declaration) (found, fallback value) {
	flags, action := d.texts(), cmp.Or(textOf(d.option("action")), "store")
	fallback = c.defaultOf(d)
	if x, ok := d.option("action").(*external); ok && x.method() == "BooleanOptionalAction" {
		return line.takeOption(append(flags, "/--no-"+strings.TrimLeft(flags[len(flags)-1], "-")), true), fallback
	}
	found = line.takeOption(flags, !lexicon.Set("store append extend").Has(action))
	if action == "store_true" || action == "store_false" {
		fallback = cmp.Or[value](d.option("default"), action == "store_false")
	}
	switch {
	case found == nil || found == unknown:
	case action == "store_true" || action == "store_false":
		found = action == "store_true"
	case action == "store_const":
		found = orUnknown(d.option("const"))
	case action != "store" || d.option("nargs") != nil:
		found = unknown
	default:
		found = c.converted(textOf(found), d)
	}
	return found, fallback
}
