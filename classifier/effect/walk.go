package effect

import (
	"prodgate/envdetect"
	"prodgate/envdetect/view"
)

// A Walk is the one evaluation of a request. Shells, wrappers, runners and
// other languages all feed it, and one budget covers them all. An invocation
// whose view is merged is judged in each of its ways.
type Walk interface {
	// Run judges a program by its declaration.
	Run(inv Invocation) Result
	// Quietly is Run for a program whose effects are not the command's, such as one in a start-up file.
	Quietly(inv Invocation) Result
	// Declares reports whether a built-in or a team's declaration covers inv's program.
	Declares(inv Invocation) bool
	// Traits returns what the built-in declaration of a program says of it.
	Traits(program string) Traits
	// Shell judges a script in a new shell; inv.Args are its $0, $1 and so on.
	Shell(script Script, inv Invocation) Result
	// Opaque judges the project's own code where it cannot be read: by what the line
	// hands it, what its configuration names and the machine that it runs on.
	Opaque(inv Invocation)
	// PassOver notes that a part of what inv does was not followed, where a question would mostly be needless.
	PassOver(inv Invocation)
	// OwnCode notes a run of the project's code or its tests, from which credentials may be withheld.
	OwnCode(inv Invocation, tests bool)
	// Guess judges, by the conventions of all command lines, a call that its program's declaration does not cover.
	Guess(inv Invocation)
	// WriteFile judges writing text to a file, and returns the view afterwards.
	WriteFile(inv Invocation, path, text string, appends bool) view.View
	// Report adds an effect of inv.
	Report(inv Invocation, e Effect)
	// Scene returns what can be consulted from v, whose folder's maps join in.
	Scene(v view.View) envdetect.Scene
	// Enter adds the maps of v's folder, without reading them yet.
	Enter(v view.View)
	// Spend charges steps, of about a simple command each, to the budget.
	// After false, stop: the walk has reported what is left unread.
	Spend(steps int) bool
	// StepsLeft returns what remains of the budget.
	StepsLeft() int
}

// Traits are what a language may need to know of a program without judging it.
type Traits uint8

const (
	// Declared marks every program that has a declaration.
	Declared Traits = 1 << iota
	// Harmless programs change nothing on any machine, beyond what their declaration reports.
	Harmless
	// OnlyPrints programs do nothing with their input and their operands but print.
	OnlyPrints
	// ShowsInput programs print some of what they read.
	ShowsInput
	// OnlyMeasures programs show nothing of their input but a size or a digest.
	OnlyMeasures
	// Dependable programs all but never fail, and nobody writes a line with their failure in mind.
	Dependable
	// Confined programs act only on the machine that they run on, so an identity means nothing to them.
	Confined
	// Deployed programs are the clients of some system that has environments.
	Deployed
)

// Has reports whether t includes trait.
func (t Traits) Has(trait Traits) bool { return t&trait != 0 }
