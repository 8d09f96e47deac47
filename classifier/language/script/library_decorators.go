package script

import (
	"slices"
	"strings"

	"prodgate/classifier/language/script/syntax"
)

// decorate takes a decorator to leave a function or a class much as it is.
func (s *session) decorate(n *syntax.Node) value {
	definition, decorators := s.evaluate(n.Kids[0]), n.Kids[1:]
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
				s.commands, s.takeWords = append(s.commands, defined), append(s.takeWords, defined.node)
			case "group":
				s.takeWords = append(s.takeWords, defined.node)
			case "callback": // Typer's, which runs before any command
				s.commandSetups, s.takeWords = append(s.commandSetups, defined), append(s.takeWords, defined.node)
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
