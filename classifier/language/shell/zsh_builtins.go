package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// zshBuiltin returns a builtin that only zsh has, or has in a way of its own.
func zshBuiltin(name string) builtin {
	switch name {
	case "setopt", "unsetopt":
		return func(x *expander, _ *effect.Origin, args []string) []state {
			for _, option := range operands(args) {
				x.options.setByName(option, name == "setopt")
			}
			return x.with(effect.Succeeds)
		}
	case "emulate":
		return (*expander).emulate
	case "autoload":
		return (*expander).autoload
	case "echo":
		return (*expander).zshEcho
	case "print":
		return (*expander).zshPrint
	case "whence", "where":
		return func(x *expander, origin *effect.Origin, args []string) []state {
			return x.program(origin, append([]string{"which"}, operands(args)...))
		}
	case "integer", "float":
		return func(x *expander, origin *effect.Origin, args []string) []state {
			return builtins["typeset"](x, origin, append([]string{"-i"}, args...))
		}
	case "unfunction":
		return func(x *expander, origin *effect.Origin, args []string) []state {
			return x.unsetNames(origin, append([]string{"-f"}, args...))
		}
	case "-":
		return (*expander).command
	}
	return nil
}

// autoload defines the functions whose files are on fpath. Any other is left to be judged as a program that is not read.
func (x *expander) autoload(_ *effect.Origin, args []string) []state {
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
func (x *expander) emulate(origin *effect.Origin, args []string) []state {
	before, words := x.options, operands(args)
	if len(words) == 0 {
		x.print(x.f, view.Unknown)
		return x.with(effect.Succeeds)
	}
	x.options &^= splitWords | extendedPatterns | dotGlob | nullGlob | noGlob
	x.options.set(zshWords, words[0] == "zsh")
	if strings.Contains(strings.Join(args[:len(args)-len(words)], ""), "L") {
		x.options |= localOptions
	}
	for i, word := range words[1:] {
		switch words[i] {
		case "-o", "+o":
			x.options.setByName(word, words[i] == "-o")
		case "-c":
			ends := x.evalWords(origin, []string{word})
			for i := range ends {
				ends[i].options = before
			}
			return ends
		}
	}
	return x.with(effect.Succeeds)
}

// zshEcho reads escapes unless it is told not to.
func (x *expander) zshEcho(origin *effect.Origin, args []string) []state {
	if x.options.has(zshWords) && slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, `\`) }) {
		args = append([]string{"-e"}, args...)
	}
	return x.program(origin, append([]string{"echo"}, args...))
}

// zshPrint is printf in another spelling.
func (x *expander) zshPrint(origin *effect.Origin, args []string) []state {
	flags, words := readFlags(args, "fuvCxX")
	layout, end := "%b", "\n"
	if flags.has('r') || flags.has('R') {
		layout = "%s"
	}
	if flags.has('N') {
		end = "\x00"
	}
	switch {
	case flags.has('f'):
		layout = flags['f']
	case flags.has('l') || flags.has('N'):
		layout += end
	case flags.has('n') || flags.has('v'):
		words = []string{strings.Join(words, " ")}
	default:
		layout, words = layout+end, []string{strings.Join(words, " ")}
	}
	command := append([]string{layout}, words...)
	if flags.has('v') {
		command = append([]string{"-v", flags['v']}, command...)
	} else if flags.has('u') && flags['u'] != "1" {
		x.f.output = effect.Shown
	}
	return x.printf(origin, command)
}
