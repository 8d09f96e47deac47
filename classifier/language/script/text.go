package script

import (
	"strings"

	"prodgate/envdetect/view"
)

// MaxSplit keeps loops over the lines of a data file from being evaluated line by line.
const MaxSplit = 8 << 10

// Split parts text at a separator: wholly, or only at the first.
func Split(receiver, separator Value, whole bool) Value {
	text, isPlain := receiver.(string)
	switch by := Text(separator); {
	case !isPlain || len(text) > MaxSplit || !view.Known(by):
		return Derived(unknown, receiver)
	case separator == nil:
		return ListOf(strings.Fields(text))
	case !whole:
		return ListOf(strings.SplitN(text, by, 2))
	default:
		return ListOf(strings.SplitN(text, by, MaxItems))
	}
}

// Lines returns those of a small text, or else any number of unknown ones.
func Lines(text Value) *List {
	l := &List{}
	if plain, ok := text.(string); ok && len(plain) <= MaxSplit && view.Known(plain) {
		for line := range strings.Lines(plain) {
			l.Items = append(l.Items, strings.TrimSuffix(line, "\n"))
		}
	} else {
		l.blur()
		l.Items[0] = Derived(unknown, text)
	}
	return l
}

func JoinItems(items *List, separator string) string {
	if len(items.Items)*len(separator) > MaxText {
		return unknown
	}
	return strings.Join(Texts(items), separator)
}
