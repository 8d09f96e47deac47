package zsh

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/pattern"
)

// maxPattern bounds a pattern, and the text that is matched against one.
const maxPattern = 2 << 10

var errPattern = errors.New("a pattern that is not followed")

// A matcher takes the places in text at which a match may begin, and returns those at which one may end.
type matcher func(text string, from []bool) []bool

func (m matcher) ends(text string, start int) []bool {
	from := make([]bool, len(text)+1)
	from[start] = true
	return m(text, from)
}

func (m matcher) matches(text string) bool { return m.ends(text, 0)[len(text)] }

// A patternParser reads a pattern in which a backslash quotes.
type patternParser struct {
	rest     string
	extended bool
	folds    bool // after (#i)
	failed   bool
}

func compile(source string, extended bool) (matcher, error) {
	if len(source) > maxPattern {
		return nil, errPattern
	}
	p := patternParser{rest: source, extended: extended}
	m := p.alternatives()
	if p.failed || p.rest != "" {
		return nil, errPattern
	}
	return m, nil
}

func (p *patternParser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *patternParser) alternatives() matcher {
	folds := p.folds
	first := p.sequence()
	for p.extended && p.take("~") {
		first = except(first, p.sequence())
	}
	if p.folds = folds; !p.take("|") {
		return first
	}
	others := p.alternatives()
	return func(text string, from []bool) []bool { return unite(first(text, from), others(text, from)) }
}

func (p *patternParser) sequence() matcher {
	var steps []matcher
	for p.rest != "" && p.rest[0] != '|' && p.rest[0] != ')' && (p.rest[0] != '~' || !p.extended) {
		switch {
		case p.extended && p.take("^"):
			steps = append(steps, except(anything, p.sequence()))
		case p.extended && p.take("(#i)"):
			p.folds = true
		default:
			steps = append(steps, p.repeated())
		}
	}
	return func(text string, from []bool) []bool {
		for _, step := range steps {
			from = step(text, from)
		}
		return from
	}
}

func (p *patternParser) repeated() matcher {
	once := p.atom()
	if !p.extended || !p.take("#") {
		return once
	}
	atLeastOnce := p.take("#")
	return func(text string, from []bool) []bool {
		if atLeastOnce {
			from = once(text, from)
		}
		for more := unite(from, once(text, from)); !slices.Equal(more, from); more = unite(from, once(text, from)) {
			from = more
		}
		return from
	}
}

func (p *patternParser) atom() matcher {
	switch bounds := numberRange(p.rest); {
	case p.take("*"):
		return anything
	case p.take("?"):
		return character(func(string) bool { return true })
	case p.take("("):
		p.failed = p.failed || p.extended && strings.HasPrefix(p.rest, "#")
		group := p.alternatives()
		p.failed = !p.take(")") || p.failed
		return group
	case p.rest[0] == '[':
		return p.class()
	case bounds != "":
		p.take(bounds)
		return number(bounds)
	}
	p.take(`\`)
	_, size := utf8.DecodeRuneInString(p.rest)
	want, folds := p.rest[:size], p.folds
	p.rest = p.rest[size:]
	return character(func(got string) bool { return got == want || folds && strings.EqualFold(got, want) })
}

func (p *patternParser) class() matcher {
	end := classEnd(p.rest)
	expression, err := pattern.Regexp(p.rest[:end], pattern.EntireString)
	p.rest = p.rest[end:]
	class, badExpression := regexp.Compile(expression)
	p.failed = p.failed || err != nil || badExpression != nil || end == 1
	return character(class.MatchString)
}

// classEnd returns the length of the […] that text begins with, or 1 if it is not closed.
func classEnd(text string) int {
	first := 1
	if strings.HasPrefix(text, "[^") || strings.HasPrefix(text, "[!") {
		first++
	}
	for i := first; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case strings.HasPrefix(text[i:], "[:"):
			i += strings.Index(text[i:], ":]") + 1
		case text[i] == ']' && i > first:
			return i + 1
		}
	}
	return 1
}

// numberRange returns the <low-high> that text begins with, or "".
func numberRange(text string) string {
	const digits = "0123456789"
	rest, opens := strings.CutPrefix(text, "<")
	rest, parted := strings.CutPrefix(strings.TrimLeft(rest, digits), "-")
	rest, closes := strings.CutPrefix(strings.TrimLeft(rest, digits), ">")
	if !opens || !parted || !closes {
		return ""
	}
	return text[:len(text)-len(rest)]
}

func number(bounds string) matcher {
	lowest, highest, _ := strings.Cut(strings.Trim(bounds, "<>"), "-")
	low, _ := strconv.ParseUint(lowest, 10, 64)
	high, _ := strconv.ParseUint(highest, 10, 64)
	return fromEach(func(text string, start int, to []bool) {
		for end := start; end < len(text) && text[end] >= '0' && text[end] <= '9'; end++ {
			n, _ := strconv.ParseUint(text[start:end+1], 10, 64)
			to[end+1] = to[end+1] || n >= low && (highest == "" || n <= high)
		}
	})
}

func fromEach(mark func(text string, start int, to []bool)) matcher {
	return func(text string, from []bool) []bool {
		to := make([]bool, len(from))
		for start, possible := range from {
			if possible {
				mark(text, start, to)
			}
		}
		return to
	}
}

func character(accepts func(string) bool) matcher {
	return fromEach(func(text string, start int, to []bool) {
		if _, size := utf8.DecodeRuneInString(text[start:]); size > 0 && accepts(text[start:start+size]) {
			to[start+size] = true
		}
	})
}

func anything(text string, from []bool) []bool {
	to := make([]bool, len(from))
	for i, begun := 0, false; i < len(from); i++ {
		begun = begun || from[i]
		to[i] = begun && (i == len(text) || utf8.RuneStart(text[i]))
	}
	return to
}

func except(wanted, spared matcher) matcher {
	return fromEach(func(text string, start int, to []bool) {
		unwanted := spared.ends(text, start)
		for end, matched := range wanted.ends(text, start) {
			to[end] = to[end] || matched && !unwanted[end]
		}
	})
}

func unite(a, b []bool) []bool {
	both := slices.Clone(a)
	for i := range both {
		both[i] = a[i] || b[i]
	}
	return both
}

// hasWildcard reports whether a pattern may match anything but its own text.
func hasWildcard(source string, extended bool) bool {
	for i := 0; i < len(source); i++ {
		switch char := source[i]; {
		case char == '\\':
			i++
		case strings.IndexByte("*?[(|", char) >= 0, numberRange(source[i:]) != "", extended && strings.IndexByte("^#~", char) >= 0:
			return true
		}
	}
	return false
}

// splitOutside cuts a pattern at each separator that is not quoted, in a group or in a class.
func splitOutside(source string, separator byte) (pieces []string) {
	depth, start := 0, 0
	for i := 0; i < len(source); i++ {
		switch char := source[i]; {
		case char == '\\':
			i++
		case char == '[':
			i += classEnd(source[i:]) - 1
		case char == '(':
			depth++
		case char == ')':
			depth--
		case char == separator && depth == 0:
			pieces, start = append(pieces, source[start:i]), i+1
		}
	}
	return append(pieces, source[start:])
}

// quote returns the pattern that matches only text.
var quote = strings.NewReplacer(
	`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `(`, `\(`, `)`, `\)`, `|`, `\|`, `<`, `\<`, `^`, `\^`, `#`, `\#`, `~`, `\~`,
).Replace

// unquote drops each backslash that stands before one of some characters, or before any if some is "".
func unquote(text, some string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (some == "" || strings.IndexByte(some, text[i+1]) >= 0) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}
