package script

import (
	"cmp"
	"strings"

	"prodgate/classifier/language/script/syntax"
)

// LookUp returns the value of a variable.
func (e *Evaluator) LookUp(name string) Value {
	if found := e.Scope.Held(name); found != nil {
		return found
	}
	switch name {
	case "True", "true":
		return true
	case "False", "false":
		return false
	case "None", "null", "undefined":
		return Null{}
	}
	return e.runtime.OnName(name)
}

// reachOut makes a name in this scope mean the variable of an enclosing one.
func (e *Evaluator) reachOut(name string) {
	outer := e.Scope.Parent.Find(name)
	if outer == nil {
		outer = e.Enclosing(Module).Own(name)
	}
	e.Scope.Own(name) // which gives it a slot
	e.Scope.slots[e.Scope.place(name)].Cell = outer
}

// Enclosing returns the nearest scope of that role, or the module's.
func (e *Evaluator) Enclosing(wanted Role) *Object {
	scope := e.Scope
	for scope.Role != wanted && scope.Parent != nil {
		scope = scope.Parent
	}
	return scope
}

// Assign gives a value to a name, a member, or the parts of a pattern.
func (e *Evaluator) Assign(target *syntax.Node, v Value, declares bool) {
	if target == nil {
		return
	}
	switch kids := target.Kids; target.Kind {
	case syntax.Name:
		found := e.Scope.Find(target.Text)
		if declares {
			found = e.Scope.Own(target.Text)
		} else if found == nil {
			found = e.Enclosing(FunctionScope).Own(target.Text)
		}
		e.Set(found, v)
	case syntax.Member:
		e.SetMember(e.Evaluate(kids[0]), target.Text, v)
	case syntax.Index:
		e.SetMember(e.Evaluate(kids[0]), Text(e.Evaluate(kids[1])), v)
	case syntax.Slice:
		if l, isList := e.Evaluate(kids[0]).(*List); isList {
			from, to := cmp.Or(e.Optional(kids[1]), 0), e.Optional(kids[2])
			e.Splice(l, from, len(Slice(l, from, to).(*List).Items), e.Sequence(v).Possible()...)
		}
	case syntax.Assign: // a default
		if !IsGiven(v) {
			v = e.Evaluate(kids[1])
		}
		e.Assign(kids[0], v, declares)
	case syntax.Keyword:
		e.Assign(kids[0], v, declares)
		e.SetMember(e.LookUp(target.Text), kids[0].Text, v)
	case syntax.Spread:
		if all, isRead := v.(*Object); kids[0] == nil && isRead {
			e.Merge(e.Scope, all)
		} else if library, ok := v.(*External); ok && kids[0] == nil {
			e.runtime.OnImportAll(library)
		}
		e.Assign(kids[0], v, declares)
	case syntax.List:
		for i, item := range kids {
			if item != nil && item.Kind == syntax.Spread {
				e.Assign(item, Slice(v, i, nil), declares)
			} else {
				e.Assign(item, e.Index(v, i), declares)
			}
		}
	case syntax.Object:
		for _, entry := range kids {
			if entry.Kind == syntax.Entry {
				e.Assign(entry.Kids[1], e.Index(v, e.Evaluate(entry.Kids[0])), declares)
			} else {
				e.Assign(entry, v, declares)
			}
		}
	}
}

func (e *Evaluator) NewScope(parent *Object, r Role) *Object {
	return &Object{Parent: parent, Role: r, born: e.clock}
}

func (e *Evaluator) within(scope *Object, run func()) {
	outer := e.Scope
	e.Scope = scope
	run()
	e.Scope = outer
}

// Unsettle accounts for code that was not read, and may have set any variable of a module.
func (e *Evaluator) Unsettle(scope *Object) {
	scope.Open = true
	e.Charge(len(scope.slots))
	for _, s := range scope.slots {
		isData := !Is[*External](s.Value) && !Is[*Function](s.Value) && (!Is[*Object](s.Value) || HasRole(s.Value, Dictionary))
		if isData && s.Value != nil && !isModuleOwn(s.key) {
			e.Set(s.Cell, OneOf(s.Value, unknown))
		}
	}
}

// isModuleOwn reports a name that each module has for itself.
func isModuleOwn(name string) bool {
	return strings.HasPrefix(name, "__") || name == "exports" || name == "module"
}
