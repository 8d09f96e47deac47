package script

import (
	"prodgate/classifier/effect"
	"prodgate/classifier/language/script/syntax"
)

func (e *Evaluator) binary(n *syntax.Node) Value {
	left := e.Evaluate(n.Kids[0])
	switch n.Text {
	case "and", "&&":
		if Is[Secret](left) { // it is the result only if it is empty
			left = unknown
		}
		return e.shortCircuit(left, n.Kids[1], TruthOf, false)
	case "or", "||":
		return e.shortCircuit(left, n.Kids[1], func(v Value) Truth { return TruthOf(v).Not() }, true)
	case "??":
		return e.shortCircuit(left, n.Kids[1], func(v Value) Truth { return equal(v, Null{}) }, nil)
	}
	right := e.Evaluate(n.Kids[1])
	return eachPairing([]Value{left, right}, func(v []Value) Value { return e.Operate(n.Text, v[0], v[1]) })
}

// shortCircuit evaluates right only if goesOn may hold of left. If right is settles, so is the whole, whatever left is.
func (e *Evaluator) shortCircuit(left Value, right *syntax.Node, goesOn func(Value) Truth, settles Value) Value {
	var stays []Value
	mayGoOn := false
	for _, option := range OptionsOf(left) {
		holds := goesOn(option)
		mayGoOn = mayGoOn || holds != No
		if holds != Yes {
			stays = append(stays, option)
		}
	}
	e.decided = e.decided || !mayGoOn || len(stays) == 0
	switch {
	case !mayGoOn:
		return left
	case len(stays) == 0:
		return e.Evaluate(right)
	}
	var last Value
	result := e.anyOf(func() Value { return OneOf(stays...) }, func() Value { last = e.Evaluate(right); return last })
	if last != nil && last == settles {
		return settles
	}
	return result
}

// Operate applies a binary operator to values that are not choices.
func (e *Evaluator) Operate(operator string, left, right Value) Value {
	if result := e.runtime.OnOperator(operator, left, right); result != nil {
		return result
	}
	switch operator {
	case "==", "===":
		return equal(left, right).Value()
	case "!=", "!==":
		return equal(left, right).Not().Value()
	case "in":
		return e.Contains(right, left).Value()
	case "not in":
		return e.Contains(right, left).Not().Value()
	}
	a, isNumber := left.(int)
	if b, bothNumbers := right.(int); isNumber && bothNumbers {
		return arithmetic(operator, a, b)
	}
	l, isList := left.(*List)
	switch o, isObject := left.(*Object); {
	case operator == "*" && isList && Is[int](right):
		return &List{Items: l.Items, Repeats: effect.Multiply(l.Repeats, max(right.(int), 1))}
	case operator == "+" && isList:
		return e.JoinLists(l, right)
	case operator == "+" && (left != unknown && !isNumber || right != unknown && !Is[int](right)):
		return Concatenate([]Value{left, right})
	case operator == "%" && Is[string](left):
		return percentFormat(Text(left), right)
	case operator == "|" && isObject:
		merged := e.NewDictionary()
		e.Merge(merged, o)
		e.Merge(merged, right)
		return merged
	}
	return unknown
}

func (e *Evaluator) JoinLists(l *List, more Value) *List {
	joined := &List{Items: l.Items, Repeats: l.Repeats, born: e.now}
	e.Extend(joined, more)
	return joined
}

func arithmetic(operator string, a, b int) Value {
	var result int
	switch operator {
	case "<", ">=":
		return a < b == (operator == "<")
	case ">", "<=":
		return a > b == (operator == ">")
	case "+":
		result = a + b
	case "-":
		result = a - b
	case "*":
		result = a * b
	default:
		return unknown
	}
	if max(result, -result) > effect.Unbounded {
		return unknown
	}
	return result
}
