package makefile

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

type variable struct {
	value string
	// simple says that value is already expanded.
	simple, exported bool
	// fixed says that the command line, or override, set it.
	fixed bool
	// source is the line that set it, if that is in a .env file.
	source string
	// options are what an unknown value may be, the oldest first.
	options []variable
	// setUnder is the condition that gave it the newest of them.
	setUnder *line
	// appended holds value, so that += need not copy it.
	appended *strings.Builder
}

type rule struct {
	prerequisites []string
	recipe        []line
	// variables are the target's own assignments.
	variables []line
	// pattern gives the stem of a static pattern rule.
	pattern string
}

// read applies a file's lines, as make's first phase does.
func (m *run) read(lines []line) {
	const linesPerStep = 8
	var open conditions
	var current []*rule
	at, doubting, doubt := m.at, m.doubting, m.doubt
	defer func() { m.at, m.doubting, m.doubt = at, doubting, doubt }()
	m.walk.Spend(len(lines) / linesPerStep)
	for i := range lines {
		l := &lines[i]
		if l.kind == directive && m.branch(&open, l) || open.any(effect.Fails) {
			continue
		}
		m.at, m.doubting = l, doubting || open.any(effect.Either)
		if !doubting {
			m.doubt = open.onlyDoubt()
		}
		switch l.kind {
		case assignment:
			m.assign(*l)
		case ruleLine:
			current = m.addRule(l)
		case recipeLine:
			// A later rule's recipe would replace an earlier one's, but double-colon
			// rules and doubted branches add up, so all are kept.
			command := *l
			command.perhaps = m.doubting
			for _, r := range current {
				r.recipe = append(r.recipe, command)
			}
		case directive:
			m.direct(l)
		case expression:
			m.expand(l.value)
			if !view.Known(l.value) { // the line has appended it
				m.walk.Opaque(m.inv)
			}
		}
	}
}

// set gives a variable a value that needs no expanding.
func (m *run) set(name, value string) { m.variables[name] = variable{value: value, simple: true} }

func (m *run) assign(l line) {
	name := m.expand(l.name)
	old, defined := m.lookUp(name)
	next := variable{value: l.value, exported: old.exported || l.exports, fixed: l.overrides}
	switch {
	case old.fixed && !l.overrides, l.operator == "?=" && defined:
		if old.fixed || !m.setByOtherBranch(old) {
			old.exported = next.exported
			next = old
		}
	case l.operator == "+=" && m.doubting:
		next.value = view.Unknown
	case l.operator == "+=":
		if old.simple {
			next.value, next.simple = m.expand(l.value), true
		}
		next.prepend(m, old)
	case l.operator == "!=":
		next.settle(m, func() string { return m.shell(m.expand(l.value)) })
	case strings.HasPrefix(l.operator, ":"):
		next.settle(m, func() string { return m.expand(l.value) })
	}
	if m.doubting && l.operator != "+=" && next.value != old.value {
		next = m.either(old, next)
	}
	if file := filepath.Base(l.file); strings.Contains(file, ".env") && !next.fixed {
		next.source = m.inv.View.Short(m.inv.View.Abs(l.file)) + ":" + strconv.Itoa(l.number)
	}
	m.variables[name] = next
	if next.exported {
		m.exported[name] = true
	}
}

// settle gives v the result of an expansion.
func (v *variable) settle(m *run, expand func() string) {
	plain, ways := eachWay(m, expand)
	v.value, v.simple, v.options = plain, true, asOptions(ways)
}

// prepend puts old's value before v's.
func (v *variable) prepend(m *run, old variable) {
	if old.value == "" {
		return
	}
	text := old.appended
	if text == nil || text.Len() != len(old.value) { // a target's own += may have gone on from it
		m.walk.Spend(len(old.value) >> 12)
		text = &strings.Builder{}
		text.WriteString(old.value)
	}
	text.WriteString(" " + v.value)
	v.value, v.appended = text.String(), text
	if len(v.value) > maxExpansion {
		v.value, v.appended = view.Unknown, nil
	}
}

func (m *run) direct(l *line) {
	names := strings.Fields(m.expand(l.value))
	switch l.operator {
	case "export":
		m.exportsAll = m.exportsAll || len(names) == 0 || !view.Known(strings.Join(names, ""))
		for _, name := range names {
			v, _ := m.lookUp(name)
			v.exported = true
			m.variables[name], m.exported[name] = v, true
		}
	case "undefine":
		for _, name := range names {
			if !m.doubting && !m.variables[name].fixed {
				delete(m.variables, name)
			}
		}
	case "include", "-include", "sinclude":
		for _, pattern := range names {
			files := m.inv.View.Glob(m.located(pattern))
			isRead := len(files) > 0 || l.operator != "include" && view.Known(pattern) // one that is missing may be made by a rule
			for _, file := range files {
				err := m.include(file)
				isRead = isRead && path.Ext(file) != ".d" && (err == nil || view.Absent(err) && l.operator != "include")
			}
			if !isRead {
				m.walk.PassOver(m.inv)
			}
		}
	}
}

// located returns where an included file is, if that is in a folder of the search path.
func (m *run) located(file string) string {
	for _, dir := range m.request.Folders {
		if found := filepath.Join(dir, file); !m.inv.View.IsFile(file) && m.inv.View.IsFile(found) {
			return found
		}
	}
	return file
}

func (m *run) include(file string) error {
	// A compiler's lists of headers hold no recipes, and a project may have thousands.
	if len(m.reading) > 0 && path.Ext(file) == ".d" || slices.Contains(m.reading, file) || !m.walk.Spend(1) {
		return nil
	}
	lines, err := format.Load(m.inv.View, file)
	if err != nil {
		return err
	}
	m.set("MAKEFILE_LIST", strings.TrimLeft(m.variables["MAKEFILE_LIST"].value+" "+file, " "))
	m.reading = append(m.reading, file)
	m.read(lines)
	m.reading = m.reading[:len(m.reading)-1]
	return nil
}

func (m *run) addRule(l *line) []*rule {
	rest, recipe := l.value, ""
	if at := indexOutside(rest, ";="); at >= 0 && rest[at] == ';' {
		rest, recipe = rest[:at], rest[at+1:]
	}
	var own line
	var pattern string
	var prerequisites []string
	if indexOutside(rest, "=") >= 0 {
		own = classify(rest)
	} else {
		if at := indexOutside(rest, ":"); at >= 0 {
			pattern, rest = m.expand(rest[:at]), rest[at+1:]
		}
		rest = m.expandEachWay(rest)
		prerequisites = slices.DeleteFunc(strings.Fields(rest), func(name string) bool { return name == "|" })
	}
	var rules []*rule
	for name := range strings.FieldsSeq(m.expand(l.name)) {
		name = targetName(name)
		r := m.rules[name]
		if r == nil {
			r = &rule{}
			m.rules[name] = r
			if strings.Contains(name, "%") {
				m.patterns = append(m.patterns, name)
			}
		}
		if own.kind == assignment {
			r.variables = append(r.variables, own)
			continue
		}
		if m.firstGoal == "" && !strings.Contains(name, "%") && (name[0] != '.' || strings.Contains(name, "/")) {
			m.firstGoal = name
		}
		r.prerequisites = append(r.prerequisites, prerequisites...)
		if pattern != "" {
			r.pattern = strings.TrimSpace(pattern)
		}
		if recipe != "" {
			r.recipe = append(r.recipe, l.saying(recipe))
		}
		rules = append(rules, r)
	}
	return rules
}
