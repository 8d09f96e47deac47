package shell

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// A Setup is how an agent starts the shell that runs its commands.
type Setup struct {
	// Program is "bash" or "zsh". If it is empty, $SHELL says which.
	Program string
	// Aliases are files that give the shell its aliases and functions.
	Aliases []string
	// Startup are files that it sources whole. Of Exports, which come next, it gets only what they export.
	Startup, Exports []string
	// Prelude are commands that it has run last of all. What they do to its folder does not count.
	Prelude []string
}

// RunTyped judges the line that an agent typed.
func RunTyped(walk effect.Walk, text string, inv effect.Invocation, setup Setup) {
	program := filepath.Base(cmp.Or(setup.Program, inv.View.Getenv("SHELL")))
	script := effect.Script{Text: text, Zsh: strings.Contains(program, "zsh")}
	e, s := start(walk, script, inv)
	e.user = loadDefinitions(inv.View, setup.Aliases)
	e.run(script, inv, e.startUp(s, setup))
}

// startUp runs what comes before the command, whose own effects are not the command's.
func (e *evaluator) startUp(s state, setup Setup) state {
	walk, dir := e.walk, s.view.Dir()
	e.walk = silent{walk}
	defer func() { e.walk = walk }()
	for _, file := range setup.Startup {
		s = e.after(s, effect.Script{File: file})
	}
	exporting := s
	for _, file := range setup.Exports {
		exporting = e.after(exporting, effect.Script{File: file})
	}
	s.view = exporting.view
	for _, text := range setup.Prelude {
		s = e.after(s, effect.Script{Text: text})
	}
	if len(setup.Exports)+len(setup.Prelude) > 0 {
		s.view = s.view.Chdir(dir)
	}
	s.view, s.options, s.traps = s.view.Settled(), s.options&globStar, nil
	return s
}

// after returns the state once a script has been sourced.
func (e *evaluator) after(s state, script effect.Script) state {
	src, err := e.load(script, s.view)
	if errors.Is(err, fs.ErrNotExist) {
		return s
	}
	if err != nil || script.Text != "" && (src.err != nil || !view.Known(script.Text)) {
		s.view = s.view.WithUnreadVariables(cmp.Or(script.File, "an earlier command") + " cannot be read")
		return s
	}
	for i, end := range e.source(frame{skimmed: true, returns: true, exits: new([]state)}, src, s) {
		if end.jump = (jump{}); i == 0 {
			s = end
		} else {
			s = s.blur(end)
		}
	}
	return s
}
