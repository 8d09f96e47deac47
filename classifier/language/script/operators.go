package script

import (
	"prodgate/classifier/effect"
	"prodgate/classifier/language/script/syntax"
)

func (e *evaluator) binary(n *syntax.Node) value {
	left := e.evaluate(n.Kids[0])
	switch n.Text {
	case "and", "&&":
		if isA[secret](left) { // it is the result only if it is empty
			left = unknown
		}
		return e.shortCircuit(left, n.Kids[1], truthOf)
	case "or", "||":
		return e.shortCircuit(left, n.Kids[1], func(v value) truth { return truthOf(v).not() })
	case "??":
		return e.shortCircuit(left, n.Kids[1], func(v value) truth { return equal(v, null{}) })
	}
	right := e.evaluate(n.Kids[1])
	return eachPairing([]value{left, right}, func(v []value) value { return e.operate(n.Text, v[0], v[1]) })
}

// shortCircuit evaluates right only if goesOn may hold of left.
func (e *evaluator) shortCircuit(left value, right *syntax.Node, goesOn func(value) truth) value {
	var stays []value
	mayGoOn := false
	for _, option := range optionsOf(left) {
		holds := goesOn(option)
		mayGoOn = mayGoOn || holds != no
		if holds != yes {
			stays = append(stays, option)
		}
	}
	e.decided = e.decided || !mayGoOn || len(stays) == 0
	switch {
	case !mayGoOn:
		return left
	case len(stays) == 0:
		return e.evaluate(right)
	}
	return e.anyOf(func() value { return oneOf(stays...) }, func() value { return e.evaluate(right) })
}

func (e *evaluator) operate(operator string, left, right value) value {
	if result := e.runtime.OnOperator(operator, left, right); result != nil {
		return result
	}
	switch operator {
	case "==", "===":
		return equal(left, right).value()
	case "!=", "!==":
		return equal(left, right).not().value()
	case "in":
		return e.contains(right, left).value()
	case "not in":
		return e.contains(right, left).not().value()
	}
	a, isNumber := left.(int)
	if b, bothNumbers := right.(int); isNumber && bothNumbers {
		return arithmetic(operator, a, b)
	}
	l, isList := left.(*list)
	switch o, isObject := left.(*object); {
	case operator == "*" && isList && isA[int](right):
		return &list{items: l.items, repeats: effect.Multiply(l.repeats, max(right.(int), 1))}
	case operator == "+" && isList:
		return e.joinLists(l, right)
	case operator == "+" && (left != unknown && !isNumber || right != unknown && !isA[int](right)):
		return concatenate([]value{left, right})
	case operator == "%" && isA[string](left):
		return percentFormat(textOf(left), right)
	case operator == "|" && isObject:
		merged := e.newDictionary()
		e.merge(merged, o)
		e.merge(merged, right)
		return merged
	}
	return unknown
}

func (e *evaluator) joinLists(l *list, more value) *list {
	joined := &list{items: l.items, repeats: l.repeats, born: e.now}
	e.extend(joined, more)
	return joined
}

func arithmetic(operator string, a, b int) value {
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
