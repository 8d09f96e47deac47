package terraform

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"prodgate/envdetect/view"
)

const (
	// maxValueSize bounds a value, as locals that repeat one another grow exponentially.
	maxValueSize  = 1 << 16
	maxReferences = 64
)

// plainValue returns a value as encoding/json would hold it, with numbers as text.
func plainValue(value cty.Value) any {
	switch t := value.Type(); {
	case !value.IsKnown():
		return view.Unknown
	case value.IsNull():
		return nil
	case t == cty.String:
		return value.AsString()
	case t == cty.Bool:
		return value.True()
	case t == cty.Number:
		number, _ := value.AsBigFloat().Float64()
		return strconv.FormatFloat(number, 'f', -1, 64)
	case t.IsObjectType() || t.IsMapType():
		object := map[string]any{}
		for name, inner := range value.AsValueMap() {
			object[name] = plainValue(inner)
		}
		return object
	}
	var list []any
	for _, inner := range value.AsValueSlice() {
		list = append(list, plainValue(inner))
	}
	return list
}

// textValue returns text from the view as a value.
func textValue(text string) cty.Value {
	if !view.Known(text) {
		return cty.DynamicVal
	}
	return cty.StringVal(text)
}

// textOf returns a value if it is a known string, and otherwise "".
func textOf(value cty.Value) string {
	if !value.IsKnown() || value.IsNull() || value.Type() != cty.String {
		return ""
	}
	return value.AsString()
}

// A scope evaluates expressions, working out only the names that they use.
type scope struct {
	locals block
	// lookUp returns root.name for any other root than "local".
	lookUp func(root, name string) cty.Value
	// call returns the value of a function that is not pure.
	call  func(name string, args []string) cty.Value
	known map[string]cty.Value
	depth int
}

func newScope(locals block, lookUp func(root, name string) cty.Value, call func(string, []string) cty.Value) *scope {
	return &scope{locals: locals, lookUp: lookUp, call: call, known: map[string]cty.Value{}}
}

func (s *scope) local(name string) cty.Value {
	if _, seen := s.known[name]; !seen {
		s.known[name] = cty.DynamicVal // which ends a cycle
		if expression := s.locals[name]; expression != nil && s.depth < maxReferences {
			s.depth++
			s.known[name] = s.value(expression)
			s.depth--
		}
	}
	return s.known[name]
}

// value returns an expression's value, or an unknown one.
func (s *scope) value(expression hcl.Expression) cty.Value {
	expression = parsed(expression)
	if literal, ok := expression.(*hclsyntax.LiteralValueExpr); ok {
		return literal.Val
	}
	context := (&hcl.EvalContext{Functions: pureFunctions()}).NewChild()
	context.Variables, context.Functions = s.variablesOf(expression), s.functionsOf(expression)
	value, problems := expression.Value(context)
	_, onlyRefers := expression.(*hclsyntax.ScopeTraversalExpr)
	if problems.HasErrors() && value.IsWhollyKnown() || !onlyRefers && sizeOf(value) > maxValueSize {
		return cty.DynamicVal
	}
	return value
}

// variablesOf returns all that an expression refers to. What is not known is there as unknown, or try would pass over it.
func (s *scope) variablesOf(expression hcl.Expression) map[string]cty.Value {
	roots, variables := map[string]map[string]cty.Value{}, map[string]cty.Value{}
	for _, reference := range expression.Variables() {
		root := reference.RootName()
		step, named := reference[min(1, len(reference)-1)].(hcl.TraverseAttr)
		if roots[root] == nil {
			roots[root] = map[string]cty.Value{}
		}
		switch {
		case !named:
			variables[root] = cty.DynamicVal
		case root == "local":
			roots[root][step.Name] = s.local(step.Name)
		default:
			roots[root][step.Name] = s.lookUp(root, step.Name)
		}
	}
	for root, names := range roots {
		if _, unknown := variables[root]; !unknown {
			variables[root] = cty.ObjectVal(names)
		}
	}
	return variables
}

// functionsOf returns the functions that an expression calls, beside the pure ones.
func (s *scope) functionsOf(expression hcl.Expression) map[string]function.Function {
	node, native := expression.(hclsyntax.Node)
	if !native {
		return nil
	}
	functions := map[string]function.Function{}
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			if _, pure := pureFunctions()[call.Name]; !pure {
				functions[call.Name] = s.function(call.Name)
			}
		}
		return nil
	})
	return functions
}

func (s *scope) function(name string) function.Function {
	switch name {
	case "try":
		return tryfunc.TryFunc
	case "can":
		return tryfunc.CanFunc
	}
	return textFunction(func(args []string) cty.Value { return s.call(name, args) })
}

func sizeOf(value cty.Value) int {
	size := 0
	_ = cty.Walk(value, func(_ cty.Path, inner cty.Value) (bool, error) {
		const perValue = 16
		size += perValue + len(textOf(inner))
		return size <= maxValueSize, nil
	})
	return size
}

// plain is value, but keeps the known parts of templates and objects.
func (s *scope) plain(expression hcl.Expression) any {
	expression = parsed(expression)
	switch expression := expression.(type) {
	case nil:
		return nil
	case *hclsyntax.TemplateExpr:
		var text strings.Builder
		for _, part := range expression.Parts {
			text.WriteString(s.text(part))
		}
		return text.String()
	case *hclsyntax.ObjectConsExpr:
		object := map[string]any{}
		for _, item := range expression.Items {
			object[s.text(item.KeyExpr)] = s.plain(item.ValueExpr)
		}
		return object
	}
	return plainValue(s.value(expression))
}

func (s *scope) text(expression hcl.Expression) string { return attributesOf(s.plain(expression))[""] }

func (s *scope) attributes(b block) Attributes {
	a := Attributes{}
	for name, expression := range b {
		if !strings.HasPrefix(name, "default_tags") {
			a.add(name, s.plain(expression))
		}
	}
	return a
}

// constants is the scope of a file that may refer to nothing.
func constants() *scope {
	unknownName := func(_, _ string) cty.Value { return cty.DynamicVal }
	return newScope(nil, unknownName, func(string, []string) cty.Value { return cty.DynamicVal })
}
