package general

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// launching verbs only start what follows them.
const launching lexicon.Set = "run exec execute call invoke ssh shell login start"

// A Wrapping is a command among the arguments of another program.
type Wrapping struct {
	// Own are the wrapper's words, its name first.
	Own []string
	// Command is the program with its arguments, or else Line is text for a shell.
	Command []string
	Line    string
}

// Unwrap finds a known program among the arguments of an unknown one.
func Unwrap(walk effect.Walk, inv effect.Invocation) (found Wrapping, ok bool) {
	args := inv.Args
	for i := 1; i < len(args); i++ {
		arg, rest := args[i], args[i+1:]
		first, _, isLine := strings.Cut(strings.TrimSpace(arg), " ")
		takesCommand := launching.HasAny(args[1:i]...) || lexicon.Set("-c --command --cmd --run --exec").Has(args[i-1])
		isForSSH := slices.Contains(args[1:i], "ssh") || isSSH(args[0]) && i > 1 && len(rest) == 0 && walk.Traits(first).Has(effect.Declared)
		switch {
		case arg == "--":
			if len(rest) > 0 && (isKnown(walk, inv, rest) || takesCommand && !strings.HasPrefix(rest[0], "-")) {
				return Wrapping{Own: args[:i], Command: rest}, true
			}
			return found, ok
		case ok && lexicon.SenseOfName(target.Words(arg)) != lexicon.NoSense && lexicon.IsPlain(arg) && !strings.HasPrefix(args[i-1], "-"):
			return found, true // the verb of the program that was found
		case isLine && !ok && (isForSSH || takesCommand && walk.Traits(first).Has(effect.Declared)),
			isLine && !ok && clients.Has(first) && strings.Contains(arg, " -") && !texts.Has(strings.TrimLeft(args[i-1], "-")):
			return Wrapping{Own: args[:i], Line: arg}, true
		case !ok && isSentSomewhere(args[:i]) && walk.Traits(arg).Has(effect.Confined):
			return Wrapping{Own: args[:i], Command: args[i:]}, true
		case clients.Has(arg) && len(rest) > 0 && !strings.HasPrefix(args[i-1], "--"):
			found, ok = Wrapping{Own: args[:i], Command: args[i:]}, true
		case lexicon.SenseOf(arg) != lexicon.NoSense && !launching.Has(arg) && !strings.HasPrefix(args[i-1], "-"):
			return found, false // the program's own verb, so the rest are its objects
		}
	}
	// With no verb after it, a client's name may be the wrapper's own subcommand.
	return found, ok && lexicon.Set("psql mysql mongosh redis-cli ansible ansible-playbook kubectl").Has(found.Command[0])
}

// isSSH reports a program that is named as ssh's wrappers are: ec2-ssh, gossh.
func isSSH(program string) bool { return strings.HasSuffix(strings.ToLower(program), "ssh") }

// isSentSomewhere reports words such as "ssh HOST" and "exec POD", after which a command may follow with no "--".
func isSentSomewhere(before []string) bool {
	at := slices.IndexFunc(before, lexicon.Set("ssh exec").Has)
	last := before[len(before)-1]
	return at > 0 && at < len(before)-1 && (!strings.HasPrefix(last, "-") || last == "-c" || last == "--command")
}

func isKnown(walk effect.Walk, inv effect.Invocation, command []string) bool {
	inv.Args = command
	return walk.Declares(inv) || strings.HasPrefix(command[0], "./") && inv.View.IsFile(command[0]) && !strings.Contains(command[0][2:], ".")
}

// Run judges the wrapped command, with the wrapper's words as clues and its credentials unknown.
func (w Wrapping) Run(walk effect.Walk, inv effect.Invocation) effect.Result {
	name, outside, inside := tool.ProgramName(w.Own[0]), inv.View, inv.View
	program := slices.Concat(w.Command, strings.Fields(w.Line))[0]
	// A program that acts where it runs is not wrapped for credentials: it is sent somewhere.
	actsInPlace := walk.Traits(program).Has(effect.Confined) && !interpreters.Has(program)
	if workbench.Has(name) && actsInPlace && lexicon.Set("ssh exec shell").HasAny(w.Own...) {
		return effect.Result{View: outside, Stdout: view.Unknown} // inside a sandbox
	} else if !workbench.Has(name) {
		scene := walk.Scene(outside)
		clue := Environment(scene, w.Own[1:])
		named := target.Of(clue.Kind, clue.Value, clue.Source)
		if slices.Contains(w.Own, "ssh") || isSSH(name) || actsInPlace && scene.Place(named).Tier == target.Production {
			if clue.Value == "" {
				named = target.Target{Doubt: "nothing on the line says which machine " + name + " reaches"}
			}
			inside = outside.On(&view.Remote{Locate: func() target.Target { return named }})
		} else {
			inside = WithCredentials(outside, name, clue)
		}
	}
	return w.RunIn(walk, inv, inside)
}

// RunIn judges the wrapped command in the view that its wrapper gives it.
func (w Wrapping) RunIn(walk effect.Walk, inv effect.Invocation, inside view.View) effect.Result {
	var result effect.Result
	outside := inv.View
	if inv.Args, inv.View = w.Command, inside; w.Line != "" {
		inv.Args = []string{"sh"}
		result = walk.Shell(effect.Script{Text: w.Line}, inv)
	} else {
		result = walk.Run(inv)
	}
	return effect.Result{View: outside.After(result.View), Stdout: view.Unknown}
}

// WithCredentials returns v once a program has set credentials that cannot be read, for the environment that clue names, if any.
func WithCredentials(v view.View, program string, clue target.Clue) view.View {
	if clue.Value != "" {
		v = v.Setenv("AWS_PROFILE", view.Unknown) // the shell's own no longer says which account it is
	}
	return v.WithUnreadSet(program+" may set credentials that cannot be read", clue)
}

// ShipsByPlugin reports a line such as "cargo lambda deploy", whose first operand names another program.
func ShipsByPlugin(args []string) bool {
	if len(args) < 3 || !lexicon.IsPlain(args[1]) || lexicon.SenseOf(args[1]) != lexicon.NoSense || upkeep.Has(args[1]) {
		return false
	}
	return lexicon.IsPlain(args[2]) && lexicon.IntentOf(lexicon.Words(args[2:3])).Ships
}
