package script

import (
	"slices"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/view"
)

const (
	// unrollBudget is the number of nodes after which loops are evaluated once, for any item.
	unrollBudget = 100_000
	// longestUnrolled is the longest count that is evaluated turn by turn.
	longestUnrolled = 32
	// maxRounds bounds how often a loop is read again before what it still changes is unknown.
	maxRounds = 4
)

// while goes turn by turn for a first turn that is certain, and as long as a counter is known to be under its limit.
func (e *evaluator) while(condition, body *syntax.Node) {
	counts := condition != nil && condition.Kind == syntax.Binary && (condition.Text == "<" || condition.Text == "<=")
	holds := truthOf(e.evaluate(condition))
	turn := func() {
		e.until(continued, func() { e.evaluate(body) })
		if e.flow == onward {
			holds = truthOf(e.evaluate(condition))
		}
	}
	e.until(broke, func() {
		for i := 0; holds == yes && e.flow == onward && (i == 0 || counts) && i < longestUnrolled && e.steps < unrollBudget; i++ {
			turn()
		}
		if holds != no && e.flow == onward {
			e.repeat(effect.Unbounded, body, turn)
		}
	})
}

func (e *evaluator) loop(n *syntax.Node) {
	over := e.evaluate(n.Kids[1])
	if n.Text == "keys" && !isA[*object](over) {
		over = &list{items: []value{unknown}, repeats: e.sequence(over).count()}
	}
	turn := func(item value) {
		e.assign(n.Kids[0], item, true)
		e.evaluate(n.Kids[2])
	}
	if n.Text == "switch" { // a continue in it is the outer loop's
		e.until(broke, func() { turn(e.index(over, 0)) })
	} else {
		e.each(over, n.Kids[2], turn)
	}
}

// each evaluates a turn for each item of a sequence. body is the turn's source, if any.
func (e *evaluator) each(over value, body *syntax.Node, turn func(value)) {
	sequence := e.sequence(over)
	items := sequence.possible()
	take := func(item value) { e.until(continued, func() { turn(item) }) }
	e.until(broke, func() {
		for i := 0; i < len(items) && e.flow == onward; i++ {
			switch {
			case e.steps > unrollBudget && i < len(items)-1:
				rest := list{items: items[i:], repeats: sequence.repeats}
				e.repeat(rest.count(), body, func() { take(oneOf(rest.items...)) })
				return
			case sequence.repeats > 0:
				e.repeat(sequence.repeats, body, func() { take(items[i]) })
			case !sequence.isExact():
				e.perhaps(func() { take(items[i]) })
			default:
				take(items[i])
			}
		}
	})
}

// repeat evaluates a turn that stands for any of times turns, until another would show nothing new.
func (e *evaluator) repeat(times int, body *syntax.Node, turn func()) {
	e.forgetCounters(body, times > 0)
	outer := e.now
	defer func() { e.now = outer }()
	e.now.times = effect.Multiply(outer.times, times)
	if times <= 1 {
		e.perhaps(turn)
		return
	}
	e.now.loops++
	for round := 1; ; round++ {
		before := &junction{}
		e.arrive(before)
		e.perhaps(turn)
		e.pass(before)
		var unstable []*cell
		for c, old := range before.held {
			if old != nil && !covers(old, c.value) {
				unstable = append(unstable, c)
			}
		}
		if len(unstable) == 0 && e.view.Equal(before.view) || round > maxRounds || e.flow != onward {
			return
		}
		if e.now.again = true; round == maxRounds || e.steps > unrollBudget {
			round = maxRounds
			for _, c := range unstable {
				e.set(c, oneOf(c.value, unknown))
			}
		}
	}
}

// covers reports that a turn which has seen old would do nothing else with v.
func covers(old, v value) bool {
	return !slices.ContainsFunc(optionsOf(v), func(option value) bool {
		return !slices.ContainsFunc(optionsOf(old), func(seen value) bool { return alike(seen, option) })
	})
}

// alike compares by content, since each turn makes its objects anew.
func alike(seen, v value) bool {
	switch v := v.(type) {
	case string:
		return seen == v || seen == unknown && !view.Known(v)
	case int, bool, null:
		return seen == v || seen == unknown
	case *function:
		f, ok := seen.(*function)
		return ok && f.node == v.node
	case *external:
		x, ok := seen.(*external)
		return ok && x.name == v.name && x.firstCall().String() == v.firstCall().String()
	}
	return seen == v || textOf(seen) == textOf(v) && jsonOf(seen) == jsonOf(v)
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
