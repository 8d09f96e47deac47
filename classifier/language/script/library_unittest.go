package script

import (
	"slices"
	"strings"

	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/view"
)

// runTests evaluates unittest.main: the tests of the module's classes, or those that the command line names.
func runTests(c *call) value {
	if c.testing {
		return unknown
	}
	for className, defined := range c.enclosing(module).entries {
		cases, _ := defined.(*object)
		for _, name := range testsOf(cases) {
			if !c.isTired() && c.isChosen(className, name) {
				c.runTest(cases, name)
			}
		}
	}
	return c.unread() // a test reaches more of an application than is followed
}

// testsOf returns the names of a TestCase's tests, inherited ones included.
func testsOf(cases *object) []string {
	var names []string
	for ; cases != nil && cases.role == class; cases = cases.parent {
		for name := range cases.entries {
			if strings.HasPrefix(name, "test") {
				names = append(names, name)
			}
		}
		if base, ok := cases.base.(*external); ok && strings.HasSuffix(base.name, "TestCase") {
			slices.Sort(names)
			return slices.Compact(names)
		}
	}
	return nil
}

func (c *call) isChosen(className, name string) bool {
	chosen := slices.DeleteFunc(slices.Clone(c.parsed.words[1:]), func(word string) bool { return strings.HasPrefix(word, "-") })
	return len(chosen) == 0 || slices.ContainsFunc(chosen, func(word string) bool {
		return !view.Known(word) || strings.Contains(className+"."+name, strings.Trim(word, "*"))
	})
}

func (c *call) runTest(cases *object, name string) {
	test, isMethod := cases.get(name).(*function)
	if !isMethod || slices.ContainsFunc(test.decorators, c.skips) {
		return
	}
	self := c.newScope(cases, instance)
	c.test(func() {
		for _, step := range []string{"setUpClass", "setUp", "asyncSetUp", name, "asyncTearDown", "tearDown", "tearDownClass"} {
			if method, ok := c.objectMember(self, step).(*function); ok {
				c.callFunction(method, &arguments{named: &object{open: true}}) // a mock is passed for each patch
			}
		}
	})
}

// skips reports a decorator that certainly keeps its test from running.
func (c *call) skips(decorator *syntax.Node) bool {
	switch calleeOf(decorator).Text {
	case "skip":
		return true
	case "skipIf":
		return len(decorator.Kids) > 1 && truthOf(c.evaluate(decorator.Kids[1])) == yes
	case "skipUnless":
		return len(decorator.Kids) > 1 && truthOf(c.evaluate(decorator.Kids[1])) == no
	}
	return false
}
