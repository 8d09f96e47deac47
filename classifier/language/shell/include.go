package shell

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// toolchainScripts choose a compiler or an interpreter. They are long, and name no target.
var toolchainScripts = []string{
	"/activate", "/nvm.sh", "/conda.sh", "/sdkman-init.sh", "/asdf.sh", "/.cargo/env", "/scripts/rvm", "/scripts/gvm", "/oh-my-zsh.sh", "completion",
}

// toolchainWords mark a command whose output, when evaluated, does the same.
var toolchainWords = []string{"init", "hook", "shellenv", "completion", "activate", "ssh-agent", "dircolors", "lesspipe", "fnm", "opam", "luarocks", "docker-env"}

// toolchainVariables are what scripts test to see that those have run.
var toolchainVariables = []string{"VIRTUAL_ENV", "CONDA_PREFIX", "CONDA_DEFAULT_ENV", "NVM_BIN", "SSH_AUTH_SOCK", "SSH_AGENT_PID", "HOMEBREW_PREFIX"}

func (x *expander) chooseToolchain() {
	for _, name := range toolchainVariables {
		if !x.inherited(name).Set {
			x.set(name, text(view.Unknown))
		}
	}
}

func isToolchainScript(file string) bool {
	return slices.ContainsFunc(toolchainScripts, func(suffix string) bool { return strings.HasSuffix(file, suffix) })
}

func (e *evaluator) eval(f frame, code string, s state) []state {
	src, _ := e.load(effect.Script{Text: code}, s.view)
	return e.source(f, src, s)
}

func (x *expander) evalWords(origin *effect.Origin, args []string) []state {
	code := strings.Join(args, " ")
	if isUnreadCode(code) {
		x.cloud(origin)
	}
	return x.e.eval(x.f.inside(origin), code, x.state)
}

// isUnreadCode reports whether some line of code is wholly unknown.
func isUnreadCode(code string) bool {
	for line := range strings.Lines(code) {
		if strings.TrimSpace(line) == view.Unknown {
			return true
		}
	}
	return false
}

// cloud notes that the command at origin may have set any variable.
func (x *expander) cloud(origin *effect.Origin) {
	words := strings.FieldsFunc(origin.Text, func(r rune) bool { return strings.ContainsRune(" \t\"'`()/.", r) })
	if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(toolchainWords, word) }) {
		x.chooseToolchain()
	} else {
		x.view = x.view.WithUnreadVariables("`" + origin.Text + "` sets variables that cannot be read")
	}
}

func (x *expander) sourceFile(origin *effect.Origin, args []string) []state {
	if args = operands(args); len(args) == 0 {
		return x.with(effect.Fails)
	}
	file := args[0]
	if isToolchainScript(file) {
		x.chooseToolchain()
		return x.with(effect.Succeeds)
	}
	if x.e.walk.Traits(path.Base(file)).Has(effect.Declared) && !x.view.IsFile(file) { // such as Granted's assume
		return x.program(origin, args)
	}
	script := effect.Script{File: file}
	if file == "/dev/stdin" {
		script = effect.Script{Text: x.stdin.text}
	}
	src, err := x.e.load(script, x.view)
	switch {
	case errors.Is(err, fs.ErrNotExist), err != nil && x.view.Remote() != nil:
		x.options |= clouded
		return x.with(effect.Either)
	case err != nil:
		x.cloud(origin)
		return x.with(effect.Either)
	case !x.e.enter(sourcing, src.file, args[1:]):
		return x.with(effect.Either)
	}
	defer x.e.leave()
	if isUnreadCode(src.text) {
		x.cloud(origin)
	}
	inner := x.state
	if params := args[1:]; len(params) > 0 {
		inner.args = &params
	}
	f := x.f.inside(origin)
	f.returns = true
	ends := x.e.source(f, src, inner)
	for i := range ends {
		if ends[i].jump = (jump{}); len(args) > 1 {
			ends[i].args = x.args
		}
	}
	return ends
}
