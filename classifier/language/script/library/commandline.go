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

// otherParsers read a program's arguments in ways that are not followed.
const otherParsers lexicon.Set = plainParsers + " argh cleo defopt citty clipanion cmd-ts @oclif/core"

// plainParsers only return what they read, or call the functions that they are given.
const plainParsers = "docopt optparse getopt plac absl configargparse meow cac sade arg mri nopt command-line-args"

// A commandLine is what a program has told the libraries that read its arguments.
type commandLine struct {
	parsed parsedArguments
	// declarations are argparse's.
	declarations []declaration
	// commands are Click's and Typer's, and commandSetups run before any of them.
	commands, commandSetups []*function
	// takeWords are the functions whose arguments come from the command line.
	takeWords    []*syntax.Node
	clickContext *object
	renamed      []renamedCommand
	yargs        looseParser
}

// parsedArguments is a command line, and what a library has made of it so far.
type parsedArguments struct {
	words  []string
	values *object
	// operands counts those that were declared to Commander.
	operands int
	// areConverted reports one that does not reach the action as a word.
	areConverted bool
	// taken marks the places in words of the options and their values.
	taken map[int]bool
}

func newParsedArguments(words []string) *parsedArguments {
	return &parsedArguments{words: words, values: &object{Role: script.Instance}, taken: map[int]bool{0: true}}
}

func (s *Session) setArguments(source Source) {
	argv := append(s.language.argv(s.View, source.File), source.Args...)
	s.argv, s.parsed = script.ListOf(argv), *newParsedArguments(argv)
}

// take finds an option on the command line.
func (p *parsedArguments) take(names []string, hasValue bool) (given string, found bool) {
	for i, word := range p.words {
		if name, attached, isAttached := strings.Cut(word, "="); slices.Contains(names, name) {
			given, found, p.taken[i] = attached, true, true
			if hasValue && !isAttached && i+1 < len(p.words) {
				given, p.taken[i+1] = p.words[i+1], true
			}
		} else if hasValue && len(word) > 2 && !p.taken[i] && slices.Contains(names, word[:2]) { // -pprod
			given, found, p.taken[i] = word[2:], true, true
		} else if len(word) > 2 && strings.Trim(word[1:], word[1:2]) == "" && slices.Contains(names, word[:2]) { // -vv
			found, p.taken[i] = true, true
		}
	}
	return given, found
}

// takeAll returns the value of each use of an option. A greedy one has every word up to the next option.
func (p *parsedArguments) takeAll(names []string, isGreedy bool) (given []string) {
	isOpen := false
	for i, word := range p.words {
		name, attached, isAttached := strings.Cut(word, "=")
		switch {
		case slices.Contains(names, name):
			p.taken[i], isOpen = true, !isAttached
			if isAttached {
				given = append(given, attached)
			}
		case isOpen && !strings.HasPrefix(word, "-"):
			given, p.taken[i], isOpen = append(given, word), true, isGreedy
		default:
			isOpen = false
		}
	}
	return given
}

// takeOption returns an option's value, or nil. A flag after a slash turns a switch off.
func (p *parsedArguments) takeOption(flags []string, isSwitch bool) (result value) {
	for _, flag := range flags {
		on, off, _ := strings.Cut(strings.ReplaceAll(flag, " ", ""), "/")
		if given, found := p.take([]string{on}, !isSwitch); found && !isSwitch {
			result = given
		} else if found && on != "" {
			result = true
		}
		if _, found := p.take([]string{off}, false); found && off != "" {
			result = false
		}
	}
	if result == nil && isSwitch && !view.Known(strings.Join(p.words, "")) {
		return unknown
	}
	return result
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
	if command := c.Callee.MadeBy("command"); command != nil {
		var name string
		name, usage, _ = strings.Cut(script.Text(command.Arg(0)), " ")
		place = max(slices.Index(parsed.words, name), 1)
		isIdle := !slices.Contains(parsed.words, name) && view.Known(name+strings.Join(parsed.words, ""))
		if isIdle && command.Option("isDefault") == nil && c.Callee.MadeBy("alias", "aliases") == nil {
			return c.Callee.Called(c.Arguments)
		}
	}
	switch c.Callee.Method() {
	case "option", "requiredOption":
		c.declareCommanderOption()
	case "opts", "optsWithGlobals":
		return parsed.values
	case "argument", "addArgument":
		if parsed.operands++; strings.Contains(script.Text(c.Arg(0)), "...") || c.Arg(2) != nil {
			parsed.areConverted = true
		}
	case "arguments":
		parsed.operands += len(strings.Fields(script.Text(c.Arg(0))))
	case "action": // which gets the operands, the options and the command
		operands := slices.Repeat([]value{unknown}, len(strings.Fields(usage))+parsed.operands)
		if words, isClear := parsed.operandsAfter(place); isClear && !parsed.areConverted && !strings.Contains(usage, "...") &&
			len(words) <= len(operands) && view.Known(strings.Join(words, "")) {
			copy(operands, script.ListOf(words).Items)
		}
		c.Perhaps(func() {
			c.Call(c.Node, script.OrUnknown(c.Arg(0)), script.Positional(append(operands, parsed.values, unknown)...))
		})
	default:
		c.callBack(unknown)
	}
	return c.Callee.Called(c.Arguments)
}

// declareCommanderOption evaluates option("-c, --context <name>", help, fallback).
func (c *Call) declareCommanderOption() {
	usage := script.Text(c.Arg(0))
	words := strings.FieldsFunc(usage, func(r rune) bool { return r == ',' || r == ' ' || r == '|' })
	flags := slices.DeleteFunc(words, func(word string) bool { return word[0] != '-' })
	if len(flags) == 0 {
		return
	}
	name, isNegation := strings.CutPrefix(strings.TrimLeft(flags[len(flags)-1], "-"), "no-")
	given, fallback := c.parsed.takeOption(flags, !strings.ContainsAny(usage, "<[")), cmp.Or[value](c.Arg(2), null{})
	switch {
	case script.Is[*function](fallback) || script.Is[*external](fallback) || strings.Contains(usage, "...") ||
		strings.Contains(usage, "["):
		given = unknown
	case isNegation && given != unknown:
		given = given == nil
	}
	option := c.parsed.values.Own(camel(strings.ReplaceAll(name, "-", "_")))
	option.Value = script.OneOf(option.Value, cmp.Or(given, fallback))
}
