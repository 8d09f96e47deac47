package terraform

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"prodgate/envdetect/view"
)

// The parser recurses without a limit, and a stack overflow cannot be recovered from.
const (
	maxNesting   = 200
	maxOperators = 30_000
)

var errWritten = errors.New("it is written by this command")

func checkComplexity(text string) error {
	depth, operators := 0, 0
	for i := range len(text) {
		switch text[i] {
		case '(', '[', '{':
			depth++
			operators++
		case ')', ']', '}':
			depth = max(depth-1, 0)
		case '!', '?', '*', '+', '%':
			operators++
		case '-':
			if i+1 < len(text) && (text[i+1] == '-' || text[i+1] <= ' ') {
				operators++
			}
		}
		if depth > maxNesting || operators > maxOperators {
			return fmt.Errorf("it is past the limit of %d nested brackets or %d operators", maxNesting, maxOperators)
		}
	}
	return nil
}

// parseBody parses HCL, or its JSON form. Errors quote nothing of the file.
func parseBody(path, text string) (hcl.Body, error) {
	if strings.HasPrefix(text, view.Unknown) {
		return nil, errWritten
	}
	if err := checkComplexity(text); err != nil {
		return nil, err
	}
	var file *hcl.File
	var problems hcl.Diagnostics
	if strings.HasSuffix(path, ".json") {
		file, problems = hcljson.Parse([]byte(text), path)
	} else {
		file, problems = hclsyntax.ParseConfig([]byte(text), path, hcl.InitialPos)
	}
	for _, problem := range problems {
		if problem.Severity == hcl.DiagError && problem.Subject != nil {
			return nil, fmt.Errorf("it has a syntax error on line %d", problem.Subject.Start.Line)
		}
	}
	return file.Body, nil
}

// parsed returns an expression whether or not it was deferred. One that is malformed is unknown.
func parsed(expression hcl.Expression) hcl.Expression {
	source, isDeferred := expression.(deferred)
	if !isDeferred {
		return expression
	}
	body, err := parseBody("", "value = "+source.text+"\n")
	if err != nil {
		return &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal}
	}
	return blockOf(body)["value"]
}

// A block holds a body's expressions by name. Those of a nested block are at "block.name".
type block map[string]hcl.Expression

func blockOf(body hcl.Body) block {
	if unparsed, ok := body.(skimmed); ok {
		return unparsed.attributes()
	}
	b := block{}
	b.add("", body)
	return b
}

func (b block) add(prefix string, body hcl.Body) {
	native, ok := body.(*hclsyntax.Body)
	if !ok {
		attributes, _ := body.JustAttributes() // in JSON, a nested block reads as an object
		for name, attribute := range attributes {
			b[prefix+name] = attribute.Expr
		}
		return
	}
	for name, attribute := range native.Attributes {
		b[prefix+name] = attribute.Expr
	}
	for _, nested := range native.Blocks {
		switch {
		case nested.Type == "dynamic" && len(nested.Labels) == 1:
			b.add(prefix+nested.Labels[0]+".", nested.Body)
		case nested.Type == "content":
			b.add(prefix, nested.Body)
		default:
			b.add(prefix+nested.Type+".", nested.Body)
		}
	}
}

// blocksOf returns the blocks of body whose type is in labels, which says how many labels each has.
func blocksOf(body hcl.Body, labels map[string]int) hcl.Blocks {
	schema := &hcl.BodySchema{}
	for name, count := range labels {
		schema.Blocks = append(schema.Blocks, hcl.BlockHeaderSchema{Type: name, LabelNames: make([]string, count)})
	}
	content, _, _ := body.PartialContent(schema)
	return content.Blocks
}

// assignmentsFormat reads a file of variables or of backend settings.
var assignmentsFormat = view.Format[block]{Describes: true, Growth: 8, Parse: func(path, text string) (block, error) {
	body, err := parseBody(path, text)
	if err != nil {
		return nil, err
	}
	return blockOf(body), nil
}}

// unreadable says why a file could not be read, as a target's Doubt.
func unreadable(v view.View, path string, err error) string {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return v.Short(v.Abs(path)) + " cannot be read (" + err.Error() + ")"
}
