package library

import (
	"slices"
	"strings"

	"prodgate/classifier/language/script/syntax"
)

// decorate takes a decorator to leave a function or a class much as it is.
func (s *Session) decorate(n *syntax.Node) value {
	definition, decorators := s.Evaluate(n.Kids[0]), n.Kids[1:]
	switch defined := definition.(type) {
	case *object:
		for name, member := range defined.Entries {
			if f, ok := member.(*function); ok && (strings.HasPrefix(name, "test") || name == "setUp") {
				f.Decorators = slices.Concat(decorators, f.Decorators)
			}
		}
	case *function:
		defined.Decorators = decorators
		for _, decorator := range decorators {
			switch calleeOf(decorator).Text {
			case "staticmethod":
				defined.Static = true
			case "property", "cached_property":
				defined.Property = true
			case "command", "task":
				s.commands, s.takeWords = append(s.commands, defined), append(s.takeWords, defined.Node)
			case "group":
				s.takeWords = append(s.takeWords, defined.Node)
			case "callback": // Typer's, which runs before any command
				s.commandSetups, s.takeWords = append(s.commandSetups, defined), append(s.takeWords, defined.Node)
			case "contextmanager", "asynccontextmanager":
				defined.ContextManager = true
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
