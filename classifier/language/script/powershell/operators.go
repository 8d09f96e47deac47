package powershell

import (
	"regexp"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/library"
	"prodgate/envdetect/view"
)

// OnOperator returns nil for an operator that works as in the other languages.
func (s *shell) OnOperator(operator string, left, right value) value {
	text, operand := script.Text(left), script.Text(right)
	switch operator {
	case "==", "!=":
		if script.Is[string](left) && script.Is[string](right) && view.Known(text+operand) {
			return strings.EqualFold(text, operand) == (operator == "==")
		}
	case "-like":
		return like(text, operand).Value()
	case "-match":
		holds, groups := s.Match(text, "(?i)"+operand)
		if holds != script.No {
			s.Set(s.Scope.Own("matches"), groups)
		}
		return holds.Value()
	case "-contains":
		return s.Contains(script.AsList(left), right).Value()
	case "-notlike", "-notmatch", "-notcontains":
		return script.TruthOf(s.OnOperator("-"+operator[len("-not"):], left, right)).Not().Value()
	case "-join":
		return script.JoinItems(script.AsList(left), operand)
	case "-split":
		if parts := script.AsList(right).Items; len(parts) > 0 && regexp.QuoteMeta(script.Text(parts[0])) == script.Text(parts[0]) {
			return script.Split(left, parts[0], len(parts) == 1)
		}
		return script.Derived(unknown, left)
	case "-replace":
		return script.Derived(unknown, left)
	case "-f":
		return script.BraceFormat(text, script.Positional(script.AsList(right).Items...))
	case "..":
		if last, isNumber := right.(int); isNumber && script.Is[int](left) {
			return s.Span(min(left.(int), last), max(left.(int), last)+1, 1)
		}
	}
	return nil
}

func like(text, wildcard string) script.Truth {
	return library.MatchesWildcard(strings.ToLower(text), strings.ToLower(wildcard))
}
