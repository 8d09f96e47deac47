package script

import (
	"strconv"
	"strings"

	"prodgate/envdetect/view"
)

// SetMember assigns to a key, an index or a variable of the environment.
func (e *Evaluator) SetMember(owner Value, key string, v Value) {
	for _, option := range OptionsOf(owner) {
		switch o := option.(type) {
		case *List:
			if at, err := strconv.Atoi(key); err == nil {
				e.Splice(o, at, 1, v)
			} else {
				o.blur()
			}
		case *External:
			e.runtime.OnAssign(o, key, v)
		case *Object:
			switch {
			case o == e.Environ:
				e.runtime.Setenv(key, v)
			case !view.Known(key) || len(o.slots) > 4*MaxItems:
				e.leaveOpen(o, true)
			default:
				e.Set(o.Own(key), v)
			}
		}
	}
}

// Member evaluates owner.name.
func (e *Evaluator) Member(owner Value, name string) Value {
	return EachOption(owner, func(owner Value) Value {
		if found := e.runtime.OnMember(owner, name); found != nil {
			return found
		}
		if o, isObject := owner.(*Object); isObject {
			return e.ObjectMember(o, name)
		}
		return unknown
	})
}

// ObjectMember is Member without asking the runtime. It binds a method to o.
func (e *Evaluator) ObjectMember(o *Object, name string) Value {
	if found := o.Held(name); found != nil {
		if method, ok := found.(*Function); ok && !method.Static && (!e.semantics.ExplicitSelf || getsSelf(method, o, name)) {
			bound := *method
			bound.receiver = o
			if o.Role == super {
				bound.receiver = e.frame.receiver
			}
			if bound.Property {
				return e.CallFunction(&bound, Positional())
			}
			return &bound
		}
		return found
	}
	if o.Role == Instance && o.Find("__getattr__") != nil && !strings.HasPrefix(name, "__") {
		if lookUp, isFunction := e.ObjectMember(o, "__getattr__").(*Function); isFunction {
			return e.CallFunction(lookUp, Positional(name))
		}
	}
	for owner := o; owner != nil; owner = owner.Parent {
		switch {
		case owner == e.Environ:
			return e.runtime.Getenv(name)
		case owner.Base != nil:
			return e.Member(owner.Base, name)
		case owner.Open || owner.Role != Dictionary:
			return unknown
		}
	}
	return Null{}
}

// getsSelf reports whether Python binds a function that it finds through o.
func getsSelf(method *Function, o *Object, name string) bool {
	if o.Role == Class {
		return method.OfClass
	}
	return o.Role != Dictionary && o.place(name) < 0
}

// Index evaluates owner[key], either of which may be a choice.
func (e *Evaluator) Index(owner, key Value) Value {
	return EachOption(key, func(key Value) Value {
		return EachOption(owner, func(owner Value) Value { return e.Item(owner, key) })
	})
}

// Item is Index for values that are not choices.
func (e *Evaluator) Item(owner, key Value) Value {
	position, isPosition := key.(int)
	switch o := owner.(type) {
	case Secret:
		return Secret{unknown, o.Name}
	case string:
		if isPosition && position >= 0 && position < len(o) && view.Known(o) {
			return Slice(o, position, position+1)
		}
	case *List:
		e.Charge(len(o.Items) / 8)
		switch {
		case !isPosition || !o.IsExact():
			return OneOf(o.Possible()...)
		case position < 0 && -position <= len(o.Items):
			return o.Items[len(o.Items)+position]
		case position >= 0 && position < len(o.Items):
			return o.Items[position]
		case !e.semantics.MissingItemsRaise:
			return Null{}
		}
		return unknown
	case *Object:
		if !view.Known(Text(key)) && o.Role == Dictionary && !o.Open {
			return OneOf(e.ValuesOf(o).Items...)
		}
	case *External:
		if isPosition || !view.Known(Text(key)) {
			return o.Member("[]")
		}
	}
	found := e.Member(owner, Text(key))
	if e.semantics.MissingItemsRaise && !IsGiven(found) || !view.Known(Text(key)) {
		e.MayFail()
		return unknown
	}
	return found
}

// Slice evaluates owner[from:to].
func Slice(owner, from, to Value) Value {
	bounds := func(length int) (start, end int, ok bool) {
		limits := [2]int{0, length}
		for i, limit := range [2]Value{from, to} {
			if number, isNumber := limit.(int); isNumber && number < 0 {
				limits[i] = max(length+number, 0)
			} else if isNumber {
				limits[i] = min(number, length)
			} else if IsGiven(limit) {
				return 0, 0, false
			}
		}
		return limits[0], max(limits[0], limits[1]), true
	}
	switch o := owner.(type) {
	case *List:
		if start, end, ok := bounds(len(o.Items)); ok && o.IsExact() {
			return &List{Items: o.Items[start:end:end], born: o.born}
		}
		if most, ok := to.(int); ok && most > 0 && o.Repeats > most {
			return &List{Items: o.Items, Repeats: most}
		}
		return &List{Items: o.Items, Repeats: max(o.Repeats, 1)}
	case string:
		if start, end, ok := bounds(len(o)); ok && view.Known(o) {
			return strings.ToValidUTF8(o[start:end], unknown)
		}
	case *External:
		return o
	}
	return Derived(unknown, owner)
}
