package sql

import (
	"strings"

	"prodgate/envdetect/view"
)

// A lexer cuts text into tokens as one dialect's server and client would.
type lexer struct {
	dialect Dialect
	grammar *grammar
	rest    string
	// delimiter is what MySQL's DELIMITER has put in place of the semicolon.
	delimiter string

	// variables are psql's. While one is being read, outer is the text after it.
	variables     map[string]string
	outer         string
	inVariable    bool
	usesVariables bool
	expanded      int
}

// maxExpanded bounds the text that variables may add to a script.
const maxExpanded = 1 << 20

func newLexer(dialect Dialect, text string) *lexer {
	return &lexer{dialect: dialect, grammar: &grammars[dialect], rest: text}
}

func (l *lexer) take(n int) string {
	n = min(n, len(l.rest))
	taken := l.rest[:n]
	l.rest = l.rest[n:]
	return taken
}

// takeUntil returns the text before end, or all that is left, and drops end.
func (l *lexer) takeUntil(end string) string {
	taken, rest, _ := strings.Cut(l.rest, end)
	l.rest = rest
	return taken
}

// takeBefore returns the text before the first of some characters, or all that is left.
func (l *lexer) takeBefore(characters string) string {
	if i := strings.IndexAny(l.rest, characters); i >= 0 {
		return l.take(i)
	}
	return l.take(len(l.rest))
}

func (l *lexer) next(startsStatement bool) token {
	l.skipBlanks()
	if l.rest == "" {
		return token{}
	}
	switch c := l.rest[0]; {
	case l.delimiter != "" && strings.HasPrefix(l.rest, l.delimiter):
		return token{terminator, l.take(len(l.delimiter))}
	case c == ';':
		return token{terminator, l.take(1)}
	case c == '\\':
		return l.backslash()
	case startsStatement && l.atCommand():
		return l.command()
	case strings.IndexByte(l.grammar.nameQuotes, c) >= 0:
		return token{quotedName, l.quoted(l.dialect == ClickHouse)}
	case c == '\'' || c == '"':
		return token{literal, l.quoted(l.grammar.escapes)}
	case c == '$' && l.dollarTag() != "":
		return token{literal, l.takeUntil(l.take(len(l.dollarTag())))}
	case c == ':' && l.dialect == PostgreSQL:
		return l.colon()
	case isWordByte(c), c == '#' && l.dialect == TSQL:
		return l.word()
	}
	for _, operator := range [...]string{"<>", "!=", "<=", ">=", "||", ":=", "=="} {
		if strings.HasPrefix(l.rest, operator) {
			return token{symbol, l.take(2)}
		}
	}
	return token{symbol, l.take(1)}
}

func (l *lexer) skipBlanks() {
	for {
		if l.rest == "" && l.inVariable {
			l.rest, l.inVariable = l.outer, false
		}
		switch rest := l.rest; {
		case rest == "":
			return
		case rest[0] <= ' ':
			l.rest = rest[1:]
		case isWordByte(rest[0]):
			return
		case strings.HasPrefix(rest, "--") && (l.dialect != MySQL || len(rest) == 2 || rest[2] <= ' '),
			rest[0] == '#' && l.grammar.hashComments, strings.HasPrefix(rest, "//") && l.grammar.slashComments:
			l.takeBefore("\r\n")
		case l.dialect == MySQL && (strings.HasPrefix(rest, "/*!") || strings.HasPrefix(rest, "/*M!")):
			l.takeUntil("!") // the server runs what such a comment holds, after a version number
			l.rest = strings.TrimLeft(l.rest, "0123456789")
		case l.dialect == MySQL && strings.HasPrefix(rest, "*/"):
			l.take(2)
		case strings.HasPrefix(rest, "/*"):
			l.skipComment()
		default:
			return
		}
	}
}

func (l *lexer) skipComment() {
	l.take(2)
	for depth := 1; depth > 0 && l.rest != ""; {
		switch {
		case strings.HasPrefix(l.rest, "*/"):
			depth--
			l.take(2)
		case l.grammar.nestComments && strings.HasPrefix(l.rest, "/*"):
			depth++
			l.take(2)
		default:
			l.take(1)
		}
	}
}

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c == '@' || c >= 0x80
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func wordLength(text string) int {
	n := 0
	for n < len(text) && isWordByte(text[n]) {
		n++
	}
	return n
}

func (l *lexer) word() token {
	n := 1
	for n < len(l.rest) && (isWordByte(l.rest[n]) || l.rest[n] == '#' && l.dialect == TSQL || l.rest[n] == '.' && isDigit(l.rest[0])) &&
		(l.delimiter == "" || !strings.HasPrefix(l.rest[n:], l.delimiter)) {
		n++
	}
	t := token{word, l.take(n)}
	switch {
	case isDigit(t.text[0]) && strings.Trim(t.text, "0123456789.") == "":
		t.kind = number
	case n == 1 && strings.HasPrefix(l.rest, "'") && t.is("E", "N", "R", "B", "X"):
		return token{literal, l.quoted(l.grammar.escapes || t.is("E") && l.dialect == PostgreSQL)}
	}
	return t
}

// quoted reads a string or a name, in which a doubled quote stands for one.
func (l *lexer) quoted(escapes bool) string {
	quote := l.take(1)
	if quote == "[" {
		quote = "]"
	}
	if l.grammar.tripleQuotes && strings.HasPrefix(l.rest, quote+quote) {
		return l.takeUntil(l.take(2) + quote)
	}
	var text strings.Builder
	start := 0
	for i := 0; i < len(l.rest); i++ {
		switch c, more := l.rest[i], i+1 < len(l.rest); {
		case more && (c == '\\' && escapes || c == quote[0] && l.rest[i+1] == c):
			text.WriteString(l.rest[start:i])
			i++
			if start = i; strings.IndexByte("nrt", l.rest[i]) >= 0 {
				text.WriteByte('\n')
				start++
			}
		case c == quote[0]:
			return text.String() + l.take(i + 1)[start:i]
		}
	}
	return text.String() + l.take(len(l.rest))[start:]
}

// dollarTag returns the $tag$ that opens a string here, or "".
func (l *lexer) dollarTag() string {
	for i := 1; l.grammar.dollarQuotes && i < len(l.rest) && isWordByte(l.rest[i]) && !isDigit(l.rest[1]); i++ {
		if l.rest[i] == '$' {
			return l.rest[:i+1]
		}
	}
	return ""
}

// colon reads a cast, or a psql variable: :name, :'name' or :"name".
func (l *lexer) colon() token {
	if strings.HasPrefix(l.rest, "::") || strings.HasPrefix(l.rest, ":=") {
		return token{symbol, l.take(2)}
	}
	l.take(1)
	kind, name := word, ""
	switch {
	case strings.HasPrefix(l.rest, "'"):
		kind, name = literal, l.quoted(false)
	case strings.HasPrefix(l.rest, `"`):
		kind, name = quotedName, l.quoted(false)
	case wordLength(l.rest) == 0:
		return token{symbol, ":"}
	default:
		name = l.take(wordLength(l.rest))
	}
	l.usesVariables = true
	value, set := l.variables[name]
	l.expanded += len(value)
	switch {
	case !set || l.inVariable || l.expanded > maxExpanded || strings.TrimSpace(value) == "":
		return token{kind, view.Unknown}
	case kind != word:
		return token{kind, value}
	}
	l.outer, l.rest, l.inVariable = l.rest, value, true
	return l.next(false)
}

// atCommand reports whether a statement that begins here is the client's own.
func (l *lexer) atCommand() bool {
	if l.rest[0] == l.grammar.commandMark || l.dialect == TSQL && strings.HasPrefix(l.rest, "!!") {
		return true
	}
	return l.dialect == MySQL && token{word, l.rest[:wordLength(l.rest)]}.is("DELIMITER", "SYSTEM", "SOURCE")
}

// command reads such a command, which takes its line. MySQL's source ends at a semicolon too.
func (l *lexer) command() token {
	end := "\n"
	if (token{word, l.rest[:wordLength(l.rest)]}).is("SOURCE") {
		end = "\n;"
	}
	return token{clientCommand, l.takeBefore(end)}
}

// backslash reads a command of psql or mysql. It ends with its line, or where
// an unquoted backslash begins the next.
func (l *lexer) backslash() token {
	switch name := l.rest[:min(2, len(l.rest))]; {
	case name == `\\`:
		l.take(2)
		return token{clientCommand, `\echo`}
	case name == `\;`, l.dialect != PostgreSQL && (name == `\g` || name == `\G`):
		return token{terminator, l.take(2)}
	case name == `\!`, strings.HasPrefix(l.rest, `\copy`):
		return token{clientCommand, l.takeUntil("\n")}
	}
	var quote byte
	for i := 1; i < len(l.rest); i++ {
		switch c := l.rest[i]; {
		case c == '\n', quote == 0 && (c == '\\' || c == ';' && l.dialect != PostgreSQL):
			return token{clientCommand, l.take(i)}
		case c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"' || c == '`'):
			quote = c
		}
	}
	return token{clientCommand, l.take(len(l.rest))}
}

// skipRows drops the data that follows COPY … FROM STDIN, unless more SQL shares its line.
func (l *lexer) skipRows() {
	if strings.HasPrefix(strings.TrimLeft(l.rest, " \t\r"), "\n") {
		l.takeUntil("\n\\.")
	}
}
