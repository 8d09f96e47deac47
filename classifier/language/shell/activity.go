package shell

import "slices"

// An activity is a function, an alias or a sourced file that is running.
type activity struct {
	kind activityKind
	name string
	args []string
}

type activityKind uint8

const (
	calling activityKind = iota
	aliasing
	sourcing
)

// turnsOf returns the runs of one function, alias or file that are under way, outermost first.
func (e *evaluator) turnsOf(kind activityKind, name string) (turns []activity) {
	for _, a := range e.active {
		if a.kind == kind && a.name == name {
			turns = append(turns, a)
		}
	}
	return turns
}

// enter notes that an activity starts. It refuses one that is already running
// twice over with the same arguments, since a further turn shows nothing new.
func (e *evaluator) enter(kind activityKind, name string, args []string) bool {
	same := slices.DeleteFunc(e.turnsOf(kind, name), func(a activity) bool { return !slices.Equal(a.args, args) })
	if len(same) >= 2 {
		return false
	}
	e.active = append(e.active, activity{kind, name, args})
	return true
}

func (e *evaluator) leave() { e.active = e.active[:len(e.active)-1] }

func (e *evaluator) inFunction() bool {
	return slices.ContainsFunc(e.active, func(a activity) bool { return a.kind == calling })
}
