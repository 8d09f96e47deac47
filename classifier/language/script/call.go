package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script/syntax"
)

const (
	// maxCallDepth bounds how many functions are followed into one another.
	maxCallDepth = 40
	// followBudget is the number of nodes after which imported functions count as unread code.
	followBudget = 150_000
	// reservedSteps are the last of the walk's budget, which scripts that start one another do not spend on imports.
	reservedSteps = 50_000
)

// A Frame is one call of a function whose source is read.
type Frame struct {
	node   *syntax.Node
	caller *Frame
	depth  int
	// distinction tells the calls of a recursion apart, as the folder does for a function that walks a tree.
	distinction string
	began       Moment
	results     []Value
	closure     *Object
	receiver    Value
	// offered is the rest of a with statement, which a context manager that this frame calls will run where it yields.
	offered, managed func(Value)
	emitted          *List
}

// A Site is one call of something whose source is not read.
type Site struct {
	*Arguments
	Node   *syntax.Node
	Callee *External
}

// IsTagged reports a call that is written as a tagged template: tag`…`.
func (c Site) IsTagged() bool { return c.Node.Text == "`" }

// TaggedText returns the text of a tagged template, with what fill makes of each hole.
func (c Site) TaggedText(fill func(Value) string) string {
	var text strings.Builder
	for i, part := range c.Positional {
		if i%2 == 0 {
			text.WriteString(Text(part))
		} else {
			text.WriteString(fill(part))
		}
	}
	return text.String()
}

func (e *Evaluator) evaluateCall(n *syntax.Node) Value {
	target := n.Kids[0]
	if target.Kind != syntax.Member {
		callee := e.Evaluate(target)
		return e.Call(n, callee, e.EvaluateArguments(n))
	}
	receiver := e.Evaluate(target.Kids[0])
	args := e.EvaluateArguments(n)
	return e.inEachCase(receiver, func(receiver Value) Value {
		return OrUnknown(e.runtime.OnMethod(Site{args, n, &External{Name: target.Text}}, receiver))
	})
}

// Call calls any value. n is the code that does so.
func (e *Evaluator) Call(n *syntax.Node, callee Value, args *Arguments) Value {
	e.Charge(1)
	if e.flow == exited {
		return unknown
	}
	return OrUnknown(e.inEachCase(callee, func(callee Value) Value {
		if e.isMocked(callee) {
			return unknown
		}
		switch callee := callee.(type) {
		case *Function:
			return e.CallFunction(callee, args)
		case *External:
			return e.runtime.OnCall(Site{args, n, callee})
		case *Partial:
			if len(callee.Positional) > 0 {
				all := Positional(slices.Concat(callee.Positional[1:], args.Positional)...)
				e.Merge(all.Named, callee.Named)
				e.Merge(all.Named, args.Named)
				return e.Call(n, callee.Positional[0], all)
			}
		case *Object:
			return e.construct(n, callee, args)
		}
		return e.runtime.OnCall(Site{Arguments: args, Node: n})
	}))
}

// construct calls a class, a module that is itself a function, or super.
func (e *Evaluator) construct(n *syntax.Node, callee *Object, args *Arguments) Value {
	made := &Object{Parent: callee, Role: Instance, born: e.clock}
	switch callee.Role {
	case Module:
		if exported := e.Member(callee, "default"); !HasRole(exported, Module) {
			return e.Call(n, exported, args)
		}
		return unknown
	case Instance:
		if method, isCallable := e.ObjectMember(callee, "__call__").(*Function); isCallable {
			return e.CallFunction(method, args)
		}
		return unknown
	case super:
		if e.semantics.ExplicitSelf {
			return callee
		}
		if this, ok := e.LookUp("this").(*Object); ok {
			made = this
		}
	}
	if isPlainEnum(callee) && len(args.Positional) == 1 {
		return args.Positional[0] // a member is kept as its value
	}
	e.runtime.OnConstruct(made)
	if initialiser, ok := Field(callee, "__init__", "constructor").(*Function); ok {
		bound := *initialiser
		bound.receiver = made
		e.CallFunction(&bound, args)
	} else {
		e.fillFields(made, args)
	}
	return made
}

// Enter evaluates a function's body in scope, once bind has set its parameters.
// One turn, repeated without bound, stands for a recursion; within it, Enter returns nil.
func (e *Evaluator) Enter(f *Function, scope *Object, distinction string, bind func()) *Frame {
	underWay, times := 0, e.now.times
	for caller := e.frame; caller != nil; caller = caller.caller {
		if caller.node == f.Node && caller.closure == f.scope && caller.distinction == distinction {
			underWay++
		}
	}
	if underWay > 1 {
		return nil
	}
	if e.frame.depth >= maxCallDepth {
		e.ReportUnread(fmt.Sprintf("calls functions deeper than the limit of %d", maxCallDepth))
		return nil
	}
	if underWay > 0 {
		e.now.times = effect.Unbounded
	}
	own := &Frame{
		node: f.Node, closure: f.scope, receiver: cmp.Or(f.receiver, e.frame.receiver), distinction: distinction,
		caller: e.frame, depth: e.frame.depth + 1, began: e.now,
	}
	if f.ContextManager {
		own.managed, e.frame.offered = e.frame.offered, nil
	}
	outerUnit, outerScope := e.Unit, e.Scope
	e.Unit, e.Scope, e.frame, f.WasCalled = f.Unit, scope, own, true
	e.untilReturn(func() {
		bind()
		e.Evaluate(f.Node.Kids[1])
		if e.flow < returned {
			own.results = append(own.results, Null{})
		}
	})
	e.Unit, e.Scope, e.frame, e.now.times = outerUnit, outerScope, own.caller, times
	return own
}

// CallFunction evaluates f's body, and returns whatever it may return.
func (e *Evaluator) CallFunction(f *Function, args *Arguments) Value {
	if e.IsTired() && !f.Unit.IsMain {
		e.HasUnread = true
		return unknown
	}
	mocked, distinction := e.mocked, ""
	if e.frame.node == f.Node {
		args, distinction = e.runtime.OnRecursion(args)
	}
	own := e.Enter(f, e.NewScope(f.scope, FunctionScope), distinction, func() { e.bind(f, e.runtime.OnEnter(f, args)) })
	if !e.Testing {
		e.mocked = mocked
	}
	switch {
	case own == nil:
		return unknown
	case own.emitted != nil && f.ContextManager:
		return OneOf(own.emitted.Possible()...)
	case own.emitted != nil:
		return own.emitted
	default:
		return OneOf(own.results...)
	}
}

// IsTired reports that only the main program is still followed.
func (e *Evaluator) IsTired() bool {
	return e.steps > followBudget || e.Walk.StepsLeft() < reservedSteps
}

// Mock has a mock stand in for a function or a module, until the with block or the function around it ends.
func (e *Evaluator) Mock(mocked Value) { e.mocked = append(slices.Clip(e.mocked), mocked) }

// RunTest evaluates the steps of a test, through all of which a mock stays in place.
func (e *Evaluator) RunTest(steps func()) {
	mocked := e.mocked
	e.Testing = true
	steps()
	e.Testing, e.mocked, e.flow = false, mocked, onward
}

// isMocked reports whether a callee, or the module that it belongs to, has been replaced.
func (e *Evaluator) isMocked(callee Value) bool {
	return slices.ContainsFunc(e.mocked, func(mocked Value) bool {
		switch mocked := mocked.(type) {
		case *External:
			x, ok := callee.(*External)
			return ok && (x.Name == mocked.Name || x.Root() == mocked.Name)
		case *Function:
			f, ok := callee.(*Function)
			return ok && f.Node == mocked.Node
		}
		return false
	})
}
