package library

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/envdetect/view"
)

// textMethod returns nil for a method that strings do not have.
func (c *Call) textMethod(receiver value, name string) value {
	text, first := script.Text(receiver), c.Text(0)
	if text == unknown && !script.Is[script.Secret](receiver) {
		return nil
	}
	result := unknown
	switch name {
	case "format":
		return script.BraceFormat(text, c.Arguments)
	case "join":
		return script.JoinItems(c.Sequence(c.Arg(0)), text)
	case "startswith", "startsWith":
		return hasAffix(text, c.Arg(0), strings.HasPrefix)
	case "endswith", "endsWith":
		return hasAffix(text, c.Arg(0), strings.HasSuffix)
	case "match":
		if p, ok := c.Arg(0).(pattern); ok && !script.Is[script.Secret](receiver) {
			return c.patternMethod(p, "search", receiver)
		}
	case "find", "index", "indexOf":
		if !script.Is[string](receiver) || !isASCII(text+first) || c.Arg(1) != nil {
			return unknown
		}
		return strings.Index(text, first)
	case "count", "isascii", "isalnum", "isprintable", "isspace", "isdigit": // they show no part of a key
		return unknown
	case "includes":
		return c.Contains(receiver, c.Arg(0)).Value()
	case "slice", "substring":
		return script.Slice(receiver, c.Arg(0), c.Arg(1))
	case "splitlines":
		return script.Lines(receiver)
	case "split", "splitAll":
		return script.Split(receiver, c.Arg(0), c.Arg(1, "maxsplit") == nil || name == "splitAll")
	case "partition":
		if before, after, found := strings.Cut(text, first); script.Is[string](receiver) && view.Known(text+first) && found {
			return script.ListOf([]string{before, first, after})
		}
	case "removeprefix", "removesuffix":
		if view.Known(text+first) && name == "removeprefix" {
			result = strings.TrimPrefix(text, first)
		} else if view.Known(text + first) {
			result = strings.TrimSuffix(text, first)
		}
	case "encode", "decode", "toString", "valueOf", "text", "bindparams": // the last is of SQLAlchemy's text
		result = text
	case "strip", "trim", "rstrip", "lstrip", "trimEnd", "trimStart":
		result = trim(text, cmp.Or(first, " \t\r\n"), name)
	case "lower", "casefold", "toLowerCase":
		result = strings.ToLower(text)
	case "upper", "toUpperCase":
		result = strings.ToUpper(text)
	case "replace", "replaceAll", "replaceFirst":
		count, isCounted := c.Arg(2).(int)
		if !isCounted && name != "replaceFirst" {
			count = -1
		} else if !isCounted {
			count = 1
		}
		if p, isPattern := c.Arg(0).(pattern); isPattern {
			result = c.substitute(p, c.Arg(1), text)
		} else if with := c.Text(1); view.Known(first) && len(with)*strings.Count(text, first) < script.MaxText {
			result = strings.Replace(text, first, with, count)
		}
	}
	return script.Derived(result, receiver)
}

func trim(text, characters, method string) string {
	if method != "lstrip" && method != "trimStart" {
		text = strings.TrimRight(text, characters)
	}
	if method != "rstrip" && method != "trimEnd" {
		text = strings.TrimLeft(text, characters)
	}
	return text
}

func hasAffix(text string, affixes value, has func(text, affix string) bool) value {
	candidates := script.Texts(affixes)
	if slices.ContainsFunc(candidates, func(affix string) bool { return view.Known(affix) && has(text, affix) }) {
		return true
	}
	if view.Known(text) && view.Known(strings.Join(candidates, "")) {
		return false
	}
	return unknown
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > '~' })
}
