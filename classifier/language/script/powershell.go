package script

import (
	"prodgate/classifier/effect"
	"prodgate/classifier/language/script/syntax"
)

var powerShellFiles = Files(syntax.ParsePowerShell)

// A shellState is the runtime of one program. It shares files, requests and clouds with the other languages.
type shellState struct {
	*session
	pipe pipe
}

// RunPowerShell judges a program that inv runs.
func RunPowerShell(walk effect.Walk, inv effect.Invocation, source Source) effect.Result {
	s := New(walk, inv, Semantics{}, func(e *evaluator) *shellState { return &shellState{NewSession(e), pipe{fate: inv.Output}} })
	if source.File == "" {
		s.unit.Program = syntax.ParsePowerShell(source.Text)
	} else if u := s.loadScript(source.File); u != nil {
		s.unit = u
	} else {
		walk.Opaque(inv)
	}
	s.runMain(source.Args)
	return effect.Result{View: s.view, Stdout: unknown}
}
