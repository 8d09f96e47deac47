package script

import (
	"strings"

	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/lexicon"
)

// mockFunctions replace other functions, until the with block or the function around them ends.
func mockFunctions() table {
	replaces := func(libraries ...string) handler {
		return func(c *call) value {
			for _, name := range libraries {
				c.replace(&external{name: name})
			}
			return unknown
		}
	}
	return table{
		"unittest.mock.Mock unittest.mock.MagicMock unittest.mock.AsyncMock": replaces(),
		"moto.mock_aws botocore.stub.Stubber":                                replaces("boto3"),
		"responses.activate responses.RequestsMock requests_mock.Mocker":     replaces("requests"),
		"unittest.mock.patch": func(c *call) value {
			module, members, _ := strings.Cut(textOf(c.arg(0, "target")), ".")
			return c.mock(c.importModule(module), strings.Split(members, ".")...)
		},
		"unittest.mock.patch.object": func(c *call) value { return c.mock(c.arg(0, "target"), textOf(c.arg(1, "attribute"))) },
	}
}

func (c *call) mock(owner value, members ...string) value {
	for _, name := range members {
		owner = c.member(owner, name)
	}
	if c.option("wraps") == nil {
		c.replace(owner)
	}
	return unknown
}

// mockDecorators are the last names of those that mock something while their function runs.
const mockDecorators = "patch object mock_aws activate Mocker"

// applyMocks evaluates a function's mocking decorators, and none that only shares such a name.
func (s *session) applyMocks(decorators []*syntax.Node) {
	for _, decorator := range decorators {
		if !lexicon.Set(mockDecorators).Has(calleeOf(decorator).Text) {
			continue
		}
		args := positional()
		if decorator.Kind == syntax.Call {
			args = s.evaluateArguments(decorator)
		}
		if x, ok := s.evaluate(calleeOf(decorator)).(*external); ok && builtins()[x.name] != nil {
			s.call(decorator, x, args)
		}
	}
}
