package library

import (
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/lexicon"
)

// mockFunctions replace other functions, until the with block or the function around them ends.
func mockFunctions() table {
	replaces := func(libraries ...string) handler {
		return func(c *Call) value {
			for _, name := range libraries {
				c.Mock(&external{Name: name})
			}
			return unknown
		}
	}
	return table{
		"unittest.mock.Mock unittest.mock.MagicMock unittest.mock.AsyncMock": replaces(),
		"moto.mock_aws botocore.stub.Stubber":                                replaces("boto3"),
		"responses.activate responses.RequestsMock requests_mock.Mocker":     replaces("requests"),
		"unittest.mock.patch": func(c *Call) value {
			module, members, _ := strings.Cut(c.Text(0, "target"), ".")
			return c.mock(c.importModule(module), strings.Split(members, ".")...)
		},
		"unittest.mock.patch.object": func(c *Call) value { return c.mock(c.Arg(0, "target"), c.Text(1, "attribute")) },
	}
}

func (c *Call) mock(owner value, members ...string) value {
	for _, name := range members {
		owner = c.Member(owner, name)
	}
	if c.Option("wraps") == nil {
		c.Mock(owner)
	}
	return unknown
}

// replace follows an assignment that puts a function of the program's in the place of a library's, or undoes that.
func (s *Session) replace(original *external, v value) {
	if s.replaced.Find(original.Name) == nil {
		if !script.Is[*function](v) {
			return
		}
		s.replaced.Put(original.Name, original)
	}
	s.Set(s.replaced.Own(original.Name), v)
}

// mockDecorators are the last names of those that mock something while their function runs.
const mockDecorators = "patch object mock_aws activate Mocker"

// applyMocks evaluates a function's mocking decorators, and none that only shares such a name.
func (s *Session) applyMocks(decorators []*syntax.Node) {
	for _, decorator := range decorators {
		if !lexicon.Set(mockDecorators).Has(calleeOf(decorator).Text) {
			continue
		}
		args := script.Positional()
		if decorator.Kind == syntax.Call {
			args = s.EvaluateArguments(decorator)
		}
		if x, ok := s.Evaluate(calleeOf(decorator)).(*external); ok && builtins()[x.Name] != nil {
			s.Call(decorator, x, args)
		}
	}
}
