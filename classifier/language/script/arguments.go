package script

import (
	"slices"

	"prodgate/classifier/language/script/syntax"
)

// Arguments are those of one call. Nil stands for a call that was not made, in which nothing is found.
type Arguments struct {
	Positional []Value
	Named      *Object
}

// Arg returns the argument at a position or under any of names, or nil.
func (a *Arguments) Arg(position int, names ...string) Value {
	if a == nil {
		return nil
	}
	if position >= 0 && position < len(a.Positional) && IsGiven(a.Positional[position]) {
		return a.Positional[position]
	}
	return Field(a.Named, names...)
}

// Option returns a keyword argument, or a property of an object of options.
func (a *Arguments) Option(names ...string) Value {
	found := a.Arg(-1, names...)
	for i := 1; a != nil && i <= len(a.Positional) && found == nil; i++ {
		found = Field(a.Positional[len(a.Positional)-i], names...)
	}
	return found
}

// Text returns Arg as text.
func (a *Arguments) Text(position int, names ...string) string {
	return Text(a.Arg(position, names...))
}

// OptionText returns Option as text.
func (a *Arguments) OptionText(names ...string) string { return Text(a.Option(names...)) }

// Hold reports whether matches holds for any of the arguments, or for a value within one.
func (a *Arguments) Hold(matches func(Value) bool) bool {
	holds := func(v Value) bool { return Search(v, matches) != nil }
	return holds(a.Named) || slices.ContainsFunc(a.Positional, holds)
}

// EvaluateArguments returns those of a Call node, with what is spread filled in.
func (e *Evaluator) EvaluateArguments(n *syntax.Node) *Arguments {
	args := Positional()
	if n.Text == "`" { // a tag gets the parts: text, hole, text…
		args.Positional = e.evaluateAll(n.Kids[1].Kids)
		return args
	}
	if len(n.Kids) == 1 {
		return args
	}
	given := List{born: e.now, Items: make([]Value, 0, len(n.Kids)-1)}
	for _, arg := range n.Kids[1:] {
		switch {
		case arg.Kind == syntax.Keyword:
			args.Named.Own(arg.Text).Value = e.Evaluate(arg.Kids[0])
		case arg.Kind == syntax.Spread && arg.Text == "**":
			e.Merge(args.Named, e.Evaluate(arg.Kids[0]))
		case arg.Kind == syntax.Spread:
			e.Extend(&given, e.Evaluate(arg.Kids[0]))
		default:
			given.Items = append(given.Items, e.Evaluate(arg))
		}
	}
	args.Positional, args.Named.Open = given.Possible(), args.Named.Open || given.Repeats > 0
	return args
}

// Positional returns arguments that have no names.
func Positional(values ...Value) *Arguments {
	both := &struct { // one allocation, on the commonest path
		Arguments
		Object
	}{}
	both.Positional, both.Named = values, &both.Object
	return &both.Arguments
}

// Texts returns the positional arguments as text.
func (a *Arguments) Texts() []string { return Texts(&List{Items: a.Positional}) }

// From returns the arguments without the positional ones before position.
func (a *Arguments) From(position int) *Arguments {
	return &Arguments{a.Positional[min(position, len(a.Positional)):], a.Named}
}

func (e *Evaluator) bind(f *Function, args *Arguments) {
	given := args.Positional
	switch {
	case f.receiver != nil && e.semantics.ExplicitSelf:
		given = append([]Value{f.receiver}, given...)
	case f.receiver != nil && f.Node.Text != "=>":
		e.Scope.Own("this").Value = f.receiver
	}
	for _, parameter := range f.Node.Kids[0].Kids {
		switch {
		case parameter == nil:
		case parameter.Kind == syntax.Spread && parameter.Text == "**":
			rest := &Object{}
			e.Merge(rest, args.Named)
			e.Assign(parameter, rest, true)
		case parameter.Kind == syntax.Spread:
			e.Assign(parameter, &List{Items: given, born: e.now}, true)
			given = nil
		case len(given) > 0:
			e.Assign(parameter, given[0], true)
			given = given[1:]
		default:
			e.Assign(parameter, e.namedArgument(parameter, args), true)
		}
	}
}

func (e *Evaluator) namedArgument(parameter *syntax.Node, args *Arguments) Value {
	name := parameter.Text
	if parameter.Kind == syntax.Assign {
		name = parameter.Kids[0].Text
	}
	switch found := args.Named.Find(name); {
	case found != nil:
		return found.Value
	case args.Named.Open:
		return unknown
	}
	return Null{}
}
