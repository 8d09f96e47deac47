package script

import "prodgate/classifier/language/script/syntax"

type arguments struct {
	positional []value
	named      *object
}

// arg returns the argument at a position or under any of names, or nil.
func (a *arguments) arg(position int, names ...string) value {
	if position >= 0 && position < len(a.positional) && isGiven(a.positional[position]) {
		return a.positional[position]
	}
	return field(a.named, names...)
}

// option returns a keyword argument, or a property of an object of options.
func (a *arguments) option(names ...string) value {
	found := field(a.named, names...)
	for i := len(a.positional) - 1; i >= 0 && found == nil; i-- {
		found = field(a.positional[i], names...)
	}
	return found
}

func (e *evaluator) evaluateArguments(n *syntax.Node) *arguments {
	args := positional()
	if n.Text == "`" { // a tag gets the parts: text, hole, text…
		args.positional = e.evaluateAll(n.Kids[1].Kids)
		return args
	}
	given := list{born: e.now, items: make([]value, 0, len(n.Kids)-1)}
	for _, arg := range n.Kids[1:] {
		switch {
		case arg.Kind == syntax.Keyword:
			args.named.own(arg.Text).value = e.evaluate(arg.Kids[0])
		case arg.Kind == syntax.Spread && arg.Text == "**":
			e.merge(args.named, e.evaluate(arg.Kids[0]))
		case arg.Kind == syntax.Spread:
			e.extend(&given, e.evaluate(arg.Kids[0]))
		default:
			given.items = append(given.items, e.evaluate(arg))
		}
	}
	args.positional, args.named.open = given.possible(), args.named.open || given.repeats > 0
	return args
}

func positional(values ...value) *arguments {
	both := &struct { // one allocation, on the commonest path
		arguments
		object
	}{}
	both.positional, both.named = values, &both.object
	return &both.arguments
}

func (a *arguments) texts() []string { return textsOf(&list{items: a.positional}) }

// from returns the arguments without the positional ones before position.
func (a *arguments) from(position int) *arguments {
	return &arguments{a.positional[min(position, len(a.positional)):], a.named}
}

func (e *evaluator) bind(f *function, args *arguments) {
	given := args.positional
	switch {
	case f.receiver != nil && e.semantics.ExplicitSelf:
		given = append([]value{f.receiver}, given...)
	case f.receiver != nil && f.node.Text != "=>":
		e.scope.own("this").value = f.receiver
	}
	for _, parameter := range f.node.Kids[0].Kids {
		switch {
		case parameter == nil:
		case parameter.Kind == syntax.Spread && parameter.Text == "**":
			rest := &object{}
			e.merge(rest, args.named)
			e.assign(parameter, rest, true)
		case parameter.Kind == syntax.Spread:
			e.assign(parameter, &list{items: given, born: e.now}, true)
			given = nil
		case len(given) > 0:
			e.assign(parameter, given[0], true)
			given = given[1:]
		default:
			e.assign(parameter, e.namedArgument(parameter, args), true)
		}
	}
}

func (e *evaluator) namedArgument(parameter *syntax.Node, args *arguments) value {
	name := parameter.Text
	if parameter.Kind == syntax.Assign {
		name = parameter.Kids[0].Text
	}
	switch found := args.named.find(name); {
	case found != nil:
		return found.value
	case args.named.open:
		return unknown
	}
	return null{}
}

// String spells the arguments as JSON.
func (a *arguments) String() string {
	return jsonOf(&list{items: append([]value{a.named}, a.positional...)})
}
