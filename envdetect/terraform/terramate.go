package terraform

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"prodgate/envdetect/view"
)

// A Stack is a folder in which Terramate runs commands.
type Stack struct {
	Dir  string
	Tags []string
}

// Stacks lists those at or below the working folder. doubt says why there may be more.
func Stacks(v view.View) (stacks []Stack, doubt string) {
	complete := walkFolders(v, v.Dir(), func(dir string, files []string) bool {
		for _, name := range files {
			if !strings.HasSuffix(name, ".tm.hcl") && !strings.HasSuffix(name, ".tm") {
				continue
			}
			path := filepath.Join(dir, name)
			if stack, err := stackFormat.Load(v, path); err != nil {
				doubt = unreadable(v, path, err)
			} else if stack != nil {
				stacks = append(stacks, Stack{dir, stack.Tags})
			}
		}
		return true
	})
	if !complete {
		doubt = tooManyFolders
	}
	return stacks, doubt
}

var stackFormat = view.Format[*Stack]{Describes: true, MaxSize: 2 << 20, Parse: func(path, text string) (*Stack, error) {
	body, err := parseBody(path, text)
	if err != nil {
		return nil, err
	}
	blocks := blocksOf(body, map[string]int{"stack": 0})
	if len(blocks) == 0 {
		return nil, nil
	}
	stack := &Stack{}
	tags, _ := blockOf(blocks[0].Body)["tags"].(*hclsyntax.TupleConsExpr)
	for _, item := range cmp.Or(tags, &hclsyntax.TupleConsExpr{}).Exprs {
		if tag, _ := item.Value(nil); tag.Type() == cty.String && tag.IsKnown() && !tag.IsNull() {
			stack.Tags = append(stack.Tags, tag.AsString())
		}
	}
	return stack, nil
}}
