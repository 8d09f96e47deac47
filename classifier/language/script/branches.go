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
}

// A change is an assignment that may have to be undone.
type change struct {
	cell   *cell
	before value
}

// set assigns to a cell, so that a doubtful branch can undo it.
func (e *evaluator) set(c *cell, v value) {
	if e.now.branch > c.born && c.value != v {
		e.trail = append(e.trail, change{c, c.value})
	}
	e.write(c, v)
}

func (e *evaluator) write(c *cell, v value) {
	for _, j := range e.reached {
		if c.born < j.since && c.value != v {
			j.note(c)
		}
	}
	c.value = v
}

// anyOf evaluates ways of which one runs, and joins what they leave behind.
func (e *evaluator) anyOf(ways ...func() value) value {
	if e.flow != onward {
		return unknown
	}
	start, outcomes, least := e.view, make([]outcome, len(ways)), exited
	for i, way := range ways {
		outcomes[i] = e.branch(start, way)
		least = min(least, outcomes[i].flow)
	}
	// The others have ended the program, or wait at a junction further on.
	outcomes = slices.DeleteFunc(outcomes, func(o outcome) bool { return o.flow != least })
	e.flow, e.view = least, outcomes[0].view
	var result value
	joined := map[*cell]value{}
	for _, o := range outcomes {
		result, e.view = oneOf(result, o.result), e.view.Merge(o.view)
		for c := range o.set {
			joined[c] = nil
		}
	}
	e.charge(len(joined))
	for c, all := range joined {
		for _, o := range outcomes {
			v, isSet := o.set[c]
			if !isSet {
				v = c.value
			}
			all = oneOf(all, c.orAbsent(v))
		}
		e.set(c, all)
	}
	return result
}

// perhaps evaluates something that may not run at all.
func (e *evaluator) perhaps(run func()) {
	e.anyOf(func() value { return nil }, func() value { run(); return nil })
}

// inEachCase is eachOption where use may change variables: each option is a branch.
func (e *evaluator) inEachCase(v value, use func(value) value) value {
	c, isChoice := v.(*choice)
	if !isChoice {
		return use(v)
	}
	var ways []func() value
	for _, option := range c.options {
		if isGiven(option) {
			ways = append(ways, func() value { return use(option) })
		}
	}
	if len(ways) == 1 {
		return ways[0]()
	}
	return e.anyOf(ways...)
}

// An outcome is what a branch would leave behind.
type outcome struct {
	result value
	flow   flow
	view   view.View
	set    map[*cell]value
}

// branch evaluates run from the view start, and then undoes its assignments.
func (e *evaluator) branch(start view.View, run func() value) outcome {
	mark, mocked, outer, decided := len(e.trail), e.mocked, e.now.branch, e.decided
	e.clock++
	e.view, e.flow, e.now.branch, e.decided = start, onward, e.clock, false
	left := outcome{result: run()}
	left.flow, left.view = e.flow, e.view
	e.wait()
	changes := e.trail[mark:]
	if len(changes) > 0 {
		left.set = map[*cell]value{}
	}
	for _, made := range changes {
		left.set[made.cell] = made.cell.value
	}
	for _, undone := range slices.Backward(changes) {
		e.write(undone.cell, undone.before)
	}
	e.trail, e.mocked, e.now.branch, e.decided = e.trail[:mark], mocked, outer, decided
	return left
}
