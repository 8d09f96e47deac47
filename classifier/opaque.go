package classifier

import (
	"path"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/general"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools"
	"prodgate/envdetect/view"
)

// Opaque implements effect.Walk.
func (w *walk) Opaque(inv effect.Invocation) {
	if onlyAsksVersion(inv) {
		return
	}
	// A library's method is no program. Its interpreter's run is noted, and has the reach.
	isMethod := strings.HasSuffix(inv.Args[0], "()")
	noTask := isMethod || w.unreadRuns.endsWithTestsOf(inv)
	for _, inv.View = range inv.View.Ways() {
		if !isMethod {
			w.noteUnread(inv)
			w.reach(inv)
		}
		if !noTask {
			w.runWrapped(inv)
		}
		call := w.call(inv, general.Launched)
		call.NoTask = noTask
		call.Judge()
	}
}

// runWrapped judges a known program that comes after the launcher and the code that it starts.
func (w *walk) runWrapped(inv effect.Invocation) {
	if wrapping, wraps := general.Unwrap(w, inv); wraps && len(wrapping.Own) > 2 {
		wrapping.Run(w, inv)
	}
}

// Guess implements effect.Walk.
func (w *walk) Guess(inv effect.Invocation) {
	name := tool.ProgramName(inv.Args[0])
	declared := tools.Lookup(name)
	isConfined := declared.AllTraits().Has(effect.Confined)
	switch {
	case declared != nil && declared.Vendored && inv.View.Remote() != nil: // its verbs are the project's tasks
		w.guess(inv, general.Launched)
	case !isConfined && declared != nil && declared.Target == nil && general.ShipsByPlugin(inv.Args):
		inv.Args = slices.Concat([]string{name + "-" + inv.Args[1]}, inv.Args[2:])
		w.guess(inv, general.Installed)
	case !isConfined:
		w.guess(inv, general.Declared)
	case inv.View.Remote() == nil:
	case len(declared.Rules) == 0: // it has no verbs, so an operand such as "logs" is a file
		w.guess(inv, general.Launched)
	default:
		w.guess(inv, general.Declared)
	}
}

// runUndeclared judges a program that is neither declared nor a script that can be read.
func (w *walk) runUndeclared(inv effect.Invocation) effect.Result {
	result := effect.Result{View: inv.View, Stdout: view.Unknown}
	if onlyAsksVersion(inv) {
		return result
	}
	w.noteUnread(inv)
	maker := general.Installed
	if w.reach(inv) && !frontEndRunners.Has(tool.ProgramName(inv.Args[0])) || w.isHomeMade(inv) {
		maker = general.Own
	}
	if wrapping, wraps := general.Unwrap(w, inv); wraps {
		if result = wrapping.Run(w, inv); maker == general.Own {
			inv.Args = wrapping.Own
			w.guess(inv, maker)
		}
		return result
	}
	if command, launches := w.launched(inv); launches {
		inv.Args = inv.Args[:len(inv.Args)-len(command.Args)]
		w.Run(command)
	}
	result.View = w.guess(inv, maker).After()
	return result
}

func (w *walk) call(inv effect.Invocation, maker general.Maker) *general.Call {
	return &general.Call{Invocation: inv, Walk: w, Name: tool.ProgramName(inv.Args[0]), Maker: maker, Exported: &w.exported}
}

func (w *walk) guess(inv effect.Invocation, maker general.Maker) *general.Call {
	call := w.call(inv, maker)
	call.Judge()
	return call
}

// isHomeMade reports a script, or a program that lies where no installer puts one.
func (w *walk) isHomeMade(inv effect.Invocation) bool {
	program := inv.Args[0]
	switch dir := path.Dir(program); {
	case !view.Known(program), general.IsScript(program):
		return true
	case !strings.Contains(program, "/"), w.isInstalled(inv.View, program):
		return false
	default:
		return w.inProject(inv.View, program) || !lexicon.Set("bin sbin").Has(path.Base(dir))
	}
}

// onlyAsksVersion holds for an installed program, which answers and stops. A script may ignore the word, and run.
func onlyAsksVersion(inv effect.Invocation) bool {
	return len(inv.Args) == 2 && !strings.ContainsAny(inv.Args[0], `./\`) && lexicon.Set("--version -version version").Has(inv.Args[1])
}

func (w *walk) noteUnread(inv effect.Invocation) {
	w.unreadRuns.note(w, unreadRun{Invocation: inv})
	w.PassOver(inv)
}

// PassOver implements effect.Walk.
func (w *walk) PassOver(inv effect.Invocation) {
	if name := tool.ProgramName(inv.Args[0]); w.request.Explain && !w.muted && !slices.Contains(w.notRead, name) {
		w.notRead = append(w.notRead, name)
	}
}
