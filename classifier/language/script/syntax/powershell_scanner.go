package syntax

import (
	"slices"
	"strings"
)

func (p *powerShell) rest() string { return p.source[p.at:] }

// isAny reports whether one of the bytes in set comes next.
func (p *powerShell) isAny(set string) bool {
	return p.at < len(p.source) && strings.IndexByte(set, p.source[p.at]) >= 0
}

func (p *powerShell) is(text string) bool { return strings.HasPrefix(p.rest(), text) }

func (p *powerShell) accept(text string) bool {
	found := p.is(text)
	if found {
		p.at += len(text)
	}
	return found
}

// expect allows line ends before text.
func (p *powerShell) expect(text string) {
	p.skipLines()
	if !p.accept(text) {
		panic(mistake{})
	}
}

func (p *powerShell) skipLine() {
	line, _, _ := strings.Cut(p.rest(), "\n")
	p.at += len(line)
}

func (p *powerShell) skipSpace() {
	for {
		switch {
		case p.isAny(" \t\r\f"):
			p.at++
		case p.accept("`\n"):
		case p.is("<#"):
			_, after, _ := strings.Cut(p.rest(), "#>")
			p.at = len(p.source) - len(after)
		case p.is("#"):
			p.skipLine()
		default:
			return
		}
	}
}

func (p *powerShell) skipLines() {
	for p.skipSpace(); p.accept("\n"); p.skipSpace() {
	}
}

func (p *powerShell) skipSeparators() {
	for p.skipLines(); p.accept(";"); p.skipLines() {
	}
}

// word reads letters, digits and underscores.
func (p *powerShell) word() string {
	word := wordOf(p.rest(), false)
	p.at += len(word)
	return word
}

// keyword consumes the first of words that comes next as a whole word, and returns it.
func (p *powerShell) keyword(words ...string) string {
	start := p.at
	word := strings.ToLower(p.word())
	if slices.Contains(words, word) && (p.at == len(p.source) || p.isAny(" \t\n;({})|")) {
		return word
	}
	p.at = start
	return ""
}

// continuation is keyword for a clause such as else, which may stand on a later line.
func (p *powerShell) continuation(words ...string) string {
	start := p.at
	p.skipLines()
	word := p.keyword(words...)
	if word == "" {
		p.at = start
	}
	return word
}

func (p *powerShell) atEnd() bool {
	p.skipSpace()
	return p.at == len(p.source) || p.isAny("\n;)}|&")
}

// balanced returns what lies between the bracket that comes next and its partner.
func (p *powerShell) balanced(opener, closer byte) string {
	start := p.at
	for open := 0; p.at < len(p.source); {
		switch p.source[p.at] {
		case '"', '\'':
			p.quoted()
			continue
		case opener:
			open++
		case closer:
			open--
			if open == 0 {
				p.at++
				return p.source[start+1 : p.at-1]
			}
		}
		p.at++
	}
	panic(mistake{})
}
