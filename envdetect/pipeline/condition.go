package pipeline

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"

	"prodgate/envdetect/view"
)

// An expression is a condition or a value in a pipeline's file. Both GitHub's and GitLab's
// are Go's once their quotes are changed; what is not is unknown.
type expression struct{ tree ast.Expr }

func parseExpression(text string) expression {
	const longest = 4096
	if text = strings.TrimSpace(text); text == "" {
		text = "true"
	}
	text = strings.NewReplacer("${{", "", "}}", "", "$", "", "'", `"`, "\n", " ").Replace(text)
	if len(text) > longest {
		return expression{}
	}
	tree, err := parser.ParseExpr(text)
	if err != nil {
		return expression{}
	}
	return expression{tree}
}

// value returns the expression's text, "" for false, or view.Unknown.
func (e expression) value(names map[string]string) string { return evaluate(e.tree, names) }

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
		test := map[string]func(a, b string) bool{"startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix, "contains": strings.Contains}[dotted(node.Fun)]
		if test != nil && len(node.Args) == 2 {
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
