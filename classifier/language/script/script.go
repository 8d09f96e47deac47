// Package script is one evaluator for Python, JavaScript and PowerShell, which runs
// nothing. It walks the tree of package syntax over values that are known, one of
// a few, or unknown, and keeps every way that a branch or a loop may have gone.
//
// It knows no library and no tool. Whatever a program does not define itself is
// asked of a Runtime: package library has those of Python and JavaScript, and
// package powershell builds on it.
package script

import (
	"fmt"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/view"
)

// MaxFileSize is that of the largest source that is read. It keeps bundles, whose
// trees are many times their size, out of the cache.
const MaxFileSize = 1 << 20

// Files returns the format of source files that parse reads.
func Files(parse func(string) *syntax.Program) *view.Format[*syntax.Program] {
	return &view.Format[*syntax.Program]{
		Parse:   func(_, text string) (*syntax.Program, error) { return parse(text), nil },
		MaxSize: MaxFileSize,
	}
}

// Semantics are where the languages differ in what the evaluator does itself.
type Semantics struct {
	// ExplicitSelf passes a method's receiver as its first parameter, in place of this.
	ExplicitSelf bool
	// MissingItemsRaise makes an error, and not null, of a key or an index that is not there.
	MissingItemsRaise bool
}

// A Runtime is all that a language gives a program beyond its syntax. A hook that
// returns a value may return nil, to leave the matter to the evaluator.
type Runtime interface {
	// OnName returns what a name stands for that the program has not defined.
	OnName(name string) value
	// OnNode evaluates imports, decorators and the nodes that only one language has.
	OnNode(n *syntax.Node) value
	// OnImportAll takes in every name of a module that was not read.
	OnImportAll(library *external)
	// OnSkipped accounts for statements that the parser left out.
	OnSkipped(u *unit)

	OnMember(owner value, name string) value
	OnAssign(owner *external, name string, v value)
	// OnItems returns what a loop goes through, for anything but a list.
	OnItems(v value) *list
	OnOperator(operator string, left, right value) value

	// OnCall calls what has no source. The site has no callee if that is unknown.
	OnCall(at site) value
	// OnMethod calls the method that the site's callee names.
	OnMethod(at site, receiver value) value
	// OnEnter returns the arguments to bind, once a function's scope has begun.
	OnEnter(f *function, args *arguments) *arguments
	// OnRecursion returns the arguments of a function that calls itself, and what tells this call from those under way.
	OnRecursion(args *arguments) (given *arguments, distinction string)
	OnConstruct(made *object)

	Getenv(name string) value
	Setenv(name string, v value)
}

// A unit is one parsed file, or the text of an inline program.
type unit struct {
	*syntax.Program
	file string
	// isMain marks code that the command itself names, as opposed to a module that it imports.
	isMain bool
}

// An evaluator is one program under way.
type evaluator struct {
	walk effect.Walk
	// inv is the interpreter's.
	inv  effect.Invocation
	view view.View
	// environ stands for the view's variables.
	environ *object
	unit    *unit
	scope   *object
	// hasUnread reports that some of the project's own code was not read.
	hasUnread bool
	// testing reports that a test is under way.
	testing bool

	semantics Semantics
	runtime   Runtime
	frame     *frame
	flow      flow
	now       moment
	steps     int
	spent     bool
	mocked    []value
	history
}

// New returns an evaluator of what inv runs, and the runtime that is made for it.
func New[R Runtime](walk effect.Walk, inv effect.Invocation, semantics Semantics, makeRuntime func(*evaluator) R) R {
	e := &evaluator{
		walk: walk, inv: inv, view: inv.View, environ: &object{open: true}, semantics: semantics,
		unit: &unit{Program: &syntax.Program{}, isMain: true}, scope: &object{role: module}, frame: &frame{},
	}
	e.decided = true
	runtime := makeRuntime(e)
	e.runtime = runtime
	return runtime
}

// runUnit evaluates u in scope, and returns the value of its last statement.
func (e *evaluator) runUnit(u *unit, scope *object) (last value) {
	if e.frame.depth >= maxCallDepth {
		e.reportUnread(fmt.Sprintf("nests modules and calls deeper than the limit of %d", maxCallDepth))
		return unknown
	}
	outerUnit, outerScope := e.unit, e.scope
	e.unit, e.scope = u, scope
	e.frame.depth++
	e.checkRead(u)
	e.untilReturn(func() { last = e.evaluate(u.Body) })
	if u.SkippedLine > 0 || e.spent {
		e.unsettle(scope)
	}
	e.frame.depth--
	e.unit, e.scope = outerUnit, outerScope
	return last
}

// checkRead accounts for the statements that the parser left out.
func (e *evaluator) checkRead(u *unit) {
	if u.TooDeep {
		e.reportUnread(fmt.Sprintf("runs code that nests deeper than the limit of %d levels", syntax.MaxNesting))
	} else if u.SkippedLine > 0 {
		e.runtime.OnSkipped(u)
	}
}

// reportUnread asks about code that was not read. does ends the sentence "this command …".
func (e *evaluator) reportUnread(does string) { e.report(nil, effect.Unreadable(does)) }

// invocation returns that of something which the code at n starts or sends.
func (e *evaluator) invocation(n *syntax.Node, args ...string) effect.Invocation {
	inv := effect.Invocation{Args: args, View: e.view, Output: e.inv.Output, Origin: e.inv.Origin}
	if n != nil {
		const longest = 1000
		text := e.unit.Source[n.Start:min(n.End, n.Start+longest)]
		inv.Origin = &effect.Origin{
			Text: strings.Join(strings.Fields(text), " "), File: e.unit.file, Line: int(n.Line),
			Times: e.now.times, Again: e.now.again, Parent: e.inv.Origin,
		}
	}
	return inv
}

// report adds an effect of the code at n.
func (e *evaluator) report(n *syntax.Node, found effect.Effect) {
	e.walk.Report(e.invocation(n, e.inv.Args...), found)
}

// run judges a program that stands for what the code at n does. If it fails, the code raises an error.
func (e *evaluator) run(n *syntax.Node, args ...string) {
	e.adopt(e.walk.Run(e.invocation(n, args...)))
}

// adopt goes on from a program whose failure raises an error.
func (e *evaluator) adopt(result effect.Result) {
	before := e.view
	e.view = before.After(result.Anyhow())
	e.mayFail()
	e.view = before.After(result.View)
}

// startedAt evaluates another script as one that the code at n starts.
func (e *evaluator) startedAt(n *syntax.Node, run func()) {
	origin, times := e.inv.Origin, e.now.times
	e.inv.Origin, e.now.times = e.invocation(n).Origin, 0 // the origin now counts the turns
	run()
	e.inv.Origin, e.now.times = origin, times
}
