package shell

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/general"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// toolchainScripts end the paths of scripts that choose a compiler or an interpreter.
// A path says this only of a file that cannot be seen, as in an environment that the line itself makes.
var toolchainScripts = []string{
	"/bin/activate", "/Scripts/activate", "/nvm.sh", "/profile.d/conda.sh", "/sdkman-init.sh", "/asdf.sh",
	"/.cargo/env", "/scripts/rvm", "/scripts/gvm",
}

const (
	// setupWords are how programs are asked, by convention, for the code that fits them into a shell.
	setupWords lexicon.Set = `init hook shellenv completion completions activate virtualenv-init docker-env shell.bash shell.zsh
		--zsh --bash --alias --completion --completions`
	shellNames lexicon.Set = "sh bash zsh"
	// toolchainVariables are what scripts test to see that such code has run.
	toolchainVariables = "VIRTUAL_ENV CONDA_PREFIX CONDA_DEFAULT_ENV NVM_BIN HOMEBREW_PREFIX"
)

// printsSetup reports a program that is asked for such code, and for nothing in particular.
func printsSetup(printer effect.Invocation) bool {
	args := printer.Args[1:]
	return slices.ContainsFunc(args, setupWords.Has) && !slices.ContainsFunc(args, func(arg string) bool {
		return !strings.HasPrefix(arg, "-") && !setupWords.Has(arg) && !shellNames.Has(arg)
	})
}

func (x *expander) chooseToolchain() {
	for name := range strings.FieldsSeq(toolchainVariables) {
		if !x.inherited(name).Set {
			x.set(name, text(view.Unknown))
		}
	}
}

func (e *evaluator) eval(f frame, code string, s state) []state {
	src, _ := e.load(effect.Script{Text: code}, s.view)
	return e.source(f, src, s)
}

func (x *expander) evalWords(args []string) []state {
	code, before := strings.Join(args, " "), x.view
	if isUnreadCode(code) {
		x.cloud()
	}
	// A program that is asked for an environment's credentials prints those, which changes nothing yet.
	if code == view.Unknown && x.view != before && x.view.UnreadSet().Value != "" {
		x.guessPrinted()
		return x.with(effect.Either)
	}
	f := x.inside()
	f.printers = x.origin.Printers
	return x.e.eval(f, code, x.state)
}

// isUnreadCode reports whether some line of code is wholly unknown.
func isUnreadCode(code string) bool {
	if view.Known(code) {
		return false
	}
	for line := range strings.Lines(code) {
		if strings.TrimSpace(line) == view.Unknown {
			return true
		}
	}
	return false
}

// cloud notes that the command at origin may have set any variable.
func (x *expander) cloud() {
	var environment target.Clue
	if last := len(x.origin.Printers) - 1; last >= 0 && printsSetup(x.origin.Printers[last]) {
		x.chooseToolchain()
		return
	} else if last >= 0 && !x.e.startingUp() {
		environment = general.Environment(x.e.walk.Scene(x.view), x.origin.Printers[last].Args[1:])
	}
	x.view = general.WithCredentials(x.view, "`"+x.origin.Text+"`", environment)
}

func (x *expander) sourceFile(args []string) []state {
	if args = operands(args); len(args) == 0 {
		return x.with(effect.Fails)
	}
	script := effect.Script{File: args[0]}
	if script.File == "/dev/stdin" {
		script = effect.Script{Text: x.stdin.text}
	}
	if x.e.learning && path.Base(args[0]) != "oh-my-zsh.sh" {
		return x.e.learn(x.view.Abs(args[0]), x.state).with(effect.Succeeds)
	}
	src, err := x.e.load(script, x.view)
	switch {
	case err != nil:
		return x.sourceUnseen(args, err)
	case isOhMyZsh(src):
		return x.loadOhMyZsh(filepath.Dir(src.file))
	case !x.e.enter(sourcing, src.file, args[1:]):
		return x.with(effect.Either)
	}
	defer x.e.leave()
	if isUnreadCode(src.text) {
		x.cloud()
	}
	inner := x.state
	if params := args[1:]; len(params) > 0 {
		inner.args = &params
	}
	f := x.inside()
	f.returns, f.installed = true, x.view.Remote() == nil && src.file != "" && !x.inProject(src.file)
	ends := x.e.source(f, src, inner)
	for i := range ends {
		if ends[i].jump = (jump{}); len(args) > 1 {
			ends[i].args = x.args
		}
	}
	return ends
}

// isUnseen reports a file that is not there, as far as can be seen.
func isUnseen(err error) bool { return view.Absent(err) || errors.Is(err, view.ErrUnseen) }

func (x *expander) sourceUnseen(args []string, err error) []state {
	file, unseen := args[0], isUnseen(err)
	switch {
	case unseen && slices.ContainsFunc(toolchainScripts, func(end string) bool { return strings.HasSuffix(file, end) }):
		x.chooseToolchain()
		return x.with(effect.Succeeds)
	case x.e.walk.Traits(path.Base(file)).Has(effect.Declared) && !x.view.IsFile(file): // a tool that is really a function
		return x.program(args)
	case x.e.startingUp() && unseen: // such as a plugin under $(brew --prefix)
	case x.view.Remote() != nil, view.Absent(err) && !x.e.mayHaveWritten(file):
		x.options |= clouded
	default:
		x.view = x.view.WithUnreadVariables("`" + x.origin.Text + "` sets variables that cannot be read")
		x.e.walk.Opaque(x.invocation(args))
	}
	return x.with(effect.Either)
}

// mayHaveWritten reports whether an earlier program that does more than print was told a file's name.
func (e *evaluator) mayHaveWritten(file string) bool {
	return slices.ContainsFunc(e.ran, func(args []string) bool {
		named := slices.ContainsFunc(args[1:], func(arg string) bool { return strings.HasSuffix(arg, path.Base(file)) })
		return named && !e.walk.Traits(args[0]).Has(effect.Declared)
	})
}
