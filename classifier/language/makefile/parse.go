package makefile

import (
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/view"
)

// A line is one logical line of a makefile, with its continuations joined.
type line struct {
	kind lineKind
	// For an assignment these are its name, operator and value. A rule has its
	// targets in name and the rest in value; a directive has its word in operator.
	name, operator, value string
	exports, overrides    bool
	// perhaps marks a recipe's line under a condition that cannot be worked out.
	perhaps bool
	file    string
	number  int
}

// saying returns a line of a recipe in the same place.
func (l line) saying(text string) line {
	return line{kind: recipeLine, value: text, perhaps: l.perhaps, file: l.file, number: l.number}
}

func (l line) forShell() effect.Script {
	return effect.Script{Text: l.value, File: l.file, Line: l.number}
}

type lineKind uint8

const (
	expression lineKind = iota // expanded for what it does, as $(error …) is
	assignment
	ruleLine
	recipeLine
	directive
)

const directives lexicon.Set = "ifeq ifneq ifdef ifndef else endif include -include sinclude export unexport vpath undefine"

var format = view.Format[[]line]{Growth: 4, Parse: func(path, text string) ([]line, error) { return parse(path, text), nil }}

func parse(path, text string) []line {
	var lines []line
	physical := strings.Split(text, "\n")
	inRule, recipePrefix := false, "\t"
	for i := 0; i < len(physical); i++ {
		first := i
		for i+1 < len(physical) && strings.HasSuffix(physical[i], `\`) {
			i++
		}
		var l line
		if recipe, ok := strings.CutPrefix(physical[first], recipePrefix); ok && inRule {
			l = line{kind: recipeLine, value: strings.Join(append([]string{recipe}, physical[first+1:i+1]...), "\n")}
		} else if text := withoutComment(joined(physical[first : i+1])); text == "" {
			continue
		} else if l = classify(text); l.operator == "define" {
			end := i + 1
			for end < len(physical) && strings.TrimSpace(withoutComment(physical[end])) != "endef" {
				end++
			}
			l.kind, l.operator, l.value = assignment, "=", strings.Join(physical[min(i+1, end):end], "\n")
			i = end
		}
		if l.kind == assignment && l.name == ".RECIPEPREFIX" {
			recipePrefix = (l.value + "\t")[:1]
		}
		inRule = l.kind == ruleLine || inRule && (l.kind == recipeLine || l.kind == directive)
		l.file, l.number = path, first+1
		lines = append(lines, l)
	}
	return lines
}

func joined(physical []string) string {
	parts := make([]string, len(physical))
	for i, part := range physical {
		parts[i] = strings.TrimLeft(part, " \t")
		if i < len(physical)-1 {
			parts[i] = strings.TrimRight(strings.TrimSuffix(parts[i], `\`), " \t")
		}
	}
	return strings.Join(parts, " ")
}

func withoutComment(text string) string {
	for from := 0; ; {
		at := indexOutside(text[from:], "#")
		if at < 0 {
			return text
		}
		at += from
		if at == 0 || text[at-1] != '\\' {
			return text[:at]
		}
		text, from = text[:at-1]+text[at:], at
	}
}

func classify(text string) line {
	var l line
	for {
		word, rest, _ := strings.Cut(strings.ReplaceAll(text, "\t", " "), " ")
		rest = strings.TrimSpace(rest)
		if strings.HasPrefix(word, "ifeq(") || strings.HasPrefix(word, "ifneq(") {
			word, rest = text[:strings.IndexByte(text, '(')], text[strings.IndexByte(text, '('):]
		}
		defines := indexOutside(rest, "=") > 0 || strings.HasPrefix(rest, "define ")
		switch {
		case word == "override", defines && word == "export", defines && word == "private" && indexOutside(rest, ":?+") != 0:
			l.exports, l.overrides, text = l.exports || word == "export", l.overrides || word == "override", rest
			continue
		case word == "define":
			l.operator, l.name = word, strings.TrimRight(rest, " :=?+")
		case directives.Has(word):
			l.kind, l.operator, l.value = directive, word, rest
		default:
			l.split(text)
		}
		return l
	}
}

// split tells an assignment from a rule by whether "=" or ":" comes first.
func (l *line) split(text string) {
	at := indexOutside(text, ":=")
	if at < 0 {
		l.value = text
		return
	}
	end := at + len(text[at:]) - len(strings.TrimLeft(text[at:], ":"))
	if !strings.HasPrefix(text[end:], "=") {
		l.kind, l.name, l.value = ruleLine, text[:at], strings.TrimSpace(text[end:])
		return
	}
	if at == end && at > 0 && strings.IndexByte("?+!", text[at-1]) >= 0 {
		at--
	}
	l.kind, l.operator = assignment, text[at:end+1]
	l.name, l.value = strings.TrimSpace(text[:at]), strings.TrimLeft(text[end+1:], " \t")
}

// indexOutside returns the first of chars that is in no $(…) or ${…}, or -1.
func indexOutside(text, chars string) int {
	depth := 0
	for i := range len(text) {
		switch char := text[i]; {
		case depth == 0 && strings.IndexByte(chars, char) >= 0:
			return i
		case (char == '(' || char == '{') && (depth > 0 || i > 0 && text[i-1] == '$'):
			depth++
		case (char == ')' || char == '}') && depth > 0:
			depth--
		}
	}
	return -1
}
