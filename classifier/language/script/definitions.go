package script

import "prodgate/classifier/language/script/syntax"

func (e *Evaluator) defineClass(n *syntax.Node) Value {
	body := &Object{Parent: e.Scope, Role: blockScope}
	defined := &Object{Role: Class}
	for _, base := range n.Kids[0].Kids {
		switch base := e.Evaluate(base).(type) {
		case *Object:
			defined.Parent = base
		case *External:
			defined.Base = base
		}
	}
	e.within(body, func() { e.Evaluate(n.Kids[1]) })
	// Methods see the scope around the class, not one another.
	defined.slots, defined.places, body.slots, body.places = body.slots, body.places, nil, nil
	body.Own("super").Value = &Object{Parent: defined.Parent, Base: defined.Base, Role: Instance}
	return defined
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
}
