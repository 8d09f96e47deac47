package shell

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
)

// An alias is the texts that branches gave it, parted by NULs. An empty text is no alias.
type alias string

func (a alias) texts() []string { return strings.Split(string(a), "\x00") }

func (a alias) or(other alias) alias {
	return alias(strings.Join(slices.Compact(slices.Sorted(slices.Values(append(a.texts(), other.texts()...)))), "\x00"))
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

func (x *expander) callAlias(origin *effect.Origin, text string, args []string) []state {
	x.e.enter(aliasing, args[0], nil)
	defer x.e.leave()
	if len(args) > 1 && strings.HasSuffix(text, " ") { // which makes the next word an alias too, as for sudo
		if next := x.alias(args[1]); next != "" {
			text, args = text+next, args[1:]
		}
	}
	return x.e.eval(x.f.inside(origin), text+" "+shellword.Quote(args[1:]...), x.state)
}

func (x *expander) defineAliases(_ *effect.Origin, args []string) []state {
	for _, arg := range operands(args) {
		if name, value, ok := strings.Cut(arg, "="); ok {
			x.aliases = x.aliases.Set(name, alias(value))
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
