package script

import (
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

// A frame is one call of a function whose source is read.
type frame struct {
	node   *syntax.Node
	caller *frame
	depth  int
	// distinction tells the calls of a recursion apart, as the folder does for a function that walks a tree.
	distinction string
	began       moment
	results     []value
	emitted     *list
}

// A site is one call of something whose source is not read.
type site struct {
	*arguments
	node   *syntax.Node
	callee *external
}

// isTagged reports a call that is written as a tagged template: tag`…`.
func (c site) isTagged() bool { return c.node.Text == "`" }

// taggedText returns the text of a tagged template, with what fill makes of each hole.
func (c site) taggedText(fill func(value) string) string {
	var text strings.Builder
	for i, part := range c.positional {
		if i%2 == 0 {
			text.WriteString(textOf(part))
		} else {
			text.WriteString(fill(part))
		}
	}
	return text.String()
}

func (e *evaluator) evaluateCall(n *syntax.Node) value {
	target := n.Kids[0]
	if target.Kind != syntax.Member {
		callee := e.evaluate(target)
		return e.call(n, callee, e.evaluateArguments(n))
	}
	receiver := e.evaluate(target.Kids[0])
	args := e.evaluateArguments(n)
	return e.inEachCase(receiver, func(receiver value) value {
		return orUnknown(e.runtime.OnMethod(site{args, n, &external{name: target.Text}}, receiver))
	})
}

func (e *evaluator) call(n *syntax.Node, callee value, args *arguments) value {
	e.charge(1)
	if e.flow == exited {
		return unknown
	}
	return orUnknown(e.inEachCase(callee, func(callee value) value {
		if e.isMocked(callee) {
			return unknown
		}
		switch callee := callee.(type) {
		case *function:
			return e.callFunction(callee, args)
		case *external:
			return e.runtime.OnCall(site{args, n, callee})
		case *partial:
			if len(callee.positional) > 0 {
				all := positional(slices.Concat(callee.positional[1:], args.positional)...)
				e.merge(all.named, callee.named)
				e.merge(all.named, args.named)
				return e.call(n, callee.positional[0], all)
			}
		case *object:
			return e.construct(n, callee, args)
		}
		return e.runtime.OnCall(site{arguments: args, node: n})
	}))
}

// construct calls a class, a module that is itself a function, or super.
func (e *evaluator) construct(n *syntax.Node, callee *object, args *arguments) value {
	made := &object{parent: callee, role: instance, born: e.clock}
	switch callee.role {
	case module:
		if exported := e.member(callee, "default"); !hasRole(exported, module) {
			return e.call(n, exported, args)
		}
		return unknown
	case instance: // super
		if e.semantics.ExplicitSelf {
			return callee
		}
		if this, ok := e.lookUp("this").(*object); ok {
			made = this
		}
	}
	e.runtime.OnConstruct(made)
	if initialiser, ok := field(callee, "__init__", "constructor").(*function); ok {
		bound := *initialiser
		bound.receiver = made
		e.callFunction(&bound, args)
	} else {
		e.fillFields(made, args)
	}
	return made
}

// enter evaluates a function's body in scope, once bind has set its parameters.
// One turn, repeated without bound, stands for a recursion; within it, enter returns nil.
func (e *evaluator) enter(f *function, scope *object, distinction string, bind func()) *frame {
	for caller := e.frame; caller != nil; caller = caller.caller {
		if caller.node == f.node && caller.distinction == distinction {
			if e.now.times == effect.Unbounded {
				return nil
			}
			outer := e.now.times
			defer func() { e.now.times = outer }()
			e.now.times = effect.Unbounded
			break
		}
	}
	if e.frame.depth >= maxCallDepth {
		e.reportUnread(fmt.Sprintf("calls functions deeper than the limit of %d", maxCallDepth))
		return nil
	}
	own := &frame{node: f.node, caller: e.frame, depth: e.frame.depth + 1, began: e.now, distinction: distinction}
	outerUnit, outerScope := e.unit, e.scope
	e.unit, e.scope, e.frame, f.wasCalled = f.unit, scope, own, true
	e.untilReturn(func() {
		bind()
		e.evaluate(f.node.Kids[1])
		if e.flow < returned {
			own.results = append(own.results, null{})
		}
	})
	e.unit, e.scope, e.frame = outerUnit, outerScope, own.caller
	return own
}

func (e *evaluator) callFunction(f *function, args *arguments) value {
	if e.isTired() && !f.unit.isMain {
		e.hasUnread = true
		return unknown
	}
	mocked, distinction := e.mocked, ""
	if e.frame.node == f.node {
		args, distinction = e.runtime.OnRecursion(args)
	}
	own := e.enter(f, e.newScope(f.scope, functionScope), distinction, func() { e.bind(f, e.runtime.OnEnter(f, args)) })
	if !e.testing {
		e.mocked = mocked
	}
	switch {
	case own == nil:
		return unknown
	case own.emitted != nil && f.contextManager:
		return oneOf(own.emitted.possible()...)
	case own.emitted != nil:
		return own.emitted
	default:
		return oneOf(own.results...)
	}
}

// isTired reports that only the main program is still followed.
func (e *evaluator) isTired() bool {
	return e.steps > followBudget || e.walk.StepsLeft() < reservedSteps
}

// replace has a mock stand in for a function or a module, until the with block or the function around it ends.
func (e *evaluator) replace(mocked value) { e.mocked = append(slices.Clip(e.mocked), mocked) }

// test evaluates the steps of a test, through all of which a mock stays in place.
func (e *evaluator) test(steps func()) {
	mocked := e.mocked
	e.testing = true
	steps()
	e.testing, e.mocked, e.flow = false, mocked, onward
}

// isMocked reports whether a callee, or the module that it belongs to, has been replaced.
func (e *evaluator) isMocked(callee value) bool {
	return slices.ContainsFunc(e.mocked, func(mocked value) bool {
		switch mocked := mocked.(type) {
		case *external:
			x, ok := callee.(*external)
			return ok && (x.name == mocked.name || x.root() == mocked.name)
		case *function:
			f, ok := callee.(*function)
			return ok && f.node == mocked.node
		}
		return false
	})
}
