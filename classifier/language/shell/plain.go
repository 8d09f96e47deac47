package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// plain returns the value of a word that needs no expansion.
func plain(word *syntax.Word) (string, bool) {
	if word == nil {
		return "", true
	}
	if len(word.Parts) != 1 {
		return "", false
	}
	switch part := word.Parts[0].(type) {
	case *syntax.Lit:
		return part.Value, !expands(part.Value) || part.Value == "["
	case *syntax.SglQuoted:
		return part.Value, !part.Dollar
	case *syntax.DblQuoted:
		if len(part.Parts) == 1 {
			if lit, ok := part.Parts[0].(*syntax.Lit); ok {
				return lit.Value, !strings.Contains(lit.Value, `\`)
			}
		}
	}
	return "", false
}

// expands is strings.ContainsAny, which is several times slower on short words.
func expands(text string) bool {
	for i := range len(text) {
		switch text[i] {
		case '\\', '*', '?', '[', '{', '~', '(', '<', '^', '#':
			return true
		}
	}
	return false
}

// simple is a short cut for the commonest words of scripts: plain ones, and text and set variables in double quotes.
func (x *expander) simple(word *syntax.Word) (string, bool) {
	if value, ok := plain(word); ok {
		return value, true
	}
	inner, ok := word.Parts[0].(*syntax.DblQuoted)
	if !ok || len(word.Parts) > 1 || x.options.has(zshWords) {
		return "", false
	}
	value := ""
	for _, part := range inner.Parts {
		piece := expand.Variable{}
		switch part := part.(type) {
		case *syntax.Lit:
			piece = expand.Variable{Set: !strings.Contains(part.Value, `\`), Kind: expand.String, Str: part.Value}
		case *syntax.ParamExp:
			piece = x.simpleValue(part)
		}
		if value += piece.Str; !piece.Set || piece.Kind != expand.String || len(value) > 1<<10 {
			return "", false
		}
	}
	x.expanded = variablesIn(x.expanded, inner.Parts)
	return value, true
}

// simpleValue returns $name, ${name} or ${name:-text}. For any other form it is not set.
func (x *expander) simpleValue(p *syntax.ParamExp) expand.Variable {
	bare := *p
	if bare.Exp = nil; p.Param == nil || computes(&bare) || p.Flags != nil || len(p.Modifiers) > 0 || p.IsSet || p.Width {
		return expand.Variable{}
	}
	value := x.Get(p.Param.Value)
	if p.Exp == nil {
		return value
	}
	fallback, ok := plain(p.Exp.Word)
	switch {
	case !ok || p.Exp.Op != syntax.DefaultUnsetOrNull || p.Exp.Word != nil && p.Exp.Word.Lit() == "": // quotes inside quotes are text
		return expand.Variable{}
	case value.Str == "" && (!value.Set || value.Kind == expand.String):
		return text(fallback)
	}
	return value
}
