package powershell

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/syntax"
)

// A pipe is where PowerShell's statements write.
type pipe struct {
	items *list
	fate  effect.Output
	// marker is the value of $env:PRODGATE_OK, which covers the next pipeline only.
	marker string
}

// OnNode implements script.Runtime.
func (s *shell) OnNode(n *syntax.Node) value {
	switch n.Kind {
	case syntax.Output:
		v := s.Optional(n.Kids[0])
		if s.pipe.fate == effect.Shown {
			s.Show(n, v)
		} else {
			s.Extend(s.pipe.items, script.AsList(v))
		}
		return v
	case syntax.Capture:
		items := s.capture(effect.Kept, func() { s.Evaluate(n.Kids[0]) })
		if n.Text == "@" {
			return items
		}
		return unwrap(items)
	case syntax.Pipeline:
		return s.pipeline(n.Kids)
	}
	return s.Session.OnNode(n)
}

func (s *shell) capture(fate effect.Output, run func()) *list {
	outer, items := s.pipe, s.NewList()
	s.pipe.items, s.pipe.fate = items, fate
	run()
	s.pipe.items, s.pipe.fate = outer.items, outer.fate
	return items
}

// unwrap returns the value of a pipeline's output: a lone item is not an array.
func unwrap(items *list) value {
	switch possible := items.Possible(); {
	case len(possible) == 0:
		return null{}
	case len(possible) == 1 && (items.Repeats == 0 || possible[0] == unknown):
		return possible[0]
	case items.Repeats == 0 && !items.IsExact() && len(possible) <= script.MaxOptions:
		return script.OneOf(possible...)
	}
	return items
}

func (s *shell) pipeline(stages []*syntax.Node) value {
	outerOrigin, fate := s.Inv.Origin, s.pipe.fate
	if marker := s.pipe.marker; marker != "" {
		s.Inv.Origin, s.pipe.marker = &effect.Origin{Marker: marker, Parent: outerOrigin}, ""
	}
	var flowing value
	for i, stage := range stages {
		if stage.Kind != syntax.Command {
			flowing = s.Evaluate(stage)
			continue
		}
		later := stages[i+1:]
		c := &command{shell: s, node: stage, input: flowing, onlyShown: fate == effect.Shown && !slices.ContainsFunc(later, isActive)}
		s.pipe.fate = fate
		if len(later) > 0 {
			s.pipe.fate = max(fate, effect.Piped)
		}
		flowing = cmp.Or[value](c.evaluateStage(), null{})
	}
	s.Inv.Origin, s.pipe.fate = outerOrigin, fate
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
	for _, item := range script.AsList(v).Possible() {
		if text.Len() < script.MaxText {
			text.WriteString(script.Text(item) + "\n")
		}
	}
	return text.String()
}
