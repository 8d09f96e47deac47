package script

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/language/script/syntax"
)

// An object is a dictionary, an instance, a class, a module or a scope.
type object struct {
	slots []slot
	// places indexes slots, once there are too many to scan.
	places map[string]int
	// parent is where other names are found: the class, the base or the enclosing scope.
	parent *object
	// base stands behind the object if it extends something that is not read.
	base value
	role role
	// open reports that it may have keys beyond those listed.
	open bool
	// born is the clock when the program made it, or 0.
	born int
	// isLiteral marks a dictionary that the program wrote, so that each of its keys is known.
	isLiteral bool
}

type role uint8

const (
	dictionary role = iota
	instance
	regexpMatch
	class
	module
	functionScope
	blockScope
)

// A cell holds one variable or entry.
type cell struct {
	value value
	// born and isLiteral are those of the object that it belongs to.
	born      int
	isLiteral bool
}

// orAbsent returns null for a key that only another branch has set. A variable that is not set is never read.
func (c *cell) orAbsent(v value) value {
	if v == nil && c.isLiteral {
		return null{}
	}
	return v
}

func (e *evaluator) newDictionary() *object { return &object{born: e.clock, isLiteral: true} }

type slot struct {
	key string
	*cell
}

// place returns the index of the object's own slot for key, or -1.
func (o *object) place(key string) int {
	if o.places == nil {
		return slices.IndexFunc(o.slots, func(s slot) bool { return s.key == key })
	}
	if at, ok := o.places[key]; ok {
		return at
	}
	return -1
}

func (o *object) find(key string) *cell {
	for ; o != nil; o = o.parent {
		if at := o.place(key); at >= 0 {
			return o.slots[at].cell
		}
	}
	return nil
}

// own returns the object's own cell for key, which is empty if it is new.
func (o *object) own(key string) *cell {
	if at := o.place(key); at >= 0 {
		return o.slots[at].cell
	}
	return o.adopt(key, &cell{born: o.born, isLiteral: o.isLiteral})
}

func (o *object) adopt(key string, c *cell) *cell {
	const longestScan = 12
	if at := o.place(key); at >= 0 {
		o.slots[at].cell = c
		return c
	}
	o.slots = append(o.slots, slot{key, c})
	if len(o.slots) > longestScan {
		if o.places == nil {
			o.places = map[string]int{}
		}
		for at := len(o.places); at < len(o.slots); at++ {
			o.places[o.slots[at].key] = at
		}
	}
	return c
}

// entries yields the object's own keys and values, in order.
func (o *object) entries(yield func(string, value) bool) {
	if o == nil {
		return
	}
	for _, s := range o.slots {
		if s.value != nil && !yield(s.key, s.value) {
			return
		}
	}
}

// field returns the first of keys that a dictionary has a value for, or nil.
func field(v value, keys ...string) value {
	if o, ok := v.(*object); ok {
		for _, key := range keys {
			if found := o.find(key); found != nil && isGiven(found.value) {
				return found.value
			}
		}
	}
	return nil
}

func hasRole(v value, r role) bool {
	o, ok := v.(*object)
	return ok && o.role == r
}

func (e *evaluator) evaluateObject(entries []*syntax.Node) *object {
	o := e.newDictionary()
	for _, entry := range entries {
		switch entry.Kind {
		case syntax.Spread:
			e.merge(o, e.evaluate(entry.Kids[0]))
		case syntax.Entry:
			e.setMember(o, textOf(e.evaluate(entry.Kids[0])), e.evaluate(entry.Kids[1]))
		}
	}
	return o
}

// merge copies the entries of from, a dictionary or a list of pairs, into o.
func (e *evaluator) merge(o *object, from value) {
	source, isObject := from.(*object)
	switch pairs, isList := from.(*list); {
	case isList:
		o.open = o.open || !pairs.isExact()
		for _, pair := range pairs.possible() {
			e.setMember(o, textOf(e.index(pair, 0)), orUnknown(e.index(pair, 1)))
		}
	case !isObject:
		e.leaveOpen(o, isGiven(from))
	case source == e.environ && o != e.environ:
		o.parent, o.open = e.environ, true
	default:
		e.charge(len(source.slots))
		e.leaveOpen(o, source.open)
		if source.parent == e.environ && o != e.environ {
			o.parent = e.environ
		}
		for key, v := range source.entries {
			if source.role != module || !isModuleOwn(key) {
				e.setMember(o, key, v)
			}
		}
	}
}

func (o *object) get(key string) value { return field(o, key) }

// leaveOpen notes, if it holds, that keys which are not known have been set in o.
func (e *evaluator) leaveOpen(o *object, holds bool) {
	if holds && o.role == module {
		e.unsettle(o)
	}
	o.open = o.open || holds
}

// inAnyCase returns what stands under the first of keys that o has, however it is capitalised, or nil.
func (o *object) inAnyCase(keys ...string) value {
	for _, key := range keys {
		at := slices.IndexFunc(o.slots, func(s slot) bool { return strings.EqualFold(s.key, key) && isGiven(s.value) })
		if at >= 0 {
			return cmp.Or(field(o, key), o.slots[at].value)
		}
	}
	return nil
}

// put gives a value to a key of an object that the program has yet to see.
func (o *object) put(key string, v value) { o.own(key).value = v }
