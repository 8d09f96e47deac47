package ansible

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
)

// subscripted matches a term of Ansible's host patterns such as web[0] or web[1:3].
var subscripted = lazy.Regexp(`[^,:\s\[\]]+\[[-0-9:]+\]`)

// patternTerms splits "web:db:&eu:!canary" or "web,db".
func patternTerms(pattern string) []string {
	if !strings.HasPrefix(pattern, "~") && strings.Contains(pattern, "[") {
		// All of a group stands for a slice of it, and so a slice excludes nothing.
		pattern = subscripted().ReplaceAllStringFunc(pattern, func(term string) string {
			if group, _, _ := strings.Cut(term, "["); !strings.HasPrefix(group, "!") {
				return group
			}
			return ""
		})
	}
	separator := ":"
	if strings.Contains(pattern, ",") {
		separator = ","
	}
	var terms []string
	for term := range strings.SplitSeq(pattern, separator) {
		if term = strings.TrimSpace(term); term != "" {
			terms = append(terms, term)
		}
	}
	return terms
}

// A chooser reports whether it may choose the host that has these names, its groups' included.
type chooser func(names []string) bool

// chooserOf reads a pattern once, for all the hosts of an inventory.
func chooserOf(pattern string) chooser {
	var wanted, required, excluded []chooser
	for _, term := range patternTerms(pattern) {
		switch matches := matcherOf(strings.ReplaceAll(strings.TrimLeft(term, "!&"), view.Unknown, "*")); term[0] {
		case '!':
			if view.Known(term) {
				excluded = append(excluded, matches)
			}
		case '&':
			required = append(required, matches)
		default:
			wanted = append(wanted, matches)
		}
	}
	return func(names []string) bool {
		return (wanted == nil || anyChooses(wanted, names)) && !anyChooses(excluded, names) &&
			!slices.ContainsFunc(required, func(matches chooser) bool { return !matches(names) })
	}
}

func anyChooses(choosers []chooser, names []string) bool {
	return slices.ContainsFunc(choosers, func(chooses chooser) bool { return chooses(names) })
}

func matcherOf(term string) chooser {
	if expression, ok := strings.CutPrefix(term, "~"); ok {
		compiled, err := regexp.Compile("^(?:" + expression + ")")
		return func(names []string) bool { return err != nil || slices.ContainsFunc(names, compiled.MatchString) }
	}
	switch {
	case term == "all":
		return func([]string) bool { return true }
	case !strings.ContainsAny(term, "*?["):
		return func(names []string) bool { return slices.Contains(names, term) }
	}
	return func(names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			matched, _ := path.Match(term, name)
			return matched
		})
	}
}
