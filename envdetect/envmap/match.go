package envmap

import (
	"net/netip"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A list holds the entries of one kind. A pattern is filed under the plain text
// that it begins or ends with, so that few have to be tried.
type list struct {
	all                       []Entry
	exact, byPrefix, bySuffix map[string][]Entry
	// longest is the length of the longest prefix or suffix.
	longest int
}

func newList() *list {
	return &list{exact: map[string][]Entry{}, byPrefix: map[string][]Entry{}, bySuffix: map[string][]Entry{}}
}

func (l *list) add(kind target.Kind, entry Entry) {
	const special = `*?[]\`
	l.all = append(l.all, entry)
	index, key := l.exact, entry.Value
	if pattern := patternOf(kind, entry.Value); isPattern(pattern) {
		index, key = l.byPrefix, pattern[:strings.IndexAny(pattern, special)]
		if suffix := pattern[strings.LastIndexAny(pattern, special)+1:]; len(suffix) > len(key) {
			index, key = l.bySuffix, suffix
		}
		l.longest = max(l.longest, len(key))
	}
	index[key] = append(index[key], entry)
}

func patternOf(kind target.Kind, value string) string {
	if kind == target.Resource {
		return value + "*"
	}
	return value
}

// eachMatch visits the entries that cover value, the most specific first.
func (l *list) eachMatch(kind target.Kind, value string, visit func(Entry)) {
	for _, entry := range l.exact[value] {
		visit(entry)
	}
	for n := min(len(value), l.longest); n >= 0; n-- {
		for _, entries := range [...][]Entry{l.byPrefix[value[:n]], l.bySuffix[value[len(value)-n:]]} {
			for _, entry := range entries {
				if entry.Value == value || matches(patternOf(kind, entry.Value), value) {
					visit(entry)
				}
			}
		}
	}
}

// Match returns the entry that places a clue. Of several, that of the strictest
// environment wins, then one that is not weak. A Stage matches an environment's name.
func (m *Map) Match(clue target.Clue) (Entry, bool) {
	var best Entry
	consider := func(entry Entry) {
		lead := entry.Environment.rank() - best.Environment.rank()
		if best.Environment == nil || lead > 0 || lead == 0 && best.Weak && !entry.Weak {
			best = entry
		}
	}
	value := foldCase(clue.Kind, clue.Value)
	switch clue.Kind {
	case target.Resource:
		value = withoutScheme(value)
	case target.Stage:
		for _, environment := range m.Environments {
			if strings.EqualFold(environment.Name, value) {
				consider(environment.named)
			}
		}
	}
	if l := m.lists[clue.Kind]; l != nil {
		l.eachMatch(clue.Kind, value, consider)
	}
	if networks := m.Entries(target.Network); clue.Kind == target.Host && len(networks) > 0 {
		if address, err := netip.ParseAddr(value); err == nil {
			for _, entry := range networks {
				if entry.network.Contains(address.Unmap()) {
					consider(entry)
				}
			}
		}
	}
	return best, best.Environment != nil
}

// Protects returns the entry under protected that covers a resource's name, or
// the bucket that holds it. Case does not count.
func (m *Map) Protects(name string) (Entry, bool) {
	name = strings.ToLower(withoutScheme(name))
	var parts []string
	if !strings.ContainsAny(name, "-/ ") {
		parts = strings.Split(name, ".") // SQL's schema.table
	}
	for _, entry := range m.Protected {
		pattern := strings.ToLower(withoutScheme(entry.Value))
		covers := func(part string) bool { return matches(pattern, part) }
		if covers(name) || matches(pattern+"/*", name) || slices.ContainsFunc(parts, covers) {
			return entry, true
		}
	}
	return Entry{}, false
}

// Bills reports whether paid_apis lists the host.
func (m *Map) Bills(host string) bool {
	host = strings.ToLower(host)
	return slices.ContainsFunc(m.PaidAPIs, func(entry Entry) bool { return matches(entry.Value, host) })
}

// Allows reports whether allow lists the program, as typed in the view v. A bare
// name stands for that program in any folder; a relative path is taken from the
// map's folder, and from the folder where the request began.
func (m *Map) Allows(v view.View, program string) bool {
	if !view.Known(program) {
		return false
	}
	start, typed := v.Original(), filepath.ToSlash(v.Abs(program))
	return slices.ContainsFunc(m.Allowed, func(entry Entry) bool {
		if !strings.Contains(entry.Value, "/") {
			return matches(entry.Value, path.Base(typed))
		}
		listed := start.ExpandHome(entry.Value)
		return matches(filepath.ToSlash(start.Abs(listed)), typed) ||
			matches(filepath.ToSlash(start.Chdir(filepath.Dir(entry.File)).Abs(listed)), typed)
	})
}

func isPattern(value string) bool { return strings.ContainsAny(value, "*?[") }

// matches is path.Match, except that "*" crosses slashes too.
func matches(pattern, value string) bool {
	matched, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(value, "/", "\x00"))
	return matched || pattern == value
}

func withoutScheme(name string) string {
	if _, rest, ok := strings.Cut(name, "://"); ok {
		return rest
	}
	return name
}

func foldCase(kind target.Kind, value string) string {
	if kind == target.Host || kind == target.AzureSubscription {
		return strings.ToLower(value)
	}
	return value
}
