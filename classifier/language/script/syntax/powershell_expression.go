package syntax

import (
	"cmp"
	"slices"
	"strings"
)

func (p *powerShell) startsExpression() bool {
	if p.isAny("0123456789") {
		start := p.at
		p.number()
		isNumber := p.endsWord() || p.isAny(".+-*/")
		p.at = start
		return isNumber
	}
	return p.isAny(`$(@"'[{-+!,`)
}

func (p *powerShell) number() *Node {
	start := p.at
	for p.isAny("0123456789") || p.is(".") && p.at+1 < len(p.source) && isDigit(p.source[p.at+1]) {
		p.at++
	}
	digits := p.source[start:p.at]
	suffix := strings.ToLower(wordOf(p.rest(), false))
	if slices.Contains([]string{"kb", "mb", "gb", "tb"}, suffix) || strings.HasPrefix(suffix, "x") {
		digits += p.word()
	}
	return p.node(start, Number, digits)
}

// powerShellOperator gives the common spelling of an operator, and how tightly it binds.
func powerShellOperator(text string) (operator string, power int) {
	switch text {
	case "-and", "-or", "-xor":
		return text[1:], 1
	case "??":
		return text, 2
	case "+", "-", "*", "/", "%":
		return text, powerOf(text)
	case "-f":
		return text, 7
	case "..":
		return text, 8
	}
	return cmp.Or(comparisons[text], text), comparisonPower
}

var comparisons = map[string]string{
	"-eq": "==", "-ne": "!=", "-lt": "<", "-le": "<=", "-gt": ">", "-ge": ">=", "-in": "in", "-notin": "not in",
}

// operator returns the binary operator that comes next, or "".
func (p *powerShell) operator() string {
	p.skipSpace()
	switch rest := p.rest(); {
	case p.is("..") || p.is("??") && !p.is("??="):
		return rest[:2]
	case !p.isAny("+-*/%") || p.is("*>") || strings.HasPrefix(rest[1:], "="):
		return ""
	case rest[0] == '-' && len(rest) > 1 && !isDigit(rest[1]):
		return "-" + wordOf(rest[1:], false)
	}
	return p.rest()[:1]
}

// expression leaves commas alone unless they make arrays here.
func (p *powerShell) expression(arrays bool) *Node {
	start := p.at
	value := p.operators(1, arrays)
	p.skipSpace()
	if p.accept("? ") {
		p.skipLines()
		then := p.nested(func() *Node { return p.expression(arrays) })
		p.expect(":")
		p.skipLines()
		return p.node(start, If, "", value, then, p.nested(func() *Node { return p.expression(arrays) }))
	}
	return value
}

func (p *powerShell) operators(least int, arrays bool) *Node {
	start := p.at
	left := p.nested(p.unary)
	p.skipSpace()
	if arrays && p.is(",") {
		items := []*Node{left}
		for ; p.accept(","); p.skipSpace() {
			p.skipLines()
			items = append(items, p.nested(p.unary))
		}
		left = p.node(start, List, "", items...)
	}
	for text := p.operator(); text != ""; text = p.operator() {
		operator, power := powerShellOperator(strings.ToLower(text))
		if power < least {
			break
		}
		p.at += len(text)
		p.skipLines()
		left = p.node(start, Binary, operator, left, p.operators(power+1, arrays))
	}
	return left
}

func (p *powerShell) unary() *Node {
	start := p.at
	operand := func() *Node { p.skipLines(); return p.nested(p.unary) }
	switch {
	case p.accept("++") || p.accept("--"):
		return p.node(start, Assign, p.source[start:start+2], operand(), nil)
	case p.accept("!"):
		return p.node(start, Not, "", operand())
	case p.accept(","):
		return p.node(start, List, "", operand())
	case p.isAny("+-"):
		operator := p.operator()
		p.at += max(len(operator), 1)
		if strings.EqualFold(operator, "-not") {
			return p.node(start, Not, "", operand())
		}
		return p.node(start, Binary, operator, p.node(start, Number, "0"), operand())
	case p.is("["):
		name := p.typeName()
		p.skipSpace()
		if p.isAny(`$(@"'[0123456789`) { // a cast
			if name == "void" {
				return p.node(start, Other, "", operand())
			}
			if name == "bool" || name == "boolean" {
				return p.node(start, Not, "", p.node(start, Not, "", operand()))
			}
			return operand()
		}
		p.at = start
	}
	value := p.postfix()
	if p.accept("++") || p.accept("--") {
		return p.node(start, Assign, p.source[p.at-2:p.at], value, nil)
	}
	return value
}

func (p *powerShell) startsMember() bool {
	name := strings.TrimPrefix(p.rest(), "?")
	return p.is("::") || len(name) > 1 && name[0] == '.' && (isWordByte(name[1]) || strings.IndexByte("$'\"\n", name[1]) >= 0)
}

func (p *powerShell) postfix() *Node {
	start := p.at
	value := p.primary()
	for {
		switch {
		case p.startsMember():
			p.accept("?")
			if !p.accept("::") {
				p.at++
			}
			value = p.member(start, value)
		case p.accept("["):
			p.skipLines()
			key := p.expression(true)
			p.expect("]")
			value = p.node(start, Index, "", value, key)
		default:
			return value
		}
	}
}

func (p *powerShell) member(start int, owner *Node) *Node {
	p.skipLines()
	if p.isAny(`$'"`) {
		return p.node(start, Index, "", owner, p.primary())
	}
	name := strings.ToLower(p.word())
	kids := []*Node{p.node(start, Member, name, owner)}
	switch {
	case p.is("{"):
		kids = append(kids, p.scriptBlock())
	case p.accept("("):
		for p.skipLines(); !p.accept(")"); p.skipLines() {
			kids = append(kids, p.expression(false))
			p.skipLines()
			p.accept(",")
		}
	default:
		return kids[0]
	}
	return p.node(start, Call, "", kids...)
}

func (p *powerShell) primary() *Node {
	start := p.at
	switch {
	case p.accept("$("):
		return p.node(start, Capture, "", p.statementsUntil(")"))
	case p.accept("@("):
		return p.node(start, Capture, "@", p.statementsUntil(")"))
	case p.accept("@{"):
		return p.hashtable(start)
	case p.isHereString():
		return p.hereString()
	case p.is("("):
		if inner := p.parenthesised(); inner != nil {
			return inner
		}
	case p.is("{"):
		return p.scriptBlock()
	case p.is("["):
		return p.node(start, Name, "["+p.typeName()+"]")
	case p.isAny(`"'`):
		return p.quoted()
	case p.isAny("0123456789"):
		return p.number()
	}
	return p.variable()
}

func (p *powerShell) hashtable(start int) *Node {
	var entries []*Node
	for p.skipSeparators(); !p.accept("}"); p.skipSeparators() {
		from := p.at
		for p.word() != "" && (p.accept("-") || p.accept(".")) {
		}
		key := p.node(from, String, p.source[from:p.at])
		if p.at == from {
			key = p.nested(p.postfix)
		}
		p.expect("=")
		p.skipLines()
		entries = append(entries, p.node(from, Entry, "", key, p.nested(p.value)))
	}
	return p.node(start, Object, "", entries...)
}

func (p *powerShell) startsVariable() bool {
	rest := p.rest()
	return len(rest) > 1 && rest[0] == '$' && (isWordByte(rest[1]) || strings.IndexByte("{?^$", rest[1]) >= 0)
}

func (p *powerShell) variable() *Node {
	if !p.startsVariable() {
		panic(mistake{})
	}
	start := p.at
	p.at++
	var name string
	switch {
	case p.is("{"):
		name = p.balanced('{', '}')
	case p.isAny("?^$"):
		p.at++
	default:
		name = p.word()
		if p.is(":") && wordOf(p.rest()[1:], false) != "" {
			p.at++
			name += ":" + p.word()
		}
	}
	drive, plain, hasDrive := strings.Cut(name, ":")
	switch {
	case !hasDrive:
		plain = name
	case strings.EqualFold(drive, "env"):
		return p.node(start, Member, plain, p.node(start, Name, EnvironName))
	}
	plain = strings.ToLower(plain)
	if plain == "psitem" {
		plain = "_"
	}
	return p.node(start, Name, plain)
}
