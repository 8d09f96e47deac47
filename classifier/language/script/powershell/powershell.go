// Package powershell is the runtime of PowerShell: pipelines, the binding of parameters, and cmdlets.
package powershell

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/library"
	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/view"
)

// The evaluator's values, which nearly every line here names.
type (
	value     = script.Value
	null      = script.Null
	list      = script.List
	object    = script.Object
	function  = script.Function
	external  = script.External
	arguments = script.Arguments
)

const unknown = view.Unknown

var files = script.Files(syntax.ParsePowerShell)

// A shell is the runtime of one program. It shares files, requests and clouds with the other languages.
type shell struct {
	*library.Session
	pipe pipe
}

// Run judges a program that inv runs.
func Run(walk effect.Walk, inv effect.Invocation, source library.Source) effect.Result {
	s := script.New(walk, inv, script.Semantics{}, func(e *script.Evaluator) *shell {
		return &shell{library.NewSession(e), pipe{fate: inv.Output}}
	})
	if source.File == "" {
		s.Unit.Program = syntax.ParsePowerShell(source.Text)
	} else if u := s.loadScript(source.File); u != nil {
		s.Unit = u
	} else {
		walk.Opaque(inv)
	}
	s.runMain(source.Args)
	return effect.Result{View: s.View, Stdout: unknown}
}

// invoke calls a function, a script block or a script. A dotted one runs in the caller's scope.
func (c *command) invoke(f *function, dotted bool) value {
	var signature signature
	for _, parameter := range f.Node.Kids[0].Kids {
		if name := parameter.Kids[0].Text; parameter.Text == "switch" {
			signature.switches = append(signature.switches, name)
		} else {
			signature.positional = append(signature.positional, name)
		}
	}
	extra := c.bindLoosely(signature)
	scope := c.Scope
	if !dotted {
		scope = c.NewScope(c.Scope, script.FunctionScope)
	}
	return unwrap(c.capture(c.pipe.fate, func() {
		c.Enter(f, scope, "", func() {
			c.Set(scope.Own("args"), &list{Items: extra})
			c.Set(scope.Own("input"), script.AsList(c.input))
			for _, parameter := range f.Node.Kids[0].Kids {
				c.Assign(parameter, c.arg(parameter.Kids[0].Text), true)
			}
			if c.input != nil {
				c.Set(scope.Own("_"), script.OrUnknown(script.OneOf(script.AsList(c.input).Possible()...)))
			}
		})
	}))
}

func (c *command) runScript(file string) value {
	u := c.loadScript(file)
	if u == nil {
		c.Walk.Opaque(c.Invocation(c.node, append([]string{file}, c.nativeWords()...)...))
		return unknown
	}
	return c.runProgram(u, c.node.Text == ".")
}

func (c *command) runProgram(u *script.Unit, dotted bool) (result value) {
	c.StartedAt(c.node, func() {
		c.CheckRead(u)
		result = c.invoke(&function{Node: u.Body, Unit: u}, dotted)
	})
	if u.File != c.Unit.File {
		c.Revive() // exit leaves only the script
	}
	return result
}

// runMain evaluates the main program, whose arguments are plain text.
func (s *shell) runMain(args []string) {
	c := &command{shell: s}
	for _, arg := range args {
		if name, given, hasValue := strings.Cut(arg, ":"); len(name) < 2 || name[0] != '-' || !unicode.IsLetter(rune(name[1])) {
			c.words = append(c.words, word{value: arg})
		} else if hasValue {
			c.words = append(c.words, word{parameter: name, value: given != "$false" && given != "false"})
		} else {
			c.words = append(c.words, word{parameter: name})
		}
	}
	s.CheckRead(s.Unit)
	if s.Unit.Body != nil {
		s.Show(nil, c.invoke(&function{Node: s.Unit.Body, Unit: s.Unit}, true))
	}
}

// loadScript returns the program in a file, or nil. One that is too large asks.
func (s *shell) loadScript(file string) *script.Unit {
	program, err := files.Load(s.View, file)
	if errors.Is(err, view.ErrTooLarge) {
		s.ReportUnread(fmt.Sprintf("runs %s, which is larger than the limit of %d MiB", file, script.MaxFileSize>>20))
	}
	if err != nil {
		return nil
	}
	return &script.Unit{Program: program, File: s.View.Abs(file), IsMain: true}
}

// OnSkipped asks about PowerShell that was not parsed, unless none of its words could matter.
func (s *shell) OnSkipped(u *script.Unit) {
	endsName := func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for name := range strings.FieldsFuncSeq(u.Source, endsName) {
		full := cmdletName(name)
		declared, isCmdlet := cmdlets()[full]
		if isCmdlet && declared.acts || !isCmdlet && !isPassive(full) &&
			(isVerbNoun(name) || full == "delete" || s.Walk.Declares(s.Invocation(nil, name))) {
			s.ReportUnread(fmt.Sprintf("has PowerShell that cannot be parsed (line %d)", u.SkippedLine))
			return
		}
	}
}
