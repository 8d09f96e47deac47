// Package powershell is the runtime of PowerShell: pipelines, the binding of parameters, and cmdlets.
package powershell

import (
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
