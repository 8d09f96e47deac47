package shell

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// A builtin changes the shell itself. Those that only print are declared as tools.
type builtin func(x *expander, args []string) []state

// zshBuiltins are those that only zsh has, or has in a way of its own.
var builtins, zshBuiltins map[string]builtin

// The tables are filled here because their functions lead back to them.
func init() {
	ends := func(status effect.Status) builtin {
		return func(x *expander, _ []string) []state { return x.with(status) }
	}
	builtins = map[string]builtin{
		":": ends(effect.Succeeds), "true": ends(effect.Succeeds), "false": ends(effect.Fails),
		"cd": (*expander).cd, "chdir": (*expander).cd, "pushd": (*expander).pushd, "popd": (*expander).popd,
		"set": (*expander).setOptions, "shopt": (*expander).shopt, "shift": (*expander).shift, "unset": (*expander).unsetNames,
		"exit": (*expander).exitShell, "return": (*expander).giveBack, "break": leaves(breaking), "continue": leaves(continuing),
		"eval": (*expander).evalWords, "source": (*expander).sourceFile, ".": (*expander).sourceFile,
		"trap": (*expander).trap, "exec": (*expander).exec, "command": (*expander).command, "builtin": (*expander).command,
		"noglob": (*expander).command, "nocorrect": (*expander).command,
		"alias": (*expander).defineAliases, "unalias": (*expander).removeAliases,
		"read": (*expander).read, "mapfile": (*expander).mapfile, "readarray": (*expander).mapfile,
		"getopts": (*expander).getopts, "printf": (*expander).printf, "test": (*expander).testWords, "[": (*expander).testWords,
	}
	for _, variant := range []string{"export", "local", "declare", "typeset", "readonly"} {
		builtins[variant] = func(x *expander, args []string) []state {
			(&declaration{expander: x, variant: variant}).words(args)
			return x.with(effect.Succeeds)
		}
	}
	means := func(words ...string) builtin {
		return func(x *expander, args []string) []state { return x.execute(slices.Concat(words, args)) }
	}
	zshBuiltins = map[string]builtin{
		"setopt": turnsOptions(true), "unsetopt": turnsOptions(false), "emulate": (*expander).emulate,
		"autoload": (*expander).autoload, "echo": (*expander).zshEcho, "print": (*expander).zshPrint,
		"whence": means("command", "-v"), "where": means("command", "-v"), "-": means("command"),
		"integer": means("typeset", "-i"), "float": means("typeset", "-i"), "unfunction": means("unset", "-f"),
	}
}

// operands returns args without their leading flags.
func operands(args []string) []string {
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		if args[0] == "--" {
			return args[1:]
		}
		args = args[1:]
	}
	return args
}

// hasFlag reports whether the leading flags have any of some letters.
func hasFlag(args []string, letters string) bool {
	return strings.ContainsAny(strings.Join(args[:len(args)-len(operands(args))], ""), letters)
}

func (x *expander) cd(args []string) []state {
	dir := x.view.Home()
	if args = operands(args); len(args) > 0 {
		dir = args[0]
	}
	if len(args) == 2 && x.e.zsh {
		dir = strings.Replace(x.view.Dir(), args[0], args[1], 1)
	}
	if dir == "-" {
		dir = x.lookUp("OLDPWD").Str
	}
	moved := x.state
	moved.vars = moved.vars.Set("OLDPWD", &variable{choices: moved.choices("PWD")})
	moved.view = x.view.Chdir(dir)
	if _, err := x.view.Stat(dir); err != nil && !errors.Is(err, view.ErrUnseen) {
		// Either an earlier program makes the folder, or the shell stays where it is.
		return append(moved.with(effect.Succeeds), x.with(effect.Fails)...)
	}
	x.e.walk.Enter(moved.view)
	return moved.with(effect.Succeeds)
}

func (x *expander) pushd(args []string) []state {
	if len(operands(args)) == 0 || strings.HasPrefix(args[0], "+") {
		args = []string{view.Unknown}
	}
	ends := x.cd(args)
	ends[0].pushed = x.pushed.push(x.view.Dir())
	return ends
}

func (x *expander) popd(_ []string) []state {
	top := x.pushed
	if top == nil {
		return x.with(effect.Fails)
	}
	x.pushed = top.rest
	return x.cd([]string{top.top})
}

func (x *expander) shift(args []string) []state {
	if last := len(args) - 1; last >= 0 && x.e.zsh && x.lookUp(args[last]).Kind == expand.Indexed {
		items, params := x.lookUp(args[last]).List, x.args
		x.args = &items
		ends := x.shift(args[:last])
		ends[0].set(args[last], array(*ends[0].args))
		ends[0].args = params
		return ends
	}
	n, err := strconv.Atoi(cmp.Or(strings.Join(args, ""), "1"))
	switch rest := *x.args; {
	case err != nil:
		x.args = &[]string{view.Unknown}
	case n > len(rest) && x.mayHaveMoreArgs():
		x.args = &[]string{}
	case n < 0 || n > len(rest):
		return x.with(effect.Fails)
	default:
		rest = rest[n:]
		x.args = &rest
	}
	return x.with(effect.Succeeds)
}

func (x *expander) unsetNames(args []string) []state {
	for _, name := range operands(args) {
		if array, _, indexed := strings.Cut(name, "["); indexed {
			x.set(array, text(view.Unknown))
		} else if args[0] == "-f" || args[0] != "-v" && !x.e.zsh && x.function(name) != nil && !x.lookUp(name).Set {
			x.functions = x.functions.Set(name, nil)
		} else {
			x.unset(name)
		}
	}
	return x.with(effect.Succeeds)
}

func (x *expander) givenStatus(args []string) effect.Status {
	if len(args) == 0 {
		return x.status
	}
	code, err := strconv.Atoi(args[0])
	return statusOf(err == nil && code%256 == 0, view.Known(args[0]))
}

func (x *expander) exitShell(args []string) []state { return x.exit(x.givenStatus(args)) }

func (x *expander) giveBack(args []string) []state {
	if !x.f.returns { // bash complains and goes on
		return x.with(effect.Either)
	}
	x.jump = jump{kind: returning}
	return x.with(x.givenStatus(args))
}

func leaves(kind jumpKind) builtin {
	return func(x *expander, args []string) []state {
		if x.f.loops > 0 { // outside one, the shell complains and goes on
			loops, _ := strconv.Atoi(strings.Join(args, ""))
			x.jump = jump{kind, int16(min(max(loops, 1), x.f.loops))}
		}
		return x.with(effect.Succeeds)
	}
}

func (x *expander) trap(args []string) []state {
	if args = operands(args); len(args) > 1 {
		for _, signal := range args[1:] {
			if signal = strings.ToUpper(signal); signal == "0" {
				signal = "EXIT"
			}
			x.traps = x.traps.Set(signal, snippet(strings.TrimPrefix(args[0], "-")))
		}
	}
	return x.with(effect.Succeeds)
}

func (x *expander) exec(args []string) []state {
	if len(args) > 1 && args[0] == "-a" {
		args = args[2:]
	}
	if args = operands(args); len(args) == 0 {
		return x.with(effect.Succeeds)
	}
	*x.f.exits = append(*x.f.exits, x.program(args)...)
	return nil
}

func (x *expander) command(args []string) []state {
	command := operands(args)
	if len(command) == 0 || hasFlag(args, "vV") {
		return x.program(append([]string{"which"}, command...))
	}
	return x.execute(command)
}

func (x *expander) printf(args []string) []state {
	if len(args) < 2 || args[0] != "-v" {
		return x.program(append([]string{"printf"}, args...))
	}
	inv := x.invocation(append([]string{"printf"}, args[2:]...))
	inv.Output, inv.Skimmed = effect.Kept, false
	x.set(args[1], text(x.e.walk.Run(inv).Stdout))
	return x.with(effect.Succeeds)
}

func (x *expander) testWords(args []string) []state {
	if len(args) > 0 && args[len(args)-1] == "]" {
		args = args[:len(args)-1]
	}
	return x.with(x.classicTest(args))
}
