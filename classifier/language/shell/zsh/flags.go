package zsh

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
)

// flags are those of ${(flags)name}, each with its argument.
type flags map[byte]string

// followedFlags are the flags that are worked out. Any other makes the value unknown.
const followedFlags = "@PkvjFsf0pULqQzuoO"

func parseFlags(spelt *syntax.Lit) flags {
	if spelt == nil {
		return nil
	}
	all := flags{}
	for rest := spelt.Value; rest != ""; {
		letter, argument := rest[0], ""
		if rest = rest[1:]; (letter == 's' || letter == 'j') && rest != "" {
			closer := strings.NewReplacer("(", ")", "[", "]", "{", "}", "<", ">").Replace(rest[:1])
			argument, rest, _ = strings.Cut(rest[1:], closer)
		}
		if all.has('p') {
			argument, _, _ = expand.Format(nil, argument, nil)
		}
		if meaning, ok := map[byte]string{'f': "s\n", '0': "s\x00", 'F': "j\n"}[letter]; ok {
			letter, argument = meaning[0], meaning[1:]
		}
		all[letter] = argument
	}
	return all
}

func (f flags) has(letter byte) bool {
	_, ok := f[letter]
	return ok
}

func (f flags) joiner(x *Expander) string {
	if f.has('j') {
		return f['j']
	}
	separators := x.Get("IFS").Str
	return separators[:min(len(separators), 1)]
}

func (x *Expander) applyFlags(v value, f flags, splits bool, where quoting) value {
	for letter := range f {
		if letter == 'e' && (!v.known() || strings.ContainsAny(strings.Join(v.items, ""), "(`")) {
			x.fail(ErrRunsCode)
		}
		if strings.IndexByte(followedFlags, letter) < 0 || strings.HasPrefix(f[letter], "$") {
			v = unknown()
		}
	}
	if f.has('j') || f.has('s') {
		apart := v.apart
		v = v.joinedBy(f.joiner(x))
		v.apart = apart
	}
	switch {
	case f.has('s') && where != unsplit:
		v.items, v.array = strings.Split(v.items[0], f['s']), true
		if inner := len(v.items) - 1; !v.apart && inner > 1 {
			middle := slices.DeleteFunc(slices.Clone(v.items[1:inner]), func(item string) bool { return item == "" })
			v.items = slices.Concat(v.items[:1], middle, v.items[inner:])
		} else if inner < 0 {
			v.items = []string{""}
		}
	case splits:
		v.items, v.array = x.splitWords(v.joinedBy(f.joiner(x)).items[0]), true
	}
	if len(f) == 0 {
		return v
	}
	for letter, change := range map[byte]func(string) string{'U': strings.ToUpper, 'L': strings.ToLower} {
		if f.has(letter) {
			v = v.each(change)
		}
	}
	if f.has('q') {
		v = v.each(quoteWord)
	} else if f.has('Q') {
		v = v.each(unquoteWord)
	}
	if f.has('z') {
		v.items, v.array = shellWords(v.joinedBy(" ").items[0]), true
	}
	return order(v, f)
}

func order(v value, f flags) value {
	if f.has('u') {
		seen := map[string]bool{}
		v.items = slices.DeleteFunc(slices.Clone(v.items), func(item string) (repeated bool) {
			repeated, seen[item] = seen[item] && view.Known(item), true
			return repeated
		})
	}
	if f.has('o') || f.has('O') {
		v.items = slices.Sorted(slices.Values(v.items))
	}
	if f.has('O') {
		slices.Reverse(v.items)
	}
	return v
}

// quoteWord gives the word that zsh gives, though not in its spelling.
func quoteWord(text string) string { return shellword.Quote(text) }

func unquoteWord(text string) string {
	if !strings.ContainsAny(text, `'"\`) {
		return text
	}
	words := parseWords(text)
	if len(words) != 1 || strings.ContainsAny(text, "$`~") {
		return view.Unknown
	}
	plain, err := expand.Literal(nil, words[0])
	if err != nil {
		return view.Unknown
	}
	return plain
}

// shellWords splits text as the shell would, and keeps the quotes.
func shellWords(text string) (spellings []string) {
	words := parseWords(text)
	if words == nil && strings.TrimSpace(text) != "" {
		return []string{view.Unknown}
	}
	for _, word := range words {
		spellings = append(spellings, text[min(int(word.Pos().Offset()), len(text)):min(int(word.End().Offset()), len(text))])
	}
	return spellings
}

func parseWords(text string) (words []*syntax.Word) {
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		if err != nil {
			return nil
		}
		words = append(words, word)
	}
	return words
}
