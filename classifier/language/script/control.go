package script

import (
	"slices"

	"prodgate/classifier/language/script/syntax"
)

// A flow says why statements are being passed over.
type flow uint8

const (
	onward flow = iota
	continued
	broke
	returned
	exited
)

func (e *evaluator) control(n *syntax.Node) value {
	switch kids := n.Kids; n.Kind {
	case syntax.With:
		e.with(kids[:len(kids)-1], kids[len(kids)-1])
	case syntax.Block:
		return e.block(n)
	case syntax.If:
		then, otherwise := func() value { return e.optional(kids[1]) }, func() value { return e.optional(kids[2]) }
		holds := truthOf(e.evaluate(kids[0]))
		if holds == maybe {
			return e.anyOf(then, otherwise)
		}
		if e.decided = true; holds == yes {
			return then()
		}
		return otherwise()
	case syntax.Loop:
		e.loop(n)
	case syntax.While:
		e.while(kids[0], kids[1])
	case syntax.Collect:
		outer := e.frame.emitted
		collected := e.newList()
		e.frame.emitted = collected
		e.within(e.newScope(e.scope, blockScope), func() { e.evaluate(kids[0]) })
		e.frame.emitted = outer
		return collected
	case syntax.Emit:
		if e.frame.emitted == nil {
			e.frame.emitted = &list{born: e.frame.began}
		}
		e.add(e.frame.emitted, e.evaluate(kids[0]))
	case syntax.Try:
		e.try(kids[0], kids[1], kids[2:])
	case syntax.Return:
		e.frame.results = append(e.frame.results, oneOf(e.optional(kids[0])))
		e.flow = max(e.flow, returned)
	case syntax.Jump:
		e.flow = continued
		if n.Text == "break" {
			e.flow = broke
		}
	case syntax.Raise:
		e.evaluateAll(kids)
		e.fail()
	case syntax.Other, syntax.Entry, syntax.Spread, syntax.Keyword:
		e.evaluateAll(kids)
	default:
		return e.runtime.OnNode(n)
	}
	return nil
}

func (e *evaluator) block(n *syntax.Node) (last value) {
	outer := e.scope
	if n.Text == "scope" {
		e.scope = e.newScope(outer, blockScope)
	}
	for i := 0; i < len(n.Kids) && e.flow == onward; i++ {
		last = e.evaluate(n.Kids[i])
	}
	e.scope = outer
	return last
}

// with takes a library's context manager to stand for what it gives.
func (e *evaluator) with(items []*syntax.Node, body *syntax.Node) {
	mocked := e.mocked
	var exits []value
	for _, item := range items {
		var target *syntax.Node
		if item != nil && item.Kind == syntax.Assign {
			target, item = item.Kids[0], item.Kids[1]
		}
		v := e.evaluate(item)
		for _, names := range [][2]string{{"__enter__", "__exit__"}, {"__aenter__", "__aexit__"}} {
			if field(v, names[0]) != nil {
				exits, v = append(exits, e.member(v, names[1])), e.call(item, e.member(v, names[0]), positional())
			}
		}
		e.assign(target, v, true)
	}
	e.evaluate(body)
	ended := e.flow
	e.flow = onward
	for _, exit := range slices.Backward(exits) {
		e.call(body, exit, positional(unknown, unknown, unknown))
	}
	e.flow, e.mocked = max(e.flow, ended), mocked
}

func (e *evaluator) try(body, always *syntax.Node, handlers []*syntax.Node) {
	if len(handlers) == 0 {
		e.evaluate(body)
	} else {
		e.handle(body, handlers)
	}
	ended := e.flow
	e.flow = onward
	e.evaluate(always)
	e.flow = max(e.flow, ended)
}

// handle evaluates body, and each handler from every point at which body may fail.
func (e *evaluator) handle(body *syntax.Node, handlers []*syntax.Node) {
	failed, outer := &junction{}, e.failure
	e.failure, e.decided = failed, true
	e.evaluate(body)
	if failed.since == 0 { // anything can fail somehow
		e.arrive(failed)
	}
	e.failure = outer
	e.pass(failed)
	ended := e.flow
	ways := []func() value{func() value { e.flow = ended; return nil }}
	for _, handler := range handlers {
		ways = append(ways, func() value { e.resume(failed); return e.evaluate(handler) })
	}
	e.flow = onward
	e.anyOf(ways...)
}
