package script

import (
	"slices"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/view"
)

// A list is a list, tuple, set or array. An item that is a choice of lists marked
// inline was added under a condition, and stands for the items of one of them.
type list struct {
	items  []value
	inline bool
	// repeats, if not 0, is how many real items each one stands for.
	repeats int
	born    moment
}

func listOf[T any](items []T) *list {
	l := &list{items: make([]value, len(items))}
	for i, item := range items {
		l.items[i] = item
	}
	return l
}

// doubtful returns the items that an item of a list stands for, if it was added under a condition.
func doubtful(item value) (items []value, ok bool) {
	c, isChoice := item.(*choice)
	if !isChoice {
		return nil, false
	}
	for _, option := range c.options {
		inner, isList := option.(*list)
		if !isList || !inner.inline {
			return nil, false
		}
		if len(items) == 0 {
			items = inner.items
		} else {
			items = slices.Concat(items, inner.items)
		}
	}
	return items, true
}

func (l *list) hasDoubts() bool {
	return slices.ContainsFunc(l.items, func(item value) bool { _, ok := doubtful(item); return ok })
}

// isExact reports that the list's length, and so each item's place, is known.
func (l *list) isExact() bool { return l.repeats == 0 && !l.hasDoubts() }

// possible returns every item that the list may hold. The slice may be the list's own.
func (l *list) possible() []value {
	if !l.hasDoubts() {
		return slices.Clip(l.items)
	}
	budget := 4 * maxItems
	return appendPossible(nil, l.items, &budget)
}

func appendPossible(all, items []value, budget *int) []value {
	for _, item := range items {
		inner, isDoubtful := doubtful(item)
		*budget--
		switch {
		case *budget < 0:
			return append(all, unknown)
		case isDoubtful:
			all = appendPossible(all, inner, budget)
		default:
			all = append(all, item)
		}
	}
	return all
}

func (e *evaluator) newList() *list { return &list{born: e.now} }

func (e *evaluator) evaluateList(nodes []*syntax.Node) *list {
	l := e.newList()
	for _, n := range nodes {
		if n != nil && n.Kind == syntax.Spread {
			e.extend(l, e.evaluate(n.Kids[0]))
		} else {
			l.items = append(l.items, e.evaluate(n))
		}
	}
	return l
}

// extend adds the items of more to l.
func (e *evaluator) extend(l *list, more value) {
	if c, isChoice := more.(*choice); isChoice {
		either := &choice{}
		for _, option := range c.options {
			items := e.sequence(option)
			either.options, l.repeats = append(either.options, &list{items: items.items, inline: true}), max(l.repeats, items.repeats)
		}
		e.add(l, either)
		return
	}
	other := e.sequence(more)
	l.repeats = max(l.repeats, other.repeats)
	e.add(l, other.items...)
}

// add appends items to l, as doubtfully and as often as the code around is run.
func (e *evaluator) add(l *list, items ...value) {
	if e.now.times > l.born.times || e.now.loops > l.born.loops {
		l.repeats = max(l.repeats, repeatsSince(l.born, e.now))
	}
	e.charge((len(l.items) + len(items)) / 8)
	if len(items) == 0 {
		return
	}
	if e.now.isMoreDoubtful(l.born) {
		items = []value{&choice{[]value{&list{items: slices.Clone(items), inline: true}, &list{inline: true}}}}
	}
	l.items = append(l.items[:len(l.items):len(l.items)], items...)
	if len(l.items) > maxItems {
		l.blur()
	}
}

func (e *evaluator) addIf(holds truth, l *list, item value) {
	switch holds {
	case yes:
		e.add(l, item)
	case maybe:
		e.perhaps(func() { e.add(l, item) })
	}
}

func repeatsSince(born, now moment) int {
	if now.times == effect.Unbounded {
		return effect.Unbounded
	}
	return now.times / max(born.times, 1)
}

func (l *list) count() int { return effect.Multiply(len(l.possible()), l.repeats) }

func (l *list) blur() { l.items, l.repeats = []value{unknown}, effect.Unbounded }

// sequence returns what a loop over v goes through.
func (e *evaluator) sequence(v value) *list {
	switch v := v.(type) {
	case *list:
		return v
	case *choice:
		all := &list{}
		for _, option := range v.options {
			if isGiven(option) {
				each := e.sequence(option)
				all.items, all.repeats = append(all.items, each.items...), max(all.repeats, each.repeats, 1)
			}
		}
		return all
	}
	if items := e.runtime.OnItems(v); items != nil {
		return items
	}
	switch v := v.(type) {
	case *object:
		return e.listEntries(v, func(key string, _ value) value { return key })
	case *external:
		return &list{items: []value{v.member("[]")}, repeats: effect.Unbounded}
	}
	return &list{items: []value{derived(unknown, v)}, repeats: effect.Unbounded}
}

// listEntries returns a list with what pick makes of each entry of o.
func (e *evaluator) listEntries(o *object, pick func(string, value) value) *list {
	l := e.newList()
	if o == e.environ {
		for _, name := range e.view.Names() {
			l.items = append(l.items, pick(name, e.runtime.Getenv(name)))
		}
		return l
	}
	e.charge(len(o.slots))
	for key, v := range o.entries {
		l.items = append(l.items, pick(key, v))
	}
	if o.open || o.role != dictionary {
		l.items, l.repeats = append(l.items, pick(unknown, unknown)), effect.Unbounded
	}
	return l
}

func (e *evaluator) valuesOf(o *object) *list {
	return e.listEntries(o, func(_ string, v value) value { return v })
}

// asList returns v if it is a list, and otherwise a list of it, or of nothing.
func asList(v value) *list {
	switch l, isList := v.(*list); {
	case isList:
		return l
	case !isGiven(v):
		return &list{}
	case v == unknown:
		return repeated(unknown)
	}
	return &list{items: []value{v}}
}

// repeated returns a list of count unknown items.
func repeated(count value) *list {
	number, isNumber := count.(int)
	switch {
	case !isNumber:
		number = effect.Unbounded
	case number <= 0:
		return &list{}
	}
	return &list{items: []value{unknown}, repeats: min(number, effect.Unbounded)}
}

// span returns the numbers from from up to, and not including, to.
func (e *evaluator) span(from, to, step int) *list {
	count := (to - from + step - step/max(step, -step)) / step
	if count > longestUnrolled {
		return repeated(count)
	}
	numbers := e.newList()
	for i := range count {
		numbers.items = append(numbers.items, from+i*step)
	}
	return numbers
}

// listed returns paths as a list, which is endless if one of them stands for many.
func listed[T any](paths []T, wrap func(T) value) *list {
	l := &list{}
	for _, name := range paths {
		l.items = append(l.items, wrap(name))
		if !view.Known(textOf(name)) {
			l.repeats = effect.Unbounded
		}
	}
	return l
}
