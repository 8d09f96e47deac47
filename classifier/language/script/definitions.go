package script

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"prodgate/classifier/language/script/syntax"
)

func (e *Evaluator) defineClass(n *syntax.Node) Value {
	body := &Object{Parent: e.Scope, Role: blockScope}
	defined := &Object{Role: Class}
	for _, base := range slices.Backward(n.Kids[0].Kids) {
		switch base := e.Evaluate(base).(type) {
		case *Object:
			defined.Parent = inheritFrom(base, defined.Parent)
		case *External:
			if defined.Base == nil || base.Parent != nil { // str, in (str, Enum), only mixes in
				defined.Base = base
			}
		}
	}
	for class, count := defined.Parent, 0; class != nil; class, count = class.Parent, count+1 {
		if count == maxCallDepth { // bases that share bases would double with each class
			e.HasUnread, defined.Parent = true, nil
			break
		}
	}
	e.within(body, func() { e.Evaluate(n.Kids[1]) })
	// Methods see the scope around the class, not one another.
	defined.slots, defined.places, body.slots, body.places = body.slots, body.places, nil, nil
	body.Own("super").Value = &Object{Parent: defined.Parent, Base: defined.Base, Role: super}
	return defined
}

// inheritFrom returns the classes of first, and behind them those of rest.
func inheritFrom(first, rest *Object) *Object {
	if first == nil || rest == nil {
		return cmp.Or(first, rest)
	}
	copied := *first
	copied.slots, copied.places = slices.Clone(first.slots), maps.Clone(first.places)
	copied.Parent = inheritFrom(first.Parent, rest)
	return &copied
}

// fillFields gives an instance its arguments as a data class does.
func (e *Evaluator) fillFields(made *Object, args *Arguments) {
	var fields []string
	for class := made.Parent; class != nil; class = class.Parent {
		var own []string
		for name, v := range class.Entries {
			if !Is[*Function](v) {
				own = append(own, name)
			}
		}
		fields = append(own, fields...)
	}
	e.Charge(len(fields))
	for i, given := range args.Positional[:min(len(fields), len(args.Positional))] {
		made.Own(fields[i]).Value = given
	}
	e.Merge(made, args.Named)
	if after, isDefined := e.ObjectMember(made, "__post_init__").(*Function); isDefined {
		e.CallFunction(after, Positional())
	}
}

// isPlainEnum reports an enumeration that has no methods.
func isPlainEnum(class *Object) bool {
	base, isLibrarys := class.Base.(*External)
	hasMethods := slices.ContainsFunc(class.slots, func(s slot) bool { return Is[*Function](s.Value) })
	return isLibrarys && strings.HasSuffix(base.Name, "Enum") && !hasMethods
}
