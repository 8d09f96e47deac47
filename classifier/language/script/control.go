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

func (e *Evaluator) control(n *syntax.Node) Value {
	switch kids := n.Kids; n.Kind {
	case syntax.With:
		e.with(kids[:len(kids)-1], kids[len(kids)-1])
	case syntax.Block:
		return e.block(n)
	case syntax.If:
		then, otherwise := func() Value { return e.Optional(kids[1]) }, func() Value { return e.Optional(kids[2]) }
		holds := TruthOf(e.Evaluate(kids[0]))
		if holds == Maybe {
			return e.anyOf(then, otherwise)
		}
		e.decided = true
		if holds == Yes {
			return then()
		}
		return otherwise()
	case syntax.Loop:
		e.loop(n)
	case syntax.While:
		e.while(kids[0], kids[1])
	case syntax.Collect:
		outer := e.frame.emitted
		collected := e.NewList()
		e.frame.emitted = collected
		e.within(e.NewScope(e.Scope, blockScope), func() { e.Evaluate(kids[0]) })
		e.frame.emitted = outer
		return collected
	case syntax.Emit:
		if e.frame.managed != nil && e.frame.emitted == nil {
			e.frame.managed(e.Evaluate(kids[0]))
			return nil
		}
		if e.frame.emitted == nil {
			e.frame.emitted = &List{born: e.frame.began}
		}
		e.add(e.frame.emitted, e.Evaluate(kids[0]))
	case syntax.Try:
		e.try(kids[0], kids[1], kids[2:])
	case syntax.Return:
		e.frame.results = append(e.frame.results, OneOf(e.Optional(kids[0])))
		e.flow = max(e.flow, returned)
	case syntax.Jump:
		e.flow = continued
		if n.Text == "break" {
			e.flow = broke
		}
	case syntax.Raise:
		e.evaluateAll(kids)
		e.Fail()
	case syntax.Other, syntax.Entry, syntax.Spread, syntax.Keyword:
		e.evaluateAll(kids)
	default:
		return e.runtime.OnNode(n)
	}
	return nil
}

func (e *Evaluator) block(n *syntax.Node) (last Value) {
	outer := e.Scope
	if n.Text == "scope" {
		e.Scope = e.NewScope(outer, blockScope)
	}
	for i := 0; i < len(n.Kids) && e.flow == onward; i++ {
		last = e.Evaluate(n.Kids[i])
	}
	e.Scope = outer
	return last
}

// with takes a library's context manager to stand for what it gives.
func (e *Evaluator) with(items []*syntax.Node, body *syntax.Node) {
	if len(items) == 0 {
		e.Evaluate(body)
		return
	}
	var target *syntax.Node
	item := items[0]
	if item != nil && item.Kind == syntax.Assign {
		target, item = item.Kids[0], item.Kids[1]
	}
	unit, scope, frame, exits, mocked := e.Unit, e.Scope, e.frame, e.exits, e.mocked
	hasRun, ended := false, exited
	rest := func(given Value) {
		innerUnit, innerScope, innerFrame, innerExits := e.Unit, e.Scope, e.frame, e.exits
		e.Unit, e.Scope, e.frame, e.exits = unit, scope, frame, exits
		e.Assign(target, given, true)
		e.with(items[1:], body)
		hasRun, ended = true, min(ended, e.flow)
		e.Unit, e.Scope, e.frame, e.exits, e.flow = innerUnit, innerScope, innerFrame, innerExits, onward
	}
	if item != nil && item.Kind == syntax.Call && !slices.ContainsFunc(item.Kids[1:], isCall) {
		frame.offered = rest
	}
	manager := e.Evaluate(item)
	frame.offered = nil
	switch {
	case hasRun || e.flow == exited:
	case Field(manager, "__enter__") != nil:
		rest(e.Call(item, e.Member(manager, "__enter__"), Positional()))
		e.Call(body, e.Member(manager, "__exit__"), Positional(unknown, unknown, unknown))
	case Field(manager, "__aenter__") != nil:
		rest(e.Call(item, e.Member(manager, "__aenter__"), Positional()))
		e.Call(body, e.Member(manager, "__aexit__"), Positional(unknown, unknown, unknown))
	default:
		rest(manager)
	}
	e.flow, e.mocked = max(e.flow, ended), mocked
}

func isCall(n *syntax.Node) bool { return n != nil && n.Kind == syntax.Call }

func (e *Evaluator) try(body, always *syntax.Node, handlers []*syntax.Node) {
	if len(handlers) == 0 {
		e.Evaluate(body)
	} else {
		e.handle(body, handlers)
	}
	ended := e.flow
	e.flow = onward
	e.Evaluate(always)
	e.flow = max(e.flow, ended)
}

// handle evaluates body, and each handler from every point at which body may fail.
func (e *Evaluator) handle(body *syntax.Node, handlers []*syntax.Node) {
	failed, outer := &junction{}, e.failure
	e.failure, e.decided = failed, true
	e.Evaluate(body)
	if failed.since == 0 { // anything can fail somehow
		e.arrive(failed)
	}
	e.failure = outer
	e.pass(failed)
	ended := e.flow
	ways := []func() Value{func() Value { e.flow = ended; return nil }}
	for _, handler := range handlers {
		ways = append(ways, func() Value { e.resume(failed); return e.Evaluate(handler) })
	}
	e.flow = onward
	e.anyOf(ways...)
}
