package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A markup is the state of reading a JSX element. Only the expressions in its
// braces can make calls, so the lexer presents it as a template with those holes.
type markup struct {
	open  int // elements
	inTag bool
	// braces counts those that are open in the current hole, its own included.
	braces int
}

// beginsMarkup tells an element from TypeScript's <T>value and <T>() => …, by
// finding where it is closed. text follows the "<".
func beginsMarkup(text string) bool {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-' })
	name := text[:len(text)-len(rest)]
	if length := typeArguments(rest); length > 0 && !strings.HasPrefix(rest[length:], ">") {
		rest = rest[length:]
	}
	rest = strings.TrimSpace(rest)
	next, _ := utf8.DecodeRuneInString(rest)
	if next == '>' {
		const farthest = 32 << 10
		return strings.Contains(rest[:min(len(rest), farthest)], "</"+name+">")
	}
	return name != "" && (next == '/' || next == '{' || unicode.IsLetter(next) && !strings.HasPrefix(rest, "extends ") && name != "const")
}

// typeArguments returns the length of those that text begins with, or 0.
func typeArguments(text string) int {
	const longest = 400
	for at, open := 0, 0; at < min(len(text), longest) && text[0] == '<'; at++ {
		open += strings.Count(text[at:at+1], "<") - strings.Count(text[at:at+1], ">")
		if open == 0 {
			return at + 1
		}
	}
	return 0
}

func (l *javaScriptLexer) openMarkup() {
	l.add(markToken, templateOpen)
	l.elements = append(l.elements, markup{open: 1, inTag: true})
	l.skipMarkup()
}

func (l *javaScriptLexer) skipMarkup() {
	last := len(l.elements) - 1
	l.skip(l.elements[last].skip(l.rest()))
	if l.elements[last].open == 0 {
		l.add(markToken, templateClose)
		l.elements = l.elements[:last]
	}
}

func (l *javaScriptLexer) braceInMarkup(brace string) {
	element := &l.elements[len(l.elements)-1]
	if brace == "{" {
		if element.braces == 0 {
			brace = holeOpen
		}
		element.braces++
		l.add(markToken, brace)
		return
	}
	if l.tokens[len(l.tokens)-1].is(holeOpen) { // it holds a comment, or nothing
		l.add(otherToken, "")
	}
	l.add(markToken, brace)
	element.braces--
	if element.braces == 0 {
		l.skipMarkup()
	}
}

// skip returns the length of the markup that text begins with: up to a hole, or to the element's end.
func (m *markup) skip(text string) int {
	at := 0
	through := func(closer string) { at += max(strings.Index(text[at+1:], closer), 0) + len(closer) }
	for ; at < len(text) && m.open > 0 && text[at] != '{'; at++ {
		switch c := text[at]; {
		case m.inTag && (c == '"' || c == '\''):
			through(string(c))
		case m.inTag && strings.HasPrefix(text[at:], "//"):
			through("\n")
		case m.inTag && strings.HasPrefix(text[at:], "/*"):
			through("*/")
		case m.inTag && c == '<':
			at += max(typeArguments(text[at:])-1, 0)
		case m.inTag && strings.HasPrefix(text[at:], "/>"), strings.HasPrefix(text[at:], "</"):
			through(">")
			m.open, m.inTag = m.open-1, false
		case c == '>':
			m.inTag = false
		case c == '<':
			m.open, m.inTag = m.open+1, true
		}
	}
	return min(at, len(text))
}
