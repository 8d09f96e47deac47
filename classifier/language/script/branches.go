package script

import (
	"slices"

	"prodgate/envdetect/view"
)

// A change is an assignment that may have to be undone.
type change struct {
	cell   *cell
	before value
}

// set notes the old value if a doubtful branch has begun since the cell's owner was made.
func (e *evaluator) set(c *cell, v value) {
	if e.now.doubts > c.doubts && c.value != v {
		e.trail = append(e.trail, change{c, c.value})
	}
	c.value = v
}

// either evaluates two branches of which one runs, and joins what they leave behind.
func (e *evaluator) either(first, second func() value) value {
	start := e.view
	e.now.doubts++
	a, b := e.branch(start, first), e.branch(start, second)
	e.now.doubts--
	// What a function sets before it returns lasts; nothing outlasts an exit.
	e.flow = min(a.flow, b.flow)
	switch {
	case a.flow == exited:
		a.view, a.set = b.view, b.set
	case b.flow == exited:
		b.view, b.set = a.view, a.set
	}
	e.view = a.view.Merge(b.view)
	e.charge(len(a.set) + len(b.set))
	for c, v := range b.set {
		if _, inBoth := a.set[c]; !inBoth {
			e.set(c, oneOf(c.value, v))
		}
	}
	for c, v := range a.set {
		other, inBoth := b.set[c]
		if !inBoth {
			other = c.value
		}
		e.set(c, oneOf(v, other))
	}
	return oneOf(a.result, b.result)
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
	mark, mocked := len(e.trail), e.mocked
	e.view, e.flow = start, onward
	left := outcome{result: run()}
	left.flow, left.view = e.flow, e.view
	changes := e.trail[mark:]
	if len(changes) > 0 {
		left.set = map[*cell]value{}
	}
	for _, made := range changes {
		left.set[made.cell] = made.cell.value
	}
	for _, undone := range slices.Backward(changes) {
		undone.cell.value = undone.before
	}
	e.trail, e.mocked = e.trail[:mark], mocked
	return left
}

// perhaps evaluates something that may not run at all.
func (e *evaluator) perhaps(run func()) {
	e.either(func() value { return nil }, func() value { run(); return nil })
}
