package shell

import (
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// maxDefinitionFiles bounds the start-up files that are searched for definitions.
const maxDefinitionFiles = 16

// definitions are the aliases and functions that a start-up file or a shell
// snapshot defines, on any of its branches.
type definitions struct {
	aliases   map[string]string
	functions map[string]func() *function
	// sources are the files that it reads, with "~" for the home folder.
	sources []string
}

var definitionsFile = view.Format[*definitions]{Growth: 8, Parse: func(path, text string) (*definitions, error) {
	d := &definitions{aliases: map[string]string{}, functions: map[string]func() *function{}}
	d.gather(parse(path, text, strings.Contains(path, "zsh")))
	return d, nil
}}

func loadDefinitions(v view.View, files []string) []*definitions {
	var all []*definitions
	files = slices.Clip(files)
	for i := 0; i < min(len(files), maxDefinitionFiles); i++ {
		d, err := definitionsFile.Load(v, v.ExpandHome(files[i]))
		if err != nil {
			continue
		}
		all = append(all, d)
		for _, file := range d.sources {
			if !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return all
}

func (d *definitions) gather(src *source) {
	home := &expand.Config{Env: expand.ListEnviron("HOME=~")}
	for _, st := range src.stmts {
		syntax.Walk(st, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.FuncDecl:
				if node.Name != nil {
					d.functions[node.Name.Value] = func() *function { return &function{source: src, body: node.Body} }
				}
				return false
			case *syntax.CallExpr:
				if len(node.Args) > 1 && slices.Contains([]string{"alias", "eval", "source", "."}, node.Args[0].Lit()) {
					if args, err := expand.Fields(home, node.Args...); err == nil && len(args) > 1 {
						d.note(src.file, args[0], args[1:])
					}
				}
				return false
			}
			return true
		})
	}
}

func (d *definitions) note(file, command string, args []string) {
	switch command {
	case "alias":
		for _, arg := range operands(args) {
			if name, value, ok := strings.Cut(arg, "="); ok {
				d.aliases[name] = value
			}
		}
	case "eval": // a snapshot holds each function as eval $'name () …', and most are never called
		if name, _, ok := strings.Cut(args[0], " ()"); ok && !strings.ContainsAny(name, " \n") {
			d.functions[name] = sync.OnceValue(func() *function {
				inner := definitions{aliases: map[string]string{}, functions: map[string]func() *function{}}
				if inner.gather(parse(file, args[0], false)); inner.functions[name] != nil {
					return inner.functions[name]()
				}
				return nil
			})
		}
	default:
		if strings.HasPrefix(args[0], "~/") && !isToolchainScript(args[0]) {
			d.sources = append(d.sources, args[0])
		}
	}
}

func (e *evaluator) userFunction(name string) *function {
	for _, d := range slices.Backward(e.user) {
		if defined := d.functions[name]; defined != nil {
			return defined()
		}
	}
	return nil
}

func (x *expander) alias(name string) (string, bool) {
	if value, ok := x.aliases.Get(name); ok {
		return value, value != ""
	}
	for _, d := range slices.Backward(x.e.user) {
		if value, ok := d.aliases[name]; ok {
			return value, true
		}
	}
	return "", false
}

func (x *expander) defineAliases(_ *effect.Origin, args []string) []state {
	for _, arg := range operands(args) {
		if name, value, ok := strings.Cut(arg, "="); ok {
			x.aliases = x.aliases.Set(name, value)
		}
	}
	return x.with(effect.Either)
}

func (x *expander) removeAliases(_ *effect.Origin, args []string) []state {
	for _, name := range operands(args) {
		x.aliases = x.aliases.Set(name, "")
	}
	return x.with(effect.Either)
}
