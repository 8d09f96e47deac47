package script

import (
	"prodgate/classifier/effect"
	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/lexicon"
)

const (
	// unrollBudget is the number of nodes after which loops are evaluated once, for any item.
	unrollBudget = 100_000
	// longestUnrolled is the longest count that is evaluated turn by turn.
	longestUnrolled = 32
)

// while goes turn by turn as long as a counter is known to be under its limit.
func (e *evaluator) while(condition, body *syntax.Node) {
	counts := condition != nil && condition.Kind == syntax.Binary && lexicon.Set("< <=").Has(condition.Text)
	holds := truthOf(e.evaluate(condition))
	for turn := 0; counts && holds == yes && turn < longestUnrolled && e.steps < unrollBudget; turn++ {
		e.evaluate(body)
		if !e.endTurn() {
			return
		}
		holds = truthOf(e.evaluate(condition))
	}
	if holds != no {
		e.repeat(effect.Unbounded, body, func() { e.evaluate(body) })
		e.endTurn()
	}
}

func (e *evaluator) loop(n *syntax.Node) {
	over := e.evaluate(n.Kids[1])
	if n.Text == "keys" && !isA[*object](over) {
		over = &list{items: []value{unknown}, repeats: e.sequence(over).count()}
	}
	if e.isPowerShell() {
		over = eachOption(over, func(v value) value { return asList(v) })
	}
	continues := false
	e.each(over, n.Kids[2], func(item value) {
		e.assign(n.Kids[0], item, true)
		e.evaluate(n.Kids[2])
		continues = e.flow == continued
	})
	if n.Text == "switch" && continues && e.flow == onward {
		e.flow = continued
	}
}

// each evaluates a turn for each item of a sequence. body is the turn's source, if any.
func (e *evaluator) each(over value, body *syntax.Node, turn func(value)) {
	sequence := e.sequence(over)
	items := sequence.possible()
	for i, item := range items {
		switch {
		case e.steps > unrollBudget && i < len(items)-1:
			rest := list{items: items[i:], repeats: sequence.repeats}
			e.repeat(rest.count(), body, func() { turn(oneOf(rest.items...)) })
			e.endTurn()
			return
		case sequence.repeats > 0:
			e.repeat(sequence.repeats, body, func() { turn(item) })
		default:
			turn(item)
		}
		if !e.endTurn() {
			return
		}
	}
}

// endTurn reports whether the loop goes on.
func (e *evaluator) endTurn() bool {
	goesOn := e.flow <= continued
	if e.flow <= broke {
		e.flow = onward
	}
	return goesOn
}

// repeat evaluates one turn that stands for any of times turns.
func (e *evaluator) repeat(times int, body *syntax.Node, turn func()) {
	e.forgetCounters(body, times > 0)
	outer := e.now
	e.now.times = effect.Multiply(outer.times, times)
	if times > 1 {
		e.now.loops++
	}
	e.perhaps(turn)
	e.now = outer
}

// forgetCounters makes unknown the numbers and flags that body assigns, since
// earlier turns may have done so. If it repeats, empty variables count too.
func (e *evaluator) forgetCounters(body *syntax.Node, repeats bool) {
	if body == nil || body.Kind == syntax.Call {
		return
	}
	if body.Kind == syntax.Assign && body.Kids[0] != nil && body.Kids[0].Kind == syntax.Name {
		if c := e.scope.find(body.Kids[0].Text); c != nil && (isA[int](c.value) || isA[bool](c.value) || repeats && (c.value == null{} || c.value == "")) {
			e.set(c, unknown)
		}
	}
	for _, kid := range body.Kids {
		e.forgetCounters(kid, repeats)
	}
}
