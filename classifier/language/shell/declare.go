package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// A declaration is a run of export, local, declare, typeset or readonly.
type declaration struct {
	*expander
	variant string
	flags   string
	names   []string
}

func (x *expander) declare(st *syntax.Stmt, clause *syntax.DeclClause) []state {
	x.origin = x.f.origin(st)
	d := declaration{expander: x, variant: clause.Variant.Value}
	earlier := len(x.e.printers)
	for _, arg := range clause.Args {
		switch {
		case arg.Name == nil:
			words := x.fields(nil, []*syntax.Word{arg.Value}, false)
			x.origin.Printers = x.printersOf(earlier)
			d.words(words)
		case arg.Naked:
			d.name(arg.Name.Value, nil)
		default:
			d.name(arg.Name.Value, new(x.assigned(arg, d.has("A"))))
		}
	}
	if x.aborted {
		return x.abort()
	}
	if listing := d.has("p") || len(d.names) == 0; listing && !d.has("f") && !d.has("F") && d.variant != "local" {
		return x.program(append([]string{"printenv"}, d.names...))
	}
	return x.with(effect.Succeeds)
}

func (d *declaration) has(flag string) bool { return strings.Contains(d.flags, flag) }

// words declares what only expansion reveals: flags, names and NAME=value pairs.
func (d *declaration) words(words []string) {
	for _, word := range words {
		name, rest, hasValue := strings.Cut(word, "=")
		switch {
		case strings.HasPrefix(word, "-"):
			d.flags += word
		case !view.Known(name):
			d.names = append(d.names, name)
			d.cloud()
		case hasValue:
			d.name(name, new(text(rest)))
		default:
			d.name(name, nil)
		}
	}
}

func (d *declaration) name(name string, value *expand.Variable) {
	d.names = append(d.names, name)
	exports := d.variant == "export"
	if d.has("f") && (exports || d.has("x")) {
		d.exportFunction(name)
	}
	if d.has("f") || d.has("F") || d.has("p") {
		return
	}
	if d.e.inFunction() && !exports && d.variant != "readonly" && !d.has("g") {
		d.shadow(name)
		d.vars = d.vars.Set(name, &variable{choices: []expand.Variable{{}}})
	}
	switch {
	case value == nil && d.has("A"):
		d.set(name, expand.Variable{Set: true, Kind: expand.Associative, Map: map[string]string{}})
	case value == nil && d.has("a") && !d.lookUp(name).Set:
		d.set(name, array(nil))
	case value == nil && d.e.zsh && !d.lookUp(name).Set:
		d.set(name, text(""))
	case value == nil:
	case d.has("n") && !exports:
		d.set(name, expand.Variable{Set: true, Kind: expand.NameRef, Str: value.Str})
	case d.has("i") || d.has("l") || d.has("u"):
		d.set(name, text(view.Unknown))
	default:
		d.set(name, *value)
	}
	if !exports && !d.has("x") {
		return
	}
	switch current := d.lookUp(name); {
	case exports && d.has("n"):
		d.unset(name)
		d.set(name, current)
	case current.Set:
		d.export(name, current.String())
	default:
		d.vars = d.vars.Set(name, &variable{choices: []expand.Variable{{}}, exports: true})
	}
}
