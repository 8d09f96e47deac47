package script

import (
	"slices"
	"strings"

	"prodgate/envdetect/view"
)

// A Truth is what is known of a condition.
type Truth uint8

const (
	Maybe Truth = iota
	Yes
	No
)

func TruthFrom(holds bool) Truth {
	if holds {
		return Yes
	}
	return No
}

func (t Truth) Value() Value { return [...]Value{Maybe: unknown, Yes: true, No: false}[t] }

func (t Truth) Not() Truth { return [...]Truth{Maybe: Maybe, Yes: No, No: Yes}[t] }

// MayHold is false only for a value that is certainly false.
func MayHold(v Value) bool { return TruthOf(v) != No }

// TruthOf leaves empty collections undecided, since the languages differ on them.
func TruthOf(v Value) Truth {
	switch v := v.(type) {
	case nil, Null:
		return No
	case bool:
		return TruthFrom(v)
	case int:
		return TruthFrom(v != 0)
	case string:
		if v != unknown {
			return TruthFrom(v != "")
		}
	case *List:
		if (len(v.Items) > 0 || v.IsFinal) && v.IsExact() {
			return TruthFrom(len(v.Items) > 0)
		}
	case *Object:
		if v.Role == RegexpMatch {
			return Yes
		}
	case *Function, Path:
		return Yes
	case *choice:
		first := TruthOf(v.options[0])
		if !slices.ContainsFunc(v.options, func(option Value) bool { return TruthOf(option) != first }) {
			return first
		}
	}
	return Maybe
}

func equal(a, b Value) Truth {
	isPlain := func(v Value) bool {
		text, isText := v.(string)
		return isText && view.Known(text) || Is[int](v) || Is[bool](v) || v == Null{}
	}
	isMade := func(v Value) bool { return Is[*Object](v) || Is[*List](v) || Is[*Function](v) || Is[Path](v) }
	switch {
	case isPlain(a) && isPlain(b) && Is[string](a) == Is[string](b):
		return TruthFrom(a == b)
	case a == Null{} && (isPlain(b) || isMade(b)), b == Null{} && (isPlain(a) || isMade(a)):
		return No
	case a == b && Is[*Object](a):
		return Yes
	}
	return Maybe
}

// Contains evaluates "item in collection".
func (e *Evaluator) Contains(collection, item Value) Truth {
	switch c := collection.(type) {
	case string:
		if part := Text(item); view.Known(part) && (strings.Contains(c, part) || view.Known(c)) {
			return TruthFrom(strings.Contains(c, part))
		}
	case *Object:
		if c.Role == Dictionary && view.Known(Text(item)) {
			return equal(e.ObjectMember(c, Text(item)), Null{}).Not()
		}
	case *List:
		if !c.IsExact() {
			return Maybe
		}
		found := No
		for _, candidate := range c.Items {
			if matches := equal(candidate, item); matches == Yes {
				return Yes
			} else if matches == Maybe {
				found = Maybe
			}
		}
		return found
	}
	return Maybe
}
