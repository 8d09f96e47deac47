// Package tools gathers the built-in declarations. Each subpackage is a family,
// with a file per tool.
package tools

import (
	"strings"
	"sync"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/aws"
	"prodgate/classifier/tools/cloud"
	"prodgate/classifier/tools/container"
	"prodgate/classifier/tools/data"
	"prodgate/classifier/tools/files"
	"prodgate/classifier/tools/forge"
	"prodgate/classifier/tools/framework"
	"prodgate/classifier/tools/hosting"
	"prodgate/classifier/tools/iac"
	"prodgate/classifier/tools/interpreter"
	"prodgate/classifier/tools/kubernetes"
	"prodgate/classifier/tools/remote"
	"prodgate/classifier/tools/runner"
	"prodgate/classifier/tools/system"
	"prodgate/classifier/tools/text"
	"prodgate/classifier/tools/vcs"
	"prodgate/classifier/tools/web"
	"prodgate/classifier/tools/wrapper"
)

// A Family is a group of tools under one heading.
type Family struct {
	Name  string
	Tools []*tool.Tool
}

// Families lists every built-in declaration.
var Families = []Family{
	{"AWS", aws.Tools},
	{"Other clouds", cloud.Tools},
	{"Kubernetes", kubernetes.Tools},
	{"Infrastructure as code", iac.Tools},
	{"Hosting", hosting.Tools},
	{"Data", data.Tools},
	{"Migrations, consoles and tests", framework.Tools},
	{"HTTP", web.Tools},
	{"Git", confined(vcs.Tools)},
	{"Forges", forge.Tools},
	{"Containers", container.Tools},
	{"Remote hosts", remote.Tools},
	{"System administration", confined(system.Tools)},
	{"Local files", confined(files.Tools)},
	{"Interpreters", confined(interpreter.Tools)},
	{"Project runners", runner.Tools},
	{"Wrappers", wrapper.Tools},
	{"Text", confined(text.Tools)},
}

// confined marks a family whose programs reach no other machine, unless their declaration reports it.
func confined(family []*tool.Tool) []*tool.Tool {
	for _, t := range family {
		t.Traits |= effect.Confined
	}
	return family
}

var byName = sync.OnceValue(func() map[string]*tool.Tool {
	index := make(map[string]*tool.Tool, 1024)
	for _, family := range Families {
		for _, t := range family.Tools {
			for name := range strings.FieldsSeq(t.Names + " " + t.Folders) {
				index[name] = t
			}
		}
	}
	return index
})

// Lookup returns the declaration of a program, or nil. A version at the end of
// the name, as in python3.12, is ignored unless it is declared.
func Lookup(name string) *tool.Tool {
	if t, ok := byName()[name]; ok {
		return t
	}
	return byName()[strings.TrimRight(name, "0123456789.-_")]
}

// ForFolder returns the declaration that covers every script in a folder, given with its final slash, or nil.
func ForFolder(dir string) *tool.Tool { return byName()[dir] }
