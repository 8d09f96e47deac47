package zsh

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/envdetect/view"
)

// indexText returns a subscript as text, which is how zsh first reads it.
func (x *Expander) indexText(index syntax.ArithmExpr) string {
	switch index := index.(type) {
	case nil:
		return ""
	case *syntax.Word:
		return x.joined(index, inQuotes).text
	}
	return view.Unknown
}

// Index returns the number that a subscript stands for.
func (x *Expander) Index(index syntax.ArithmExpr) (int, bool) { return x.number(x.indexText(index)) }

func (x *Expander) number(text string) (int, bool) {
	if n, err := strconv.Atoi(text); err == nil {
		return n, true
	}
	expr, err := syntax.NewParser(syntax.Variant(syntax.LangZsh)).Arithmetic(strings.NewReader(text))
	// A value that holds a subscript of its own could lead back here for ever.
	if err != nil || expr == nil || !view.Known(text) || strings.ContainsAny(text, "[$`") {
		return 0, false
	}
	return x.Calculate(expr)
}

// units returns the items of an array, or the characters of a string.
func (v value) units() []string {
	if v.array {
		return v.items
	}
	return strings.Split(v.items[0], "")
}

// part returns the units from one offset up to another.
func (v value) part(from, to int) value {
	units := v.units()
	to = min(max(to, 0), len(units))
	if v.items = units[min(max(from, 0), to):to]; !v.array {
		return v.joinedBy("")
	}
	return v
}

func (x *Expander) subscript(v value, index syntax.ArithmExpr) value {
	if search, ok := index.(*syntax.FlagsArithm); ok {
		return x.find(v, search)
	}
	text := x.indexText(index)
	if index == nil || text == "@" || text == "*" {
		v.apart = v.apart || text == "@"
		return v
	}
	firstText, lastText, ranged := strings.Cut(text, ",")
	first, known := x.number(firstText)
	last, lastKnown := first, true
	if ranged {
		last, lastKnown = x.number(lastText)
	}
	size := len(v.units())
	// An unknown stretch has any length, so only what comes before it has a known place.
	if !known || !lastKnown || !v.known() && (first < 0 || last < 0 || !v.part(0, last).known()) {
		return unknown()
	}
	if first < 0 {
		first += size + 1
	}
	if last < 0 {
		last += size + 1
	}
	if v = v.part(first-1, last); !ranged {
		v.unset = len(v.items) == 0
		return v.joinedBy("")
	}
	return v
}

// find applies the subscript flags that search an array: i and I for a place, r and R for an item.
func (x *Expander) find(v value, search *syntax.FlagsArithm) value {
	word, _ := search.X.(*syntax.Word)
	wanted := x.joined(word, unsplit)
	mode := strings.Trim(search.Flags.Value, "e")
	if mode != search.Flags.Value {
		wanted.text = quote(wanted.text)
	}
	matcher := x.matcherFor(wanted.text, v.items...)
	if matcher == nil || !v.array || !v.known() || len(mode) != 1 || !strings.Contains("iIrR", mode) {
		return unknown()
	}
	places := slices.All(v.items)
	if mode == "I" || mode == "R" {
		places = slices.Backward(v.items)
	}
	place, item := map[string]int{"i": len(v.items) + 1}[mode], ""
	for i, candidate := range places {
		if matcher.matches(candidate) {
			place, item = i+1, candidate
			break
		}
	}
	if mode == "i" || mode == "I" {
		item = strconv.Itoa(place)
	}
	return scalar(item)
}

// slice applies ${name:offset:length}, which counts from nought.
func (x *Expander) slice(v value, p *syntax.ParamExp) value {
	if p.Param != nil && (p.Param.Value == "@" || p.Param.Value == "*") && v.array {
		v.items = append([]string{x.Get("0").Str}, v.items...)
	}
	size := len(v.units())
	from, count, known, countKnown := 0, size, true, true
	if p.Slice.Offset != nil {
		from, known = x.Calculate(p.Slice.Offset)
	}
	if p.Slice.Length != nil {
		count, countKnown = x.Calculate(p.Slice.Length)
	}
	if !known || !countKnown || !v.known() && (from < 0 || p.Slice.Length != nil || !v.part(0, from).known()) {
		return unknown()
	}
	if from < 0 {
		from = max(from+size, 0)
	}
	if count < 0 {
		return v.part(from, size+count)
	}
	return v.part(from, from+min(count, size))
}
