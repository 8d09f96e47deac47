package syntax

// namedBindings parses "{a, b as c}" as the pattern {a: a, b: c}.
func (p *javaScript) namedBindings() *Node {
	start := p.at
	p.expect("{")
	return p.node(start, Object, "", p.separated("}", func() *Node {
		if p.is("type") && !p.ahead(1).is(",", "}", "as") {
			p.next()
		}
		name := p.atom().Text
		key := p.node(start, String, name)
		if p.accept("as") {
			name = p.atom().Text
		}
		return p.node(start, Entry, "", key, p.node(start, Name, name))
	})...)
}

func (p *javaScript) module(start int) *Node {
	module := p.node(start, Import, p.atom().Text)
	if p.is("with", "assert") && p.ahead(1).is("{") {
		p.next()
		p.skipBrackets()
	}
	return module
}

func (p *javaScript) imports(start int) *Node {
	if p.peek().kind == stringToken {
		return p.module(start)
	}
	if p.ahead(1).is("=") {
		return p.expression()
	}
	targets := p.separated("from", func() *Node {
		switch {
		case p.is("{"):
			return p.namedBindings()
		case p.accept("*"):
			p.expect("as")
			return p.pattern()
		}
		return p.node(start, Object, "", p.node(start, Entry, "", p.node(start, String, "default"), p.pattern()))
	})
	value := p.module(start)
	for _, target := range targets {
		value = p.node(start, Assign, "let", target, value)
	}
	return value
}

// export needs no list of what is exported: all of a module's variables can be imported.
func (p *javaScript) export(start int) *Node {
	switch {
	case p.accept("default", "="):
		if p.is("function", "class", "async", "abstract") && !p.ahead(1).is("(") {
			if statement := p.body(); statement != nil && statement.Kind == Assign {
				return p.node(start, Block, "", statement, p.declare(start, "default", statement.Kids[0]))
			}
			panic(mistake{})
		}
		if p.is("{") { // an object, not a block
			return p.declare(start, "default", p.expression())
		}
		return p.declare(start, "default", p.body())
	case p.accept("*"):
		target := p.node(start, Spread, "**", nil)
		if p.accept("as") {
			target = p.pattern()
		}
		p.expect("from")
		return p.node(start, Assign, "let", target, p.module(start))
	case p.is("{"):
		bindings := p.namedBindings()
		if p.accept("from") {
			return p.node(start, Assign, "let", bindings, p.module(start))
		}
		var renamed []*Node
		for _, entry := range bindings.Kids {
			renamed = append(renamed, p.declare(start, entry.Kids[1].Text, p.node(start, Name, entry.Kids[0].Text)))
		}
		return p.node(start, Block, "", renamed...)
	}
	return p.body()
}
