package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
	"prodgate/classifier/tools"
	"prodgate/envdetect/view"
)

type function struct {
	source *source
	body   *syntax.Stmt
}

// exportedFunction begins the key of the fact that export -f leaves for the shells that follow.
const exportedFunction = "function "

func (s *state) function(name string) *function {
	defined, own := s.functions.Get(name)
	if !own {
		defined, _ = view.Fact[*function](s.view, exportedFunction+name)
	}
	return defined
}

func (s *state) exportFunction(name string) {
	if defined := s.function(name); defined != nil {
		s.view = s.view.WithFact(exportedFunction+name, defined)
	}
}

func (e *evaluator) define(f frame, cmd *syntax.FuncDecl, s state) []state {
	defined := &function{f.source, cmd.Body}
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
	inner.args, f.source, f.returns = &params, defined.source, true
	ends := x.e.statement(f, defined.body, inner)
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
	declared := tools.Lookup(args[0])
	if declared == nil {
		return x.callFunction(x.f.inside(origin), defined, args)
	}
	if declared.Harmless {
		return x.program(origin, args)
	}
	x.e.watched[args[0]] = false
	if ends := x.callFunction(x.f.inside(origin), defined, args); x.e.watched[args[0]] {
		return ends
	}
	return x.program(origin, args)
}
