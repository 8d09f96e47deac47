package zsh

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"prodgate/envdetect/view"
)

// A value is a string, or an array of them.
type value struct {
	items        []string
	array, unset bool
	// apart says that quotes do not join the items, as in "$@".
	apart bool
	// globs is for ${~name}, and distributes for ${^name}.
	globs, distributes bool
}

func scalar(text string) value  { return value{items: []string{text}} }
func list(items []string) value { return value{items: items, array: true} }

func unknown() value { return scalar(view.Unknown) }

func (v value) known() bool {
	return !slices.ContainsFunc(v.items, func(item string) bool { return !view.Known(item) })
}

func (v value) joinedBy(separator string) value {
	return value{items: []string{strings.Join(v.items, separator)}, unset: v.unset}
}

// each changes every item. What was unknown in one must not just vanish.
func (v value) each(change func(string) string) value {
	v.items = slices.Clone(v.items)
	for i, item := range v.items {
		if v.items[i] = change(item); !view.Known(item) && view.Known(v.items[i]) {
			v.items[i] = view.Unknown
		}
	}
	return v
}

// parameter takes the steps of an expansion in the order of zshexpn(1), "Rules".
func (x *Expander) parameter(p *syntax.ParamExp, where quoting) value {
	flags := parseFlags(p.Flags)
	v := x.subject(p, flags, where)
	if flags.has('P') {
		v = x.variable(v.joinedBy(" ").items[0], nil, flags)
	}
	if p.IsSet && v.known() {
		return scalar(map[bool]string{false: "1", true: "0"}[v.unset])
	} else if p.IsSet || p.Excl || p.Width {
		return unknown()
	}
	if v.unset && x.NoUnset && p.Param != nil && (p.Exp == nil || !testsValue(p.Exp.Op)) {
		x.fail(expand.UnsetParameterError{Node: p})
	}
	v.apart = v.apart || flags.has('@')
	if v.array && where >= inQuotes && !v.apart && !p.Length && p.Slice == nil {
		v = v.joinedBy(flags.joiner(x))
	}
	v = x.operate(p, v, where)
	if p.Length {
		v = length(v)
	}
	splits := p.Split == syntax.OptOn || x.Splits && p.Split == syntax.OptUnset && where == unquoted
	v = x.applyFlags(v, flags, splits && where != unsplit, where)
	v.globs = where < inQuotes && (v.globs || p.GlobSubst == syntax.OptOn)
	v.distributes = p.RcExpand == syntax.OptOn && v.array
	x.Spend(len(v.items) / 16)
	return v
}

func (x *Expander) subject(p *syntax.ParamExp, flags flags, where quoting) value {
	var v value
	switch nested := p.NestedParam.(type) {
	case *syntax.ParamExp:
		v = x.parameter(nested, max(where&inQuotes, unquoted))
		if v.array && where < inQuotes {
			v.items = slices.DeleteFunc(slices.Clone(v.items), func(item string) bool { return item == "" })
		}
		v.apart = false
	case *syntax.CmdSubst:
		v = x.printed(nested, where)
	case *syntax.DblQuoted:
		v = valueOf(x.build([]syntax.WordPart{nested}, unquoted))
	default:
		if p.Param == nil {
			return value{items: []string{""}, unset: true}
		}
		v = x.variable(p.Param.Value, p.Index, flags)
	}
	if p.NestedParam != nil {
		v = x.subscript(v, p.Index)
	}
	for _, index := range p.Subscripts {
		v = x.subscript(v, index)
	}
	return v
}

func valueOf(fields []field) value {
	v := value{array: len(fields) != 1, apart: true}
	for _, f := range fields {
		v.items = append(v.items, f.text)
	}
	return v
}

func (x *Expander) variable(name string, index syntax.ArithmExpr, flags flags) value {
	if !view.Known(name) {
		return unknown()
	}
	if key, ok := index.(*syntax.Word); ok && name == "commands" { // only its name decides how a program is judged
		return scalar("/" + view.Unknown + "/" + x.joined(key, inQuotes).text)
	}
	_, stored := x.Get(name).Resolve(x)
	switch {
	case stored.Kind == expand.Indexed:
		return x.subscript(value{items: stored.List, array: true, apart: name == "@"}, index)
	case stored.Kind == expand.Associative:
		return x.entries(stored.Map, index, flags)
	case !stored.Set:
		return value{items: []string{""}, unset: true}
	}
	return x.subscript(scalar(stored.Str), index)
}

func (x *Expander) entries(entries map[string]string, index syntax.ArithmExpr, flags flags) value {
	key := x.indexText(index)
	if index != nil && key != "@" && key != "*" {
		item, set := entries[strings.Trim(key, `"`)]
		if !view.Known(key) {
			return unknown()
		}
		return value{items: []string{item}, unset: !set}
	}
	v := value{array: true, apart: key == "@"}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if flags.has('k') {
			v.items = append(v.items, key)
		}
		if flags.has('v') || !flags.has('k') {
			v.items = append(v.items, entries[key])
		}
	}
	return v
}

func length(v value) value {
	if v.array {
		return scalar(numberOrUnknown(len(v.items), v.known()))
	}
	return scalar(numberOrUnknown(utf8.RuneCountInString(v.items[0]), v.known()))
}

func testsValue(op syntax.ParExpOperator) bool {
	return strings.ContainsAny(op.String(), "-+=?")
}

// operate applies what follows the name.
func (x *Expander) operate(p *syntax.ParamExp, v value, where quoting) value {
	switch {
	case len(p.Modifiers) > 0:
		modifiers := make([]string, len(p.Modifiers))
		for i, modifier := range p.Modifiers {
			modifiers[i] = modifier.Value
		}
		return v.each(func(item string) string { return x.modify(item, modifiers) })
	case p.Slice != nil:
		v = x.slice(v, p)
		if v.array && where >= inQuotes && !v.apart && !p.Length {
			v = v.joinedBy(" ")
		}
	case p.Repl != nil:
		return x.replace(v, p.Repl)
	case p.Exp != nil && testsValue(p.Exp.Op):
		return x.fallBack(p, v, where)
	case p.Exp != nil:
		return x.remove(v, p.Exp)
	}
	return v
}

// fallBack applies :-, :+, := and :?, with or without their colons.
func (x *Expander) fallBack(p *syntax.ParamExp, v value, where quoting) value {
	op := p.Exp.Op.String()
	lacking := v.unset || op[0] == ':' && (len(v.items) == 0 || !v.array && v.items[0] == "")
	switch sign := op[len(op)-1]; {
	case sign == '+' && lacking:
		return scalar("")
	case sign != '+' && !lacking && op != "::=":
		return v
	case sign == '?' && p.Param != nil:
		x.fail(expand.UnsetParameterError{Node: p})
		return v
	case sign == '=' && p.Param != nil:
		text := x.joined(p.Exp.Word, max(where, unsplit)).text
		x.fail(x.Set(p.Param.Value, expand.Variable{Set: true, Kind: expand.String, Str: text}))
		return scalar(text)
	case p.Exp.Word == nil:
		return scalar("")
	}
	fields := x.build(p.Exp.Word.Parts, where)
	if len(fields) == 0 {
		return scalar("")
	}
	v = valueOf(fields)
	v.globs = len(fields) == 1 && fields[0].text == fields[0].pattern
	return v
}

// remove applies #, ##, %, %% and :#.
func (x *Expander) remove(v value, exp *syntax.Expansion) value {
	op := exp.Op.String()
	matcher := x.matcherFor(x.joined(exp.Word, unsplit).pattern, v.items...)
	switch {
	case matcher == nil || strings.Trim(op, "#%") != "" && op != ":#":
		return unknown()
	case op == ":#":
		v.items = slices.DeleteFunc(slices.Clone(v.items), func(item string) bool { return view.Known(item) && matcher.matches(item) })
		if !v.array {
			return v.joinedBy("")
		}
		return v
	}
	return v.each(func(item string) string {
		var cuts []int
		for at, ends := range matcher.ends(item, 0) {
			if op[0] == '#' && ends || op[0] == '%' && matcher.ends(item, at)[len(item)] {
				cuts = append(cuts, at)
			}
		}
		if len(cuts) == 0 {
			return item
		}
		first, last := cuts[0], cuts[len(cuts)-1]
		return map[string]string{"#": item[first:], "##": item[last:], "%": item[:last], "%%": item[:first]}[op]
	})
}

func (x *Expander) replace(v value, repl *syntax.Replace) value {
	source, with := x.joined(repl.Orig, unsplit).pattern, x.joined(repl.With, unsplit).text
	source, atStart := strings.CutPrefix(source, "#")
	source, atEnd := strings.CutPrefix(source, "%")
	matcher := x.matcherFor(source, v.items...)
	if matcher == nil || len(with) > maxPattern {
		return unknown()
	}
	return v.each(func(item string) string {
		changed, copied := "", 0
		for start := 0; start <= len(item) && (start == 0 || !atStart); start++ {
			ends := matcher.ends(item, start)
			end := len(item)
			for end >= start && !ends[end] {
				end--
			}
			if end < start || atEnd && end < len(item) || end == start && !atStart && !atEnd && item != "" {
				continue
			}
			if changed, copied = changed+item[copied:start]+with, end; !repl.All || end == len(item) {
				break
			}
			start = max(start, end-1)
		}
		return changed + item[copied:]
	})
}
