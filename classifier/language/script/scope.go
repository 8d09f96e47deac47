package script

import (
	"strings"

	"prodgate/classifier/language/script/syntax"
)

func (e *evaluator) lookUp(name string) value {
	if found := e.scope.find(name); found != nil && found.value != nil {
		return found.value
	}
	switch name {
	case "True", "true":
		return true
	case "False", "false":
		return false
	case "None", "null", "undefined":
		return null{}
	}
	return e.runtime.OnName(name)
}

// reachOut makes a name in this scope mean the variable of an enclosing one.
func (e *evaluator) reachOut(name string) {
	outer := e.scope.parent.find(name)
	if outer == nil {
		outer = e.enclosing(module).own(name)
	}
	e.scope.adopt(name, outer)
}

// enclosing returns the nearest scope of that role, or the module's.
func (e *evaluator) enclosing(wanted role) *object {
	scope := e.scope
	for scope.role != wanted && scope.parent != nil {
		scope = scope.parent
	}
	return scope
}

// assign gives a value to a name, a member, or the parts of a pattern.
func (e *evaluator) assign(target *syntax.Node, v value, declares bool) {
	if target == nil {
		return
	}
	switch kids := target.Kids; target.Kind {
	case syntax.Name:
		found := e.scope.find(target.Text)
		if declares {
			found = e.scope.own(target.Text)
		} else if found == nil {
			found = e.enclosing(functionScope).own(target.Text)
		}
		e.set(found, v)
	case syntax.Member:
		e.setMember(e.evaluate(kids[0]), target.Text, v)
	case syntax.Index:
		e.setMember(e.evaluate(kids[0]), textOf(e.evaluate(kids[1])), v)
	case syntax.Assign: // a default
		if !isGiven(v) {
			v = e.evaluate(kids[1])
		}
		e.assign(kids[0], v, declares)
	case syntax.Keyword:
		e.assign(kids[0], v, declares)
		e.setMember(e.lookUp(target.Text), kids[0].Text, v)
	case syntax.Spread:
		if all, isRead := v.(*object); kids[0] == nil && isRead {
			e.merge(e.scope, all)
		} else if library, ok := v.(*external); ok && kids[0] == nil {
			e.runtime.OnImportAll(library)
		}
		e.assign(kids[0], v, declares)
	case syntax.List:
		for i, item := range kids {
			if item != nil && item.Kind == syntax.Spread {
				e.assign(item, slice(v, i, nil), declares)
			} else {
				e.assign(item, e.index(v, i), declares)
			}
		}
	case syntax.Object:
		for _, entry := range kids {
			if entry.Kind == syntax.Entry {
				e.assign(entry.Kids[1], e.index(v, e.evaluate(entry.Kids[0])), declares)
			} else {
				e.assign(entry, v, declares)
			}
		}
	}
}

func (e *evaluator) newScope(parent *object, r role) *object {
	return &object{parent: parent, role: r, born: e.clock}
}

func (e *evaluator) within(scope *object, run func()) {
	outer := e.scope
	e.scope = scope
	run()
	e.scope = outer
}

// unsettle accounts for code that was not read, and may have set any variable of a module.
func (e *evaluator) unsettle(scope *object) {
	scope.open = true
	e.charge(len(scope.slots))
	for _, s := range scope.slots {
		isData := !isA[*external](s.value) && !isA[*function](s.value) && (!isA[*object](s.value) || hasRole(s.value, dictionary))
		if isData && s.value != nil && !isModuleOwn(s.key) {
			e.set(s.cell, oneOf(s.value, unknown))
		}
	}
}

// isModuleOwn reports a name that each module has for itself.
func isModuleOwn(name string) bool {
	return strings.HasPrefix(name, "__") || name == "exports" || name == "module"
}
