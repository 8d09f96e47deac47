package shell

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// A builtin changes the shell itself. Those that only print are declared as tools.
type builtin func(x *expander, origin *effect.Origin, args []string) []state

var builtins map[string]builtin

// The table is filled here because its functions lead back to it.
func init() {
	ends := func(status effect.Status) builtin {
		return func(x *expander, _ *effect.Origin, _ []string) []state { return x.with(status) }
	}
	builtins = map[string]builtin{
		":": ends(effect.Succeeds), "true": ends(effect.Succeeds), "false": ends(effect.Fails),
		"cd": (*expander).cd, "chdir": (*expander).cd, "pushd": (*expander).pushd, "popd": (*expander).popd,
		"set": (*expander).setOptions, "shopt": (*expander).shopt, "shift": (*expander).shift, "unset": (*expander).unsetNames,
		"exit": (*expander).exitShell, "return": leaves(returning), "break": leaves(breaking), "continue": leaves(continuing),
		"eval": (*expander).evalWords, "source": (*expander).sourceFile, ".": (*expander).sourceFile, "trap": (*expander).trap,
		"exec": (*expander).exec, "command": (*expander).command, "builtin": (*expander).command,
		"noglob": (*expander).command, "nocorrect": (*expander).command,
		"alias": (*expander).defineAliases, "unalias": (*expander).removeAliases,
		"read": (*expander).read, "mapfile": (*expander).mapfile, "readarray": (*expander).mapfile, "getopts": (*expander).getopts,
		"printf": (*expander).printf, "test": (*expander).testWords, "[": (*expander).testWords,
	}
	for _, variant := range []string{"export", "local", "declare", "typeset", "readonly"} {
		builtins[variant] = func(x *expander, origin *effect.Origin, args []string) []state {
			(&declaration{expander: x, origin: origin, variant: variant}).words(args)
			return x.with(effect.Succeeds)
		}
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

func (x *expander) cd(_ *effect.Origin, args []string) []state {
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

func (x *expander) pushd(origin *effect.Origin, args []string) []state {
	if len(operands(args)) == 0 || strings.HasPrefix(args[0], "+") {
		args = []string{view.Unknown}
	}
	ends := x.cd(origin, args)
	ends[0].pushed = x.pushed.push(x.view.Dir())
	return ends
}

func (x *expander) popd(origin *effect.Origin, _ []string) []state {
	top := x.pushed
	if top == nil {
		return x.with(effect.Fails)
	}
	x.pushed = top.rest
	return x.cd(origin, []string{top.top})
}

func (x *expander) shift(_ *effect.Origin, args []string) []state {
	if last := len(args) - 1; last >= 0 && x.e.zsh && x.lookUp(args[last]).Kind == expand.Indexed {
		items, params := x.lookUp(args[last]).List, x.args
		x.args = &items
		ends := x.shift(nil, args[:last])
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

func (x *expander) unsetNames(_ *effect.Origin, args []string) []state {
	for _, name := range operands(args) {
		if array, _, indexed := strings.Cut(name, "["); indexed {
			x.set(array, text(view.Unknown))
		} else if args[0] == "-f" {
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
	return statusOf(args[0] == "0", view.Known(args[0]))
}

func (x *expander) exitShell(_ *effect.Origin, args []string) []state {
	return x.exit(x.givenStatus(args))
}

func leaves(kind jumpKind) builtin {
	return func(x *expander, _ *effect.Origin, args []string) []state {
		if kind == returning && !x.f.returns { // bash complains and goes on
			return x.with(effect.Either)
		}
		if kind == returning {
			x.jump = jump{kind: returning}
			return x.with(x.givenStatus(args))
		}
		if x.f.loops > 0 { // outside one, the shell complains and goes on
			loops, _ := strconv.Atoi(strings.Join(args, ""))
			x.jump = jump{kind, int16(min(max(loops, 1), x.f.loops))}
		}
		return x.with(effect.Succeeds)
	}
}

func (x *expander) trap(_ *effect.Origin, args []string) []state {
	if args = operands(args); len(args) > 1 {
		for _, signal := range args[1:] {
			if signal = strings.ToUpper(signal); signal == "0" {
				signal = "EXIT"
			}
			x.traps = x.traps.push(trap{signal, strings.TrimPrefix(args[0], "-")})
		}
	}
	return x.with(effect.Succeeds)
}

func (x *expander) exec(origin *effect.Origin, args []string) []state {
	if len(args) > 1 && args[0] == "-a" {
		args = args[2:]
	}
	if args = operands(args); len(args) == 0 {
		return x.with(effect.Succeeds)
	}
	*x.f.exits = append(*x.f.exits, x.program(origin, args)...)
	return nil
}

func (x *expander) command(origin *effect.Origin, args []string) []state {
	command := operands(args)
	if len(command) == 0 || strings.ContainsAny(strings.Join(args[:len(args)-len(command)], ""), "vV") {
		return x.program(origin, append([]string{"which"}, command...))
	}
	return x.execute(origin, command)
}

func (x *expander) printf(origin *effect.Origin, args []string) []state {
	if len(args) < 2 || args[0] != "-v" {
		return x.program(origin, append([]string{"printf"}, args...))
	}
	inv := x.invocation(origin, append([]string{"printf"}, args[2:]...))
	inv.Output, inv.Skimmed = effect.Kept, false
	x.set(args[1], text(x.e.walk.Run(inv).Stdout))
	return x.with(effect.Succeeds)
}

func (x *expander) testWords(_ *effect.Origin, args []string) []state {
	if len(args) > 0 && args[len(args)-1] == "]" {
		args = args[:len(args)-1]
	}
	status := x.classicTest(args)
	return x.with(status)
}
