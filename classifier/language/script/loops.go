package script

import (
	"slices"
	"strings"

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

// while goes turn by turn for as long as the next is certain, but only once if it always is.
func (e *Evaluator) while(condition, body *syntax.Node) {
	counts := condition != nil && !strings.EqualFold(condition.Text, "true") && condition.Kind != syntax.Number
	test := func() Truth {
		v := e.Evaluate(condition)
		if l, isList := v.(*List); isList && len(l.Items) == 0 {
			return No
		}
		return TruthOf(v)
	}
	holds := test()
	turn := func() {
		e.until(continued, func() { e.Evaluate(body) })
		if e.flow == onward {
			holds = test()
		}
	}
	e.until(broke, func() {
		for i := 0; holds == Yes && e.flow == onward && (i == 0 || counts) && i < longestUnrolled && e.steps < unrollBudget; i++ {
			turn()
		}
		if holds != No && e.flow == onward {
			e.Repeat(effect.Unbounded, body, turn)
		}
	})
}

func (e *Evaluator) loop(n *syntax.Node) {
	over := e.Evaluate(n.Kids[1])
	if o, isObject := over.(*Object); n.Text == "keys" && isObject {
		over = e.KeysOf(o)
	} else if n.Text == "keys" {
		over = &List{Items: []Value{unknown}, Repeats: e.Sequence(over).count()}
	}
	turn := func(item Value) {
		e.Assign(n.Kids[0], item, true)
		e.Evaluate(n.Kids[2])
	}
	if n.Text == "switch" { // a continue in it is the outer loop's
		e.until(broke, func() { turn(e.Index(over, 0)) })
	} else {
		e.Each(over, n.Kids[2], turn)
	}
}

// Each evaluates a turn for each item of a sequence. body is the turn's source, if any.
func (e *Evaluator) Each(over Value, body *syntax.Node, turn func(Value)) {
	sequence := e.Sequence(over)
	items := sequence.Possible()
	take := func(item Value) { e.until(continued, func() { turn(item) }) }
	e.until(broke, func() {
		for i := 0; i < len(items) && e.flow == onward; i++ {
			switch {
			case e.steps > unrollBudget && i < len(items)-1:
				rest := List{Items: items[i:], Repeats: sequence.Repeats}
				e.Repeat(rest.count(), body, func() { take(OneOf(rest.Items...)) })
				return
			case sequence.Repeats > 0:
				e.Repeat(sequence.Repeats, body, func() { take(items[i]) })
			case !sequence.IsExact():
				e.Perhaps(func() { take(items[i]) })
			default:
				take(items[i])
			}
		}
		if all := sequence.Possible(); len(all) > len(items) && e.flow == onward { // the turns have added to it
			e.Repeat(effect.Unbounded, body, func() { take(OneOf(all[len(items):]...)) })
		}
	})
}

// Repeat evaluates a turn that stands for any of times turns, until another would show nothing new.
func (e *Evaluator) Repeat(times int, body *syntax.Node, turn func()) {
	e.forgetCounters(body, times > 0)
	outer := e.now
	defer func() { e.now = outer }()
	e.now.times = effect.Multiply(outer.times, times)
	if times <= 1 {
		e.Perhaps(turn)
		return
	}
	e.now.loops++
	for round := 1; ; round++ {
		before, growths := &junction{}, e.growths
		e.arrive(before)
		e.Perhaps(turn)
		e.pass(before)
		var unstable []*Cell
		for c, old := range before.held {
			if old != nil && !e.covers(old, c.Value, 0) {
				unstable = append(unstable, c)
			}
		}
		isStable := len(unstable) == 0 && e.growths == growths && e.View.Equal(before.view)
		if isStable || round > maxRounds || e.flow != onward {
			return
		}
		e.now.again = true
		if round == maxRounds || e.steps > unrollBudget {
			round = maxRounds
			for _, c := range unstable {
				e.Set(c, OneOf(c.Value, unknown))
			}
		}
	}
}

// covers reports that a turn which has seen old would do nothing else with v.
func (e *Evaluator) covers(old, v Value, depth int) bool {
	return old == v || depth == maxValueDepth || !slices.ContainsFunc(OptionsOf(v), func(option Value) bool {
		return !slices.ContainsFunc(OptionsOf(old), func(seen Value) bool { return e.alike(seen, option, depth+1) })
	})
}

// alike compares by content, since each turn makes its objects anew.
func (e *Evaluator) alike(seen, v Value, depth int) bool {
	if e.Charge(1); seen == v || e.spent {
		return true
	}
	sameItems := func(a, b []Value) bool {
		return slices.EqualFunc(a, b, func(a, b Value) bool { return e.covers(a, b, depth) })
	}
	switch v := v.(type) {
	case string:
		return seen == unknown && !view.Known(v)
	case int, bool, Null:
		return seen == unknown
	case *Function:
		f, ok := seen.(*Function)
		return ok && f.Node == v.Node
	case *External:
		x, ok := seen.(*External)
		return ok && x.Name == v.Name && sameItems(x.FirstCall().Positional, v.FirstCall().Positional) &&
			e.covers(x.FirstCall().Named, v.FirstCall().Named, depth)
	case *List:
		l, ok := seen.(*List)
		return ok && sameItems(l.Items, v.Items)
	case *Object:
		o, ok := seen.(*Object)
		sameEntry := func(a, b slot) bool { return a.key == b.key && e.covers(a.Value, b.Value, depth) }
		return ok && slices.EqualFunc(o.slots, v.slots, sameEntry)
	}
	return false
}

// forgetCounters makes unknown the numbers and flags that body assigns, since
// earlier turns may have done so. If it repeats, empty variables count too.
func (e *Evaluator) forgetCounters(body *syntax.Node, repeats bool) {
	if body == nil || body.Kind == syntax.Call {
		return
	}
	if body.Kind == syntax.Assign && body.Kids[0] != nil && body.Kids[0].Kind == syntax.Name {
		if c := e.Scope.Find(body.Kids[0].Text); c != nil &&
			(Is[int](c.Value) || Is[bool](c.Value) || repeats && (c.Value == Null{} || c.Value == "")) {
			e.Set(c, unknown)
		}
	}
	kids := body.Kids
	if body.Kind == syntax.Assign { // the value of += holds the target too
		kids = kids[1:2]
	}
	for _, kid := range kids {
		e.forgetCounters(kid, repeats)
	}
}
