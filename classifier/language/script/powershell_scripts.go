package script

import (
	"fmt"
	"strings"
	"unicode"
)

// invoke calls a function, a script block or a script. A dotted one runs in the caller's scope.
func (c *command) invoke(f *function, dotted bool) value {
	var signature signature
	for _, parameter := range f.node.Kids[0].Kids {
		if name := parameter.Kids[0].Text; parameter.Text == "switch" {
			signature.switches = append(signature.switches, name)
		} else {
			signature.positional = append(signature.positional, name)
		}
	}
	extra := c.bindLoosely(signature)
	scope := c.scope
	if !dotted {
		scope = c.newScope(c.scope, functionScope)
	}
	return unwrap(c.capture(c.pipe.fate, func() {
		c.enter(f, scope, "", func() {
			c.set(scope.own("args"), &list{items: extra})
			c.set(scope.own("input"), asList(c.input))
			for _, parameter := range f.node.Kids[0].Kids {
				c.assign(parameter, c.bound.get(parameter.Kids[0].Text), true)
			}
			if c.input != nil {
				c.set(scope.own("_"), orUnknown(oneOf(asList(c.input).possible()...)))
			}
		})
	}))
}

func (c *command) runScript(file string) value {
	program, err := PowerShell.files.Load(c.view, file)
	if err != nil {
		c.walk.Opaque(c.invocation(c.node, append([]string{file}, c.nativeWords()...)...))
		return unknown
	}
	return c.runProgram(&unit{Program: program, file: c.view.Abs(file), isMain: true}, c.node.Text == ".")
}

func (c *command) runProgram(u *unit, dotted bool) value {
	outer := c.inv.Origin
	c.inv.Origin = c.invocation(c.node).Origin
	times := c.now.times
	c.now.times = 0 // the origin above now counts the turns
	c.checkRead(u)
	result := c.invoke(&function{node: u.Body, unit: u}, dotted)
	c.inv.Origin, c.now.times = outer, times
	if u.file != c.unit.file {
		c.flow = onward // exit leaves only the script
	}
	return result
}

// runPowerShell evaluates the main program, whose arguments are plain text.
func (e *evaluator) runPowerShell(source Source) {
	e.scope, e.pipe.fate = &object{role: module}, e.inv.Output
	c := &command{evaluator: e}
	for _, arg := range source.Args {
		if name, given, hasValue := strings.Cut(arg, ":"); len(name) < 2 || name[0] != '-' || !unicode.IsLetter(rune(name[1])) {
			c.words = append(c.words, word{value: arg})
		} else if hasValue {
			c.words = append(c.words, word{parameter: name, value: given != "$false" && given != "false"})
		} else {
			c.words = append(c.words, word{parameter: name})
		}
	}
	e.checkRead(e.unit)
	if e.unit.Body != nil {
		e.show(nil, c.invoke(&function{node: e.unit.Body, unit: e.unit}, true))
	}
}

// reportSkipped asks about PowerShell that was not parsed, unless none of its words could matter.
func (e *evaluator) reportSkipped(u *unit) {
	for name := range strings.FieldsFuncSeq(u.Source, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		full := cmdletName(name)
		declared, isCmdlet := cmdlets()[full]
		if isCmdlet && declared.acts || !isCmdlet && !isPassive(full) && (isVerbNoun(name) || full == "delete" || e.walk.Declares(e.invocation(nil, name))) {
			e.reportUnread(fmt.Sprintf("has PowerShell that cannot be parsed (line %d)", u.SkippedLine))
			return
		}
	}
}
