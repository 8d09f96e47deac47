package script

import (
	"strconv"

	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/view"
)

// A value is what is known of an expression: a string, which may be partly or
// wholly unknown, an int, a bool, or one of the types below.
type value any

const unknown = view.Unknown

// Bounds on what is tracked. Past them a value is unknown.
const (
	maxText       = 1 << 20
	maxItems      = 512
	maxOptions    = 8
	maxValueDepth = 4
)

// null is None, null or undefined.
type null struct{}

// A filePath is a pathlib.Path.
type filePath string

// A secret is text that holds some part of a paid API's key.
type secret struct{ text, name string }

// A moment is how doubtful and how repeated the code being evaluated is.
type moment struct {
	// branch is the clock when the nearest doubtful branch began.
	branch int
	times  int
	// again marks a further reading of turns that are counted already.
	again bool
	// loops counts those around it that repeat, since times stops growing once it is unbounded.
	loops int
}

// isMoreDoubtful reports that m is in a branch that began after earlier.
func (m moment) isMoreDoubtful(earlier moment) bool { return m.branch > earlier.branch }

// A function is one whose source is read.
type function struct {
	node  *syntax.Node
	scope *object
	unit  *unit
	// receiver is the instance or class through which a method was reached.
	receiver value
	// decorators are its own and its class's.
	decorators                       []*syntax.Node
	static, property, contextManager bool
	// wasCalled reports that its body has been entered.
	wasCalled bool
}

// A partial is a callable, the first of the arguments, with the others already given.
type partial struct{ *arguments }

func isGiven(v value) bool { return v != nil && v != null{} }

// textOf returns a value as a string would show it. An argument that was not given is "".
func textOf(v value) string {
	switch v := v.(type) {
	case nil, null:
		return ""
	case string:
		return v
	case filePath:
		return string(v)
	case secret:
		return v.text
	case int:
		return strconv.Itoa(v)
	case bool:
		return strconv.FormatBool(v)
	}
	return unknown
}

// textsOf returns the texts of a list's items, or the text of anything else.
func textsOf(v value) []string {
	l, isList := v.(*list)
	if !isList {
		return []string{textOf(v)}
	}
	texts := make([]string, len(l.items))
	for i, item := range l.items {
		texts[i] = textOf(item)
	}
	return texts
}

// search returns the first value within v, or v itself, for which matches holds.
func search(v value, matches func(value) bool) value {
	budget := 2 * maxItems
	return searchWithin(v, 0, &budget, matches)
}

func searchWithin(v value, depth int, budget *int, matches func(value) bool) (found value) {
	*budget--
	if matches(v) {
		return v
	}
	var inner []value
	switch v := v.(type) {
	case *list:
		inner = v.items
	case *choice:
		inner = v.options
	case *object:
		for i := 0; v != nil && v.role == dictionary && i < len(v.slots) && found == nil && depth < maxValueDepth && *budget > 0; i++ {
			found = searchWithin(v.slots[i].value, depth+1, budget, matches)
		}
	}
	for i := 0; i < len(inner) && found == nil && depth < maxValueDepth && *budget > 0; i++ {
		found = searchWithin(inner[i], depth+1, budget, matches)
	}
	return found
}

func isA[T any](v value) bool {
	_, ok := v.(T)
	return ok
}

// keyIn returns the name of a key that some part of v holds, or "".
func keyIn(v value) string {
	found, _ := search(v, isA[secret]).(secret)
	return found.name
}

// derived returns text, as a secret if any of the values that it came from is one.
func derived(text string, from ...value) value {
	if len(text) > maxText {
		text = unknown
	}
	for _, v := range from {
		if name := keyIn(v); name != "" {
			return secret{text, name}
		}
	}
	return text
}

func orUnknown(v value) value {
	if v == nil {
		return unknown
	}
	return v
}
