package library

import (
	"slices"
	"strings"
	"unicode"

	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/view"
)

// A looseParser takes any option, whether it was declared or not, as yargs, minimist and Fire do.
type looseParser struct {
	defaults object
	switches []string
	// valued are the letters of the options that are declared to take a value, which may touch them.
	valued []string
	// converted are the options whose values are not the words that were given.
	converted []string
	aliases   map[string][]string
	// usage are the words that describe the chosen command, "drop <table>", and handler runs it.
	usage   []string
	handler value
	// singleDash reports that -name is one option, and not a cluster of four.
	singleDash bool
	// isLost reports a declaration that is not followed.
	isLost bool
}

func (p *looseParser) alias(name string, others value) {
	for _, other := range script.Texts(script.AsList(others)) {
		if p.aliases == nil {
			p.aliases = map[string][]string{}
		}
		p.aliases[name], p.aliases[other] = append(p.aliases[name], other), append(p.aliases[other], name)
	}
}

// declare takes in a table of yargs's options.
func (p *looseParser) declare(options *object) {
	for name, option := range options.Entries {
		p.defaults.Put(name, script.Field(option, "default"))
		p.alias(name, script.Field(option, "alias", "short"))
		if script.Field(option, "type") == "boolean" || script.Field(option, "boolean") == true {
			p.switches = append(p.switches, name)
		}
		if script.Field(option, "type") == "string" {
			p.valued = append(p.valued, script.Text(script.Field(option, "short")))
		}
		if script.Field(option, "coerce", "array", "multiple") != nil || script.Field(option, "type") == "array" {
			p.converted = append(p.converted, name)
		}
	}
}

func minimist(c *Call) value {
	words, settings := c.Sequence(c.Arg(0)), &object{}
	c.Merge(settings, c.Arg(1))
	p := &looseParser{switches: script.Texts(settings.Get("boolean")), isLost: !words.IsExact()}
	c.Merge(&p.defaults, settings.Get("default"))
	aliases, _ := settings.Get("alias").(*object)
	for name, others := range aliases.Entries {
		p.alias(name, others)
	}
	return c.parseLoosely(script.Texts(words), p)
}

// parseArgs evaluates Node's own parser, whose options are declared much as yargs's are.
func parseArgs(c *Call) value {
	p, words := &looseParser{}, c.scriptWords()
	if given, isList := c.Option("args").(*list); isList {
		words, p.isLost = script.Texts(given), !given.IsExact()
	}
	options, _ := c.Option("options").(*object)
	p.declare(options)
	values, result := c.parseLoosely(words, p), &object{}
	result.Put("values", values)
	result.Put("positionals", c.Member(values, "_"))
	return result
}

// scriptWords returns the arguments of one of Node's scripts.
func (s *Session) scriptWords() []string {
	before := 2
	if s.entry == nil { // inline code has no file
		before = 1
	}
	return s.parsed.words[min(before, len(s.parsed.words)):]
}

func yargs(c *Call) value {
	table, isTable := c.Arg(0).(*object)
	if !isTable {
		table = &object{}
		table.Put(c.Text(0), c.Arg(1))
	}
	switch method, p := c.method(), &c.yargs; method {
	case "parse", "parseSync", "parseAsync":
		return c.runYargs(c.Node)
	case "option", "options", "positional":
		p.declare(table)
	case "default":
		c.Merge(&p.defaults, table)
	case "alias":
		for name, others := range table.Entries {
			p.alias(name, others)
		}
	case "boolean":
		p.switches = append(p.switches, script.Texts(c.Arg(0))...)
	case "command":
		c.chooseYargsCommand()
	case "commandDir":
		c.HasUnread = true
	default:
		p.isLost = p.isLost || lexicon.Set("env config coerce middleware array count").Has(method)
		return c.handle()
	}
	return c.Callee.Called(c.Arguments)
}

// chooseYargsCommand evaluates command(usage, help, builder, handler), or a module of those, if the line names it.
func (c *Call) chooseYargsCommand() {
	usages, builder, handler := c.Arg(0), c.Arg(2), c.Arg(3)
	if module, ok := usages.(*object); ok {
		usages, builder, handler = c.Member(module, "command"), c.Member(module, "builder"), c.Member(module, "handler")
	}
	names := append(script.Texts(usages), script.Texts(script.Field(c.Arg(0), "aliases"))...)
	isNamed := slices.ContainsFunc(names, func(usage string) bool {
		name, _, _ := strings.Cut(usage, " ")
		isDefault := (name == "$0" || name == "*") && c.yargs.handler == nil
		return isDefault || c.parsed.mayName(name)
	})
	if !isNamed {
		return
	}
	if c.yargs.handler != nil && !c.parsed.isKnown() {
		handler = script.OneOf(c.yargs.handler, handler)
	}
	c.yargs.usage, c.yargs.handler = append(c.yargs.usage, strings.Fields(names[0])...), handler
	if options, isTable := builder.(*object); isTable {
		c.yargs.declare(options)
	} else if script.IsGiven(builder) {
		c.apply(builder, c.Callee.Parent)
	}
}

// runYargs returns the options, once the chosen command has had them.
func (s *Session) runYargs(n *syntax.Node) value {
	values, handler := s.parseLoosely(s.scriptWords(), &s.yargs), s.yargs.handler
	s.yargs.handler = nil
	if script.IsGiven(handler) && !s.parsed.asksForHelp() {
		s.Call(n, handler, script.Positional(values))
	}
	return values
}

// unclustered spells -fy as -f -y, and -eprod as -e prod if that option is known to take a value.
func (p *looseParser) unclustered(words []string) (apart []string) {
	for _, word := range words {
		isCluster := !p.singleDash && strings.HasPrefix(word, "-") && !strings.ContainsFunc(word[1:], func(r rune) bool {
			return r > unicode.MaxASCII || !unicode.IsLetter(r)
		})
		for isCluster && len(word) > 2 {
			flag, rest := word[:2], word[2:]
			isCluster = !slices.Contains(p.valued, flag[1:])
			apart, word = append(apart, flag), rest
			if isCluster {
				word = "-" + rest
			}
		}
		apart = append(apart, word)
	}
	return apart
}

func (s *Session) parseLoosely(words []string, p *looseParser) value {
	if p.isLost || !view.Known(strings.Join(words, "")) {
		s.IsGuessing = true
		return unknown
	}
	values, operands := &object{}, &list{}
	set := func(name string, v value) {
		for _, name := range append([]string{name}, p.aliases[name]...) {
			values.Put(name, v)
			values.Put(camel(name), v)
			values.Put(snake(name), v)
		}
	}
	for name, fallback := range p.defaults.Entries {
		set(name, fallback)
	}
	words = p.unclustered(words)
	for i := 0; i < len(words); i++ {
		name, attached, isAttached := strings.Cut(strings.TrimLeft(words[i], "-"), "=")
		name, isOff := strings.CutPrefix(name, "no-")
		isSwitch := slices.ContainsFunc(p.switches, func(declared string) bool {
			return Kebab(declared) == Kebab(name) || slices.Contains(p.aliases[declared], name)
		})
		switch {
		case words[i] == "--":
			operands.Items, i = append(operands.Items, script.ListOf(words[i+1:]).Items...), len(words)
		case !strings.HasPrefix(words[i], "-"):
			operands.Items = append(operands.Items, words[i])
		case isAttached && !isSwitch:
			set(name, attached)
		case i+1 < len(words) && !isOff && !strings.HasPrefix(words[i+1], "-") && !isSwitch:
			i++
			set(name, words[i])
		default:
			set(name, !isOff && attached != "false")
		}
	}
	usage := slices.DeleteFunc(slices.Clone(p.usage), func(word string) bool { return word == "$0" || word == "*" })
	for i, word := range usage[:min(len(usage), len(operands.Items))] {
		if name := strings.Trim(word, "<[.]>"); strings.Contains(word, "..") {
			set(name, script.Slice(operands, i, nil))
		} else if name != word {
			set(name, operands.Items[i])
		}
	}
	for _, name := range p.converted {
		set(name, unknown)
	}
	values.Put("_", operands)
	return values
}
