package script

import (
	"slices"

	"prodgate/envdetect/view"
)

// A junction is a place that several ways lead to: the end of a function or a
// loop, or an error handler. It keeps the states in which they arrived while
// the evaluator goes on along another.
type junction struct {
	// since is the clock at the last arrival, or 0 before the first.
	since int
	view  view.View
	// held gives, for the cells that were assigned after an arrival, their values at the arrivals.
	held map[*Cell]Value
	// changed are the cells that were assigned since the last one.
	changed []*Cell
}

func (j *junction) note(c *Cell) {
	if _, isHeld := j.held[c]; !isHeld {
		j.held[c] = c.orAbsent(c.Value)
	}
	j.changed = append(j.changed, c)
}

// arrive adds the present state to j, which may be nil.
func (e *Evaluator) arrive(j *junction) {
	if j == nil {
		return
	}
	if j.since == 0 {
		j.view, j.held, e.reached = e.View, map[*Cell]Value{}, append(e.reached, j)
	}
	for _, c := range j.changed {
		j.held[c] = OneOf(j.held[c], c.orAbsent(c.Value))
	}
	e.clock++
	j.since, j.view, j.changed = e.clock, j.view.Merge(e.View), j.changed[:0]
}

// wait leaves the present state at the junction that a continue, a break or a return is heading for.
func (e *Evaluator) wait() {
	if e.flow != onward && e.flow != exited {
		e.arrive(e.exits[e.flow])
	}
}

// pass stops following the changes for j.
func (e *Evaluator) pass(j *junction) {
	e.reached = slices.DeleteFunc(e.reached, func(other *junction) bool { return other == j })
}

// resume goes on from all the states that arrived at j.
func (e *Evaluator) resume(j *junction) {
	e.View, e.flow = j.view, onward
	e.Charge(len(j.held))
	for c, v := range j.held {
		if v != nil {
			e.Set(c, v)
		}
	}
}

// until evaluates run, which a flow of that kind leaves early.
func (e *Evaluator) until(caught flow, run func()) {
	end, outer := &junction{}, e.exits[caught]
	e.exits[caught] = end
	run()
	e.exits[caught] = outer
	if e.flow == caught {
		e.flow = onward
	}
	if end.since == 0 {
		return
	}
	if e.flow == onward {
		e.arrive(end)
	}
	e.wait()
	e.pass(end)
	e.resume(end)
}

// untilReturn evaluates the body of a function or a module, which no break leaves.
func (e *Evaluator) untilReturn(run func()) {
	outer := e.exits
	e.until(returned, func() {
		e.exits[continued], e.exits[broke] = e.exits[returned], e.exits[returned]
		run()
		if e.flow != exited {
			e.flow = onward
		}
	})
	e.exits = outer
}

// MayFail marks a point from which an error may lead to the nearest handler.
func (e *Evaluator) MayFail() { e.arrive(e.failure) }

// IsTrying reports that an error would be handled.
func (e *Evaluator) IsTrying() bool { return e.failure != nil }

// Fail raises an error, or exits with one. That ends only a way that was in doubt,
// since a check that certainly fails here may well pass in the real shell.
func (e *Evaluator) Fail() {
	e.MayFail()
	if !e.decided {
		e.flow = exited
	}
}

// Exit ends the program with success.
func (e *Evaluator) Exit() { e.flow = exited }

// HasExited reports that nothing more is evaluated.
func (e *Evaluator) HasExited() bool { return e.flow == exited }

// Revive goes on after an exit that ended only a test, a command or a script.
func (e *Evaluator) Revive() { e.flow = onward }
