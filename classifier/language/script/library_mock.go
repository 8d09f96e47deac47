package script

import (
	"slices"
	"strings"

	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/lexicon"
)

// mockFunctions replace other functions, until the with block or the function around them ends.
func mockFunctions() table {
	replaces := func(libraries ...string) handler {
		return func(c *call) value {
			for _, name := range libraries {
				c.mocked = append(c.mocked, &external{name: name})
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
		c.mocked = append(c.mocked, owner)
	}
	return unknown
}

// isMocked reports whether a callee, or the module that it belongs to, has been replaced.
func (e *evaluator) isMocked(callee value) bool {
	return slices.ContainsFunc(e.mocked, func(mocked value) bool {
		switch mocked := mocked.(type) {
		case *external:
			x, ok := callee.(*external)
			return ok && (x.name == mocked.name || x.root() == mocked.name)
		case *function:
			f, ok := callee.(*function)
			return ok && f.node == mocked.node
		}
		return false
	})
}

// mockDecorators are the last names of those that mock something while their function runs.
const mockDecorators = "patch object mock_aws activate Mocker"

// applyMocks evaluates a function's mocking decorators, and none that only shares such a name.
func (e *evaluator) applyMocks(decorators []*syntax.Node) {
	for _, decorator := range decorators {
		if !lexicon.Set(mockDecorators).Has(calleeOf(decorator).Text) {
			continue
		}
		args := positional()
		if decorator.Kind == syntax.Call {
			args = e.evaluateArguments(decorator)
		}
		if x, ok := e.evaluate(calleeOf(decorator)).(*external); ok && builtins()[x.name] != nil {
			e.call(decorator, x, args)
		}
	}
}
