package script

import (
	"strconv"

	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/view"
)

// A Value is what is known of an expression: a string, which may be partly or
// wholly unknown, an int, a bool, or one of the types below.
type Value any

const unknown = view.Unknown

// Bounds on what is tracked. Past them a value is unknown.
const (
	MaxText       = 1 << 20
	MaxItems      = 512
	MaxOptions    = 8
	maxValueDepth = 4
)

// Null is None, null or undefined.
type Null struct{}

// A Path is a pathlib.Path.
type Path string

// A Secret is text that holds some part of a paid API's key.
type Secret struct{ Text, Name string }

// A Moment is how doubtful and how repeated the code being evaluated is.
type Moment struct {
	// branch is the clock when the nearest doubtful branch began.
	branch int
	times  int
	// again marks a further reading of turns that are counted already.
	again bool
	// loops counts those around it that repeat, since times stops growing once it is unbounded.
	loops int
}

// IsMoreDoubtful reports that m is in a branch that began after earlier.
func (m Moment) IsMoreDoubtful(earlier Moment) bool { return m.branch > earlier.branch }

// A Function is one whose source is read.
type Function struct {
	Node  *syntax.Node
	scope *Object
	Unit  *Unit
	// receiver is the instance or class through which a method was reached.
	receiver Value
	// Decorators are its own and its class's.
	Decorators                                []*syntax.Node
	Static, OfClass, Property, ContextManager bool
	// WasCalled reports that its body has been entered.
	WasCalled bool
}

// A Partial is a callable, the first of the arguments, with the others already given.
type Partial struct{ *Arguments }

// IsGiven is false for nil and for null.
func IsGiven(v Value) bool { return v != nil && v != Null{} }

// Text returns a value as a string would show it. An argument that was not given is "".
func Text(v Value) string {
	switch v := v.(type) {
	case nil, Null:
		return ""
	case string:
		return v
	case Path:
		return string(v)
	case Secret:
		return v.Text
	case int:
		return strconv.Itoa(v)
	case bool:
		return strconv.FormatBool(v)
	}
	return unknown
}

// Texts returns the texts of a list's items, or the text of anything else.
func Texts(v Value) []string {
	l, isList := v.(*List)
	if !isList {
		return []string{Text(v)}
	}
	texts := make([]string, len(l.Items))
	for i, item := range l.Items {
		texts[i] = Text(item)
	}
	return texts
}

// Search returns the first value within v, or v itself, for which matches holds.
func Search(v Value, matches func(Value) bool) Value {
	budget := 2 * MaxItems
	return searchWithin(v, 0, &budget, matches)
}

func searchWithin(v Value, depth int, budget *int, matches func(Value) bool) (found Value) {
	*budget--
	if matches(v) {
		return v
	}
	var inner []Value
	switch v := v.(type) {
	case *List:
		inner = v.Items
	case *choice:
		inner = v.options
	case *Object:
		for i := 0; v != nil && v.Role == Dictionary && i < len(v.slots) && found == nil && depth < maxValueDepth && *budget > 0; i++ {
			found = searchWithin(v.slots[i].Value, depth+1, budget, matches)
		}
	}
	for i := 0; i < len(inner) && found == nil && depth < maxValueDepth && *budget > 0; i++ {
		found = searchWithin(inner[i], depth+1, budget, matches)
	}
	return found
}

// Is reports whether v is of the type T.
func Is[T any](v Value) bool {
	_, ok := v.(T)
	return ok
}

// KeyIn returns the name of a key that some part of v holds, or "".
func KeyIn(v Value) string {
	found, _ := Search(v, Is[Secret]).(Secret)
	return found.Name
}

// Derived returns text, as a secret if any of the values that it came from is one.
func Derived(text string, from ...Value) Value {
	if len(text) > MaxText {
		text = unknown
	}
	for _, v := range from {
		if name := KeyIn(v); name != "" {
			return Secret{text, name}
		}
	}
	return text
}

func OrUnknown(v Value) Value {
	if v == nil {
		return unknown
	}
	return v
}
