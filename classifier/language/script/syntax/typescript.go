package syntax

// Types bear on no call, so the parser only needs to find where each one ends.

// skipBrackets passes over the bracket that comes next, and all up to its partner.
func (p *javaScript) skipBrackets() {
	if p.partners[p.at] == 0 {
		panic(mistake{})
	}
	p.at = int(p.partners[p.at]) + 1
}

// skipAngles passes over type arguments or parameters, if they come next.
func (p *javaScript) skipAngles() {
	const longest = 200
	if !p.is("<") {
		return
	}
	isConditional := false
	for open, count := 0, 0; count == 0 || open > 0; count++ {
		switch t := p.peek(); {
		case t.is("(", "[", "{", holeOpen):
			p.skipBrackets()
			continue
		case t.is("<"):
			open++
		case t.is(">", ">>", ">>>"):
			open -= len(t.text)
		case t.is("extends"):
			isConditional = true
		case t.is(";", ")", "]", "}", "&&", "||") || t.is("?") && !isConditional || count > longest:
			panic(mistake{})
		}
		p.next()
	}
}

// skipAnnotation passes over "?: Type", or either part of it.
func (p *javaScript) skipAnnotation() {
	p.accept("?", "!")
	if p.accept(":") {
		p.skipType()
	}
}

func (p *javaScript) skipType() {
	for conditions := 0; ; {
		for p.accept("|", "&", "-", "typeof", "keyof", "readonly", "new", "unique", "infer", "asserts", "import") {
		}
		p.skipAngles()
		isParameters := p.is("(") && !p.ahead(1).is("(")
		if p.skipPrimaryType() && isParameters && p.accept("=>") {
			continue
		}
		switch {
		case p.accept("extends"):
			conditions++
		case conditions > 0 && p.accept("?"):
		case conditions > 0 && p.accept(":"):
			conditions--
		case !p.accept("|", "&", "is"):
			return
		}
	}
}

// skipPrimaryType reports whether the type was bare brackets, which may be a function's parameters.
func (p *javaScript) skipPrimaryType() (bare bool) {
	switch {
	case p.is("(", "[", "{"):
		p.skipBrackets()
		bare = true
	case p.accept(templateOpen):
		for !p.next().is(templateClose) {
		}
	default:
		p.atom()
	}
	for ; ; bare = false {
		switch {
		case p.accept("."):
			p.name()
		case p.peek().startsLine:
			return bare
		case p.is("<"):
			p.skipAngles()
		case p.is("["):
			p.skipBrackets()
		default:
			return bare
		}
	}
}

// skipTypeDeclaration passes over a statement that only declares types, if one comes next.
func (p *javaScript) skipTypeDeclaration() bool {
	switch after := p.ahead(1); {
	case after.startsLine || after.kind != nameToken && !after.is("{", "*"):
		return false
	case p.is("type", "declare"), p.is("import") && after.is("type") && !p.ahead(2).is("from", ","):
		p.skipStatement()
	case p.is("interface"):
		for p.skipAngles(); !p.is("{"); p.skipAngles() {
			p.next()
		}
		p.skipBrackets()
	default:
		return false
	}
	return true
}

// enum parses one as the object that it is. A member with no value of its own is unknown.
func (p *javaScript) enum(start int) *Node {
	p.accept("const")
	p.expect("enum")
	name := p.name()
	p.expect("{")
	return p.declare(start, name, p.node(start, Object, "", p.separated("}", func() *Node {
		key, value := p.node(start, String, p.atom().Text), p.node(start, Other, "")
		if p.accept("=") {
			value = p.expression()
		}
		return p.node(start, Entry, "", key, value)
	})...))
}

// namespace parses one as a function that is called at once, and returns its variables.
func (p *javaScript) namespace(start int) *Node {
	p.next()
	name := p.name()
	for p.accept(".") {
		p.name()
	}
	variables := p.node(start, Return, "", p.node(start, Call, "", p.node(start, Name, "locals")))
	body := p.node(start, Block, "", append(p.block().Kids, variables)...)
	return p.declare(start, name, p.node(start, Call, "", p.node(start, Function, "=>", p.node(start, List, ""), body)))
}
