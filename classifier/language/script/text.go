package script

import (
	"strings"

	"prodgate/envdetect/view"
)

// longestSplit keeps loops over the lines of a data file from being evaluated line by line.
const longestSplit = 8 << 10

func split(receiver, separator value, whole bool) value {
	text, isPlain := receiver.(string)
	switch by := textOf(separator); {
	case !isPlain || len(text) > longestSplit || !view.Known(by):
		return derived(unknown, receiver)
	case separator == nil && strings.Contains(text, "\n"):
		return lines(text)
	case separator == nil:
		return listOf(strings.Fields(text))
	case !whole:
		return listOf(strings.SplitN(text, by, 2))
	default:
		return listOf(strings.SplitN(text, by, maxItems))
	}
}

func lines(text value) *list {
	l := &list{}
	if plain, ok := text.(string); ok && len(plain) <= longestSplit && view.Known(plain) {
		for line := range strings.Lines(plain) {
			l.items = append(l.items, strings.TrimSuffix(line, "\n"))
		}
	} else {
		l.blur()
		l.items[0] = derived(unknown, text)
	}
	return l
}

func joinItems(items *list, separator string) string {
	if len(items.items)*len(separator) > maxText {
		return unknown
	}
	return strings.Join(textsOf(items), separator)
}
