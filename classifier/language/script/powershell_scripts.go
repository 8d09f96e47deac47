package script

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"prodgate/envdetect/view"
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
	u := c.loadScript(file)
	if u == nil {
		c.walk.Opaque(c.invocation(c.node, append([]string{file}, c.nativeWords()...)...))
		return unknown
	}
	return c.runProgram(u, c.node.Text == ".")
}

func (c *command) runProgram(u *unit, dotted bool) (result value) {
	c.startedAt(c.node, func() {
		c.checkRead(u)
		result = c.invoke(&function{node: u.Body, unit: u}, dotted)
	})
	if u.file != c.unit.file {
		c.revive() // exit leaves only the script
	}
	return result
}

// runMain evaluates the main program, whose arguments are plain text.
func (s *shellState) runMain(args []string) {
	c := &command{shellState: s}
	for _, arg := range args {
		if name, given, hasValue := strings.Cut(arg, ":"); len(name) < 2 || name[0] != '-' || !unicode.IsLetter(rune(name[1])) {
			c.words = append(c.words, word{value: arg})
		} else if hasValue {
			c.words = append(c.words, word{parameter: name, value: given != "$false" && given != "false"})
		} else {
			c.words = append(c.words, word{parameter: name})
		}
	}
	s.checkRead(s.unit)
	if s.unit.Body != nil {
		s.show(nil, c.invoke(&function{node: s.unit.Body, unit: s.unit}, true))
	}
}

// loadScript returns the program in a file, or nil. One that is too large asks.
func (s *shellState) loadScript(file string) *unit {
	program, err := powerShellFiles.Load(s.view, file)
	if errors.Is(err, view.ErrTooLarge) {
		s.reportUnread(fmt.Sprintf("runs %s, which is larger than the limit of %d MiB", file, MaxFileSize>>20))
	}
	if err != nil {
		return nil
	}
	return &unit{Program: program, file: s.view.Abs(file), isMain: true}
}

// OnSkipped asks about PowerShell that was not parsed, unless none of its words could matter.
func (s *shellState) OnSkipped(u *unit) {
	for name := range strings.FieldsFuncSeq(u.Source, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		full := cmdletName(name)
		declared, isCmdlet := cmdlets()[full]
		if isCmdlet && declared.acts || !isCmdlet && !isPassive(full) && (isVerbNoun(name) || full == "delete" || s.walk.Declares(s.invocation(nil, name))) {
			s.reportUnread(fmt.Sprintf("has PowerShell that cannot be parsed (line %d)", u.SkippedLine))
			return
		}
	}
}
