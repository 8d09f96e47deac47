package script

import "prodgate/classifier/language/script/syntax"

func (e *evaluator) defineClass(n *syntax.Node) value {
	body := &object{parent: e.scope, role: blockScope}
	defined := &object{role: class}
	for _, base := range n.Kids[0].Kids {
		switch base := e.evaluate(base).(type) {
		case *object:
			defined.parent = base
		case *external:
			defined.base = base
		}
	}
	e.within(body, func() { e.evaluate(n.Kids[1]) })
	// Methods see the scope around the class, not one another.
	defined.slots, defined.places, body.slots, body.places = body.slots, body.places, nil, nil
	body.own("super").value = &object{parent: defined.parent, base: defined.base, role: instance}
	return defined
}

// fillFields gives an instance its arguments as a data class does.
func (e *evaluator) fillFields(made *object, args *arguments) {
	var fields []string
	for class := made.parent; class != nil; class = class.parent {
		var own []string
		for name, v := range class.entries {
			if !isA[*function](v) {
				own = append(own, name)
			}
		}
		fields = append(own, fields...)
	}
	e.charge(len(fields))
	for i, given := range args.positional[:min(len(fields), len(args.positional))] {
		made.own(fields[i]).value = given
	}
	e.merge(made, args.named)
}
