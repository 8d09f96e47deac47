package syntax

import (
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"prodgate/envdetect/view"
)

// A javaScriptLexer adds JSX and view.Unknown to the library's lexer, and spells its tokens as the parser's.
type javaScriptLexer struct {
	source   string
	input    *parse.Input
	library  *js.Lexer
	tokens   []token
	current  token    // the place of the next to be added
	elements []markup // those around it
	mistakes int
}

// mostMistakes bounds the library's errors, each of which costs it a pass over the source.
const mostMistakes = 100

func lexJavaScript(source string) []token {
	input := parse.NewInputString(source)
	l := &javaScriptLexer{
		source: source, input: input, library: js.NewLexer(input),
		tokens: newTokens(source), current: token{line: 1, startsLine: true},
	}
	if strings.HasPrefix(source, "#!") {
		line, _, _ := strings.Cut(source, "\n")
		l.skip(len(line))
	}
	for l.rest() != "" && l.mistakes < mostMistakes {
		if strings.HasPrefix(l.rest(), view.Unknown) {
			l.skip(len(view.Unknown))
			l.add(nameToken, view.Unknown)
		} else {
			l.next()
		}
	}
	if l.rest() != "" {
		l.add(badToken, "")
	}
	l.add(endToken, "")
	return l.tokens
}

func (l *javaScriptLexer) offset() int { return min(l.input.Offset(), len(l.source)) }

func (l *javaScriptLexer) rest() string { return l.source[l.offset():] }

func (l *javaScriptLexer) skip(length int) {
	l.current.line += int32(strings.Count(l.rest()[:length], "\n"))
	l.input.Move(length)
	l.input.Skip()
}

func (l *javaScriptLexer) add(kind tokenKind, text string) {
	l.current.kind, l.current.text = kind, text
	l.tokens, l.current.startsLine = append(l.tokens, l.current), false
}

func (l *javaScriptLexer) next() {
	start := l.offset()
	kind, _ := l.library.Next()
	if (kind == js.DivToken || kind == js.DivEqToken) && !endsValue(l.tokens) {
		kind, _ = l.library.RegExp()
	}
	text := l.source[start:l.offset()]
	l.current.start, l.current.end = int32(start), int32(l.offset())
	switch {
	case kind == js.ErrorToken:
		l.mistakes++
		l.input.Skip()
		l.add(badToken, "")
	case kind == js.LineTerminatorToken || kind == js.CommentLineTerminatorToken:
		l.current.startsLine = true
	case kind == js.WhitespaceToken || kind == js.CommentToken:
	case kind == js.StringToken:
		l.add(stringToken, unescape(strings.TrimSuffix(text[1:], text[:1]), false))
	case kind >= js.TemplateToken && kind <= js.TemplateEndToken:
		l.addTemplatePart(text)
	case kind == js.RegExpToken:
		l.addRegExp(text)
	case js.IsNumeric(kind):
		l.add(numberToken, text)
	case js.IsIdentifierName(kind) || kind == js.PrivateIdentifierToken:
		l.add(nameToken, text)
	case kind == js.LtToken && !endsValue(l.tokens) && beginsMarkup(l.rest()):
		l.openMarkup()
	case (kind == js.OpenBraceToken || kind == js.CloseBraceToken) && len(l.elements) > 0:
		l.braceInMarkup(text)
	default:
		l.add(markToken, text)
	}
	l.current.line += int32(strings.Count(text, "\n"))
}

// addTemplatePart splits a stretch that runs from "`" or "}" to "`" or "${".
func (l *javaScriptLexer) addTemplatePart(text string) {
	l.add(markToken, text[:1])
	if inside, isLast := strings.CutSuffix(text[1:], "`"); isLast {
		l.add(stringToken, unescape(inside, false))
		l.add(markToken, templateClose)
	} else {
		l.add(stringToken, unescape(strings.TrimSuffix(inside, holeOpen), false))
		l.add(markToken, holeOpen)
	}
}

// addRegExp spells /source/flags as the call RegExp("source", "flags").
func (l *javaScriptLexer) addRegExp(text string) {
	end := max(strings.LastIndexByte(text, '/'), 1)
	l.add(nameToken, "RegExp")
	l.add(markToken, "(")
	l.add(stringToken, text[1:end])
	l.add(markToken, ",")
	l.add(stringToken, strings.TrimPrefix(text[end:], "/"))
	l.add(markToken, ")")
}

// endsValue reports whether a slash after these tokens divides, rather than opens a regular expression.
func endsValue(tokens []token) bool {
	if len(tokens) == 0 {
		return false
	}
	last := &tokens[len(tokens)-1]
	if last.is("!") && len(tokens) > 1 && !last.startsLine { // TypeScript's "not null"
		last = &tokens[len(tokens)-2]
		return last.kind == nameToken && !last.is("return") || last.is("]")
	}
	if last.kind == markToken {
		return last.is(")", "]", templateClose, "++", "--", "<")
	}
	return !last.is("return", "typeof", "case", "in", "of", "else", "await", "yield", "void", "throw")
}
