package library

import (
	"slices"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/view"
)

// runTests evaluates unittest.main: the tests of the module's classes, or those that the command line names.
func runTests(c *Call) value {
	if c.Testing {
		return unknown
	}
	for className, defined := range c.Enclosing(script.Module).Entries {
		cases, _ := defined.(*object)
		for _, name := range testsOf(cases) {
			if !c.IsTired() && c.isChosen(className, name) {
				c.runTest(cases, name)
			}
		}
	}
	c.HasUnread = c.HasUnread || c.IsTired()
	return unknown
}

// testsOf returns the names of a TestCase's tests, inherited ones included.
func testsOf(cases *object) []string {
	var names []string
	for ; cases != nil && cases.Role == script.Class; cases = cases.Parent {
		for name := range cases.Entries {
			if strings.HasPrefix(name, "test") {
				names = append(names, name)
			}
		}
		if base, ok := cases.Base.(*external); ok && strings.HasSuffix(base.Name, "TestCase") {
			slices.Sort(names)
			return slices.Compact(names)
		}
	}
	return nil
}

func (c *Call) isChosen(className, name string) bool {
	chosen := slices.DeleteFunc(slices.Clone(c.parsed.words[1:]), func(word string) bool { return strings.HasPrefix(word, "-") })
	return len(chosen) == 0 || slices.ContainsFunc(chosen, func(word string) bool {
		return !view.Known(word) || strings.Contains(className+"."+name, strings.Trim(word, "*"))
	})
}

func (c *Call) runTest(cases *object, name string) {
	test, isMethod := cases.Get(name).(*function)
	if !isMethod || slices.ContainsFunc(test.Decorators, c.skips) {
		return
	}
	self := c.NewScope(cases, script.Instance)
	c.RunTest(func() {
		for _, step := range []string{"setUpClass", "setUp", "asyncSetUp", name, "asyncTearDown", "tearDown", "tearDownClass"} {
			if method, ok := c.ObjectMember(self, step).(*function); ok {
				c.CallFunction(method, &arguments{Named: &object{Open: true}}) // a mock is passed for each patch
			}
		}
	})
}

// skips reports a decorator that certainly keeps its test from running.
func (c *Call) skips(decorator *syntax.Node) bool {
	switch calleeOf(decorator).Text {
	case "skip":
		return true
	case "skipIf":
		return len(decorator.Kids) > 1 && script.TruthOf(c.Evaluate(decorator.Kids[1])) == script.Yes
	case "skipUnless":
		return len(decorator.Kids) > 1 && !script.MayHold(c.Evaluate(decorator.Kids[1]))
	}
	return false
}
