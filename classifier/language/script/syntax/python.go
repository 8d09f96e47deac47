package syntax

import "strings"

type python struct{ parser }

// ParsePython parses Python 3.
func ParsePython(source string) *Program {
	source = strings.ReplaceAll(strings.ReplaceAll(source, "\r\n", "\n"), "\r", "\n") // each ends a line for Python
	source = strings.TrimPrefix(source, "\uFEFF")
	p := &python{parser{tokens: lexPython(source), program: &Program{Source: source}}}
	p.program.Body = &Node{Kind: Block, Kids: p.statements("", p.statement, p.skipStatement)}
	return p.program
}

// skipStatement passes over one line. A block under it is read as if it stood alone.
func (p *python) skipStatement() {
	for p.peek().kind != endToken && !p.next().is(lineEnd, dedent) {
	}
}

func (p *python) suite() *Node {
	p.expect(":")
	if p.accept(lineEnd) {
		return p.indented()
	}
	return p.line()
}

func (p *python) indented() *Node {
	start := p.at
	p.expect(indent)
	body := p.statements(dedent, p.statement, p.skipStatement)
	p.accept(dedent)
	return p.node(start, Block, "", body...)
}

func (p *python) statement() *Node {
	start := p.at
	p.accept("async")
	switch {
	case p.is(indent):
		return p.indented()
	case p.is("@", "def", "class"):
		definition, name := p.definition()
		return p.declare(start, name, definition)
	case p.accept("if"):
		return p.conditional(start)
	case p.accept("while"):
		return p.withElse(start, p.node(start, While, "", p.named(), p.suite()))
	case p.accept("for"):
		target := p.targets()
		return p.withElse(start, p.node(start, Loop, "", target, p.tuple(), p.suite()))
	case p.accept("try"):
		return p.try(start)
	case p.accept("with"):
		return p.with(start)
	}
	var subject *Node
	if p.is("match") && p.attempt(func() { p.next(); subject = p.tuple(); p.expect(":"); p.expect(lineEnd); p.expect(indent) }) {
		return p.node(start, Block, "", p.declare(start, subjectName, subject), p.cases())
	}
	return p.line()
}

func (p *python) conditional(start int) *Node {
	condition, then := p.named(), p.suite()
	var otherwise *Node
	if p.accept("elif") {
		otherwise = p.nested(func() *Node { return p.conditional(start) })
	} else if p.accept("else") {
		otherwise = p.suite()
	}
	return p.node(start, If, "", condition, then, otherwise)
}

func (p *python) withElse(start int, loop *Node) *Node {
	if p.accept("else") {
		return p.node(start, Block, "", loop, p.node(start, If, "", nil, p.suite(), nil))
	}
	return loop
}

// skipTo passes over tokens up to one of marks, outside brackets.
func (p *python) skipTo(marks ...string) {
	for brackets := 0; brackets > 0 || !p.is(marks...); {
		switch t := p.next(); {
		case t.is("(", "[", "{", holeOpen):
			brackets++
		case t.is(")", "]", "}"):
			brackets--
		case t.is(lineEnd):
			panic(mistake{})
		}
	}
}

func (p *python) try(start int) *Node {
	body := p.suite()
	var handlers []*Node
	for p.accept("except") {
		p.skipTo(":")
		handlers = append(handlers, p.suite())
	}
	if p.accept("else") {
		body = p.node(start, Block, "", body, p.suite())
	}
	var always *Node
	if p.accept("finally") {
		always = p.suite()
	}
	return p.node(start, Try, "", append([]*Node{body, always}, handlers...)...)
}

func (p *python) with(start int) *Node {
	item := func() *Node {
		value := p.expression()
		if p.accept("as") {
			return p.node(start, Assign, "let", p.postfix(), value)
		}
		return value
	}
	var items []*Node
	if !p.is("(") || !p.attempt(func() { p.next(); items = p.separated(")", item); p.expect(":") }) {
		items = p.separated(":", item)
	}
	p.at-- // the colon is the suite's
	return p.node(start, With, "", append(items, p.suite())...)
}

func (p *python) definition() (definition *Node, name string) {
	start := p.at
	var decorators []*Node
	for p.accept("@") {
		decorators = append(decorators, p.named())
		p.expect(lineEnd)
	}
	p.accept("async")
	kind, item := Class, p.argument
	if !p.accept("class") {
		p.expect("def")
		kind, item = Function, func() *Node { return p.parameter(true) }
	}
	name = p.name()
	p.skipTo("(", ":")
	var heading []*Node
	if p.accept("(") {
		heading = p.separated(")", item)
	}
	p.skipTo(":")
	definition = p.node(start, kind, name, p.node(start, List, "", heading...), p.suite())
	if decorators != nil {
		definition = p.node(start, Decorated, "", append([]*Node{definition}, decorators...)...)
	}
	return definition, name
}

// parameter returns nil for the marks "/" and "*".
func (p *python) parameter(annotated bool) *Node {
	start, stars := p.at, ""
	if p.is("*", "**", "/") {
		stars = p.next().text
		if p.peek().kind != nameToken {
			return nil
		}
	}
	parameter := p.atom()
	if annotated && p.is(":") {
		p.skipTo(",", "=", ")")
	}
	switch {
	case stars != "":
		return p.node(start, Spread, stars, parameter)
	case p.accept("="):
		return p.node(start, Assign, "", parameter, p.expression())
	}
	return parameter
}

// line parses simple statements with semicolons between them.
func (p *python) line() *Node {
	start := p.at
	var list []*Node
	for !p.accept(lineEnd) {
		list = append(list, p.simple())
		if !p.is(lineEnd) {
			p.expect(";")
		}
	}
	if len(list) == 1 {
		return list[0]
	}
	return p.node(start, Block, "", list...)
}

func (p *python) simple() *Node {
	start := p.at
	switch {
	case p.accept("import"):
		return p.commas(p.importedModule)
	case p.accept("from"):
		return p.importFrom(start)
	case p.accept("global", "nonlocal"):
		return p.commas(func() *Node { return p.node(start, Outer, p.name()) })
	case p.is("break", "continue"):
		return p.node(start, Jump, p.next().text)
	case p.accept("return"):
		return p.node(start, Return, "", p.optionalTuple())
	case p.accept("del"):
		return p.commas(func() *Node { return p.deletion(start, p.postfix()) })
	case p.is("raise", "assert", "pass"):
		kind := Other
		if p.next().is("raise") {
			kind = Raise
		}
		operands := p.optionalTuple()
		if p.accept("from") {
			p.expression()
		}
		if operands != nil && operands.Text == "SystemExit" { // raising a class calls it
			operands = p.node(start, Call, "", operands)
		}
		return p.node(start, kind, "", operands)
	case p.is("type") && p.ahead(1).kind == nameToken:
		p.skipTo(lineEnd, ";")
		return nil
	}
	return p.assignment()
}

func (p *python) commas(item func() *Node) *Node {
	start := p.at
	list := []*Node{item()}
	for p.accept(",") && !p.is(")") {
		list = append(list, item())
	}
	return p.node(start, Block, "", list...)
}

func (p *python) dottedName() string {
	var name strings.Builder
	for p.is(".", "...") || p.peek().kind == nameToken && !p.is("import", "as") {
		name.WriteString(p.next().text)
	}
	return name.String()
}

func (p *python) importedModule() *Node {
	start := p.at
	path := p.dottedName()
	module := p.node(start, Import, path)
	if p.accept("as") {
		return p.declare(start, p.name(), module)
	}
	top, _, _ := strings.Cut(path, ".")
	return p.node(start, Block, "", module, p.declare(start, top, p.node(start, Import, top)))
}

func (p *python) importFrom(start int) *Node {
	module := p.node(start, Import, p.dottedName())
	p.expect("import")
	if p.accept("*") {
		return p.node(start, Assign, "let", p.node(start, Spread, "**", nil), module)
	}
	p.accept("(")
	names := p.commas(func() *Node {
		name := p.name()
		member := p.node(start, Member, name, module)
		if p.accept("as") {
			name = p.name()
		}
		return p.declare(start, name, member)
	})
	p.accept(")")
	return names
}

func (p *python) assignment() *Node {
	start := p.at
	target := p.tuple()
	if p.is(":") {
		p.skipTo("=", lineEnd, ";")
		if !p.is("=") && target != nil && target.Kind == Name { // it gives a data class's field its place
			return p.node(start, Assign, "let", target, p.node(start, Other, ""))
		}
	}
	if operator := p.compoundOperator(); operator != "" {
		p.next()
		return p.node(start, Assign, "let", target, p.node(start, Binary, operator, target, p.tuple()))
	}
	if p.accept("=") {
		return p.node(start, Assign, "let", target, p.nested(p.assignment))
	}
	return target
}
