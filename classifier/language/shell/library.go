package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
)

// maxSetup is the most source text of its own functions that an installed library may run as it is sourced, and be followed.
const maxSetup = 16 << 10

// A reach is what a function and those of its file that it may call add up to.
type reach struct {
	size    int
	exports []string
}

func (f *function) reach() reach {
	if known, ok := f.source.reaches.Load(f.body); ok {
		return known.(reach)
	}
	bodies := map[string][]*syntax.Stmt{}
	for _, st := range f.source.stmts {
		syntax.Walk(st, func(node syntax.Node) bool {
			if declaration, ok := node.(*syntax.FuncDecl); ok && declaration.Name != nil {
				bodies[declaration.Name.Value] = append(bodies[declaration.Name.Value], declaration.Body)
			}
			return true
		})
	}
	var all reach
	for pending := []*syntax.Stmt{f.body}; len(pending) > 0; pending = pending[1:] {
		text := f.source.spelling(pending[0])
		all.size, all.exports = all.size+len(text), append(all.exports, exportedIn(text)...)
		syntax.Walk(pending[0], func(node syntax.Node) bool {
			if st, ok := node.(*syntax.Stmt); ok {
				pending = append(pending, bodies[commandName(st)]...)
				delete(bodies, commandName(st))
			}
			return true
		})
	}
	all.exports = slices.Compact(slices.Sorted(slices.Values(all.exports)))
	f.source.reaches.Store(f.body, all)
	return all
}

// setsUp reports a call by which an installed library, such as a version manager, sets itself up at length.
func (x *expander) setsUp(defined *function) bool {
	return defined.installed && len(defined.source.text) > maxSetup && len(x.e.turnsOf(sourcing, defined.source.file)) > 0 &&
		defined.reach().size > maxSetup
}

// skipSetup judges such a call as an installed program is judged, but for the variables that it may export.
func (x *expander) skipSetup(defined *function, args []string) []state {
	x.e.walk.Opaque(x.invocation(args))
	x.blurExports(defined.reach().exports)
	x.print(x.f, view.Unknown)
	return x.with(effect.Either)
}

var exportCommand = lazy.Regexp(`(?m)^[^#\n]*?\b(?:export|(?:declare|typeset) +-\w*x\w*)((?: +[A-Za-z_]\w*(?:=(?:"[^"\n]*"|\S)*)?)+)`)

// exportedIn returns the names of the variables that text may export, whether or not it can be parsed.
func exportedIn(text string) (names []string) {
	for line := range strings.Lines(text) {
		if !strings.Contains(line, "export ") && !strings.Contains(line, " -") {
			continue
		}
		if match := exportCommand().FindStringSubmatch(line); match != nil {
			for word := range strings.FieldsSeq(match[1]) {
				if name, _, _ := strings.Cut(word, "="); syntax.ValidName(name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

func (s *state) blurExports(names []string) {
	for _, name := range names {
		if name != "PATH" { // whose folders that are known still lead to the user's own scripts
			s.export(name, view.Unknown)
		}
	}
}
