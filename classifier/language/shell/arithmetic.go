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
	worked := expr
	if x.options.has(zshWords) {
		worked = x.withZshOperands(expr)
	}
	value, err := expand.Arithm(x.configured(false), worked)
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
	word, ok := operand.(*syntax.Word)
	if !ok {
		return ""
	}
	if item, ok := word.Parts[0].(*syntax.ParamExp); ok && item.Param != nil {
		return item.Param.Value
	}
	return word.Lit()
}
