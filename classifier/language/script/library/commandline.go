package library

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/argv"
	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/view"
)

// otherParsers read a program's arguments in ways that are not followed.
const otherParsers lexicon.Set = plainParsers + " argh cleo defopt citty clipanion cmd-ts @oclif/core"

// plainParsers only return what they read, or call the functions that they are given.
const plainParsers = "docopt optparse getopt plac absl configargparse meow cac sade arg mri nopt command-line-args"

// helpfulParsers answer --help by themselves, and end the program.
const helpfulParsers lexicon.Set = "argparse click typer fire docopt optparse commander yargs"

// A commandLine is what a program has told the libraries that read its arguments.
type commandLine struct {
	parsed parsedArguments
	// answersHelp says that one of helpfulParsers has been imported.
	answersHelp bool
	// declarations are argparse's.
	declarations []declaration
	// commands are Click's and Typer's, and commandSetups run before any of them.
	commands, commandSetups []*function
	// takeWords are the functions whose arguments come from the command line.
	takeWords    []*syntax.Node
	clickContext *object
	// renamed are the other names under which commands were added to their groups.
	renamed map[*syntax.Node][]string
	yargs   looseParser
}

// parsedArguments is a command line, and what a library has made of it so far.
type parsedArguments struct {
	words  []string
	values *object
	// pending are the options that were declared to Commander, and have yet to be taken.
	pending []*parameter
	// operands counts those that were declared to Commander.
	operands int
	// areConverted reports one that does not reach the action as a word.
	areConverted bool
	// taken marks the places in words of the options and their values.
	taken map[int]bool
}

func newParsedArguments(words []string) parsedArguments {
	return parsedArguments{words: words, values: &object{Role: script.Instance}, taken: map[int]bool{0: true}}
}

func (s *Session) setArguments(source Source) {
	words := append(s.language.argv(s.View, source.File), source.Args...)
	s.argv, s.parsed = script.ListOf(words), newParsedArguments(words)
}

// A parameter is an option that a program declares or, with no flags, an operand.
type parameter struct {
	key string
	// flags give it, and negations turn it off.
	flags, negations []string
	// takes is how many of the words after a flag may be its values.
	takes int
	// many reports that its value is a list.
	many bool
	// kind is the source of its type.
	kind     string
	fallback value
	// given are its values on the line: words, or true and false for a switch.
	given []value
}

// addFlag takes a flag as it was declared: "-f", "--force/--no-force".
func (p *parameter) addFlag(declared string) {
	on, off, _ := strings.Cut(declared, "/")
	p.flags, p.negations = append(p.flags, strings.TrimSpace(on)), append(p.negations, strings.Fields(off)...)
}

func (p *parameter) has(flag string) bool {
	return slices.Contains(p.flags, flag) || slices.Contains(p.negations, flag)
}

// last returns the value that was given last, or nil.
func (p *parameter) last() value {
	if len(p.given) == 0 {
		return nil
	}
	return p.given[len(p.given)-1]
}

// take gives the parameters their values from the options on the line.
func (p *parsedArguments) take(declared []*parameter, abbreviates bool) {
	var switches, valued []string
	isDoubtful := !p.isKnown()
	for _, d := range declared {
		if d.takes > 0 {
			valued = append(valued, d.flags...)
			continue
		}
		switches = append(append(switches, d.flags...), d.negations...)
		if isDoubtful && len(d.flags)+len(d.negations) > 0 {
			d.given = []value{unknown}
		}
	}
	flags := argv.Flags{Switches: "--help " + strings.Join(switches, " "), Values: strings.Join(valued, " "), Abbreviates: abbreviates}
	grammar := flags.Compile()
	for at, next := 0, 1; at < len(p.words); at, next = next, next+1 {
		for _, option := range grammar.Parse(p.words[at : at+1]).Options {
			if !slices.Contains(switches, option.Name) && !slices.Contains(valued, option.Name) {
				break // the rest of the word may be its value
			}
			for _, d := range declared {
				if d.has(option.Name) {
					next = max(next, p.takeValues(d, option, at, grammar))
				}
			}
		}
	}
}

// takeValues notes one use of an option, which stands at a place, and returns the place after its values.
func (p *parsedArguments) takeValues(d *parameter, option argv.Option, at int, grammar *argv.Syntax) (next int) {
	p.taken[at] = true
	if d.takes == 0 {
		d.given = append(d.given, slices.Contains(d.flags, option.Name))
		return at + 1
	}
	for next = at + 1; !option.HasValue && next <= at+d.takes && next < len(p.words); next++ {
		if word := p.words[next]; strings.HasPrefix(word, "-") && (d.takes > 1 || grammar.Declares(word)) {
			break
		}
		d.given, p.taken[next] = append(d.given, p.words[next]), true
	}
	if option.HasValue {
		d.given = append(d.given, option.Value)
	} else if next == at+1 {
		d.given = append(d.given, unknown)
	}
	return next
}

func (p *parsedArguments) isKnown() bool { return view.Known(strings.Join(p.words, "")) }

// mayName reports whether a command's name may be among the words.
func (p *parsedArguments) mayName(name string) bool {
	return slices.Contains(p.words, name) || !view.Known(name) || !p.isKnown()
}

// onlyShowsHelp reports a program whose parser will end it, wherever that is called.
func (s *Session) onlyShowsHelp() bool {
	args := s.Inv.Args
	return s.answersHelp && args[len(args)-1] == "--help" && !slices.Contains(args, "--")
}

// asksForHelp is false for a -h before other words, which may be a host's for another program.
func (p *parsedArguments) asksForHelp() bool {
	last := len(p.words) - 1
	return last > 0 && !p.taken[last] && (p.words[last] == "--help" || p.words[last] == "-h")
}

// operandsAfter returns the words past a place that no option took. They are clear if none is an option.
func (p *parsedArguments) operandsAfter(place int) (words []string, isClear bool) {
	isClear = true
	for i, word := range p.words {
		switch {
		case p.taken[i]:
		case strings.HasPrefix(word, "-"):
			isClear = false
		case i > place:
			words = append(words, word)
		}
	}
	return words, isClear
}

// operandList returns the operands of one of Node's scripts, once its options are taken.
func (p *parsedArguments) operandList() value {
	words, isClear := p.operandsAfter(1)
	if !isClear || len(p.words) < 2 || !strings.HasPrefix(p.words[1], "/") {
		return unknown
	}
	return script.Listed(words, asText)
}

// commander evaluates the options and the action of only those commands that the line may name.
func commander(c *Call) value {
	usage, place, parsed := "", 1, &c.parsed
	if c.method() != "option" && c.method() != "requiredOption" {
		parsed.takePending()
	}
	if command := c.Callee.MadeBy("command"); command != nil {
		var name string
		name, usage, _ = strings.Cut(command.Text(0), " ")
		place = max(slices.Index(parsed.words, name), 1)
		if !parsed.mayName(name) && command.Option("isDefault") == nil && c.Callee.MadeBy("alias", "aliases") == nil {
			return c.Callee.Called(c.Arguments)
		}
	}
	switch c.method() {
	case "option", "requiredOption":
		c.declareCommanderOption()
	case "opts", "optsWithGlobals":
		return parsed.values
	case "argument", "addArgument":
		parsed.operands++
		parsed.areConverted = parsed.areConverted || strings.Contains(c.Text(0), "...") || c.Arg(2) != nil
	case "arguments":
		parsed.operands += len(strings.Fields(c.Text(0)))
	case "action": // which gets the operands, the options and the command
		operands := slices.Repeat([]value{unknown}, len(strings.Fields(usage))+parsed.operands)
		if words, isClear := parsed.operandsAfter(place); isClear && !parsed.areConverted && !strings.Contains(usage, "...") &&
			len(words) <= len(operands) && view.Known(strings.Join(words, "")) {
			copy(operands, script.ListOf(words).Items)
		}
		c.Perhaps(func() { c.apply(c.Arg(0), append(operands, parsed.values, unknown)...) })
	default:
		c.callBack(unknown)
	}
	return c.Callee.Called(c.Arguments)
}

// declareCommanderOption evaluates option("-c, --context <name>", help, fallback).
func (c *Call) declareCommanderOption() {
	usage, p := c.Text(0), &parameter{fallback: cmp.Or[value](c.Arg(2), null{})}
	words := strings.FieldsFunc(usage, func(r rune) bool { return r == ',' || r == ' ' || r == '|' })
	p.flags = slices.DeleteFunc(words, func(word string) bool { return word[0] != '-' })
	if len(p.flags) == 0 {
		return
	}
	name, isNegation := strings.CutPrefix(strings.TrimLeft(p.flags[len(p.flags)-1], "-"), "no-")
	if strings.ContainsAny(usage, "<[") {
		p.takes = 1
	} else if isNegation {
		p.flags, p.negations, p.fallback = nil, p.flags, true
	}
	p.key, p.many = camel(name), strings.Contains(usage, "...") || strings.Contains(usage, "[")
	c.parsed.pending = append(c.parsed.pending, p)
}

// takePending takes a run of Commander's options together, since one word may hold several.
func (p *parsedArguments) takePending() {
	if len(p.pending) > 0 {
		p.take(p.pending, false)
	}
	for _, d := range p.pending {
		given := cmp.Or(d.last(), d.fallback)
		if d.many || script.Is[*function](d.fallback) || script.Is[*external](d.fallback) { // it is converted
			given = unknown
		}
		p.values.Put(d.key, script.OneOf(p.values.Held(d.key), given))
	}
	p.pending = nil
}
