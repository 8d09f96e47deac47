package script

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script/syntax"
)

// A pipe is where PowerShell's statements write.
type pipe struct {
	items *list
	fate  effect.Output
	// marker is the value of $env:PRODGATE_OK, which covers the next pipeline only.
	marker string
}

func (e *evaluator) powerShell(n *syntax.Node) value {
	switch n.Kind {
	case syntax.Output:
		v := e.optional(n.Kids[0])
		if e.pipe.fate == effect.Shown {
			e.show(n, v)
		} else {
			e.extend(e.pipe.items, asList(v))
		}
		return v
	case syntax.Capture:
		items := e.capture(effect.Kept, func() { e.evaluate(n.Kids[0]) })
		if n.Text == "@" {
			return items
		}
		return unwrap(items)
	}
	return e.pipeline(n.Kids)
}

func (e *evaluator) capture(fate effect.Output, run func()) *list {
	outer, items := e.pipe, e.newList()
	e.pipe.items, e.pipe.fate = items, fate
	run()
	e.pipe.items, e.pipe.fate = outer.items, outer.fate
	return items
}

// asList returns what v sends down a pipeline.
func asList(v value) *list {
	switch l, isList := v.(*list); {
	case isList:
		return l
	case !isGiven(v):
		return &list{}
	case v == unknown:
		return repeated(unknown)
	}
	return &list{items: []value{v}}
}

// unwrap returns the value of a pipeline's output: a lone item is not an array.
func unwrap(items *list) value {
	switch possible := items.possible(); {
	case len(possible) == 0:
		return null{}
	case len(possible) == 1 && (items.repeats == 0 || possible[0] == unknown):
		return possible[0]
	case items.repeats == 0 && !items.isExact() && len(possible) <= maxOptions:
		return oneOf(possible...)
	}
	return items
}

func (e *evaluator) pipeline(stages []*syntax.Node) value {
	outerOrigin, fate := e.inv.Origin, e.pipe.fate
	if marker := e.pipe.marker; marker != "" {
		e.inv.Origin, e.pipe.marker = &effect.Origin{Marker: marker, Parent: outerOrigin}, ""
	}
	var flowing value
	for i, stage := range stages {
		if stage.Kind != syntax.Command {
			flowing = e.evaluate(stage)
			continue
		}
		later := stages[i+1:]
		c := &command{evaluator: e, node: stage, input: flowing, onlyShown: fate == effect.Shown && !slices.ContainsFunc(later, isActive)}
		e.pipe.fate = fate
		if len(later) > 0 {
			e.pipe.fate = max(fate, effect.Piped)
		}
		flowing = cmp.Or[value](c.evaluateStage(), null{})
	}
	e.inv.Origin, e.pipe.fate = outerOrigin, fate
	return flowing
}

// isActive reports a stage that may do more with its input than pick from it and show it.
func isActive(stage *syntax.Node) bool {
	name := cmdletName(stage.Kids[0].Text)
	return !isPassive(name) && name != "where-object"
}

// linesOf returns output as a file or a program would get it.
func linesOf(v value) string {
	var text strings.Builder
	for _, item := range asList(v).possible() {
		if text.Len() < maxText {
			text.WriteString(textOf(item) + "\n")
		}
	}
	return text.String()
}
