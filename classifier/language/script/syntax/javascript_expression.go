package syntax

import "slices"

func (p *javaScript) sequence() *Node {
	start := p.at
	list := []*Node{p.expression()}
	for p.accept(",") {
		list = append(list, p.expression())
	}
	if len(list) == 1 {
		return list[0]
	}
	return p.node(start, Block, "", list...)
}

func (p *javaScript) expression() *Node {
	start := p.at
	if arrow := p.arrow(); arrow != nil {
		return arrow
	}
	value := p.binary(1, p.power, func() string { return p.next().text }, p.unary)
	switch operator := p.compoundOperator(); {
	case operator != "":
		p.next()
		return p.node(start, Assign, "", value, p.node(start, Binary, operator, value, p.nested(p.expression)))
	case p.accept("="):
		return p.node(start, Assign, "", value, p.nested(p.expression))
	case p.accept("?"):
		then := p.nested(p.expression)
		p.expect(":")
		return p.node(start, If, "", value, then, p.nested(p.expression))
	}
	return value
}

func (p *javaScript) power() int {
	if t := p.peek(); t.kind == markToken || t.is("in", "instanceof") {
		return powerOf(t.text)
	}
	return 0
}

// arrow parses an arrow function, if one comes next.
func (p *javaScript) arrow() *Node {
	start := p.at
	if p.is("async") && !p.ahead(1).is("=>") {
		p.next()
	}
	heading := p.at
	isArrow := p.ahead(1).is("=>") && p.peek().kind == nameToken
	if p.is("<") || p.is("(") && p.ahead(int(p.partners[p.at])+1-p.at).is("=>", ":") && p.partners[p.at] > 0 {
		isArrow = p.attempt(func() {
			p.skipAngles()
			p.skipBrackets()
			if p.accept(":") {
				p.skipType()
			}
			p.expect("=>")
		})
	}
	p.at = heading
	if !isArrow {
		p.at = start
		return nil
	}
	return p.nested(func() *Node {
		var parameters *Node
		if p.is("(", "<") {
			parameters = p.parameters()
		} else {
			parameters = p.node(start, List, "", p.pattern())
		}
		p.expect("=>")
		if p.is("{") {
			return p.node(start, Function, "=>", parameters, p.block())
		}
		return p.node(start, Function, "=>", parameters, p.node(start, Return, "", p.expression()))
	})
}

// parameters parses a function's heading from after its name, return type included.
// Those that TypeScript makes fields are declared with "this".
func (p *javaScript) parameters() *Node {
	start := p.at
	p.skipAngles()
	p.expect("(")
	list := p.separated(")", func() *Node {
		p.skipDecorators()
		isField := p.skipModifiers()
		spreads, parameter := p.accept("..."), p.pattern()
		if isField {
			parameter = p.node(start, Keyword, "this", parameter)
		}
		p.skipAnnotation()
		switch {
		case spreads:
			return p.node(start, Spread, "*", parameter)
		case p.accept("="):
			return p.node(start, Assign, "", parameter, p.expression())
		}
		return parameter
	})
	if p.accept(":") {
		p.skipType()
	}
	return p.node(start, List, "", list...)
}

func (p *javaScript) skipModifiers() (found bool) {
	for p.is("public", "private", "protected", "readonly", "static", "abstract", "override", "declare", "async", "get", "set") &&
		(p.ahead(1).kind != markToken || p.ahead(1).is("[", "*")) {
		p.next()
		found = true
	}
	p.accept("*")
	return found
}

// function parses a heading and a body. An overload's signature has no body.
func (p *javaScript) function(start int, name string) *Node {
	parameters := p.parameters()
	if !p.is("{") {
		return p.node(start, Function, name, parameters, nil)
	}
	return p.node(start, Function, name, parameters, p.block())
}

func (p *javaScript) unary() *Node {
	start := p.at
	switch {
	case p.accept("!"):
		return p.node(start, Not, "", p.nested(p.unary))
	case p.accept("await"):
		return p.nested(p.unary)
	case p.is("-", "+"):
		return p.node(start, Binary, p.next().text, p.node(start, Number, "0"), p.nested(p.unary))
	case p.accept("yield"):
		if p.accept("*") {
			return p.emitEach(start, p.expression())
		}
		if p.atStatementEnd() || p.is(")") {
			return p.node(start, Emit, "", nil)
		}
		return p.node(start, Emit, "", p.expression())
	case p.accept("delete"):
		return p.deletion(start, p.nested(p.unary))
	case p.is("typeof"):
		return p.node(start, Call, "", p.atom(), p.nested(p.unary))
	case p.accept("void", "~"):
		return p.node(start, Other, "", p.nested(p.unary))
	case p.is("++", "--"):
		return p.step(start, p.next().text, p.nested(p.unary))
	case p.accept("..."):
		return p.node(start, Spread, "*", p.expression())
	case p.is("<"): // a cast
		p.skipAngles()
		return p.nested(p.unary)
	}
	value := p.postfix(true)
	if !p.peek().startsLine && p.is("++", "--") {
		step := p.step(start, p.next().text, value)
		step.Kids = append(step.Kids, value)
		return step
	}
	for !p.peek().startsLine && p.accept("as", "satisfies") {
		p.skipType()
	}
	return value
}

// step returns the assignment that "++" or "--" makes.
func (p *javaScript) step(start int, operator string, target *Node) *Node {
	return p.node(start, Assign, operator, target, p.node(start, Binary, operator[:1], target, p.node(start, Number, "1")))
}

// postfix parses members and, unless it is for the class after "new", calls.
func (p *javaScript) postfix(calls bool) *Node {
	start := p.at
	value := p.primary()
	for {
		switch {
		case p.is("?.") && p.ahead(1).is("(", "["), p.is("!") && !p.peek().startsLine:
			p.next()
		case p.accept(".", "?."):
			value = p.node(start, Member, p.name(), value)
		case p.accept("["):
			key := p.sequence()
			p.expect("]")
			value = p.node(start, Index, "", value, key)
		case p.is("<") && p.attempt(p.skipTypeArguments):
		case calls && p.is("("):
			value = p.call(start, value)
		case p.is(templateOpen):
			value = p.node(start, Call, "`", value, p.template(p.sequence))
		default:
			return value
		}
	}
}

func (p *javaScript) skipTypeArguments() {
	p.skipAngles()
	if !p.is("(", templateOpen, "{", ";", ",", ")") {
		panic(mistake{})
	}
}

func (p *javaScript) call(start int, callee *Node) *Node {
	kids := []*Node{callee}
	if p.accept("(") {
		kids = append(kids, p.separated(")", p.expression)...)
	}
	return p.node(start, Call, "", kids...)
}

func (p *javaScript) primary() *Node {
	start := p.at
	if p.is("async") && p.ahead(1).is("function") {
		p.next()
	}
	switch {
	case p.is(templateOpen):
		return p.template(p.sequence)
	case p.is("("):
		return p.condition()
	case p.accept("["):
		return p.node(start, List, "", p.separated("]", func() *Node {
			if p.is(",") {
				return nil
			}
			return p.nested(p.expression)
		})...)
	case p.accept("{"):
		return p.node(start, Object, "", p.separated("}", func() *Node { return p.nested(p.property) })...)
	case p.accept("function"):
		p.accept("*")
		return p.function(start, p.optionalName())
	case p.accept("class"):
		return p.class(start)
	case p.is("new") && !p.ahead(1).is("."):
		p.next()
		return p.call(start, p.nested(func() *Node { return p.postfix(false) }))
	}
	return p.atom()
}

func (p *javaScript) optionalName() string {
	if p.peek().kind == nameToken && !p.is("extends", "implements") {
		return p.name()
	}
	return ""
}

func (p *javaScript) key() *Node {
	if start := p.at; !p.accept("[") {
		return p.node(start, String, p.atom().Text)
	}
	key := p.expression()
	p.skipAnnotation()
	p.expect("]")
	return key
}

func (p *javaScript) property() *Node {
	start := p.at
	if p.accept("...") {
		return p.node(start, Spread, "**", p.expression())
	}
	p.skipModifiers()
	key := p.key()
	switch {
	case p.accept(":"):
		return p.node(start, Entry, "", key, p.expression())
	case p.is("(", "<"):
		return p.node(start, Entry, "", key, p.function(start, key.Text))
	}
	value := p.node(start, Name, key.Text)
	if p.accept("=") {
		value = p.node(start, Assign, "", value, p.expression())
	}
	return p.node(start, Entry, "", key, value)
}

func (p *javaScript) class(start int) *Node {
	name := p.optionalName()
	p.skipAngles()
	var bases, members []*Node
	if p.accept("extends") {
		bases = append(bases, p.nested(func() *Node { return p.postfix(true) }))
	}
	for p.skipAngles(); !p.accept("{"); p.skipAngles() {
		p.next()
	}
	for !p.accept("}") {
		members = append(members, p.nested(p.classMember))
	}
	members = slices.DeleteFunc(members, func(n *Node) bool { return n == nil })
	return p.node(start, Class, name, p.node(start, List, "", bases...), p.node(start, Block, "", members...))
}

func (p *javaScript) classMember() *Node {
	start := p.at
	p.skipDecorators()
	p.skipModifiers()
	switch {
	case p.accept(";"):
		return nil
	case p.is("static") && p.ahead(1).is("{"):
		p.next()
		return p.block()
	}
	name := p.key().Text
	p.skipAnnotation()
	if p.is("(", "<") {
		return p.declare(start, name, p.function(start, name))
	} else if p.accept("=") {
		return p.declare(start, name, p.expression())
	}
	return nil
}
