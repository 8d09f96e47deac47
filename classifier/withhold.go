package classifier

import (
	"slices"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
)

// An unreadRun is a start of code that is not read.
type unreadRun struct {
	effect.Invocation
	// own marks the project's code, and tests its tests.
	own, tests bool
	// filtered says that it may not inherit the shell's variables, whatever its view shows.
	filtered bool
}

type unreadRuns []unreadRun

// filtersVariables are the programs that hand on only some variables, or those of a server of their own.
const filtersVariables lexicon.Set = `sudo doas run0 pkexec su runuser tox nox hatch turbo bazel bazelisk pants buck2 please nix nix-shell
	systemd-run launchctl tmux screen at batch pm2 supervisorctl spring`

func (r *unreadRuns) note(w *walk, run unreadRun) {
	if w.muted {
		return
	}
	run.filtered = slices.ContainsFunc(w.running, func(outer program) bool {
		return len(outer.Args) > 0 && filtersVariables.Has(tool.ProgramName(outer.Args[0]))
	})
	*r = append(*r, run)
}
