package script

import (
	"regexp"
	"strings"

	"prodgate/envdetect/view"
)

// OnOperator returns nil for an operator that works as in the other languages.
func (s *shellState) OnOperator(operator string, left, right value) value {
	text, operand := textOf(left), textOf(right)
	switch operator {
	case "==", "!=":
		if isA[string](left) && isA[string](right) && view.Known(text+operand) {
			return strings.EqualFold(text, operand) == (operator == "==")
		}
	case "-like":
		return like(text, operand).value()
	case "-notlike":
		return like(text, operand).not().value()
	case "-match", "-notmatch":
		holds, groups := s.match(text, "(?i)"+operand)
		if holds != no {
			s.set(s.scope.own("matches"), groups)
		}
		if operator == "-notmatch" {
			holds = holds.not()
		}
		return holds.value()
	case "-contains":
		return s.contains(asList(left), right).value()
	case "-notcontains":
		return s.contains(asList(left), right).not().value()
	case "-join":
		return derived(joinItems(asList(left), operand), left)
	case "-split":
		if parts := asList(right).items; len(parts) > 0 && regexp.QuoteMeta(textOf(parts[0])) == textOf(parts[0]) {
			return split(left, parts[0], len(parts) == 1)
		}
		return derived(unknown, left)
	case "-replace":
		return derived(unknown, left)
	case "-f":
		return braceFormat(text, positional(asList(right).items...))
	case "..":
		if last, isNumber := right.(int); isNumber && isA[int](left) {
			return s.span(min(left.(int), last), max(left.(int), last)+1, 1)
		}
	}
	return nil
}

func like(text, wildcard string) truth {
	return matchesWildcard(strings.ToLower(text), strings.ToLower(wildcard))
}
