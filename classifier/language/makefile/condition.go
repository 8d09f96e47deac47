package makefile

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// A condition is one open ifeq or its kin.
type condition struct {
	// holds is about the current branch, and taken about all the earlier ones.
	holds, taken effect.Status
	line         *line
	// otherwise marks a plain else after a branch that may have been taken.
	otherwise bool
}

// conditions are those around a line, outermost first.
type conditions []condition

func (open conditions) any(holds effect.Status) bool {
	return slices.ContainsFunc(open, func(c condition) bool { return c.holds == holds })
}

// onlyDoubt returns the one condition that cannot be worked out, if there is just one.
func (open conditions) onlyDoubt() condition {
	at := slices.IndexFunc(open, func(c condition) bool { return c.holds == effect.Either })
	if at < 0 || open[at+1:].any(effect.Either) {
		return condition{}
	}
	return open[at]
}

// branch handles a conditional directive, and reports whether l was one.
func (m *run) branch(open *conditions, l *line) bool {
	last := len(*open) - 1
	switch {
	case strings.HasPrefix(l.operator, "if"):
		holds := effect.Fails
		if !open.any(effect.Fails) {
			holds = m.test(l.operator, l.value)
		}
		*open = append(*open, condition{holds: holds, taken: holds, line: l})
	case l.operator == "else" && last >= 0:
		holds, top := effect.Succeeds, &(*open)[last]
		if next := classify(l.value); strings.HasPrefix(next.operator, "if") {
			holds = m.test(next.operator, next.value)
		}
		switch {
		case top.taken == effect.Succeeds || holds == effect.Fails:
			top.holds = effect.Fails
		case top.taken == effect.Either:
			top.holds, top.otherwise = effect.Either, holds == effect.Succeeds
		default:
			top.holds, top.taken = holds, holds
		}
	case l.operator == "endif" && last >= 0:
		*open = (*open)[:last]
	default:
		return false
	}
	return true
}

func (m *run) test(operator, operands string) effect.Status {
	var left, right string
	operands = strings.TrimSpace(operands)
	switch {
	case strings.HasSuffix(operator, "def"):
		defined, _ := m.lookUp(strings.TrimSpace(m.expand(operands)))
		left = defined.value
	case strings.HasPrefix(operands, "(") && strings.HasSuffix(operands, ")"):
		args := append(arguments(operands[1:len(operands)-1], 2), "")
		left, right = m.expand(strings.TrimSpace(args[0])), m.expand(strings.TrimSpace(args[1]))
	case len(operands) > 0:
		left, right, _ = strings.Cut(operands[1:], operands[:1])
		left, right = m.expand(left), m.expand(strings.Trim(right, ` "'`))
	}
	switch {
	case !view.Known(left + right):
		return effect.Either
	case left == right == (operator == "ifeq" || operator == "ifndef"):
		return effect.Succeeds
	}
	return effect.Fails
}
