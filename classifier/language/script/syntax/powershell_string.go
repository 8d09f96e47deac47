package syntax

import "strings"

// A stringBuilder gathers the text and the expansions of one PowerShell word.
type stringBuilder struct {
	*powerShell
	start int
	parts []*Node
	text  strings.Builder
}

func (b *stringBuilder) flush() {
	if b.text.Len() > 0 {
		b.parts = append(b.parts, b.node(b.start, String, b.text.String()))
		b.text.Reset()
	}
}

func (b *stringBuilder) finish() *Node {
	if len(b.parts) == 0 {
		return b.node(b.start, String, b.text.String())
	}
	b.flush()
	return b.node(b.start, Template, "", b.parts...)
}

// step reads one escape, expansion or plain byte.
func (b *stringBuilder) step() {
	switch {
	case b.at == len(b.source):
		panic(mistake{})
	case b.is("$(") || b.startsVariable():
		b.flush()
		b.parts = append(b.parts, b.nested(b.primary))
		return
	case b.is("`") && b.at+1 < len(b.source):
		b.at++
		if escape := strings.IndexByte("0abefnrtv", b.source[b.at]); escape >= 0 {
			b.text.WriteByte("\x00\a\b\x1b\f\n\r\t\v"[escape])
			b.at++
			return
		}
	}
	b.text.WriteByte(b.source[b.at])
	b.at++
}

// quotedPart reads from the quote that comes next to its partner. A doubled quote stands for itself.
func (b *stringBuilder) quotedPart() {
	quote := b.rest()[:1]
	b.at++
	for {
		switch {
		case b.accept(quote + quote):
			b.text.WriteString(quote)
		case b.accept(quote):
			return
		case quote == `"` || b.at == len(b.source):
			b.step()
		default:
			b.text.WriteByte(b.source[b.at])
			b.at++
		}
	}
}

func (p *powerShell) quoted() *Node {
	b := &stringBuilder{powerShell: p, start: p.at}
	b.quotedPart()
	return b.finish()
}

func (p *powerShell) bareWord() *Node {
	if p.endsWord() || p.is("<") {
		panic(mistake{})
	}
	b := &stringBuilder{powerShell: p, start: p.at}
	for !p.endsWord() {
		if p.isAny(`"'`) {
			b.quotedPart()
		} else {
			b.step()
		}
	}
	return b.finish()
}

func (p *powerShell) isHereString() bool { return p.is(`@"`) || p.is("@'") }

func (p *powerShell) hereString() *Node {
	b := &stringBuilder{powerShell: p, start: p.at}
	closer := "\n" + p.rest()[1:2] + "@"
	p.skipLine()
	if !p.is(closer) {
		p.accept("\n")
	}
	for !p.accept(closer) {
		if closer[1] == '"' || p.at == len(p.source) {
			b.step()
		} else {
			b.text.WriteByte(p.source[p.at])
			p.at++
		}
	}
	return b.finish()
}
