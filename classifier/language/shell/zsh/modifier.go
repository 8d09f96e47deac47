package zsh

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/envdetect/view"
)

// withTrailingModifiers returns $name with the :h and :t that follow it, which the
// parser leaves as text, and the length of that text. So "$image:latest" has a :l.
func withTrailingModifiers(p *syntax.ParamExp, after []syntax.WordPart) (*syntax.ParamExp, int) {
	if !p.Short || len(after) == 0 {
		return p, 0
	}
	next, ok := after[0].(*syntax.Lit)
	if !ok {
		return p, 0
	}
	modified, rest := *p, next.Value
	index, beyond, closed := strings.Cut(rest, "]")
	if closed && p.Index == nil && strings.HasPrefix(index, "[") { // which it may miss in $@[2]
		modified.Index, rest = &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: index[1:]}}}, beyond
	}
	for len(rest) > 1 && rest[0] == ':' && strings.IndexByte("aAcehlPqQrtu", rest[1]) >= 0 {
		modified.Modifiers, rest = append(slices.Clip(modified.Modifiers), &syntax.Lit{Value: rest[1:2]}), rest[2:]
	}
	return &modified, len(next.Value) - len(rest)
}

func (x *Expander) modify(text string, modifiers []string) string {
	for _, modifier := range modifiers {
		known := view.Known(text)
		if text = x.modifyOnce(text, modifier); !known && view.Known(text) {
			return view.Unknown
		}
	}
	return text
}

func (x *Expander) modifyOnce(text, modifier string) string {
	trimmed := strings.TrimRight(text, "/")
	dir, name := path.Split(trimmed)
	switch modifier {
	case "h":
		if parent := strings.TrimRight(dir, "/"); parent != "" {
			return parent
		} else if strings.HasPrefix(text, "/") {
			return "/"
		}
		return "."
	case "t":
		return name
	case "r":
		return strings.TrimSuffix(text, path.Ext(text))
	case "e":
		return strings.TrimPrefix(path.Ext(text), ".")
	case "a", "A", "P":
		if text == "" {
			return ""
		}
		return x.View().Abs(text)
	case "c":
		return text
	case "l":
		return strings.ToLower(text)
	case "u":
		return strings.ToUpper(text)
	case "q":
		return quoteWord(text)
	case "Q":
		return unquoteWord(text)
	}
	return substitute(text, modifier)
}

// substitute applies s/old/new/ or gs/old/new/.
func substitute(text, modifier string) string {
	modifier, all := strings.CutPrefix(modifier, "g")
	if len(modifier) < 2 || modifier[0] != 's' || strings.ContainsAny(modifier, "&\\$`") || len(text)*len(modifier) > view.MaxFileSize {
		return view.Unknown
	}
	switch pieces := strings.Split(modifier[2:], modifier[1:2]); {
	case len(pieces) < 2 || pieces[0] == "":
		return view.Unknown
	case all:
		return strings.ReplaceAll(text, pieces[0], pieces[1])
	default:
		return strings.Replace(text, pieces[0], pieces[1], 1)
	}
}
