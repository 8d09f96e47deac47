package script

import (
	"slices"
	"strings"

	"prodgate/envdetect/view"
)

// textMethod returns nil for a method that strings do not have.
func (c *call) textMethod(receiver value, name string) value {
	text, first := textOf(receiver), textOf(c.arg(0))
	if text == unknown && !isA[secret](receiver) {
		return nil
	}
	result := unknown
	switch name {
	case "format":
		return braceFormat(text, c.arguments)
	case "join":
		items := c.sequence(c.arg(0))
		return derived(joinItems(items, text), items)
	case "startswith", "startsWith":
		return hasAffix(text, c.arg(0), strings.HasPrefix)
	case "endswith", "endsWith":
		return hasAffix(text, c.arg(0), strings.HasSuffix)
	case "match":
		if p, ok := c.arg(0).(pattern); ok && !isA[secret](receiver) {
			return c.patternMethod(p, "search", receiver)
		}
	case "count", "find", "index", "indexOf", "isascii", "isalnum", "isprintable", "isspace", "isdigit": // they show no part of a key
		return unknown
	case "includes":
		return c.contains(receiver, c.arg(0)).value()
	case "slice", "substring":
		return slice(receiver, c.arg(0), c.arg(1))
	case "split", "splitlines", "splitAll":
		return split(receiver, c.arg(0), c.arg(1, "maxsplit") == nil || name == "splitAll")
	case "partition":
		if before, after, found := strings.Cut(text, first); isA[string](receiver) && view.Known(text+first) && found {
			return listOf([]string{before, first, after})
		}
	case "removeprefix":
		if view.Known(text + first) {
			result = strings.TrimPrefix(text, first)
		}
	case "encode", "decode", "toString", "valueOf", "text", "bindparams": // the last is of SQLAlchemy's text
		result = text
	case "strip", "trim", "rstrip", "lstrip", "trimEnd", "trimStart":
		result = trim(text, first, name)
	case "lower", "toLowerCase":
		result = strings.ToLower(text)
	case "upper", "toUpperCase":
		result = strings.ToUpper(text)
	case "replace", "replaceAll", "replaceFirst":
		count, isCounted := c.arg(2).(int)
		if !isCounted && name != "replaceFirst" {
			count = -1
		} else if !isCounted {
			count = 1
		}
		if with := textOf(c.arg(1)); view.Known(first) && len(with)*strings.Count(text, first) < maxText {
			result = strings.Replace(text, first, with, count)
		}
	}
	return derived(result, receiver)
}

func trim(text, characters, method string) string {
	if characters == "" {
		characters = " \t\r\n"
	}
	if method != "lstrip" && method != "trimStart" {
		text = strings.TrimRight(text, characters)
	}
	if method != "rstrip" && method != "trimEnd" {
		text = strings.TrimLeft(text, characters)
	}
	return text
}

func hasAffix(text string, affixes value, has func(text, affix string) bool) value {
	candidates := textsOf(affixes)
	if slices.ContainsFunc(candidates, func(affix string) bool { return view.Known(affix) && has(text, affix) }) {
		return true
	}
	if view.Known(text) && view.Known(strings.Join(candidates, "")) {
		return false
	}
	return unknown
}
