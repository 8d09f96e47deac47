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

// A frame is one call of a function whose source is read.
type frame struct {
	node   *syntax.Node
	caller *frame
	depth  int
	// folder is the one that a function which walks a tree was called on.
	folder  string
	began   moment
	results []value
	emitted *list
}

// A call is one call of something whose source is not read.
type call struct {
	*evaluator
	*arguments
	node   *syntax.Node
	callee *external
}

// given returns the same call with other arguments.
func (c *call) given(args *arguments) *call { return &call{c.evaluator, args, c.node, c.callee} }

// isTagged reports a call that is written as a tagged template: tag`…`.
func (c *call) isTagged() bool { return c.node.Text == "`" }

// taggedText returns the text of a tagged template, with what fill makes of each hole.
func (c *call) taggedText(fill func(value) string) string {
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
	name := target.Text
	if e.isPowerShell() && !isA[*external](receiver) {
		name = cmp.Or(dotNetMethods[name], name)
	}
	return eachOption(receiver, func(receiver value) value {
		return e.callMethod(&call{e, args, n, &external{name: name}}, receiver)
	})
}

func (e *evaluator) call(n *syntax.Node, callee value, args *arguments) value {
	e.charge(1)
	if e.flow == exited {
		return unknown
	}
	return orUnknown(eachOption(callee, func(callee value) value {
		if e.isMocked(callee) {
			return unknown
		}
		switch callee := callee.(type) {
		case *function:
			return e.callFunction(callee, args)
		case *external:
			return (&call{e, args, n, callee}).external()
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
		(&call{evaluator: e, arguments: args, node: n}).callBack(unknown)
		return unknown
	}))
}

// construct calls a class, a module that is itself a function, or super.
func (e *evaluator) construct(n *syntax.Node, callee *object, args *arguments) value {
	made := &object{parent: callee, role: instance}
	switch callee.role {
	case module:
		if exported := e.moduleMember(callee, "default"); !hasRole(exported, module) {
			return e.call(n, exported, args)
		}
		return unknown
	case instance: // super
		if e.isPython() {
			return callee
		}
		if this, ok := e.lookUp("this").(*object); ok {
			made = this
		}
	}
	for class := callee; class != nil; class = class.parent {
		if base, ok := class.base.(*external); ok && base.method() == "BaseSettings" {
			e.readSettings(made)
		}
	}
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
func (e *evaluator) enter(f *function, scope *object, folder string, bind func()) *frame {
	for caller := e.frame; caller != nil; caller = caller.caller {
		if caller.node == f.node && caller.folder == folder {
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
	outerUnit, outerScope, own := e.unit, e.scope, &frame{node: f.node, caller: e.frame, depth: e.frame.depth + 1, began: e.now, folder: folder}
	e.unit, e.scope, e.frame, f.called = f.unit, scope, own, true
	bind()
	e.evaluate(f.node.Kids[1])
	if e.flow < returned {
		own.results = append(own.results, null{})
	}
	e.unit, e.scope, e.frame = outerUnit, outerScope, own.caller
	if e.flow != exited {
		e.flow = onward
	}
	return own
}

func (e *evaluator) callFunction(f *function, args *arguments) value {
	if (e.steps > followBudget || e.walk.StepsLeft() < reservedSteps) && !f.unit.isMain {
		e.opaque = true
		return unknown
	}
	mocked, folder := e.mocked, ""
	if e.frame.node == f.node {
		folder, args = e.descend(args)
	}
	own := e.enter(f, e.newScope(f.scope, functionScope), folder, func() {
		e.applyMocks(f.decorators)
		e.bind(f, args)
	})
	if !e.testing { // what setUp mocks lasts through the test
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

// descend lets a program that deletes recurse into the folder that is its first
// argument. In a large tree, one call on an unknown path stands for all below it.
func (e *evaluator) descend(args *arguments) (folder string, given *arguments) {
	const walkBudget = 20_000
	folder = textOf(args.arg(0))
	if folder == "" || !e.mentions(deletingWords) || !e.view.IsDir(folder) {
		return "", args
	}
	if e.steps > walkBudget {
		folder = joinPath(folder, unknown)
		args = &arguments{append([]value{filePath(folder)}, args.positional[1:]...), args.named}
	}
	return folder, args
}
