package classifier

import (
	"slices"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// An unreadRun is a start of code that is not read.
type unreadRun struct {
	effect.Invocation
	// own marks the project's code, and tests its tests.
	own, tests bool
	// filtered says that it may not inherit the shell's variables, whatever its view shows.
	filtered bool
	// shell is the view with which the line began.
	shell view.View
}

// id differs for a run that the line points elsewhere, as at staging.
func (r unreadRun) id() string {
	parts := append([]string{r.View.Dir()}, r.Args...)
	for name, value := range r.View.HandedSince(r.shell) {
		parts = append(parts, name+"="+value)
	}
	slices.Sort(parts[1+len(r.Args):])
	return sum(parts...)
}

// isApart reports a run on another machine, or in a container that is not shown the user's credentials.
func (r unreadRun) isApart() bool {
	keys, contexts := r.shell.Home(".aws"), r.shell.Home(".kube")
	return r.View.Remote() != nil && !slices.ContainsFunc(r.View.Remote().Mounts, func(m view.Mount) bool {
		return m.From != "" && (local.Within(keys, m.From) || local.Within(m.From, keys) || local.Within(m.From, contexts))
	})
}

type unreadRuns []unreadRun

// filtersVariables are the programs that hand on only some variables, or those of a server of their own.
const filtersVariables lexicon.Set = `sudo doas run0 pkexec su runuser tox nox hatch turbo bazel bazelisk pants buck2 please nix nix-shell
	systemd-run launchctl tmux screen at batch pm2 supervisorctl spring`

func (r *unreadRuns) note(w *walk, run unreadRun) {
	if w.muted || len(run.Args) == 0 {
		return
	}
	run.filtered = slices.ContainsFunc(w.running, func(outer program) bool {
		return len(outer.Args) > 0 && filtersVariables.Has(tool.ProgramName(outer.Args[0]))
	})
	if run.shell = run.View.Original(); len(w.running) > 0 {
		run.shell = w.running[0].View.Original()
	}
	*r = append(*r, run)
}

// endsWithTestsOf reports whether inv has just been noted as a run of tests.
func (r unreadRuns) endsWithTestsOf(inv effect.Invocation) bool {
	return len(r) > 0 && r[len(r)-1].tests && slices.Equal(r[len(r)-1].Args, inv.Args)
}

// OwnCode implements effect.Walk.
func (w *walk) OwnCode(inv effect.Invocation, tests bool) {
	w.unreadRuns.note(w, unreadRun{Invocation: inv, own: true, tests: tests})
}
