package hosting

import (
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// branchTarget returns the target of a branch of a hosted database. The main
// branch, or none, is the database itself; any other is known by its own name.
func branchTarget(database target.Target, branch envdetect.Setting) target.Target {
	switch {
	case branch.Value == "" || !view.Known(branch.Value):
		return database
	case provider.MainBranch(branch.Value):
		return provider.Live(database, "the branch "+branch.Value)
	}
	return provider.OnBranch(provider.Named(branch), branch)
}

// newBranch is the target of making a branch, which leaves the others alone.
func newBranch(*tool.Call) target.Target { return provider.Preview("a new branch") }
