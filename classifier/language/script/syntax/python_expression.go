package syntax

func (p *python) endsTuple() bool { return p.is(lineEnd, ";", "=", ":", ")", "]", "}", "in") }

func (p *python) optionalTuple() *Node {
	if p.endsTuple() {
		return nil
	}
	return p.tuple()
}

func (p *python) tuple() *Node { return p.tupleOf(p.named) }

func (p *python) tupleOf(item func() *Node) *Node {
	start := p.at
	first := item()
	if !p.is(",") {
		return first
	}
	items := []*Node{first}
	for p.accept(",") && !p.endsTuple() {
		items = append(items, item())
	}
	return p.node(start, List, "", items...)
}

// targets parses what stands between "for" and "in", and the "in".
func (p *python) targets() *Node {
	targets := p.tupleOf(p.unary)
	p.expect("in")
	return targets
}

func (p *python) named() *Node {
	start := p.at
	value := p.expression()
	if p.accept(":=") {
		return p.node(start, Assign, "let", value, p.expression())
	}
	return value
}

func (p *python) expression() *Node {
	start := p.at
	switch {
	case p.accept("lambda"):
		return p.nested(func() *Node {
			parameters := p.node(start, List, "", p.separated(":", func() *Node { return p.parameter(false) })...)
			return p.node(start, Function, "", parameters, p.node(start, Return, "", p.expression()))
		})
	case p.accept("yield"):
		if p.accept("from") {
			return p.emitEach(start, p.nested(p.expression))
		}
		return p.node(start, Emit, "", p.nested(p.optionalTuple))
	}
	value := p.operators(1)
	if p.accept("if") {
		condition := p.operators(1)
		p.expect("else")
		return p.node(start, If, "", condition, value, p.nested(p.expression))
	}
	return value
}

func (p *python) operators(least int) *Node { return p.binary(least, p.power, p.operator, p.unary) }

func (p *python) power() int {
	switch t := p.peek(); {
	case t.is("not"):
		return comparisonPower
	case t.kind == markToken || t.kind == nameToken:
		return powerOf(t.text)
	}
	return 0
}

func (p *python) operator() string {
	switch operator := p.next().text; {
	case operator == "is" && p.accept("not"):
		return "!="
	case operator == "is":
		return "=="
	case operator == "not":
		p.expect("in")
		return "not in"
	default:
		return operator
	}
}

func (p *python) unary() *Node {
	start := p.at
	switch {
	case p.accept("not"):
		return p.node(start, Not, "", p.operators(comparisonPower))
	case p.accept("await", "+"):
		return p.nested(p.unary)
	case p.is("*", "**"):
		return p.node(start, Spread, p.next().text, p.operators(comparisonPower+1))
	case p.is("-", "~"):
		return p.node(start, Binary, p.next().text, p.node(start, Number, "0"), p.nested(p.unary))
	}
	return p.postfix()
}

func (p *python) postfix() *Node {
	start := p.at
	value := p.primary()
	for {
		switch {
		case p.accept("."):
			value = p.node(start, Member, p.name(), value)
		case p.accept("("):
			value = p.node(start, Call, "", append([]*Node{value}, p.separated(")", p.argument)...)...)
		case p.accept("["):
			value = p.subscript(start, value)
		default:
			return value
		}
	}
}

func (p *python) argument() *Node {
	start := p.at
	if p.peek().kind == nameToken && p.ahead(1).is("=") {
		name := p.name()
		p.next()
		return p.node(start, Keyword, name, p.expression())
	}
	if p.is("*", "**") { // only here does a star take a whole expression
		return p.node(start, Spread, p.next().text, p.expression())
	}
	return p.comprehension(start, p.named())
}

func (p *python) subscript(start int, owner *Node) *Node {
	parts, colons, commas := []*Node{owner, nil}, 0, 0
	for !p.accept("]") {
		switch {
		case p.accept(":"):
			parts, colons = append(parts, nil), colons+1
		case p.accept(","):
			parts, commas = append(parts, nil), commas+1
		default:
			parts[len(parts)-1] = p.named()
		}
	}
	switch {
	case commas > 0 || colons > 1:
		return p.node(start, Other, "", parts...)
	case colons == 1:
		return p.node(start, Slice, "", parts...)
	}
	return p.node(start, Index, "", parts...)
}

// comprehension returns item itself, unless a "for" follows.
func (p *python) comprehension(start int, item *Node) *Node {
	if !p.is("for", "async") {
		return item
	}
	var clauses func() *Node
	clauses = func() *Node {
		p.accept("async")
		switch {
		case p.accept("for"):
			return p.node(start, Loop, "", p.targets(), p.operators(1), p.nested(clauses))
		case p.accept("if"):
			return p.node(start, If, "", p.operators(1), p.nested(clauses), nil)
		}
		return p.node(start, Emit, "", item)
	}
	return p.node(start, Collect, "", clauses())
}

func (p *python) primary() *Node {
	start := p.at
	switch {
	case p.peek().kind == stringToken || p.is(templateOpen):
		return p.adjacentStrings()
	case p.accept("..."):
		return p.node(start, Other, "")
	case p.accept("("):
		return p.display(start, ")")
	case p.accept("["):
		return p.display(start, "]")
	case p.accept("{"):
		return p.display(start, "}")
	}
	return p.atom()
}

func (p *python) adjacentStrings() *Node {
	start := p.at
	var parts []*Node
	for p.peek().kind == stringToken || p.is(templateOpen) {
		if p.is(templateOpen) {
			parts = append(parts, p.template(p.tuple))
		} else {
			parts = append(parts, p.atom())
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return p.node(start, Template, "", parts...)
}

// display parses a tuple, list, set or dictionary, or an expression in parentheses.
func (p *python) display(start int, closer string) *Node {
	items := p.separated(closer, func() *Node {
		item := p.named()
		if closer == "}" && p.accept(":") {
			item = p.node(start, Entry, "", item, p.expression())
			if p.is("for", "async") { // a list of pairs
				return p.node(start, Spread, "**", p.comprehension(start, p.node(start, List, "", item.Kids...)))
			}
		}
		return p.comprehension(start, item)
	})
	switch {
	case len(items) == 1 && (items[0].Kind == Collect || closer == ")" && !p.tokens[p.at-2].is(",")):
		return items[0]
	case closer == "}" && (len(items) == 0 || items[0].Kind == Entry || items[0].Kind == Spread && items[0].Text == "**"):
		return p.node(start, Object, "", items...)
	}
	return p.node(start, List, "", items...)
}
