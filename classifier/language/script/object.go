package script

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/language/script/syntax"
)

// An Object is a dictionary, an instance, a class, a module or a scope.
type Object struct {
	slots []slot
	// places indexes slots, once there are too many to scan.
	places map[string]int
	// Parent is where other names are found: the class, the base or the enclosing scope.
	Parent *Object
	// Base stands behind the object if it extends something that is not read.
	Base Value
	Role Role
	// Open reports that it may have keys beyond those listed.
	Open bool
	// born is the clock when the program made it, or 0.
	born int
	// isLiteral marks a dictionary that the program wrote, so that each of its keys is known.
	isLiteral bool
}

// A Role says what an Object stands for.
type Role uint8

const (
	Dictionary Role = iota
	Instance
	RegexpMatch
	Class
	// super stands for the bases of the class whose method is under way.
	super
	Module
	FunctionScope
	blockScope
)

// A Cell holds one variable or entry.
type Cell struct {
	Value Value
	// born and isLiteral are those of the object that it belongs to.
	born      int
	isLiteral bool
}

// orAbsent returns null for a key that only another branch has set. A variable that is not set is never read.
func (c *Cell) orAbsent(v Value) Value {
	if v == nil && c.isLiteral {
		return Null{}
	}
	return v
}

// NewDictionary returns one that the program makes, so that a key set in only one branch may be absent.
func (e *Evaluator) NewDictionary() *Object { return &Object{born: e.clock, isLiteral: true} }

type slot struct {
	key string
	*Cell
}

// place returns the index of the object's own slot for key, or -1.
func (o *Object) place(key string) int {
	if o.places == nil {
		return slices.IndexFunc(o.slots, func(s slot) bool { return s.key == key })
	}
	if at, ok := o.places[key]; ok {
		return at
	}
	return -1
}

// Find returns the cell for key, in o or behind it, or nil.
func (o *Object) Find(key string) *Cell {
	for ; o != nil; o = o.Parent {
		if at := o.place(key); at >= 0 {
			return o.slots[at].Cell
		}
	}
	return nil
}

// Held returns the value under key, in o or behind it, even if that is null. It is nil if there is none.
func (o *Object) Held(key string) Value {
	if found := o.Find(key); found != nil {
		return found.Value
	}
	return nil
}

// Own returns the object's own cell for key, which is empty if it is new.
func (o *Object) Own(key string) *Cell {
	if at := o.place(key); at >= 0 {
		return o.slots[at].Cell
	}
	if o.slots == nil {
		o.slots = make([]slot, 0, 4)
	}
	c := &Cell{born: o.born, isLiteral: o.isLiteral}
	o.slots = append(o.slots, slot{key, c})
	const longestScan = 32
	if len(o.slots) > longestScan {
		if o.places == nil {
			o.places = make(map[string]int, 2*longestScan)
		}
		for at := len(o.places); at < len(o.slots); at++ {
			o.places[o.slots[at].key] = at
		}
	}
	return c
}

// Entries yields the object's own keys and values, in order.
func (o *Object) Entries(yield func(string, Value) bool) {
	if o == nil {
		return
	}
	for _, s := range o.slots {
		if s.Value != nil && !yield(s.key, s.Value) {
			return
		}
	}
}

// Get returns the value under the first of keys that is there and not null, or nil.
func (o *Object) Get(keys ...string) Value {
	for _, key := range keys {
		if found := o.Held(key); IsGiven(found) {
			return found
		}
	}
	return nil
}

// Field is Get for a value that may be no object.
func Field(v Value, keys ...string) Value {
	o, _ := v.(*Object)
	return o.Get(keys...)
}

func HasRole(v Value, r Role) bool {
	o, ok := v.(*Object)
	return ok && o.Role == r
}

func (e *Evaluator) evaluateObject(entries []*syntax.Node) *Object {
	o := e.NewDictionary()
	for _, entry := range entries {
		switch entry.Kind {
		case syntax.Spread:
			e.Merge(o, e.Evaluate(entry.Kids[0]))
		case syntax.Entry:
			e.SetMember(o, Text(e.Evaluate(entry.Kids[0])), e.Evaluate(entry.Kids[1]))
		}
	}
	return o
}

// Merge copies the entries of from, a dictionary or a list of pairs, into o.
func (e *Evaluator) Merge(o *Object, from Value) {
	source, isObject := from.(*Object)
	switch pairs, isList := from.(*List); {
	case isList:
		o.Open = o.Open || !pairs.IsExact()
		for _, pair := range pairs.Possible() {
			e.SetMember(o, Text(e.Index(pair, 0)), OrUnknown(e.Index(pair, 1)))
		}
	case !isObject:
		e.leaveOpen(o, IsGiven(from))
	case source == e.Environ && o != e.Environ:
		o.Parent, o.Open = e.Environ, true
	default:
		e.Charge(len(source.slots))
		e.leaveOpen(o, source.Open)
		if source.Parent == e.Environ && o != e.Environ {
			o.Parent = e.Environ
		}
		for key, v := range source.Entries {
			if source.Role != Module || !isModuleOwn(key) {
				e.SetMember(o, key, v)
			}
		}
	}
}

// leaveOpen notes, if it holds, that keys which are not known have been set in o.
func (e *Evaluator) leaveOpen(o *Object, holds bool) {
	if holds && o.Role == Module {
		e.Unsettle(o)
	}
	o.Open = o.Open || holds
}

// InAnyCase returns what stands under the first of keys that o has, however it is capitalised, or nil.
func (o *Object) InAnyCase(keys ...string) Value {
	for _, key := range keys {
		at := slices.IndexFunc(o.slots, func(s slot) bool { return strings.EqualFold(s.key, key) && IsGiven(s.Value) })
		if at >= 0 {
			return cmp.Or(Field(o, key), o.slots[at].Value)
		}
	}
	return nil
}

// Put gives a value to a key of an object that the program has yet to see.
func (o *Object) Put(key string, v Value) { o.Own(key).Value = v }
