package terraform

import (
	"path/filepath"
	"strings"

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
			if tags, err := stackFormat.Load(v, path); err != nil {
				doubt = unreadable(v, path, err)
			} else if tags != nil {
				stacks = append(stacks, Stack{dir, strings.FieldsFunc(tags[0], func(r rune) bool { return r == ',' })})
			}
		}
		return true
	})
	if !complete {
		doubt = tooManyFolders
	}
	return stacks, doubt
}

// stackFormat gives the tags of each stack in a file, of which there is at most one.
var stackFormat = view.Format[[]string]{Describes: true, MaxSize: 2 << 20, Parse: func(path, text string) (tags []string, _ error) {
	body, err := parseBody(path, text)
	if err != nil {
		return nil, err
	}
	for _, stack := range blocksOf(body, map[string]int{"stack": 0}) {
		tags = append(tags, constants().text(blockOf(stack.Body)["tags"]))
	}
	return tags, nil
}}
