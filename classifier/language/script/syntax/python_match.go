package syntax

import (
	"slices"
	"strconv"
)

// subjectName is the variable that holds what a match or a switch looks at.
const subjectName = "(subject)"

// cases makes a chain of conditions of a match statement's. A pattern that is not understood may match.
func (p *python) cases() *Node {
	start := p.at
	if p.accept(dedent) {
		return nil
	}
	p.expect("case")
	var condition *Node
	if !p.attempt(func() {
		condition = p.matches(start, p.tupleOf(func() *Node { return p.operators(1) }), p.node(start, Name, subjectName))
		if p.accept("if") {
			condition = p.node(start, Binary, "and", condition, p.named())
		}
		p.expect(":")
		p.at--
	}) {
		condition = nil
		p.skipTo(":")
	}
	return p.node(start, If, "", condition, p.suite(), p.nested(p.cases))
}

// matches returns the condition that a pattern stands for, which also assigns its names.
func (p *python) matches(start int, pattern, subject *Node) *Node {
	binary := func(operator string, left, right *Node) *Node { return p.node(start, Binary, operator, left, right) }
	number := func(n int) *Node { return p.node(start, Number, strconv.Itoa(n)) }
	switch {
	case pattern.Kind == Name && !slices.Contains([]string{"True", "False", "None"}, pattern.Text):
		return p.node(start, Block, "", p.declare(start, pattern.Text, subject), p.node(start, Name, "True"))
	case pattern.Kind == Name, pattern.Kind == String, pattern.Kind == Number, pattern.Kind == Member:
		return binary("==", subject, pattern)
	case pattern.Kind == Binary && pattern.Text == "|":
		return binary("or", p.matches(start, pattern.Kids[0], subject), p.matches(start, pattern.Kids[1], subject))
	case pattern.Kind != List:
		panic(mistake{})
	}
	items, length := pattern.Kids, p.node(start, Member, "length", subject)
	condition := binary("==", length, number(len(items)))
	if last := len(items) - 1; last >= 0 && items[last].Kind == Spread {
		rest := p.matches(start, items[last].Kids[0], p.node(start, Slice, "", subject, number(last), nil))
		items, condition = items[:last], binary("and", binary(">=", length, number(last)), rest)
	}
	for i, item := range items {
		condition = binary("and", condition, p.matches(start, item, p.node(start, Index, "", subject, number(i))))
	}
	return condition
}
