package syntax

type javaScript struct {
	parser
	partners []int32 // for an opening bracket, the index of the one that closes it
}

// ParseJavaScript parses JavaScript or TypeScript, with JSX.
func ParseJavaScript(source string) *Program {
	p := &javaScript{parser: parser{tokens: lexJavaScript(source), program: &Program{Source: source}}}
	p.pairBrackets()
	p.program.Body = &Node{Kind: Block, Kids: p.hoisted("")}
	return p.program
}

func (p *javaScript) pairBrackets() {
	p.partners = make([]int32, len(p.tokens))
	var open []int
	for i := range p.tokens {
		switch t := &p.tokens[i]; {
		case t.is("(", "[", "{", holeOpen):
			open = append(open, i)
		case t.is(")", "]", "}") && len(open) > 0:
			p.partners[open[len(open)-1]], open = int32(i), open[:len(open)-1]
		}
	}
}

// skipStatement passes over tokens up to a semicolon or a line that can begin a statement.
func (p *javaScript) skipStatement() {
	for p.peek().kind != endToken {
		last := p.peek()
		p.at = max(p.at, int(p.partners[p.at])) + 1
		continues := last.is("=", "|", "&", ",", "=>", "<", "?", ":") || p.is("|", "&", ".", "?", ":", ">", "=")
		if last.is(";") || p.is("}") || p.peek().startsLine && !continues {
			return
		}
	}
}

// hoisted parses statements, and puts the declarations of functions first.
func (p *javaScript) hoisted(closer string) []*Node {
	var functions, others []*Node
	for _, n := range p.statements(closer, p.statement, p.skipStatement) {
		if n != nil && n.Kind == Assign && n.Kids[1] != nil && n.Kids[1].Kind == Function && n.Kids[1].Text == n.Kids[0].Text {
			functions = append(functions, n)
		} else {
			others = append(others, n)
		}
	}
	return append(functions, others...)
}

func (p *javaScript) block() *Node {
	start := p.at
	p.expect("{")
	body := p.hoisted("}")
	p.expect("}")
	return p.node(start, Block, "scope", body...)
}

func (p *javaScript) body() *Node { return p.nested(p.statement) }

func (p *javaScript) condition() *Node {
	p.expect("(")
	condition := p.sequence()
	p.expect(")")
	return condition
}

func (p *javaScript) statement() *Node {
	start := p.at
	p.skipDecorators()
	switch {
	case p.accept(";") || p.skipTypeDeclaration():
		return nil
	case p.is("enum") && p.ahead(1).kind == nameToken, p.is("const") && p.ahead(1).is("enum"):
		return p.enum(start)
	case p.is("namespace") && p.ahead(1).kind == nameToken && !p.ahead(1).startsLine:
		return p.namespace(start)
	case p.is("{"):
		return p.block()
	case p.is("function", "class") || p.is("async", "abstract") && p.ahead(1).is("function", "class"):
		p.accept("abstract")
		definition := p.primary()
		return p.declare(start, definition.Text, definition)
	case p.accept("if"):
		condition, then := p.condition(), p.body()
		if p.accept("else") {
			return p.node(start, If, "", condition, then, p.body())
		}
		return p.node(start, If, "", condition, then, nil)
	case p.accept("for"):
		return p.node(start, Block, "scope", p.loop(start))
	case p.accept("while"):
		return p.node(start, While, "", p.condition(), p.body())
	case p.accept("do"):
		body := p.body()
		p.expect("while")
		return p.node(start, While, "", nil, p.node(start, Block, "", body, p.condition()))
	case p.accept("switch"):
		return p.cases(start)
	case p.accept("try"):
		return p.try(start)
	case p.accept("export"):
		return p.export(start)
	case p.peek().kind == nameToken && p.ahead(1).is(":"): // a label
		p.at += 2
		return p.body()
	}
	statement := p.simple(start)
	if !p.accept(";") && !p.atStatementEnd() {
		panic(mistake{})
	}
	return statement
}

func (p *javaScript) skipDecorators() {
	for p.peek().kind == badToken && p.program.Source[p.peek().start:p.peek().end] == "@" {
		p.next()
		p.postfix(true)
	}
}

func (p *javaScript) atStatementEnd() bool {
	return p.is(";", "}") || p.peek().startsLine || p.peek().kind == endToken
}

func (p *javaScript) simple(start int) *Node {
	operand := func() *Node {
		if p.atStatementEnd() {
			return nil
		}
		return p.sequence()
	}
	switch {
	case p.is("import") && !p.ahead(1).is("(", "."):
		p.next()
		return p.imports(start)
	case p.accept("return"):
		return p.node(start, Return, "", operand())
	case p.accept("throw"):
		return p.node(start, Raise, "", operand())
	case p.is("break", "continue"):
		jump := p.node(start, Jump, p.next().text)
		if operand() != nil { // to a label: the loops around may run on
			return nil
		}
		return jump
	}
	return p.declarations()
}

// declarations parses a list of variables, or else an expression.
func (p *javaScript) declarations() *Node {
	start, how := p.at, "let"
	if p.is("await") && p.ahead(1).is("using") {
		p.next()
	}
	if !p.is("const", "let", "var") && (!p.is("using") || p.ahead(1).kind != nameToken) {
		return p.sequence()
	}
	if p.next().is("var") {
		how = ""
	}
	var list []*Node
	for more := true; more; more = p.accept(",") {
		target, value := p.pattern(), p.node(start, Name, "undefined")
		p.skipAnnotation()
		if p.accept("=") {
			value = p.expression()
		}
		list = append(list, p.node(start, Assign, how, target, value))
	}
	return p.node(start, Block, "", list...)
}

func (p *javaScript) pattern() *Node {
	if p.is("{", "[") {
		return p.primary()
	}
	start := p.at
	return p.node(start, Name, p.name())
}

func (p *javaScript) loop(start int) *Node {
	p.accept("await")
	p.expect("(")
	var target *Node
	if p.attempt(func() {
		p.accept("const", "let", "var")
		target = p.pattern()
		if !p.accept("of") {
			p.expect("in")
		}
	}) {
		over := ""
		if p.tokens[p.at-1].is("in") {
			over = "keys"
		}
		sequence := p.sequence()
		p.expect(")")
		return p.node(start, Loop, over, target, sequence, p.body())
	}
	first, condition, step := p.loopPart(";"), p.loopPart(";"), p.loopPart(")")
	if first != nil && first.Kind == Block && len(first.Kids) == 1 {
		first = first.Kids[0]
	}
	return threePartLoop(p.node, start, first, condition, step, p.body())
}

func (p *javaScript) loopPart(closer string) (part *Node) {
	if !p.is(closer) {
		part = p.declarations()
	}
	p.expect(closer)
	return part
}

// cases makes of a switch a loop of one turn, which a break leaves.
func (p *javaScript) cases(start int) *Node {
	subject, matched := p.node(start, Name, subjectName), p.node(start, Name, "(matched)")
	subjects := p.node(start, List, "", p.condition())
	body := []*Node{p.node(start, Assign, "let", matched, p.node(start, Name, "false"))}
	p.expect("{")
	for !p.accept("}") {
		matches := p.node(start, Name, "true")
		if !p.accept("default") {
			p.expect("case")
			matches = p.node(start, Binary, "||", matched, p.node(start, Binary, "==", subject, p.sequence()))
		}
		p.expect(":")
		statements := []*Node{p.node(start, Assign, "", matched, p.node(start, Name, "true"))}
		for !p.is("case", "default", "}") {
			statements = append(statements, p.body())
		}
		body = append(body, p.node(start, If, "", matches, p.node(start, Block, "", statements...), nil))
	}
	return p.node(start, Block, "scope", p.node(start, Loop, "switch", subject, subjects, p.node(start, Block, "", body...)))
}

func (p *javaScript) try(start int) *Node {
	kids := []*Node{p.block(), nil}
	if p.accept("catch") {
		var caught *Node
		if p.is("(") {
			caught = p.node(start, Assign, "let", p.parameters(), nil)
		}
		kids = append(kids, p.node(start, Block, "scope", caught, p.block()))
	}
	if p.accept("finally") {
		kids[1] = p.block()
	}
	return p.node(start, Try, "", kids...)
}
