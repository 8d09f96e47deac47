package shell

import (
	"cmp"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

type function struct {
	source *source
	body   *syntax.Stmt
	// or are the other definitions that branches gave it.
	or []*function
}

// eitherFunction returns a function that may be a or b, of which one may be nil.
func eitherFunction(a, b *function) *function {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	either := a
	for _, other := range b.definitions() {
		if !slices.ContainsFunc(either.definitions(), func(known *function) bool { return known.body == other.body }) {
			either = &function{a.source, a.body, append(slices.Clip(either.or), other)}
		}
	}
	return either
}

func (f *function) definitions() []*function { return append([]*function{f}, f.or...) }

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
	defined := &function{source: f.source, body: cmd.Body}
	if cmd.Name == nil && len(cmd.Names) == 0 { // zsh runs a function with no name at once
		return e.expanding(f, s, func(x *expander) []state {
			return x.callFunction(f, defined, x.fields([]string{view.Unknown}, cmd.Args, true))
		})
	}
	for _, name := range append([]*syntax.Lit{cmd.Name}, cmd.Names...) {
		if name != nil {
			s.functions = s.functions.Set(name.Value, defined)
		}
	}
	return s.with(effect.Succeeds)
}

func (x *expander) callFunction(f frame, defined *function, args []string) []state {
	params := settled(args[1:], x.e.turnsOf(calling, args[0]))
	if !x.e.enter(calling, args[0], params) {
		return x.with(effect.Either)
	}
	defer x.e.leave()
	inner := x.state
	inner.args, f.returns = &params, true
	var ends []state
	for _, definition := range defined.definitions() {
		f.source = definition.source
		ends = append(ends, x.e.statement(f, definition.body, inner)...)
	}
	for i := range ends {
		ends[i].restore(x.shadowed)
		ends[i].args, ends[i].jump = x.args, jump{}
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

// callUserFunction runs a function of the agent's own shell. One that stands in
// for a known program, by some route that cannot be followed, is judged as that program too.
func (x *expander) callUserFunction(origin *effect.Origin, defined *function, args []string) []state {
	traits := x.e.walk.Traits(args[0])
	if !traits.Has(effect.Declared) {
		return x.callFunction(x.f.inside(origin), defined, args)
	}
	if traits.Has(effect.Harmless) {
		return x.program(origin, args)
	}
	x.e.watched[args[0]] = false
	if ends := x.callFunction(x.f.inside(origin), defined, args); x.e.watched[args[0]] {
		return ends
	}
	return x.program(origin, args)
}
