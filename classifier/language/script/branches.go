package script

import (
	"slices"

	"prodgate/envdetect/view"
)

// A history is what it takes to undo a branch, or to recall an earlier state.
type history struct {
	// clock orders the making of objects, the starts of branches and the arrivals at junctions.
	clock int
	trail []change
	// reached are the junctions that some way has arrived at, and that lie ahead.
	reached []*junction
	// exits are where continue, break and return lead, and failure is where an error does.
	exits   [exited]*junction
	failure *junction
	// decided reports that a condition was worked out since the nearest doubtful branch began.
	decided bool
	// growths counts how often loops have added to lists from outside them.
	growths int
}

// A change is an assignment that may have to be undone.
type change struct {
	cell   *Cell
	before Value
}

// Set assigns to a cell, so that a doubtful branch can undo it.
func (e *Evaluator) Set(c *Cell, v Value) {
	if e.now.branch > c.born && c.Value != v {
		e.trail = append(e.trail, change{c, c.Value})
	}
	e.write(c, v)
}

func (e *Evaluator) write(c *Cell, v Value) {
	for _, j := range e.reached {
		if c.born < j.since && c.Value != v {
			j.note(c)
		}
	}
	c.Value = v
}

// anyOf evaluates ways of which one runs, and joins what they leave behind.
func (e *Evaluator) anyOf(ways ...func() Value) Value {
	if e.flow != onward {
		return unknown
	}
	start, outcomes, least := e.View, make([]outcome, len(ways)), exited
	for i, way := range ways {
		outcomes[i] = e.branch(start, way)
		least = min(least, outcomes[i].flow)
	}
	// The others have ended the program, or wait at a junction further on.
	outcomes = slices.DeleteFunc(outcomes, func(o outcome) bool { return o.flow != least })
	e.flow, e.View = least, outcomes[0].view
	var result Value
	joined := map[*Cell]Value{}
	for _, o := range outcomes {
		result, e.View = OneOf(result, o.result), e.View.Merge(o.view)
		for c := range o.set {
			joined[c] = nil
		}
	}
	e.Charge(len(joined))
	for c, all := range joined {
		for _, o := range outcomes {
			v, isSet := o.set[c]
			if !isSet {
				v = c.Value
			}
			all = OneOf(all, c.orAbsent(v))
		}
		e.Set(c, all)
	}
	return result
}

// Perhaps evaluates something that may not run at all.
func (e *Evaluator) Perhaps(run func()) {
	e.anyOf(func() Value { return nil }, func() Value { run(); return nil })
}

// inEachCase is eachOption where use may change variables: each option is a branch.
func (e *Evaluator) inEachCase(v Value, use func(Value) Value) Value {
	c, isChoice := v.(*choice)
	if !isChoice {
		return use(v)
	}
	var ways []func() Value
	for _, option := range c.options {
		if IsGiven(option) {
			ways = append(ways, func() Value { return use(option) })
		}
	}
	if len(ways) == 1 {
		return ways[0]()
	}
	return e.anyOf(ways...)
}

// An outcome is what a branch would leave behind.
type outcome struct {
	result Value
	flow   flow
	view   view.View
	set    map[*Cell]Value
}

// branch evaluates run from the view start, and then undoes its assignments.
func (e *Evaluator) branch(start view.View, run func() Value) outcome {
	mark, mocked, outer, decided := len(e.trail), e.mocked, e.now.branch, e.decided
	e.clock++
	e.View, e.flow, e.now.branch, e.decided = start, onward, e.clock, false
	left := outcome{result: run()}
	left.flow, left.view = e.flow, e.View
	e.wait()
	changes := e.trail[mark:]
	if len(changes) > 0 {
		left.set = map[*Cell]Value{}
	}
	for _, made := range changes {
		left.set[made.cell] = made.cell.Value
	}
	for _, undone := range slices.Backward(changes) {
		e.write(undone.cell, undone.before)
	}
	e.trail, e.mocked, e.now.branch, e.decided = e.trail[:mark], mocked, outer, decided
	return left
}
