package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"prodgate/envdetect/view"
)

// itemsPerStep is how many of an array's items cost as much as a command.
const itemsPerStep = 16

func (x *expander) assign(assign *syntax.Assign) {
	value := x.assigned(assign, false)
	if !x.e.zsh || !x.setTied(assign.Name.Value, value) {
		x.set(assign.Name.Value, value)
	}
}

// assigned returns a variable's value after an assignment. hasKeys says that a declaration makes it associative.
func (x *expander) assigned(assign *syntax.Assign, hasKeys bool) expand.Variable {
	if assign.Array == nil && assign.Index == nil && !assign.Append {
		return text(x.literal(assign.Value))
	}
	name := assign.Name.Value
	old := x.lookUp(name)
	if hasKeys || old.Kind == expand.Associative {
		return x.assignedEntries(assign, old)
	}
	items := old.List
	if old.Kind == expand.String {
		items = []string{old.Str}
	}
	switch {
	case assign.Array != nil && (assign.Index != nil || slices.ContainsFunc(assign.Array.Elems, leavesGaps)):
		x.runSubstitutions(assign.Array)
		return text(view.Unknown)
	case assign.Array != nil:
		if !assign.Append {
			items = nil
		}
		items = x.e.extensible(name, items)
		for _, element := range assign.Array.Elems {
			if element.Value != nil {
				items = x.fields(items, []*syntax.Word{element.Value}, true)
			}
		}
	case assign.Index != nil:
		value := x.literal(assign.Value)
		switch i, known := x.place(assign.Index); {
		case old.Kind == expand.String && x.options.has(zshWords): // a character is assigned
			return text(view.Unknown)
		case known && i == len(items):
			items = append(x.e.extensible(name, items), value)
		case known && i >= 0 && i < len(items) && !assign.Append:
			items = x.e.copyOf(items)
			items[i] = value
		default:
			return text(view.Unknown)
		}
	case old.Kind == expand.Indexed && x.options.has(zshWords):
		items = append(x.e.extensible(name, items), x.literal(assign.Value))
	default:
		return text(old.String() + x.literal(assign.Value))
	}
	if len(items) > 0 {
		x.e.arrayEnd[name] = &items[len(items)-1]
	}
	return array(items)
}

func leavesGaps(element *syntax.ArrayElem) bool { return element.Index != nil }

// place returns the offset of the item that a subscript names.
func (x *expander) place(index syntax.ArithmExpr) (int, bool) {
	if !x.options.has(zshWords) {
		return x.arithmetic(index)
	}
	n, known := x.zshExpander(false).Index(index)
	return n - 1, known
}

// extensible returns items for append to extend. Branches share an array, so
// only the first to extend it may do so in place.
func (e *evaluator) extensible(name string, items []string) []string {
	if len(items) == 0 || e.arrayEnd[name] != &items[len(items)-1] {
		return e.copyOf(items)
	}
	delete(e.arrayEnd, name)
	return items
}

func (e *evaluator) copyOf(items []string) []string {
	e.spend(len(items) / itemsPerStep)
	return slices.Clone(items)
}

func (x *expander) assignedEntries(assign *syntax.Assign, old expand.Variable) expand.Variable {
	entries := map[string]string{}
	if assign.Append || assign.Array == nil {
		maps.Copy(entries, old.Map)
	}
	elements := []*syntax.ArrayElem{{Index: assign.Index, Value: assign.Value}}
	if assign.Array != nil {
		elements = assign.Array.Elems
	}
	var pairs []string // zsh lists keys and values in turn
	for _, element := range elements {
		if element.Index == nil && assign.Array != nil && element.Value != nil {
			pairs = x.fields(pairs, []*syntax.Word{element.Value}, true)
			continue
		}
		word, ok := element.Index.(*syntax.Word)
		key, value := x.literal(word), x.literal(element.Value)
		if !ok || !view.Known(key) {
			return text(view.Unknown)
		}
		entries[key] = value
	}
	for pair := range slices.Chunk(pairs, 2) {
		if !view.Known(pair[0]) || len(pair) == 1 {
			return text(view.Unknown)
		}
		entries[pair[0]] = pair[1]
	}
	return expand.Variable{Set: true, Kind: expand.Associative, Map: entries}
}
