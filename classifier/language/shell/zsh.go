package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"prodgate/envdetect/view"
)

func countedFromOne(value expand.Variable) expand.Variable {
	value.Indexes = make([]int, len(value.List))
	for i := range value.Indexes {
		value.Indexes[i] = i + 1
	}
	return value
}

// fromZsh respells zsh's expansions as bash has them. Unquoted values are
// still split into words, which finds more commands than zsh runs, never fewer.
func (x *expander) fromZsh(parts []syntax.WordPart) []syntax.WordPart {
	parts = slices.Clone(parts)
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.DblQuoted:
			parts[i] = &syntax.DblQuoted{Parts: x.fromZsh(part.Parts)}
		case *syntax.ParamExp:
			parts[i] = x.fromZshParameter(*part)
		case *syntax.Lit:
			// A glob qualifier, as in *.log(N), only narrows the matches.
			if i > 0 && i == len(parts)-1 && strings.HasPrefix(part.Value, "(") && !strings.Contains(part.Value, "|") {
				return parts[:i]
			}
		}
	}
	return parts
}

func (x *expander) fromZshParameter(p syntax.ParamExp) syntax.WordPart {
	if p.Param == nil || p.Flags != nil {
		return &p
	}
	modifiers := p.Modifiers
	p.Short, p.Modifiers = false, nil
	p.Split, p.GlobSubst, p.RcExpand = syntax.OptUnset, syntax.OptUnset, syntax.OptUnset
	if p.Index == nil && syntax.ValidName(p.Param.Value) && x.lookUp(p.Param.Value).Kind == expand.Indexed {
		p.Index = &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: "@"}}}
	}
	if len(modifiers) == 0 {
		return &p
	}
	value, err := expand.Literal(x.configured(false), &syntax.Word{Parts: []syntax.WordPart{&p}})
	for _, modifier := range modifiers {
		if value = x.modified(value, modifier.Value); err != nil {
			value = view.Unknown
		}
	}
	const holder = "zsh modified" // no script can name it
	x.vars = x.vars.Set(holder+p.Dollar.String(), &variable{choices: []expand.Variable{text(value)}})
	return &syntax.ParamExp{Param: &syntax.Lit{Value: holder + p.Dollar.String()}}
}

func (x *expander) modified(value, modifier string) string {
	if !view.Known(value) {
		return view.Unknown
	}
	switch modifier {
	case "h":
		return path.Dir(value)
	case "t":
		return path.Base(value)
	case "r":
		return strings.TrimSuffix(value, path.Ext(value))
	case "e":
		return strings.TrimPrefix(path.Ext(value), ".")
	case "a", "A", "P":
		return x.view.Abs(value)
	case "l":
		return strings.ToLower(value)
	case "u":
		return strings.ToUpper(value)
	}
	return view.Unknown
}
