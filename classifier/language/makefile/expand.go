package makefile

import (
	"slices"
	"strings"

	"prodgate/envdetect/view"
)

const (
	// maxDepth ends a variable that refers to itself.
	maxDepth = 40
	// maxExpansion is the size past which an expansion is unknown.
	maxExpansion = 1 << 20
)

// lookUp returns a variable of the makefile, or else of the environment.
func (m *run) lookUp(name string) (variable, bool) {
	if v, ok := m.variables[name]; ok {
		return v, true
	}
	if value, ok := m.inv.View.LookupEnv(name); ok && name != "SHELL" {
		return variable{value: value, simple: true, exported: true}, true
	}
	if value, ok := builtIn[name]; ok {
		return variable{value: value, simple: true}, true
	}
	if !view.Known(name) || m.inv.View.UnreadVariables() != "" {
		return variable{value: view.Unknown, simple: true}, false
	}
	return variable{}, false
}

var builtIn = map[string]string{"MAKE": "make", "RM": "rm -f", "CC": "cc", "CXX": "g++", "AR": "ar", "SHELL": "/bin/sh"}

func (m *run) valueOf(name string) string {
	v, _ := m.lookUp(name)
	if len(v.options) > 0 && len(m.undecided) < maxOptions && !slices.Contains(m.undecided, name) {
		m.undecided = append(m.undecided, name)
	}
	if v.simple {
		return v.value
	}
	return m.expand(v.value)
}

func (m *run) expand(text string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	m.depth++
	if m.depth > maxDepth || !m.walk.Spend(1+len(text)>>8) {
		m.depth--
		return view.Unknown
	}
	defer func() { m.depth-- }()
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "$")
		out.WriteString(before)
		if out.Len() > maxExpansion {
			return view.Unknown
		} else if !found || rest == "" {
			m.walk.Spend(out.Len() >> 9)
			return out.String()
		}
		switch end := closing(rest); {
		case rest[0] == '$':
			out.WriteByte('$')
			text = rest[1:]
		case end > 0:
			out.WriteString(m.reference(rest[1:end]))
			text = rest[end+1:]
		default:
			out.WriteString(m.valueOf(rest[:1]))
			text = rest[1:]
		}
	}
}

// closing returns where the bracket that text begins with ends, or 0.
func closing(text string) int {
	kind := strings.IndexByte("({", text[0])
	for i, depth := 0, 0; kind >= 0 && i < len(text); i++ {
		switch text[i] {
		case text[0]:
			depth++
		case ")}"[kind]:
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return 0
}

// arguments splits a function's text into at most limit arguments.
func arguments(text string, limit int) []string {
	var args []string
	start, depth := 0, 0
	for i := range len(text) {
		switch text[i] {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		case ',':
			if depth == 0 && len(args)+1 != limit {
				args, start = append(args, text[start:i]), i+1
			}
		}
	}
	return append(args, text[start:])
}

func (m *run) reference(text string) string {
	if at := strings.IndexAny(text, " \t"); at > 0 && !strings.ContainsAny(text[:at], "$:") {
		return m.function(text[:at], strings.TrimLeft(text[at:], " \t"))
	}
	name, substitution, _ := strings.Cut(m.expand(text), ":")
	from, to, substitutes := strings.Cut(substitution, "=")
	switch {
	case !substitutes:
		return m.valueOf(name)
	case !strings.Contains(from, "%"):
		from, to = "%"+from, "%"+to
	}
	return substitute(from, to, m.valueOf(name))
}

// keep returns a function that gives a variable back the value that it has now.
func (m *run) keep(name string) (restore func()) {
	if old, isSet := m.variables[name]; isSet {
		return func() { m.variables[name] = old }
	}
	return func() { delete(m.variables, name) }
}
