package shell

import (
	"iter"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
)

// A snippet is an alias or a trap: the texts that branches gave it, parted by NULs. An empty text is none.
type snippet string

func (s snippet) texts() []string { return strings.Split(string(s), "\x00") }

func (s snippet) or(other snippet) snippet {
	if s == other {
		return s
	}
	texts := append(s.texts(), other.texts()...)
	slices.Sort(texts)
	return snippet(strings.Join(slices.Compact(texts), "\x00"))
}

// alias returns the text that a name stands for, or "".
func (x *expander) alias(name string) string {
	found, ok := x.aliases.Get(name)
	for i := len(x.e.user) - 1; i >= 0 && !ok; i-- {
		found, ok = x.e.user[i].aliases[name]
	}
	if !strings.Contains(string(found), "\x00") {
		return string(found)
	}
	texts := found.texts()
	if i := x.choose(len(texts)); i >= 0 {
		return texts[i]
	}
	return view.Unknown
}

func (x *expander) callAlias(text string, args []string) []state {
	x.e.enter(aliasing, args[0], nil)
	defer x.e.leave()
	if len(args) > 1 && strings.HasSuffix(text, " ") { // which makes the next word an alias too, as for sudo
		if next := x.alias(args[1]); next != "" {
			text, args = text+next, args[1:]
		}
	}
	return x.e.eval(x.inside(), text+" "+shellword.Quote(args[1:]...), x.state)
}

// globalAlias begins the name of one that zsh expands in any word. By itself, it names the sign that there are such.
const globalAlias = "-g "

// withGlobalAliases returns a command's text with them expanded, or "" if it has none.
func (x *expander) withGlobalAliases(cmd *syntax.CallExpr) string {
	if !x.e.zsh || x.alias(globalAlias) == "" {
		return ""
	}
	text, from := "", cmd.Pos()
	for _, word := range cmd.Args {
		if name := word.Lit(); name != "" {
			expansion := x.alias(globalAlias + name)
			if expansion != "" && !slices.Contains(strings.Fields(expansion), name) {
				text, from = text+x.f.source.between(from, word.Pos())+expansion, word.End()
			}
		}
	}
	if text == "" {
		return ""
	}
	return text + x.f.source.between(from, cmd.End())
}

// aliasesIn yields the definitions among the arguments of alias.
func aliasesIn(args []string) iter.Seq2[string, snippet] {
	return func(yield func(string, snippet) bool) {
		definitions, prefix := operands(args), ""
		if hasFlag(args, "g") {
			definitions, prefix = append([]string{"=some"}, definitions...), globalAlias
		}
		for _, definition := range definitions {
			if name, value, ok := strings.Cut(definition, "="); ok && !yield(prefix+name, snippet(value)) {
				return
			}
		}
	}
}

func (x *expander) defineAliases(args []string) []state {
	for name, value := range aliasesIn(args) {
		x.aliases = x.aliases.Set(name, value)
	}
	return x.with(effect.Either)
}

func (x *expander) removeAliases(args []string) []state {
	for _, name := range operands(args) {
		x.aliases = x.aliases.Set(name, "").Set(globalAlias+name, "")
	}
	return x.with(effect.Either)
}
