package shell

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

type function struct {
	source *source
	// body is nil if it cannot be parsed.
	body *syntax.Stmt
	// or are the other definitions that branches gave it. With perhaps, some gave it none.
	or      []*function
	perhaps bool
	// installed says that it comes from a sourced file outside the project.
	installed bool
}

// eitherFunction returns a function that may be a or b, of which one may be nil. It is a itself if that says as much.
func eitherFunction(a, b *function) *function {
	if a == b {
		return a
	}
	first := cmp.Or(a, b)
	or, perhaps := first.or, a == nil || b == nil || a.perhaps || b.perhaps
	for other := range cmp.Or(b, a).definitions() {
		if other.body != first.body && !slices.ContainsFunc(or, func(known *function) bool { return known.body == other.body }) {
			or = append(slices.Clip(or), other)
		}
	}
	if perhaps == first.perhaps && len(or) == len(first.or) {
		return first
	}
	return &function{source: first.source, body: first.body, or: or, perhaps: perhaps, installed: first.installed}
}

func (f *function) definitions() iter.Seq[*function] {
	return func(yield func(*function) bool) {
		if yield(f) {
			slices.Values(f.or)(yield)
		}
	}
}

// exportedFunction is what export -f leaves for the shells that follow.
var exportedFunction = view.Fact[*function]{Name: "exported shell function", Merge: eitherFunction}

func (s *state) function(name string) *function {
	defined, own := s.functions.Get(name)
	if !own {
		defined, _ = exportedFunction.Get(s.view, name)
	}
	return defined
}

func (s *state) exportFunction(name string) {
	if defined := s.function(name); defined != nil {
		s.view = exportedFunction.Set(s.view, name, defined)
	}
}

func (e *evaluator) define(f frame, cmd *syntax.FuncDecl, s state) []state {
	defined := &function{source: f.source, body: cmd.Body, installed: f.installed}
	names := namesOf(cmd)
	if len(names) == 0 { // zsh runs a function with no name at once
		return e.expanding(f, s, func(x *expander) []state {
			x.origin = f.parent
			return x.callFunction(f, defined, x.fields([]string{view.Unknown}, cmd.Args, true))
		})
	}
	for _, name := range names {
		s.functions = s.functions.Set(name, defined)
	}
	return s.with(effect.Succeeds)
}

func namesOf(cmd *syntax.FuncDecl) (names []string) {
	for _, name := range append([]*syntax.Lit{cmd.Name}, cmd.Names...) {
		if name != nil {
			names = append(names, name.Value)
		}
	}
	return names
}

func (x *expander) callFunction(f frame, defined *function, args []string) []state {
	if defined.body != nil && x.setsUp(defined) {
		return x.skipSetup(defined, args)
	}
	params := settled(args[1:], x.e.turnsOf(calling, args[0]))
	if !x.e.enter(calling, args[0], params) {
		return x.with(effect.Either)
	}
	defer x.e.leave()
	inner := x.state
	inner.args, f.returns = &params, true
	var ends []state
	for definition := range defined.definitions() {
		if f.source, f.installed = definition.source, definition.installed; definition.body != nil {
			ends = append(ends, x.e.statement(f, definition.body, inner)...)
			continue
		}
		file := cmp.Or(x.view.Short(f.source.file), "the command")
		x.e.walk.Report(x.invocation(args), effect.Unreadable("calls the function "+args[0]+" of "+file+", which cannot be read"))
		ends = append(ends, inner.with(effect.Either)...)
	}
	for i := range ends {
		ends[i].restore(x.shadowed)
		ends[i].args, ends[i].jump = x.args, jump{}
		if ends[i].options.has(localOptions) {
			ends[i].options = x.options | ends[i].options&clouded
		}
	}
	return join(ends, true)
}

// settled lets a deep recursion end, by making unknown the arguments that keep changing.
func settled(params []string, outer []activity) []string {
	const exactTurns = 4
	if len(outer) < exactTurns {
		return params
	}
	params = slices.Clone(params)
	before := outer[len(outer)-1].args
	for i, param := range params {
		if i < len(before) && param != before[i] {
			params[i] = sharedShape([]string{param, before[i]})
		}
	}
	return params
}

// callUserFunction runs a function of the agent's own shell, or of an installed library. One that stands in
// for a known program, by some route that cannot be followed, is judged as that program too.
func (x *expander) callUserFunction(defined *function, args []string) []state {
	traits := x.e.walk.Traits(args[0])
	if !traits.Has(effect.Declared) {
		return x.callFunction(x.inside(), defined, args)
	}
	if traits.Has(effect.Harmless) && defined.wraps(args[0]) {
		return x.program(args)
	}
	x.e.watched[args[0]] = false
	if ends := x.callFunction(x.inside(), defined, args); x.e.watched[args[0]] {
		return ends
	}
	return x.program(args)
}

// wraps reports a function that seems to pass its arguments on to the program of its name.
func (f *function) wraps(name string) bool {
	if f.body == nil {
		return strings.Contains(f.source.text, "$@")
	}
	text := f.source.spelling(f.body)
	return strings.Contains(text, name) && strings.ContainsAny(text, "@*")
}
