package script

import (
	"slices"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/view"
)

// A List is a list, tuple, set or array. An item that is a choice of lists marked
// inline was added under a condition, and stands for the items of one of them.
type List struct {
	Items  []Value
	inline bool
	// Repeats, if not 0, is how many real items each one stands for.
	Repeats int
	// IsFinal marks one that nothing unseen adds to, so that in Python it is false if it is empty.
	IsFinal bool
	born    Moment
	// grewInLoop marks one that the first reading of a loop has added to.
	grewInLoop bool
}

func ListOf[T any](items []T) *List {
	l := &List{Items: make([]Value, len(items))}
	for i, item := range items {
		l.Items[i] = item
	}
	return l
}

// doubtful returns the items that an item of a list stands for, if it was added under a condition.
func doubtful(item Value) (items []Value, ok bool) {
	c, isChoice := item.(*choice)
	if !isChoice {
		return nil, false
	}
	for _, option := range c.options {
		inner, isList := option.(*List)
		if !isList || !inner.inline {
			return nil, false
		}
		if len(items) == 0 {
			items = inner.Items
		} else {
			items = slices.Concat(items, inner.Items)
		}
	}
	return items, true
}

func (l *List) hasDoubts() bool {
	return slices.ContainsFunc(l.Items, func(item Value) bool { _, ok := doubtful(item); return ok })
}

// IsExact reports that the list's length, and so each item's place, is known.
func (l *List) IsExact() bool { return l.Repeats == 0 && !l.hasDoubts() }

// Possible returns every item that the list may hold. The slice may be the list's own.
func (l *List) Possible() []Value {
	if !l.hasDoubts() {
		return slices.Clip(l.Items)
	}
	budget := 4 * MaxItems
	return appendPossible(nil, l.Items, &budget)
}

func appendPossible(all, items []Value, budget *int) []Value {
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

func (e *Evaluator) NewList() *List { return &List{born: e.now} }

func (e *Evaluator) evaluateList(nodes []*syntax.Node) *List {
	l := e.NewList()
	for _, n := range nodes {
		if n != nil && n.Kind == syntax.Spread {
			e.Extend(l, e.Evaluate(n.Kids[0]))
		} else {
			l.Items = append(l.Items, e.Evaluate(n))
		}
	}
	return l
}

// Extend adds the items of more to l.
func (e *Evaluator) Extend(l *List, more Value) {
	if c, isChoice := more.(*choice); isChoice {
		either := &choice{}
		for _, option := range c.options {
			items := e.Sequence(option)
			either.options = append(either.options, &List{Items: items.Items, inline: true})
			l.Repeats = max(l.Repeats, items.Repeats)
		}
		e.Add(l, either)
		return
	}
	other := e.Sequence(more)
	l.Repeats = max(l.Repeats, other.Repeats)
	e.Add(l, other.Items...)
}

// Add appends items to l, as doubtfully and as often as the code around is run.
func (e *Evaluator) Add(l *List, items ...Value) { e.add(l, e.growth(l, items)...) }

// growth returns the items that l gains. A loop that adds to a list is read again, since
// its earlier statements then see more. That reading adds only what is new.
func (e *Evaluator) growth(l *List, items []Value) []Value {
	switch {
	case len(items) == 0 || e.now.loops <= l.born.loops:
	case !e.now.again:
		l.grewInLoop = true
		e.growths++
	case l.grewInLoop:
		held := &choice{l.Possible()}
		return slices.DeleteFunc(slices.Clone(items), func(item Value) bool { return e.covers(held, item, 0) })
	}
	return items
}

func (e *Evaluator) add(l *List, items ...Value) {
	if e.now.times > l.born.times || e.now.loops > l.born.loops {
		l.Repeats = max(l.Repeats, repeatsSince(l.born, e.now))
	}
	e.Charge((len(l.Items) + len(items)) / 8)
	if len(items) == 0 {
		return
	}
	if e.now.IsMoreDoubtful(l.born) {
		items = []Value{&choice{[]Value{&List{Items: slices.Clone(items), inline: true}, &List{inline: true}}}}
	}
	l.Items = append(l.Items[:len(l.Items):len(l.Items)], items...)
	if len(l.Items) > MaxItems {
		l.blur()
	}
}

// AddIf adds an item as doubtfully as holds is.
func (e *Evaluator) AddIf(holds Truth, l *List, item Value) {
	switch holds {
	case Yes:
		e.Add(l, item)
	case Maybe:
		e.Perhaps(func() { e.Add(l, item) })
	}
}

func repeatsSince(born, now Moment) int {
	if now.times == effect.Unbounded {
		return effect.Unbounded
	}
	return now.times / max(born.times, 1)
}

func (l *List) count() int { return effect.Multiply(len(l.Possible()), l.Repeats) }

func (l *List) blur() { l.Items, l.Repeats = []Value{unknown}, effect.Unbounded }

// Sequence returns what a loop over v goes through.
func (e *Evaluator) Sequence(v Value) *List {
	switch v := v.(type) {
	case *List:
		return v
	case *choice:
		all := &List{}
		for _, option := range v.options {
			if IsGiven(option) {
				each := e.Sequence(option)
				all.Items, all.Repeats = append(all.Items, each.Items...), max(all.Repeats, each.Repeats, 1)
			}
		}
		return all
	}
	if items := e.runtime.OnItems(v); items != nil {
		return items
	}
	switch v := v.(type) {
	case *Object:
		return e.KeysOf(v)
	case *External:
		return &List{Items: []Value{v.Member("[]")}, Repeats: effect.Unbounded}
	}
	return &List{Items: []Value{Derived(unknown, v)}, Repeats: effect.Unbounded}
}

// ListEntries returns a list with what pick makes of each entry of o.
func (e *Evaluator) ListEntries(o *Object, pick func(string, Value) Value) *List {
	l := e.NewList()
	if o == e.Environ {
		for _, name := range e.View.Names() {
			l.Items = append(l.Items, pick(name, e.runtime.Getenv(name)))
		}
		return l
	}
	e.Charge(len(o.slots))
	for key, v := range o.Entries {
		l.Items = append(l.Items, pick(key, v))
	}
	if o.Open || o.Role != Dictionary {
		l.Items, l.Repeats = append(l.Items, pick(unknown, unknown)), effect.Unbounded
	}
	return l
}

func (e *Evaluator) KeysOf(o *Object) *List {
	return e.ListEntries(o, func(key string, _ Value) Value { return key })
}

func (e *Evaluator) ValuesOf(o *Object) *List {
	return e.ListEntries(o, func(_ string, v Value) Value { return v })
}

// AsList returns v if it is a list, and otherwise a list of it, or of nothing.
func AsList(v Value) *List {
	switch l, isList := v.(*List); {
	case isList:
		return l
	case !IsGiven(v):
		return &List{}
	case v == unknown:
		return Repeated(unknown)
	}
	return &List{Items: []Value{v}}
}

// Repeated returns a list of count unknown items.
func Repeated(count Value) *List {
	number, isNumber := count.(int)
	switch {
	case !isNumber:
		number = effect.Unbounded
	case number <= 0:
		return &List{}
	}
	return &List{Items: []Value{unknown}, Repeats: min(number, effect.Unbounded)}
}

// Span returns the numbers from from up to, and not including, to.
func (e *Evaluator) Span(from, to, step int) *List {
	count := (to - from + step - step/max(step, -step)) / step
	if count > longestUnrolled {
		return Repeated(count)
	}
	numbers := e.NewList()
	for i := range count {
		numbers.Items = append(numbers.Items, from+i*step)
	}
	return numbers
}

// Listed returns paths as a list, which is endless if one of them stands for many.
func Listed[T any](paths []T, wrap func(T) Value) *List {
	l := &List{}
	for _, name := range paths {
		l.Items = append(l.Items, wrap(name))
		if !view.Known(Text(name)) {
			l.Repeats = effect.Unbounded
		}
	}
	return l
}

// Splice puts items in place of count of l's, from at, which counts from the end if it is negative.
// It returns those that were taken out.
func (e *Evaluator) Splice(l *List, at Value, count int, items ...Value) *List {
	from, isKnown := at.(int)
	if !isKnown || !l.IsExact() || e.now.loops > l.born.loops {
		taken := &List{Items: l.Possible(), Repeats: max(l.Repeats, 1)}
		l.Items, l.Repeats = append(l.Possible(), e.growth(l, items)...), taken.Repeats
		return taken
	}
	if from < 0 {
		from += len(l.Items)
	}
	from = min(max(from, 0), len(l.Items))
	to, before := min(from+max(count, 0), len(l.Items)), l.Items
	e.Charge(len(before) / 8)
	l.Items = slices.Concat(before[:from], items, before[to:])
	if e.now.IsMoreDoubtful(l.born) {
		l.Items = []Value{&choice{[]Value{&List{Items: before, inline: true}, &List{Items: l.Items, inline: true}}}}
	}
	if len(l.Items) > MaxItems {
		l.blur()
	}
	return &List{Items: before[from:to:to], born: e.now}
}
