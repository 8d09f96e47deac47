package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// markerName is the variable that, written before a command, claims an approval.
const markerName = "PRODGATE_OK"

// commandName returns the first word of a simple command, if that is plain text.
func commandName(st *syntax.Stmt) string {
	if call, ok := st.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return call.Args[0].Lit()
	}
	return ""
}

// has reports whether a statement is a simple command whose program has a trait.
func (e *evaluator) has(st *syntax.Stmt, trait effect.Traits) bool {
	return e.walk.Traits(commandName(st)).Has(trait)
}

// call runs a simple command.
func (x *expander) call(st *syntax.Stmt, cmd *syntax.CallExpr) []state {
	if text := x.withGlobalAliases(cmd); text != "" && x.e.enter(aliasing, globalAlias, []string{text}) {
		defer x.e.leave()
		x.origin = x.f.origin(st)
		return x.e.eval(x.inside(), text, x.state)
	}
	name, earlier := commandName(st), len(x.e.printers)
	// Listing folders is the dearest part of an ordinary command, and seldom matters.
	onlyShows := x.e.has(st, effect.OnlyPrints) && (x.f.output == effect.Shown || x.f.skimmed) && x.function(name) == nil
	globs := (!onlyShows || slices.ContainsFunc(cmd.Args, mayNameEnvFile)) && name != "noglob"
	args := x.fields(make([]string, 0, len(cmd.Args)), cmd.Args, globs)
	expanded := x.expanded
	if len(args) == 0 {
		for _, assign := range cmd.Assigns {
			x.assign(assign)
		}
		if x.aborted {
			return x.abort()
		}
		return x.with(x.substituted)
	}
	x.origin = x.f.origin(st)
	x.origin.Printers = x.printersOf(earlier)
	mark, before := x.shadowed, x.state
	for _, assign := range cmd.Assigns {
		if value := x.assigned(assign, false).String(); assign.Name.Value == markerName {
			x.origin.Marker = value
		} else {
			x.shadow(assign.Name.Value)
			x.export(assign.Name.Value, value)
		}
	}
	if x.aborted {
		return x.abort()
	}
	x.expanded = append(slices.Clip(expanded), x.f.fed...)
	handed := x.state
	ends := x.dispatch(args, name == args[0])
	if len(cmd.Assigns) > 0 {
		for i := range ends {
			if end := &ends[i]; end.vars == handed.vars && end.view.SameSetting(handed.view.After(end.view)) {
				// Going back to the very same tables lets branches merge again.
				end.view, end.vars, end.shadowed = before.view.After(end.view), before.vars, mark
			} else {
				end.restore(mark)
			}
		}
	}
	return ends
}

// inside returns the frame for the commands that this one runs.
func (x *expander) inside() frame {
	f := x.f
	f.parent, f.times = x.origin, 0
	return f
}

func (x *expander) dispatch(args []string, mayBeAlias bool) []state {
	name := args[0]
	if mayBeAlias && len(x.e.turnsOf(aliasing, name)) == 0 {
		if text := x.alias(name); text != "" {
			return x.callAlias(text, args)
		}
	}
	defined, isUsers := x.function(name), false
	if defined == nil {
		defined, isUsers = x.e.userFunction(name), true
	}
	switch isBuiltin := defined != nil && x.e.builtin(name) != nil; {
	case defined == nil, isUsers && isBuiltin, !isUsers && defined.perhaps && x.choose(2) > 0:
		return x.execute(args)
	case isUsers || defined.installed && !isBuiltin:
		return x.callUserFunction(defined, args)
	}
	return x.callFunction(x.inside(), defined, args)
}

// execute runs a builtin or a program.
func (x *expander) execute(args []string) []state {
	if program, ok := strings.CutPrefix(args[0], "="); ok && x.e.zsh { // =name is its path
		return x.program(append([]string{program}, args[1:]...))
	}
	if builtin := x.e.builtin(args[0]); builtin != nil {
		return builtin(x, args[1:])
	}
	return x.program(args)
}

func (e *evaluator) builtin(name string) builtin {
	if shared := builtins[name]; shared != nil || !e.zsh {
		return shared
	}
	return zshBuiltins[name]
}

func (x *expander) invocation(args []string) effect.Invocation {
	return effect.Invocation{
		Args: args, View: x.view, Stdin: x.stdin.text, HasStdin: x.stdin.present,
		Output: x.f.output, Skimmed: x.f.skimmed, Expanded: x.expanded, Origin: x.origin,
	}
}

func (x *expander) program(args []string) []state {
	if _, ok := x.e.watched[args[0]]; ok {
		x.e.watched[args[0]] = true
	}
	if lower := strings.ToLower(args[0]); lower != args[0] && x.view.IgnoresCase("") && x.e.walk.Traits(lower) != 0 {
		args = append([]string{lower}, args[1:]...)
	}
	inv := x.invocation(args)
	result := x.e.walk.Run(inv)
	x.e.ran = append(x.e.ran, args)
	if len(args) == 1 && args[0] == view.Unknown {
		x.judgePrinted()
	} else if inv.NeedsStdout() && !view.Known(result.Stdout) {
		x.e.printers = append(x.e.printers, inv)
	}
	x.e.spendOn(result.Stdout)
	x.print(x.f, result.Stdout)
	// Nobody means "mkdir x && cd x; rm *" to go on after a failed mkdir.
	if !x.f.recovers && result.Status == effect.Either && x.e.walk.Traits(args[0]).Has(effect.Dependable) {
		result.Status = effect.Succeeds
	}
	var ends []state
	if result.Failed == nil {
		ends = x.after(result.View, result.Status)
	} else {
		ends = append(x.after(result.View, effect.Succeeds), x.after(*result.Failed, effect.Fails)...)
	}
	if result.Sourced == "" {
		return ends
	}
	return each(ends, func(s state) []state { return x.e.eval(x.inside(), result.Sourced, s) })
}

// after returns a state for each way in which a program may have left the machine.
func (x *expander) after(left view.View, status effect.Status) []state {
	ends := x.with(status)
	if ends[0].view = x.view.After(left); !ends[0].view.Merged() {
		return ends
	}
	end, ends := ends[0], ends[:0]
	for _, end.view = range end.view.Ways() {
		ends = append(ends, end)
	}
	return ends
}

// abort ends a command whose words could not be expanded.
func (x *expander) abort() []state {
	if x.mayGoOn {
		return x.with(effect.Either)
	}
	return x.exit(effect.Fails)
}

func (x *expander) exit(status effect.Status) []state {
	x.status = status
	*x.f.exits = append(*x.f.exits, x.state)
	return nil
}

func mayNameEnvFile(word *syntax.Word) bool {
	last, ok := word.Parts[len(word.Parts)-1].(*syntax.Lit)
	return ok && strings.Contains(last.Value, ".env")
}
