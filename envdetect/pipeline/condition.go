package pipeline

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"
	"sync"

	"prodgate/envdetect/view"
)

// asGo changes what keeps GitHub's and GitLab's expressions from being Go's.
var asGo = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("${{", "", "}}", "", "$", "", "'", `"`, "\n", " ")
})

// valueOf returns the text of a condition or a value in a pipeline's file, "" for false, or view.Unknown.
func valueOf(expression string, names map[string]string) string {
	const longest = 4096
	if expression = strings.TrimSpace(expression); expression == "" {
		return "true"
	} else if len(expression) > longest {
		return view.Unknown
	}
	tree, err := parser.ParseExpr(asGo().Replace(expression))
	if err != nil {
		return view.Unknown
	}
	return evaluate(tree, names)
}

var textTests = map[string]func(a, b string) bool{
	"startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix, "contains": strings.Contains,
}

func evaluate(node ast.Expr, names map[string]string) string {
	switch node := node.(type) {
	case *ast.ParenExpr:
		return evaluate(node.X, names)
	case *ast.BasicLit:
		text, _ := strconv.Unquote(node.Value)
		return text
	case *ast.Ident, *ast.SelectorExpr:
		if value, ok := names[dotted(node)]; ok {
			return value
		}
	case *ast.UnaryExpr:
		if operand := evaluate(node.X, names); node.Op == token.NOT {
			return truth(operand == "", operand)
		}
	case *ast.BinaryExpr:
		return combine(evaluate(node.X, names), node.Op, evaluate(node.Y, names))
	case *ast.CallExpr:
		if test := textTests[dotted(node.Fun)]; test != nil && len(node.Args) == 2 {
			text, part := evaluate(node.Args[0], names), evaluate(node.Args[1], names)
			return truth(test(text, part), text+part)
		}
	}
	return view.Unknown
}

func combine(left string, operator token.Token, right string) string {
	switch {
	case operator == token.EQL, operator == token.NEQ:
		return truth(strings.EqualFold(left, right) == (operator == token.EQL), left+right)
	case operator == token.LAND && (left == "" || right == ""):
		return ""
	case operator == token.LAND && view.Known(left), operator == token.LOR && left == "":
		return right
	case operator == token.LOR && view.Known(left):
		return left
	}
	return view.Unknown
}

func truth(holds bool, operands string) string {
	switch {
	case !view.Known(operands):
		return view.Unknown
	case holds:
		return "true"
	}
	return ""
}

func dotted(node ast.Expr) string {
	switch node := node.(type) {
	case *ast.Ident:
		return node.Name
	case *ast.SelectorExpr:
		return dotted(node.X) + "." + node.Sel.Name
	}
	return view.Unknown
}
