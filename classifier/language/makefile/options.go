package makefile

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"prodgate/classifier/effect"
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

var printedWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:echo|which|command -v) +["']?([\w./-]+(?: [a-z]+)?)["']? *(?:2> */dev/null *)?(?:\|\||[;)]|$)`)
})

// chosenBy returns the output of a command that may choose among words, as
// `which docker-compose || echo docker compose` does.
func (m *run) chosenBy(command string) string {
	name := "." + command
	if _, isSet := m.variables[name]; !isSet {
		v := variable{value: view.Unknown, simple: true}
		if printed := printedWord().FindAllStringSubmatch(strings.TrimSpace(command), maxOptions-1); len(printed) > 1 {
			v.options = []variable{v}
			for _, match := range printed {
				v.options = append(v.options, variable{value: match[1], simple: true})
			}
		}
		m.variables[name] = v
	}
	return m.valueOf(name)
}

// OrChosenProgram returns a command's output or, if that is unknown, a known program among
// the words that the command chooses from. It serves runners whose variables hold one value.
func OrChosenProgram(walk effect.Walk, inv effect.Invocation, command, output string) string {
	printed := printedWord().FindAllStringSubmatch(strings.TrimSpace(command), maxOptions)
	for _, match := range printed {
		inv.Args = strings.Fields(match[1])
		if output == view.Unknown && len(printed) > 1 && inv.Args[0] != "echo" && inv.Args[0] != "true" && walk.Declares(inv) {
			return match[1]
		}
	}
	return output
}
