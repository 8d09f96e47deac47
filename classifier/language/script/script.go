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
		Parse: func(_, text string) (*syntax.Program, error) {
			if strings.Contains(text[:min(len(text), 64)], "\x00\x00") || strings.HasPrefix(text, "\x00") {
				return &syntax.Program{IsBinary: true}, nil
			}
			return parse(text), nil
		},
		MaxSize: MaxFileSize, Growth: 16,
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
	OnName(name string) Value
	// OnNode evaluates imports, decorators and the nodes that only one language has.
	OnNode(n *syntax.Node) Value
	// OnImportAll takes in every name of a module that was not read.
	OnImportAll(library *External)
	// OnSkipped accounts for statements that the parser left out.
	OnSkipped(u *Unit)

	OnMember(owner Value, name string) Value
	OnAssign(owner *External, name string, v Value)
	// OnItems returns what a loop goes through, for anything but a list.
	OnItems(v Value) *List
	OnOperator(operator string, left, right Value) Value

	// OnCall calls what has no source. The site has no callee if that is unknown.
	OnCall(at Site) Value
	// OnMethod calls the method that the site's callee names.
	OnMethod(at Site, receiver Value) Value
	// OnEnter returns the arguments to bind, once a function's scope has begun.
	OnEnter(f *Function, args *Arguments) *Arguments
	// OnRecursion returns the arguments of a function that calls itself, and what tells this call from those under way.
	OnRecursion(args *Arguments) (given *Arguments, distinction string)
	OnConstruct(made *Object)

	Getenv(name string) Value
	Setenv(name string, v Value)
}

// A Unit is one parsed file, or the text of an inline program.
type Unit struct {
	*syntax.Program
	File string
	// IsMain marks code that the command itself names, as opposed to a module that it imports.
	IsMain bool
}

// An Evaluator is one program under way.
type Evaluator struct {
	Walk effect.Walk
	// Inv is the interpreter's.
	Inv  effect.Invocation
	View view.View
	// Environ stands for the view's variables.
	Environ *Object
	Unit    *Unit
	Scope   *Object
	// HasUnread reports that some of the project's own code was not read.
	HasUnread bool
	// Testing reports that a test is under way.
	Testing bool
	// IsGuessing reports that a choice which the real run makes in only one way was not followed. What comes after is never denied.
	IsGuessing bool

	semantics Semantics
	runtime   Runtime
	frame     *Frame
	flow      flow
	now       Moment
	steps     int
	spent     bool
	mocked    []Value
	history
}

// New returns an evaluator of what inv runs, and the runtime that is made for it.
func New[R Runtime](walk effect.Walk, inv effect.Invocation, semantics Semantics, makeRuntime func(*Evaluator) R) R {
	e := &Evaluator{
		Walk: walk, Inv: inv, View: inv.View, Environ: &Object{Open: true}, semantics: semantics,
		Unit: &Unit{Program: &syntax.Program{}, IsMain: true}, Scope: &Object{Role: Module}, frame: &Frame{},
	}
	e.decided = true
	runtime := makeRuntime(e)
	e.runtime = runtime
	return runtime
}

// RunUnit evaluates u in scope, and returns the value of its last statement.
func (e *Evaluator) RunUnit(u *Unit, scope *Object) (last Value) {
	if e.frame.depth >= maxCallDepth {
		e.ReportUnread(fmt.Sprintf("nests modules and calls deeper than the limit of %d", maxCallDepth))
		return unknown
	}
	outerUnit, outerScope := e.Unit, e.Scope
	e.Unit, e.Scope = u, scope
	e.frame.depth++
	e.CheckRead(u)
	e.untilReturn(func() { last = e.Evaluate(u.Body) })
	if u.SkippedLine > 0 || e.spent {
		e.Unsettle(scope)
	}
	e.frame.depth--
	e.Unit, e.Scope = outerUnit, outerScope
	return last
}

// CheckRead accounts for the statements that the parser left out.
func (e *Evaluator) CheckRead(u *Unit) {
	if u.TooDeep {
		e.ReportUnread(fmt.Sprintf("runs code that nests deeper than the limit of %d levels", syntax.MaxNesting))
	} else if u.SkippedLine > 0 || u.IsBinary {
		e.runtime.OnSkipped(u)
	}
}

// ReportUnread asks about code that was not read. does ends the sentence "this command …".
func (e *Evaluator) ReportUnread(does string) { e.Report(nil, effect.Unreadable(does)) }

// Invocation returns that of something which the code at n starts or sends.
func (e *Evaluator) Invocation(n *syntax.Node, args ...string) effect.Invocation {
	inv := effect.Invocation{Args: args, View: e.View, Output: e.Inv.Output, Origin: e.Inv.Origin}
	if n != nil {
		const longest = 1000
		text := e.Unit.Source[n.Start:min(n.End, n.Start+longest)]
		inv.Origin = &effect.Origin{
			Text: strings.Join(strings.Fields(text), " "), File: e.Unit.File, Line: int(n.Line),
			Times: e.now.times, Again: e.now.again, Guessed: e.IsGuessing, Parent: e.Inv.Origin,
		}
	}
	return inv
}

// Report adds an effect of the code at n.
func (e *Evaluator) Report(n *syntax.Node, found effect.Effect) {
	e.Walk.Report(e.Invocation(n, e.Inv.Args...), found)
}

// Run judges a program that stands for what the code at n does. If it fails, the code raises an error.
func (e *Evaluator) Run(n *syntax.Node, args ...string) {
	e.Adopt(e.Walk.Run(e.Invocation(n, args...)))
}

// Adopt goes on from a program whose failure raises an error.
func (e *Evaluator) Adopt(result effect.Result) {
	before := e.View
	e.View = before.After(result.Anyhow())
	e.MayFail()
	e.View = before.After(result.View)
}

// StartedAt evaluates another script as one that the code at n starts.
func (e *Evaluator) StartedAt(n *syntax.Node, run func()) {
	origin, times := e.Inv.Origin, e.now.times
	e.Inv.Origin, e.now.times = e.Invocation(n).Origin, 0 // the origin now counts the turns
	run()
	e.Inv.Origin, e.now.times = origin, times
}
