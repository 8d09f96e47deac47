package script

import (
	"strings"

	"prodgate/envdetect/view"
)

func (e *evaluator) setMember(owner value, key string, v value) {
	for _, option := range optionsOf(owner) {
		switch o := option.(type) {
		case *list:
			o.blur()
		case *external:
			e.runtime.OnAssign(o, key, v)
		case *object:
			switch {
			case o == e.environ:
				e.runtime.Setenv(key, v)
			case !view.Known(key) || len(o.slots) > 4*maxItems:
				e.leaveOpen(o, true)
			default:
				e.set(o.own(key), v)
			}
		}
	}
}

func (e *evaluator) member(owner value, name string) value {
	return eachOption(owner, func(owner value) value {
		if found := e.runtime.OnMember(owner, name); found != nil {
			return found
		}
		if o, isObject := owner.(*object); isObject {
			return e.objectMember(o, name)
		}
		return unknown
	})
}

func (e *evaluator) objectMember(o *object, name string) value {
	if found := o.find(name); found != nil && found.value != nil {
		if method, ok := found.value.(*function); ok && !method.static && (o.role != dictionary || !e.semantics.ExplicitSelf) {
			bound := *method
			bound.receiver = o
			if bound.property {
				return e.callFunction(&bound, positional())
			}
			return &bound
		}
		return found.value
	}
	for owner := o; owner != nil; owner = owner.parent {
		switch {
		case owner == e.environ:
			return e.runtime.Getenv(name)
		case owner.base != nil:
			return e.member(owner.base, name)
		case owner.open || owner.role != dictionary:
			return unknown
		}
	}
	return null{}
}

func (e *evaluator) index(owner, key value) value {
	return eachOption(key, func(key value) value {
		return eachOption(owner, func(owner value) value { return e.item(owner, key) })
	})
}

func (e *evaluator) item(owner, key value) value {
	position, isPosition := key.(int)
	switch o := owner.(type) {
	case secret:
		return secret{unknown, o.name}
	case string:
		if isPosition && position >= 0 && position < len(o) && view.Known(o) {
			return slice(o, position, position+1)
		}
	case *list:
		e.charge(len(o.items) / 8)
		switch {
		case !isPosition || !o.isExact():
			return oneOf(o.possible()...)
		case position < 0 && -position <= len(o.items):
			return o.items[len(o.items)+position]
		case position >= 0 && position < len(o.items):
			return o.items[position]
		case !e.semantics.MissingItemsRaise:
			return null{}
		}
		return unknown
	case *object:
		if !view.Known(textOf(key)) && o.role == dictionary && !o.open {
			return oneOf(e.valuesOf(o).items...)
		}
	case *external:
		if isPosition || !view.Known(textOf(key)) {
			return o.member("[]")
		}
	}
	found := e.member(owner, textOf(key))
	if e.semantics.MissingItemsRaise && !isGiven(found) || !view.Known(textOf(key)) {
		e.mayFail()
		return unknown
	}
	return found
}

func slice(owner, from, to value) value {
	bounds := func(length int) (start, end int, ok bool) {
		limits := [2]int{0, length}
		for i, limit := range [2]value{from, to} {
			if number, isNumber := limit.(int); isNumber && number < 0 {
				limits[i] = max(length+number, 0)
			} else if isNumber {
				limits[i] = min(number, length)
			} else if isGiven(limit) {
				return 0, 0, false
			}
		}
		return limits[0], max(limits[0], limits[1]), true
	}
	switch o := owner.(type) {
	case *list:
		if start, end, ok := bounds(len(o.items)); ok && o.isExact() {
			return &list{items: o.items[start:end:end], born: o.born}
		}
		if most, ok := to.(int); ok && most > 0 && o.repeats > most {
			return &list{items: o.items, repeats: most}
		}
		return &list{items: o.items, repeats: max(o.repeats, 1)}
	case string:
		if start, end, ok := bounds(len(o)); ok && view.Known(o) {
			return strings.ToValidUTF8(o[start:end], unknown)
		}
	case *external:
		return o
	}
	return derived(unknown, owner)
}
