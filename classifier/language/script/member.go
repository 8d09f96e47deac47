package script

import (
	"slices"
	"strings"

	"prodgate/envdetect/view"
)

func (e *evaluator) setMember(owner value, key string, v value) {
	for _, option := range optionsOf(owner) {
		switch o := option.(type) {
		case *list:
			o.blur()
		case *external:
			if o.name == "sys" && key == "argv" && len(textsOf(v)) > 0 {
				e.argv, e.parsed = e.sequence(v), *newParsedArguments(textsOf(v))
			}
			e.configure(o.root(), key, v)
		case *object:
			switch {
			case !view.Known(key) && o == e.environ:
				e.view = e.view.WithUnreadVariables(unreadVariables)
			case !view.Known(key) || len(o.slots) > 4*maxItems:
				e.leaveOpen(o, true)
			case o == e.environ && e.isPowerShell():
				e.setWindowsVariable(key, v)
			case o == e.environ:
				e.view = e.view.Setenv(key, textOf(v))
			default:
				e.set(o.own(key), v)
			}
		}
	}
}

func (e *evaluator) member(owner value, name string) value {
	return eachOption(owner, func(owner value) value {
		switch o := owner.(type) {
		case *external:
			return e.externalMember(o, name)
		case *object:
			return e.objectMember(o, name)
		case filePath:
			if e.isPowerShell() {
				return e.itemProperty(o, name)
			}
			return pathPart(o, name)
		case secret:
			if name == "value" { // of an item of PowerShell's Env: drive
				return o
			}
		case pattern: // a method that is handed on, as to filter
			return &partial{positional(&external{name: "re." + name}, o.source)}
		case string:
			if name == "value" || name == "name" && strings.HasSuffix(o, temporaryName) { // of an Enum, or a TemporaryDirectory
				return o
			}
		case *openFile:
			if name == "name" {
				return o.path
			}
		case *list:
			return e.listMember(o, name)
		}
		return unknown
	})
}

func (e *evaluator) listMember(l *list, name string) value {
	isSize := name == "length" || name == "count"
	if isSize && l.isExact() {
		return len(l.items)
	}
	if isSize || !e.isPowerShell() {
		return unknown
	}
	return listed(l.possible(), func(item value) value { // PowerShell gives the member of each item
		if search(item, isA[*list]) != nil && !isA[*object](item) { // it may be this very list
			return unknown
		}
		return orUnknown(e.member(item, name))
	})
}

func (e *evaluator) objectMember(o *object, name string) value {
	if o.role == module {
		return e.moduleMember(o, name)
	}
	if found := o.find(name); found != nil && found.value != nil {
		if method, ok := found.value.(*function); ok && !method.static && (o.role != dictionary || !e.isPython()) {
			bound := *method
			bound.receiver = o
			if bound.property {
				return e.callFunction(&bound, positional())
			}
			return &bound
		}
		return found.value
	}
	if e.isPowerShell() {
		if at := slices.IndexFunc(o.slots, func(s slot) bool { return strings.EqualFold(s.key, name) }); at >= 0 {
			return o.slots[at].value
		}
	}
	for owner := o; owner != nil; owner = owner.parent {
		switch {
		case owner == e.environ:
			return e.getenv(name)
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
		case !e.isPython():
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
	if e.isPython() && !isGiven(found) || !view.Known(textOf(key)) {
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
