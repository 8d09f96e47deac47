package library

import (
	"slices"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/syntax"
)

// decorate applies the project's own decorators, and takes a library's to leave a definition much as it is.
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
			case "classmethod":
				defined.OfClass = true
			case "property", "cached_property":
				defined.Property = true
			case "command", "task", "default":
				s.commands, s.takeWords = append(s.commands, defined), append(s.takeWords, defined.Node)
			case "group", "callback": // they run before a command
				s.commandSetups, s.takeWords = append(s.commandSetups, defined), append(s.takeWords, defined.Node)
			case "contextmanager", "asynccontextmanager":
				defined.ContextManager = true
			}
		}
		return s.wrap(defined, decorators)
	}
	return definition
}

func (s *Session) wrap(defined *function, decorators []*syntax.Node) value {
	wrapped := defined
	for _, decorator := range slices.Backward(decorators) {
		named := calleeOf(decorator)
		if named.Kind == syntax.Member && named.Kids[0].Kind != syntax.Name || named.Kind == syntax.Call ||
			!script.Is[*function](s.Evaluate(named)) {
			continue
		}
		if result, isRead := s.Call(decorator, s.Evaluate(decorator), script.Positional(wrapped)).(*function); isRead {
			wrapped = result
		}
	}
	wrapped.Static, wrapped.OfClass, wrapped.Property = defined.Static, defined.OfClass, defined.Property
	return wrapped
}

// calleeOf returns a decorator without its arguments. Its Text is its last name.
func calleeOf(decorator *syntax.Node) *syntax.Node {
	if decorator.Kind == syntax.Call {
		return decorator.Kids[0]
	}
	return decorator
}
