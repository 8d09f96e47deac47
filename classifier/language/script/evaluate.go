package script

import (
	"strconv"

	"prodgate/classifier/language/script/syntax"
)

// nodesPerStep is how many nodes cost about as much as a simple command.
const nodesPerStep = 16

// charge counts work, in nodes. Once the walk's budget is spent, nothing more is evaluated.
func (e *evaluator) charge(nodes int) {
	before := e.steps / nodesPerStep
	e.steps += nodes
	if e.steps/nodesPerStep > before {
		e.spent = !e.walk.Spend(e.steps/nodesPerStep - before)
	}
	if e.spent {
		e.flow = exited
	}
}

// evaluate returns the value of a node, which is unknown if it is missing.
func (e *evaluator) evaluate(n *syntax.Node) value {
	e.charge(1)
	if n == nil || e.flow == exited {
		return unknown
	}
	if v := e.evaluateKind(n); v != nil {
		return v
	}
	return unknown
}

func (e *evaluator) evaluateKind(n *syntax.Node) value {
	switch kids := n.Kids; n.Kind {
	case syntax.Name:
		return e.lookUp(n.Text)
	case syntax.String:
		if len(e.inv.Expanded) > 0 { // the shell may have put a key into it
			return e.runtime.OnNode(n)
		}
		return n.Text
	case syntax.Number:
		if number, err := strconv.ParseInt(n.Text, 0, 32); err == nil {
			return int(number)
		}
	case syntax.Template:
		return eachPairing(e.evaluateAll(kids), concatenate)
	case syntax.List:
		return e.evaluateList(kids)
	case syntax.Object:
		return e.evaluateObject(kids)
	case syntax.Member:
		return e.member(e.evaluate(kids[0]), n.Text)
	case syntax.Index:
		return e.index(e.evaluate(kids[0]), e.evaluate(kids[1]))
	case syntax.Slice:
		return slice(e.evaluate(kids[0]), e.optional(kids[1]), e.optional(kids[2]))
	case syntax.Call:
		return e.evaluateCall(n)
	case syntax.Not:
		return truthOf(e.evaluate(kids[0])).not().value()
	case syntax.Binary:
		return e.binary(n)
	case syntax.Assign:
		v := e.evaluate(kids[1])
		e.assign(kids[0], v, n.Text == "let")
		return v
	case syntax.Outer:
		e.reachOut(n.Text)
	case syntax.Function:
		return &function{node: n, scope: e.scope, unit: e.unit}
	case syntax.Class:
		return e.defineClass(n)
	default:
		return e.control(n)
	}
	return nil
}

func (e *evaluator) optional(n *syntax.Node) value {
	if n == nil {
		return nil
	}
	return e.evaluate(n)
}

func (e *evaluator) evaluateAll(nodes []*syntax.Node) []value {
	values := make([]value, len(nodes))
	for i, n := range nodes {
		values[i] = e.evaluate(n)
	}
	return values
}

// moment returns how doubtful and how repeated the code under way is.
func (e *evaluator) moment() moment { return e.now }

// work returns how many nodes have been evaluated.
func (e *evaluator) work() int { return e.steps }
