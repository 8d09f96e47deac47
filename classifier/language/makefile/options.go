package makefile

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
)

// maxOptions bounds a variable's options, and the ways in which one text is expanded.
const maxOptions = 16

// eachWay calls expand with every variable that has options unknown. If it meets
// any, each combination of their options follows, and only those results are returned.
func eachWay[T any](m *run, expand func() T) (plain T, ways []T) {
	outer := m.undecided
	m.undecided = nil
	plain = expand()
	names, count, doubting := m.undecided, 1, m.doubting
	defer func() { m.undecided, m.doubting = outer, doubting }()
	for _, name := range names {
		count = min(count*max(len(m.variables[name].options), 1), maxOptions+1)
	}
	for way := 0; count > 1 && count <= maxOptions && way < count; way++ {
		restore, rest := []func(){}, way
		for _, name := range names {
			if v := m.variables[name]; len(v.options) > 0 {
				restore = append(restore, m.keep(name))
				option := v.options[rest%len(v.options)]
				option.exported, rest = v.exported, rest/len(v.options)
				m.variables[name] = option
			}
		}
		m.doubting = true
		ways = append(ways, expand())
		for _, undo := range restore {
			undo()
		}
	}
	return plain, ways
}

// expandEachWay returns all the words that text may stand for.
func (m *run) expandEachWay(text string) string {
	plain, ways := eachWay(m, func() string { return m.expand(text) })
	if len(ways) == 0 {
		return plain
	}
	return strings.Join(ways, " ")
}

// either returns a variable that was old and may have become next.
func (m *run) either(old, next variable) variable {
	options := old.eachOption()
	if m.setByOtherBranch(old) && len(options) > 1 { // so its first value is gone either way
		options = options[1:]
	}
	options = slices.Concat(options, next.eachOption())
	next.value, next.simple, next.options, next.setUnder = view.Unknown, true, options, m.doubt.line
	if len(options) > maxOptions {
		next.options = nil
	}
	return next
}

// setByOtherBranch reports whether the line is in the else of a condition whose earlier branch set v.
func (m *run) setByOtherBranch(v variable) bool {
	return m.doubt.otherwise && v.setUnder == m.doubt.line
}

func (v variable) eachOption() []variable {
	if len(v.options) > 0 {
		return v.options
	}
	return []variable{v}
}

var printedWord = lazy.Regexp(`\b(?:echo|which|command -v) +["']?([\w./-]+(?: [a-z]+)?)["']? *(?:2> */dev/null *)?(?:\|\||[;)]|$)`)

// printedBy returns the words among which a command chooses, or nil.
func printedBy(command string) (words []string) {
	for _, match := range printedWord().FindAllStringSubmatch(strings.TrimSpace(command), maxOptions) {
		words = append(words, match[1])
	}
	if len(words) < 2 {
		return nil
	}
	return words
}

// chosenBy returns the output of a command that may choose among words, as
// `which docker-compose || echo docker compose` does.
func (m *run) chosenBy(command string) string {
	words := printedBy(command)
	if words == nil {
		return view.Unknown
	}
	return m.oneOf(view.Unknown, append([]string{view.Unknown}, words[:min(len(words), maxOptions-1)]...)...)
}

// oneOf returns each of values in turn as eachWay goes round, and otherwise plain.
func (m *run) oneOf(plain string, values ...string) string {
	name := "." + strings.Join(values, "\x00")
	if _, isSet := m.variables[name]; !isSet {
		m.variables[name] = variable{value: plain, simple: true, options: asOptions(values)}
	}
	return m.valueOf(name)
}

func asOptions(values []string) (options []variable) {
	for _, value := range values {
		options = append(options, variable{value: value, simple: true})
	}
	return options
}

// OrChosenProgram returns a command's output or, if that is unknown, a known program among
// the words that the command chooses from. It serves runners whose variables hold one value.
func OrChosenProgram(walk effect.Walk, inv effect.Invocation, command, output string) string {
	if output != view.Unknown {
		return output
	}
	for _, word := range printedBy(command) {
		inv.Args = strings.Fields(word)
		if inv.Args[0] != "echo" && inv.Args[0] != "true" && walk.Declares(inv) {
			return word
		}
	}
	return output
}
