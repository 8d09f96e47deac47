package script

import (
	"strconv"

	"prodgate/classifier/language/script/syntax"
)

// NodesPerStep is how many nodes cost about as much as a simple command.
const NodesPerStep = 16

// Charge counts work, in nodes. Once the walk's budget is spent, nothing more is evaluated.
func (e *Evaluator) Charge(nodes int) {
	before := e.steps / NodesPerStep
	e.steps += nodes
	if e.steps/NodesPerStep > before {
		e.spent = !e.Walk.Spend(e.steps/NodesPerStep - before)
	}
	if e.spent {
		e.flow = exited
	}
}

// Evaluate returns the value of a node, which is unknown if it is missing.
func (e *Evaluator) Evaluate(n *syntax.Node) Value {
	e.Charge(1)
	if n == nil || e.flow == exited {
		return unknown
	}
	if v := e.evaluateKind(n); v != nil {
		return v
	}
	return unknown
}

func (e *Evaluator) evaluateKind(n *syntax.Node) Value {
	switch kids := n.Kids; n.Kind {
	case syntax.Name:
		return e.LookUp(n.Text)
	case syntax.String:
		if len(e.Inv.Expanded) > 0 { // the shell may have put a key into it
			return e.runtime.OnNode(n)
		}
		return n.Text
	case syntax.Number:
		if number, err := strconv.ParseInt(n.Text, 0, 32); err == nil {
			return int(number)
		}
	case syntax.Template:
		return eachPairing(e.evaluateAll(kids), Concatenate)
	case syntax.List:
		return e.evaluateList(kids)
	case syntax.Object:
		return e.evaluateObject(kids)
	case syntax.Member:
		return e.Member(e.Evaluate(kids[0]), n.Text)
	case syntax.Index:
		return e.Index(e.Evaluate(kids[0]), e.Evaluate(kids[1]))
	case syntax.Slice:
		return Slice(e.Evaluate(kids[0]), e.Optional(kids[1]), e.Optional(kids[2]))
	case syntax.Call:
		return e.evaluateCall(n)
	case syntax.Not:
		return TruthOf(e.Evaluate(kids[0])).Not().Value()
	case syntax.Binary:
		return e.binary(n)
	case syntax.Assign:
		v := e.Evaluate(kids[1])
		result := v
		if len(kids) > 2 {
			result = e.Evaluate(kids[2])
		}
		e.Assign(kids[0], v, n.Text == "let")
		return result
	case syntax.Outer:
		e.reachOut(n.Text)
	case syntax.Function:
		return &Function{Node: n, scope: e.Scope, Unit: e.Unit}
	case syntax.Class:
		return e.defineClass(n)
	default:
		return e.control(n)
	}
	return nil
}

// Optional is Evaluate, but nil for a missing node.
func (e *Evaluator) Optional(n *syntax.Node) Value {
	if n == nil {
		return nil
	}
	return e.Evaluate(n)
}

func (e *Evaluator) evaluateAll(nodes []*syntax.Node) []Value {
	values := make([]Value, len(nodes))
	for i, n := range nodes {
		values[i] = e.Evaluate(n)
	}
	return values
}

// Moment returns how doubtful and how repeated the code under way is.
func (e *Evaluator) Moment() Moment { return e.now }

// Work returns how many nodes have been evaluated.
func (e *Evaluator) Work() int { return e.steps }
