package script

import (
	"slices"
	"strings"

	"prodgate/classifier/language/script/syntax"
)

// decorate takes a decorator to leave a function or a class much as it is.
func (e *evaluator) decorate(n *syntax.Node) value {
	definition, decorators := e.evaluate(n.Kids[0]), n.Kids[1:]
	switch defined := definition.(type) {
	case *object:
		for name, member := range defined.entries {
			if f, ok := member.(*function); ok && (strings.HasPrefix(name, "test") || name == "setUp") {
				f.decorators = slices.Concat(decorators, f.decorators)
			}
		}
	case *function:
		defined.decorators = decorators
		for _, decorator := range decorators {
			switch calleeOf(decorator).Text {
			case "staticmethod":
				defined.static = true
			case "property", "cached_property":
				defined.property = true
			case "command", "task":
				e.commands, defined.isCommand = append(e.commands, defined), true
			case "group":
				defined.isCommand = true
			case "callback": // Typer's, which runs before any command
				e.commandSetups, defined.isCommand = append(e.commandSetups, defined), true
			case "contextmanager", "asynccontextmanager":
				defined.contextManager = true
			}
		}
	}
	return definition
}

// calleeOf returns a decorator without its arguments. Its Text is its last name.
func calleeOf(decorator *syntax.Node) *syntax.Node {
	if decorator.Kind == syntax.Call {
		return decorator.Kids[0]
	}
	return decorator
}

func (e *evaluator) defineClass(n *syntax.Node) value {
	body := &object{parent: e.scope, role: blockScope}
	defined := &object{role: class}
	for _, base := range n.Kids[0].Kids {
		switch base := e.evaluate(base).(type) {
		case *object:
			defined.parent = base
		case *external:
			defined.base = base
		}
	}
	e.within(body, func() { e.evaluate(n.Kids[1]) })
	// Methods see the scope around the class, not one another.
	defined.slots, defined.places, body.slots, body.places = body.slots, body.places, nil, nil
	body.own("super").value = &object{parent: defined.parent, base: defined.base, role: instance}
	return defined
}

// fillFields gives an instance its arguments as a data class does.
func (e *evaluator) fillFields(made *object, args *arguments) {
	var fields []string
	for class := made.parent; class != nil; class = class.parent {
		var own []string
		for name, v := range class.entries {
			if !isA[*function](v) {
				own = append(own, name)
			}
		}
		fields = append(own, fields...)
	}
	e.charge(len(fields))
	for i, given := range args.positional[:min(len(fields), len(args.positional))] {
		made.own(fields[i]).value = given
	}
	e.merge(made, args.named)
}
