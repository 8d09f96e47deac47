package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"prodgate/envdetect/view"
)

// arithmetic returns an expression's value, and whether that is known.
func (x *expander) arithmetic(expr syntax.ArithmExpr) (int, bool) {
	if expr == nil {
		return 1, true
	}
	x.sawUnknown = false
	value, err := expand.Arithm(x.configured(false), expr)
	if err == nil && !x.sawUnknown {
		return value, true
	}
	x.runSubstitutions(expr)
	syntax.Walk(expr, func(node syntax.Node) bool {
		if name := assignedBy(node); name != "" {
			x.set(name, text(view.Unknown))
		}
		return true
	})
	return 0, false
}

func assignedBy(node syntax.Node) string {
	var operand syntax.ArithmExpr
	switch node := node.(type) {
	case *syntax.UnaryArithm:
		if node.Op == syntax.Inc || node.Op == syntax.Dec {
			operand = node.X
		}
	case *syntax.BinaryArithm:
		if op := node.Op.String(); strings.HasSuffix(op, "=") && !slices.Contains([]string{"==", "!=", "<=", ">="}, op) {
			operand = node.X
		}
	}
	if word, ok := operand.(*syntax.Word); ok {
		return word.Lit()
	}
	return ""
}
