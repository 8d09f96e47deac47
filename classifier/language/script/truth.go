package script

import (
	"slices"
	"strings"

	"prodgate/envdetect/view"
)

// A truth is what is known of a condition.
type truth uint8

const (
	maybe truth = iota
	yes
	no
)

func truthFrom(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

func (t truth) value() value { return [...]value{maybe: unknown, yes: true, no: false}[t] }

func (t truth) not() truth { return [...]truth{maybe: maybe, yes: no, no: yes}[t] }

// truthOf leaves empty collections undecided, since the languages differ on them.
func truthOf(v value) truth {
	switch v := v.(type) {
	case nil, null:
		return no
	case bool:
		return truthFrom(v)
	case int:
		return truthFrom(v != 0)
	case string:
		if v != unknown {
			return truthFrom(v != "")
		}
	case *list:
		if len(v.items) > 0 && v.isExact() {
			return yes
		}
	case *object:
		if v.role == regexpMatch {
			return yes
		}
	case *function, filePath:
		return yes
	case *choice:
		first := truthOf(v.options[0])
		if !slices.ContainsFunc(v.options, func(option value) bool { return truthOf(option) != first }) {
			return first
		}
	}
	return maybe
}

func equal(a, b value) truth {
	isPlain := func(v value) bool {
		text, isText := v.(string)
		return isText && view.Known(text) || isA[int](v) || isA[bool](v) || v == null{}
	}
	isMade := func(v value) bool { return isA[*object](v) || isA[*list](v) || isA[*function](v) || isA[filePath](v) }
	switch {
	case isPlain(a) && isPlain(b) && isA[string](a) == isA[string](b):
		return truthFrom(a == b)
	case a == null{} && (isPlain(b) || isMade(b)), b == null{} && (isPlain(a) || isMade(a)):
		return no
	case a == b && isA[*object](a):
		return yes
	}
	return maybe
}

func (e *evaluator) contains(collection, item value) truth {
	switch c := collection.(type) {
	case string:
		if part := textOf(item); view.Known(part) && (strings.Contains(c, part) || view.Known(c)) {
			return truthFrom(strings.Contains(c, part))
		}
	case *object:
		if c.role == dictionary && view.Known(textOf(item)) {
			return equal(e.objectMember(c, textOf(item)), null{}).not()
		}
	case *list:
		if !c.isExact() {
			return maybe
		}
		found := no
		for _, candidate := range c.items {
			if matches := equal(candidate, item); matches == yes {
				return yes
			} else if matches == maybe {
				found = maybe
			}
		}
		return found
	}
	return maybe
}
