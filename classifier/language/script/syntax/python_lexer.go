package syntax

import (
	"strings"
	"unicode/utf8"
)

// The Python lexer is written here because those at hand are highlighters,
// which compile their rules as the program starts.
type pythonLexer struct {
	source  string
	at      int
	line    int32
	tokens  []token
	indents []int
	holes   int // how many f-strings enclose the position
}

// pythonOperators are those of several bytes, the longest first.
var pythonOperators = strings.Fields("**= //= >>= <<= ... ** // >> << <= >= == != -> := += -= *= /= %= &= |= ^= @=")

func lexPython(source string) []token {
	l := &pythonLexer{source: source, line: 1, tokens: newTokens(source)}
	for l.at < len(source) {
		l.logicalLine()
	}
	for i := 1; i < len(l.indents); i++ {
		l.mark(dedent, 0)
	}
	l.emit(endToken, "", 0)
	return l.tokens
}

// emit adds a token that covers the next length bytes, and moves past them.
func (l *pythonLexer) emit(kind tokenKind, text string, length int) {
	l.tokens = append(l.tokens, token{kind: kind, text: text, start: int32(l.at), end: int32(l.at + length), line: l.line})
	l.skip(length)
}

func (l *pythonLexer) mark(text string, length int) { l.emit(markToken, text, length) }

func (l *pythonLexer) skip(length int) {
	l.line += int32(strings.Count(l.rest()[:length], "\n"))
	l.at += length
}

func (l *pythonLexer) rest() string { return l.source[l.at:] }

func (l *pythonLexer) skipLine() {
	line, _, _ := strings.Cut(l.rest(), "\n")
	l.at += len(line)
}

func (l *pythonLexer) logicalLine() {
	width := len(l.rest()) - len(strings.TrimLeft(l.rest(), " \t\f"))
	l.at += width
	if l.rest() == "" || l.rest()[0] == '#' || l.rest()[0] == '\n' {
		l.skipLine()
		l.skip(min(1, len(l.rest())))
		return
	}
	switch {
	case l.indents == nil:
		l.indents = []int{width}
	case width > l.indents[len(l.indents)-1]:
		l.indents = append(l.indents, width)
		l.mark(indent, 0)
	}
	for len(l.indents) > 1 && width < l.indents[len(l.indents)-1] {
		l.indents = l.indents[:len(l.indents)-1]
		l.mark(dedent, 0)
	}
	l.code("\n")
	l.mark(lineEnd, min(1, len(l.rest())))
}

// code reads tokens up to one of the bytes in enders, outside brackets.
func (l *pythonLexer) code(enders string) {
	for brackets := 0; l.at < len(l.source); {
		rest := l.rest()
		switch c := rest[0]; {
		case brackets <= 0 && strings.IndexByte(enders, c) >= 0 && !strings.HasPrefix(rest, "!=") && !strings.HasPrefix(rest, "=="):
			return
		case c == ' ' || c == '\t' || c == '\f':
			l.at++
		case c == '\n':
			l.skip(1)
		case c == '\\':
			l.skip(min(2, len(rest)))
		case c == '#':
			l.skipLine()
		case c == '"' || c == '\'':
			l.text("")
		case isDigit(c) || c == '.' && len(rest) > 1 && isDigit(rest[1]):
			word := wordOf(rest, true)
			l.emit(numberToken, word, len(word))
		case isWordByte(c):
			l.word(wordOf(rest, false))
		case c == '(' || c == '[' || c == '{':
			brackets++
			l.mark(rest[:1], 1)
		case c == ')' || c == ']' || c == '}':
			brackets--
			l.mark(rest[:1], 1)
		default:
			l.operator()
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return c == '_' || c >= utf8.RuneSelf || isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func wordOf(text string, dots bool) string {
	end := 0
	for end < len(text) && (isWordByte(text[end]) || dots && text[end] == '.') {
		end++
	}
	return text[:end]
}

func (l *pythonLexer) word(word string) {
	after := l.rest()[len(word):]
	if after != "" && (after[0] == '"' || after[0] == '\'') && len(word) <= 2 && strings.Trim(word, "rbufRBUFtT") == "" {
		l.at += len(word)
		l.text(strings.ToLower(word))
	} else {
		l.emit(nameToken, word, len(word))
	}
}

func (l *pythonLexer) operator() {
	rest := l.rest()
	for _, operator := range pythonOperators {
		if rest[0] == operator[0] && strings.HasPrefix(rest, operator) {
			l.mark(operator, len(operator))
			return
		}
	}
	l.mark(rest[:1], 1)
}

// text reads a string, whose opening quote comes next.
func (l *pythonLexer) text(prefix string) {
	quote := l.rest()[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(l.rest(), triple) {
		quote = triple
	}
	raw, formatted := strings.Contains(prefix, "r"), strings.ContainsAny(prefix, "ft")
	if formatted {
		l.mark(templateOpen, len(quote))
	} else {
		l.at += len(quote)
	}
	for {
		length := stretch(l.rest(), quote, formatted)
		text, after := l.rest()[:length], l.rest()[length:]
		if formatted {
			text = strings.ReplaceAll(strings.ReplaceAll(text, "{{", "{"), "}}", "}")
		}
		if !raw {
			text = unescape(text, true)
		}
		switch closed := strings.HasPrefix(after, quote); {
		case closed && !formatted:
			l.emit(stringToken, text, length+len(quote))
		case closed:
			l.emit(stringToken, text, length)
			l.mark(templateClose, len(quote))
		case strings.HasPrefix(after, "{") && l.holes < MaxNesting:
			l.emit(stringToken, text, length)
			l.hole()
			continue
		default:
			l.emit(badToken, "", length)
		}
		return
	}
}

// stretch returns the length of a string's text up to its closing quote, a hole,
// or a line end that leaves it open.
func stretch(text, quote string, formatted bool) int {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && (!formatted || !strings.HasPrefix(text[i+1:], "{")), formatted && strings.HasPrefix(text[i:], "{{"):
			i++
		case c == quote[0] && strings.HasPrefix(text[i:], quote), c == '\n' && len(quote) == 1, c == '{' && formatted:
			return i
		}
	}
	return len(text)
}

// hole reads {expression!conversion:format}, and keeps the expression.
func (l *pythonLexer) hole() {
	l.holes++
	l.mark(holeOpen, 1)
	l.code("}!:=")
	l.holes--
	length := 0
	for open := 1; open > 0 && length < len(l.rest()); length++ {
		switch l.rest()[length] {
		case '{':
			open++
		case '}':
			open--
		}
	}
	l.mark("}", length)
}
