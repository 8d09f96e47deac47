package script

import "slices"

// maxCombinations bounds how many ways one operation is evaluated.
const maxCombinations = 32

// eachPairing calls use with every way of choosing among values that are choices,
// and returns the choice of its results.
func eachPairing(values []Value, use func([]Value) Value) Value {
	return combine(values, maxCombinations, false, use)
}

// EachCombination is eachPairing for the choices inside lists and dictionaries too.
func (e *Evaluator) EachCombination(values []Value, use func([]Value) Value) Value {
	start, isFirst := e.View, true
	return combine(values, maxCombinations, true, func(settled []Value) Value {
		e.Charge(NodesPerStep)
		others := e.View
		e.View = start
		result := use(settled)
		if !isFirst {
			e.View = others.Merge(e.View)
		}
		isFirst = false
		return result
	})
}

// HasChoice reports whether there is a choice among the arguments, or within them.
func (a *Arguments) HasChoice() bool { return a.Hold(Is[*choice]) }

func combine(values []Value, budget int, deep bool, use func([]Value) Value) Value {
	var open *choice
	for i := 0; i < len(values) && open == nil; i++ {
		open, _ = values[i].(*choice)
		if open == nil && deep {
			open, _ = Search(values[i], Is[*choice]).(*choice)
		}
	}
	if open == nil || len(open.options) > budget {
		return use(values) // a choice that is left reads as unknown
	}
	results := make([]Value, len(open.options))
	for i, option := range open.options {
		settled, copies := make([]Value, len(values)), 2*MaxItems
		for j, v := range values {
			settled[j] = v
			if deep || v == open {
				settled[j] = settle(v, open, option, &copies)
			}
		}
		results[i] = combine(settled, budget/len(open.options), deep, use)
	}
	return OneOf(results...)
}

// settle returns v with option in each place of the choice, copying what holds
// it. It spends one of budget on each value, since a list may hold itself.
func settle(v Value, open *choice, option Value, budget *int) Value {
	if v == open {
		return option
	}
	*budget--
	if *budget < 0 {
		return v
	}
	switch v := v.(type) {
	case *List:
		settled := &List{inline: v.inline, Repeats: v.Repeats, born: v.born, Items: make([]Value, 0, len(v.Items))}
		for _, item := range v.Items {
			item = settle(item, open, option, budget)
			if inner, ok := item.(*List); ok && inner.inline {
				settled.Items = append(settled.Items, inner.Items...)
			} else {
				settled.Items = append(settled.Items, item)
			}
		}
		return settled
	case *Object:
		if v.Role != Dictionary || len(v.slots) == 0 {
			return v
		}
		settled := &Object{Parent: v.Parent, Open: v.Open}
		for key, item := range v.Entries {
			settled.Own(key).Value = settle(item, open, option, budget)
		}
		return settled
	}
	return v
}

// EachOption applies use to v, or to each of its options that is not null.
func EachOption(v Value, use func(Value) Value) Value {
	if !Is[*choice](v) {
		return use(v)
	}
	return EveryOption(v, func(option Value) Value {
		if !IsGiven(option) {
			return nil
		}
		return use(option)
	})
}

// EveryOption is EachOption for null too.
func EveryOption(v Value, use func(Value) Value) Value {
	var results []Value
	for _, option := range OptionsOf(v) {
		results = append(results, use(option))
	}
	return OneOf(results...)
}

// A choice is one of a few values, none of them a choice.
type choice struct{ options []Value }

// OneOf returns the value that stands for any of values. It leaves out nil.
func OneOf(values ...Value) Value {
	var buffer [MaxOptions]Value
	options := buffer[:0]
	for _, v := range values {
		for _, option := range OptionsOf(v) {
			switch {
			case option == nil || slices.Contains(options, option):
			case len(options) == MaxOptions:
				options[MaxOptions-1] = unknown
			default:
				options = append(options, option)
			}
		}
	}
	if len(options) <= 1 {
		return buffer[0]
	}
	return &choice{slices.Clone(options)}
}

// OptionsOf returns the options of a choice, or any other value alone.
func OptionsOf(v Value) []Value {
	if c, ok := v.(*choice); ok {
		return c.options
	}
	return []Value{v}
}
