package script

import "slices"

// maxCombinations bounds how many ways one operation is evaluated.
const maxCombinations = 32

// eachPairing calls use with every way of choosing among values that are choices,
// and returns the choice of its results.
func eachPairing(values []value, use func([]value) value) value {
	return combine(values, maxCombinations, false, use)
}

// eachCombination is eachPairing for the choices inside lists and dictionaries too.
func (e *evaluator) eachCombination(values []value, use func([]value) value) value {
	start, isFirst := e.view, true
	return combine(values, maxCombinations, true, func(settled []value) value {
		e.charge(nodesPerStep)
		others := e.view
		e.view = start
		result := use(settled)
		if !isFirst {
			e.view = others.Merge(e.view)
		}
		isFirst = false
		return result
	})
}

func combine(values []value, budget int, deep bool, use func([]value) value) value {
	var open *choice
	for i := 0; i < len(values) && open == nil; i++ {
		open, _ = values[i].(*choice)
		if open == nil && deep {
			open, _ = search(values[i], isA[*choice]).(*choice)
		}
	}
	if open == nil || len(open.options) > budget {
		return use(values) // a choice that is left reads as unknown
	}
	results := make([]value, len(open.options))
	for i, option := range open.options {
		settled, copies := make([]value, len(values)), 2*maxItems
		for j, v := range values {
			settled[j] = v
			if deep || v == open {
				settled[j] = settle(v, open, option, &copies)
			}
		}
		results[i] = combine(settled, budget/len(open.options), deep, use)
	}
	return oneOf(results...)
}

// settle returns v with option in each place of the choice, copying what holds
// it. It spends one of budget on each value, since a list may hold itself.
func settle(v value, open *choice, option value, budget *int) value {
	if v == open {
		return option
	}
	*budget--
	if *budget < 0 {
		return v
	}
	switch v := v.(type) {
	case *list:
		settled := &list{inline: v.inline, repeats: v.repeats, born: v.born, items: make([]value, 0, len(v.items))}
		for _, item := range v.items {
			item = settle(item, open, option, budget)
			if inner, ok := item.(*list); ok && inner.inline {
				settled.items = append(settled.items, inner.items...)
			} else {
				settled.items = append(settled.items, item)
			}
		}
		return settled
	case *object:
		if v.role != dictionary || len(v.slots) == 0 {
			return v
		}
		settled := &object{parent: v.parent, open: v.open}
		for key, item := range v.entries {
			settled.own(key).value = settle(item, open, option, budget)
		}
		return settled
	}
	return v
}

// eachOption applies use to v, or to each of its options that is not null.
func eachOption(v value, use func(value) value) value {
	c, isChoice := v.(*choice)
	if !isChoice {
		return use(v)
	}
	var results []value
	for _, option := range c.options {
		if isGiven(option) {
			results = append(results, use(option))
		}
	}
	return oneOf(results...)
}

// A choice is one of a few values, none of them a choice.
type choice struct{ options []value }

// oneOf returns the value that stands for any of values. It leaves out nil.
func oneOf(values ...value) value {
	var buffer [maxOptions]value
	options := buffer[:0]
	for _, v := range values {
		for _, option := range optionsOf(v) {
			switch {
			case option == nil || slices.Contains(options, option):
			case len(options) == maxOptions:
				options[maxOptions-1] = unknown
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

func optionsOf(v value) []value {
	if c, ok := v.(*choice); ok {
		return c.options
	}
	return []value{v}
}
