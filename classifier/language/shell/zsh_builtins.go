package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// turnsOptions returns setopt or unsetopt.
func turnsOptions(on bool) builtin {
	return func(x *expander, args []string) []state {
		for _, option := range operands(args) {
			x.options.setByName(option, on)
		}
		return x.with(effect.Succeeds)
	}
}

// autoload defines the functions whose files are on fpath. Any other is left to be judged as a program that is not read.
func (x *expander) autoload(args []string) []state {
	if x.e.startingUp() {
		return x.with(effect.Succeeds)
	}
	folders := slices.Concat(x.lookUp("fpath").List, strings.Split(x.lookUp("FPATH").Str, ":"))
	for _, name := range operands(args) {
		file := name
		if at := slices.IndexFunc(folders, func(dir string) bool { return x.view.IsFile(dir + "/" + name) }); at >= 0 {
			file = folders[at] + "/" + name
		}
		if !strings.Contains(file, "/") || x.function(path.Base(name)) != nil {
			continue
		}
		if src, err := x.e.load(effect.Script{File: file}, x.view); err == nil {
			x.functions = x.functions.Set(path.Base(name), autoloaded(src))
		}
	}
	return x.with(effect.Succeeds)
}

// autoloaded returns the function of a file, which holds either its definition or its body.
func autoloaded(src *source) *function {
	defined := soleFunction(src)
	if defined.body == nil && src.fault == nil {
		defined.body = &syntax.Stmt{Cmd: &syntax.Block{Stmts: src.stmts}}
	}
	return defined
}

// emulate takes sh and ksh for bash.
func (x *expander) emulate(args []string) []state {
	before, words := x.options, operands(args)
	if len(words) == 0 {
		x.print(x.f, view.Unknown)
		return x.with(effect.Succeeds)
	}
	x.options &^= splitWords | extendedPatterns | dotGlob | nullGlob | noGlob
	x.options.set(zshWords, words[0] == "zsh")
	if hasFlag(args, "L") {
		x.options |= localOptions
	}
	for i, word := range words[1:] {
		switch words[i] {
		case "-o", "+o":
			x.options.setByName(word, words[i] == "-o")
		case "-c":
			ends := x.evalWords([]string{word})
			for i := range ends {
				ends[i].options = before
			}
			return ends
		}
	}
	return x.with(effect.Succeeds)
}

// zshEcho reads escapes unless it is told not to.
func (x *expander) zshEcho(args []string) []state {
	if x.options.has(zshWords) && slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, `\`) }) {
		args = append([]string{"-e"}, args...)
	}
	return x.program(append([]string{"echo"}, args...))
}

// zshPrint is printf in another spelling.
func (x *expander) zshPrint(args []string) []state {
	flags := printFlags().Parse(args)
	words, layout, end := flags.Operands, "%b", "\n"
	if flags.Operand(0) == "-" && flags.Rest == nil { // which ends the flags too
		words = words[1:]
	}
	if flags.Has("-r", "-R") {
		layout = "%s"
	}
	if flags.Has("-N") {
		end = "\x00"
	}
	switch {
	case flags.Has("-f"):
		layout = flags.Value("-f")
	case flags.Has("-l", "-N"):
		layout += end
	case flags.Has("-n", "-v"):
		words = []string{strings.Join(words, " ")}
	default:
		layout, words = layout+end, []string{strings.Join(words, " ")}
	}
	command := append([]string{layout}, words...)
	if flags.Has("-v") {
		command = append([]string{"-v", flags.Value("-v")}, command...)
	} else if flags.Has("-u") && flags.Value("-u") != "1" {
		x.f.output = effect.Shown
	}
	return x.printf(command)
}
