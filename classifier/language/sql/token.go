package sql

import (
	"strings"

	"prodgate/envdetect/view"
)

type tokenKind uint8

const (
	endOfText tokenKind = iota
	word
	quotedName
	literal // a string, without its quotes
	number
	symbol
	terminator
	clientCommand // a whole line for the client: \i file, .read file
)

type token struct {
	kind tokenKind
	text string
}

// is reports whether t is one of the keywords or symbols.
func (t token) is(texts ...string) bool {
	for _, text := range texts {
		if len(text) == len(t.text) && (t.kind == symbol && text == t.text || t.kind == word && strings.EqualFold(text, t.text)) {
			return true
		}
	}
	return false
}

func (t token) isName() bool { return t.kind == word || t.kind == quotedName }

// unknown reports that t may be any keyword, or several.
func (t token) unknown() bool { return t.kind == word && !view.Known(t.text) }

// keyword returns a bare word in upper case, or "".
func (t token) keyword() string {
	if t.kind != word {
		return ""
	}
	return strings.ToUpper(t.text)
}

// tokens are a statement, or a part of one.
type tokens []token

func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

func (ts tokens) from(i int) tokens { return ts[min(i, len(ts)):] }

// skip drops the leading tokens that are among texts.
func (ts tokens) skip(texts ...string) tokens {
	for ts.at(0).is(texts...) {
		ts = ts[1:]
	}
	return ts
}

// index returns the first position outside parentheses and CASE whose token matches, or len(ts).
func (ts tokens) index(matches func(token) bool) int {
	depth, cases := 0, 0
	for i, t := range ts {
		switch {
		case depth == 0 && cases == 0 && matches(t):
			return i
		case t == token{symbol, "("}:
			depth++
		case t == token{symbol, ")"} && depth > 0:
			depth--
		case depth > 0 || t.kind != word:
		case t.is("CASE"):
			cases++
		case cases > 0 && t.is("END"):
			cases--
		}
	}
	return len(ts)
}

func (ts tokens) find(texts ...string) int {
	return ts.index(func(t token) bool { return t.is(texts...) })
}

func (ts tokens) has(texts ...string) bool { return ts.find(texts...) < len(ts) }

func (ts tokens) before(texts ...string) tokens { return ts[:ts.find(texts...)] }

func (ts tokens) after(texts ...string) tokens { return ts.from(ts.find(texts...) + 1) }

func (ts tokens) split(separator string) []tokens {
	var parts []tokens
	for len(ts) > 0 {
		part := ts.before(separator)
		parts, ts = append(parts, part), ts.from(len(part)+1)
	}
	return parts
}

// group returns what the leading parentheses hold, and what follows them.
func (ts tokens) group() (inside, rest tokens) {
	if !ts.at(0).is("(") {
		return nil, ts
	}
	inside = ts[1:].before(")")
	return inside, ts.from(len(inside) + 2)
}

// name returns the leading name, its parts joined by dots, and what follows it.
func (ts tokens) name() (string, tokens) {
	if !ts.at(0).isName() && ts.at(0).kind != literal {
		return "", ts
	}
	var name strings.Builder
	name.WriteString(ts[0].text)
	for ts = ts[1:]; ts.at(0).is(".") && ts.at(1).isName(); ts = ts[2:] {
		name.WriteString("." + ts[1].text)
	}
	return name.String(), ts
}

// names returns the names in a list such as "IF EXISTS a, ONLY b.c".
func (ts tokens) names() []string {
	var names []string
	for _, item := range ts.split(",") {
		names = append(names, item.first()...)
	}
	return names
}

// first returns the first of names, as a list.
func (ts tokens) first() []string {
	if name, _ := ts.skip("IF", "NOT", "EXISTS", "ONLY", "CONCURRENTLY").name(); name != "" {
		return []string{name}
	}
	return nil
}

// lastPart returns a name without its schema or table.
func lastPart(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
