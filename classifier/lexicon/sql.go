package lexicon

import "strings"

// IsSQL reports whether text begins as a statement of SQL does, and as a sentence hardly would.
func IsSQL(text string) bool {
	const (
		head        = 200
		objects Set = "table database schema index view materialized user role function trigger sequence extension keyspace unique or system"
	)
	text = strings.TrimSpace(text)
	if !strings.ContainsAny(text, " \t\n") {
		return false
	}
	words := strings.Fields(strings.ToLower(text[:min(len(text), head)]))
	if len(words) < 2 {
		return false
	}
	switch words[0] {
	case "select", "truncate", "begin;":
		return true
	case "show", "describe", "explain":
		return strings.HasPrefix(text, strings.ToUpper(words[0]))
	case "drop", "create", "alter":
		return objects.Has(words[1])
	case "use":
		return strings.Contains(strings.Join(words[:min(len(words), 3)], " "), ";")
	case "insert", "merge", "replace":
		return words[1] == "into"
	case "delete":
		return words[1] == "from"
	case "update":
		return Set("set").HasAny(words[:min(len(words), 5)]...)
	case "with":
		return len(words) > 2 && Set("as as(").HasAny(words[2:min(len(words), 4)]...)
	case "grant", "revoke":
		return Set("on").HasAny(words...)
	}
	return false
}
