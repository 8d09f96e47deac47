package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect"
	"prodgate/envdetect/view"
)

// maxStartupSteps is the part of the budget that a shell's start-up files may take.
const maxStartupSteps = 40_000

// A Setup is how an agent starts the shell that runs its commands.
type Setup struct {
	// Program is "bash" or "zsh". If it is empty, $SHELL says which.
	Program string
	// Aliases are files that give the shell its aliases and functions.
	Aliases []string
	// Startup are files that it sources whole. Of Exports, which come next, it gets only what they export.
	// A shell that has Aliases read these as an interactive one does.
	Startup, Exports []string
	// Prelude are commands that it has run last of all. What they do to its folder does not count.
	Prelude []string
}

// RunTyped judges the line that an agent typed.
func RunTyped(walk effect.Walk, text string, inv effect.Invocation, setup Setup) {
	program := filepath.Base(cmp.Or(setup.Program, inv.View.Getenv("SHELL")))
	script := effect.Script{Text: text, Zsh: strings.Contains(program, "zsh")}
	e, s := start(walk, script, inv)
	s = e.startUp(s, setup)
	doubt := s.view.UnreadVariables()
	s.view = s.view.Settled()
	if doubt != "" {
		s.view = s.view.WithUnreadVariables(doubt)
	}
	e.run(script, inv, s)
}

// startUp runs what comes before the command, whose own effects are not the command's.
func (e *evaluator) startUp(s state, setup Setup) state {
	walk, printers, before := e.walk, e.printers, s
	quiet := silenced(walk)
	e.walk, e.interactive = quiet, len(setup.Aliases) > 0
	for _, file := range setup.Startup {
		s = e.after(s, effect.Script{File: file})
	}
	exporting, user := s, e.user
	for _, file := range setup.Exports {
		exporting = e.after(exporting, effect.Script{File: file})
	}
	s.view, e.user = exporting.view, user
	s = e.learnAll(setup.Aliases, s)
	for _, text := range setup.Prelude {
		s = e.after(s, effect.Script{Text: text})
	}
	if s.view.Dir() != before.view.Dir() {
		s.view = s.view.Chdir(before.view.Dir())
	}
	if quiet.steps > maxStartupSteps {
		s.view = s.view.WithUnreadVariables("the shell's start-up files take too long to read")
	}
	const lasting = zshWords | splitWords | extendedPatterns | dotGlob | nullGlob | globStar | noCaseGlob
	s.options, s.traps, s.args, s.stdin = s.options&lasting|before.options&errExit, before.traps, before.args, before.stdin
	e.walk, e.printers, e.ran = walk, printers, nil
	return s
}

// after returns the state once a script has been sourced.
func (e *evaluator) after(s state, script effect.Script) state {
	src, err := e.load(script, s.view)
	if view.Absent(err) {
		return s
	}
	if err != nil || script.Text != "" && (src.fault != nil || !view.Known(script.Text)) {
		return s.without(cmp.Or(script.File, "an earlier command"))
	}
	e.enter(sourcing, script.File, nil)
	defer e.leave()
	f := frame{skimmed: true, returns: true, exits: new([]state)}
	ends := e.source(f, src, s)
	if len(ends) == 0 {
		ends = *f.exits
	}
	return blurred(s, ends)
}

// without returns the state once something that sets the shell up could not be read.
func (s state) without(file string) state {
	s.view = s.view.WithUnreadVariables(s.view.Short(file) + " cannot be read")
	return s
}

// A silent walk is one on which programs only print.
type silent struct {
	effect.Walk
	steps int
}

func silenced(walk effect.Walk) *silent {
	if quiet, ok := walk.(*silent); ok {
		return quiet
	}
	return &silent{Walk: walk}
}

func (e *evaluator) startingUp() bool {
	_, ok := e.walk.(*silent)
	return ok
}

func (s *silent) Run(inv effect.Invocation) effect.Result {
	result := effect.Result{View: inv.View, Stdout: view.Unknown}
	if inv.NeedsStdout() && s.Traits(inv.Args[0]).Has(effect.Declared) {
		printed := s.Quietly(inv)
		result.Stdout, result.Status = printed.Stdout, printed.Status
	}
	return result
}

func (s *silent) Spend(steps int) bool {
	s.steps += steps
	return s.steps <= maxStartupSteps && s.Walk.Spend(steps)
}

func (*silent) Scene(v view.View) envdetect.Scene {
	return envdetect.Scene{View: v, Request: &envdetect.Request{}}
}

func (*silent) Enter(view.View)                         {}
func (*silent) Guess(effect.Invocation)                 {}
func (*silent) Opaque(effect.Invocation)                {}
func (*silent) Report(effect.Invocation, effect.Effect) {}
func (*silent) WriteFile(inv effect.Invocation, _, _ string, _ bool) view.View {
	return inv.View
}

// StartupFiles returns what bash or zsh sources before a command.
func StartupFiles(v view.View, program string, login, interactive bool) []string {
	var files []string
	add := func(wanted bool, alternatives ...string) {
		if i := slices.IndexFunc(alternatives, func(path string) bool { return wanted && path != "" && v.IsFile(path) }); i >= 0 {
			files = append(files, alternatives[i])
		}
	}
	switch dots := cmp.Or(v.Getenv("ZDOTDIR"), v.Home()); program {
	case "zsh":
		add(true, filepath.Join(dots, ".zshenv"))
		add(login, filepath.Join(dots, ".zprofile"))
		add(login, filepath.Join(dots, ".zlogin"))
		add(interactive, filepath.Join(dots, ".zshrc"))
	case "bash":
		add(login, v.Home(".bash_profile"), v.Home(".bash_login"), v.Home(".profile"))
		add(!interactive, v.Getenv("BASH_ENV"))
		add(interactive && !login, v.Home(".bashrc"))
	default:
		add(login, v.Home(".profile"))
	}
	return files
}
