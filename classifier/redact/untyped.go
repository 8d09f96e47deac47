package redact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A Value is something that a command got from a variable or a file, and what to call it instead.
type Value struct {
	// Shown is "$NAME", or "$(cat FILE)".
	Shown, Text string
	// Secret says that its name or its shape is a secret's. Any other may be a plain word.
	Secret bool
}

const longerThanWords = 16

// VariableValue returns a variable's value, unless it is too short or too plainly a path to be a secret.
func VariableValue(name, text string) (Value, bool) {
	if len(text) < minKnown || ordinary.Has(text) || strings.HasPrefix(text, "$") {
		return Value{}, false
	}
	named := secretName(name)
	if isPath := strings.ContainsAny(text[:1], "/~.") && !strings.ContainsAny(text, "+="); isPath && !named {
		return Value{}, false
	}
	identifies := hasAnySuffix(strings.ToLower(name), "_id", "name", "bucket", "table", "_arn", "host", "_sha", "_tag", "image", "version")
	looksSecret := IsScrambled(text) || longestRun(text) >= longerThanWords && !strings.Contains(text, " ")
	return Value{Shown: "$" + name, Text: text, Secret: named || !identifies && looksSecret}, true
}

// ValuesIn returns what a file assigns, and the lines that are one scrambled word. file is its name as it is to be shown.
func ValuesIn(file, text string) []Value {
	if strings.HasPrefix(text, "{") && gjson.Valid(text) {
		return valuesInJSON(nil, gjson.Parse(text), 0)
	}
	var values []Value
	alone := !strings.Contains(strings.TrimSpace(text), "\n")
	for line := range strings.Lines(text) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "export ")
		name, assigned, separator := cutAssignment(line)
		isCall := strings.HasPrefix(line, name+" = ") && strings.HasSuffix(line, ")") && !secretName(name) // in a script
		if value, ok := VariableValue(name, assigned); ok && !isCall {
			value.Secret = value.Secret && (separator == '=' || secretName(name))
			values = append(values, value)
		}
		oneWord := !strings.ContainsAny(line, " \t(")
		if len(line) >= minKnown && oneWord && (alone || separator == 0 && IsScrambled(line)) {
			values = append(values, Value{Shown: "$(cat " + file + ")", Text: line, Secret: IsScrambled(line) || secretName(file)})
		}
	}
	return values
}

func valuesInJSON(values []Value, object gjson.Result, depth int) []Value {
	const deepest = 4
	for name, member := range object.ForEach {
		if value, ok := VariableValue(name.Str, member.Str); ok {
			value.Secret = secretName(name.Str)
			values = append(values, value)
		} else if member.IsObject() && depth < deepest {
			values = valuesInJSON(values, member, depth+1)
		}
	}
	return values
}

// cutAssignment reads NAME=value, NAME := value, name: value and "name": "value".
func cutAssignment(line string) (name, value string, separator byte) {
	at := strings.IndexAny(line, "=:")
	if at < 0 {
		return "", "", 0
	}
	name, value, separator = strings.Trim(line[:at], " \t\"'?+"), line[at+1:], line[at]
	if rest, ok := strings.CutPrefix(value, "="); ok && separator == ':' {
		value, separator = rest, '='
	}
	if value = strings.TrimSpace(value); name == "" || value == "" || strings.ContainsAny(name, " \t#([") {
		return "", "", 0
	}
	if quote := value[:1]; quote == `"` || quote == "'" {
		value, _, _ = strings.Cut(value[1:], quote)
	} else {
		value, _, _ = strings.Cut(value, " #")
	}
	return name, value, separator
}

// IsScrambled reports whether some run of letters and digits in text reads like no word, number or version.
func IsScrambled(text string) bool {
	const shortest, fewestTurns = 8, 3
	length, turns, previous := 0, 0, other
	for i := range len(text) {
		current := classOf(text[i])
		switch {
		case current == other:
			length, turns = -1, 0
		case previous == other, current == previous:
		case previous == digit || current == digit || length > 1 && classOf(text[i-2]) == upper:
			turns++
		}
		length, previous = length+1, current
		if length >= shortest && turns >= fewestTurns {
			return true
		}
	}
	return false
}

// Name returns text with each of values that it holds replaced by what to call it, longest first.
func Name(text string, values []Value, applies func(Value) bool) string {
	var found []Value
	for _, value := range values {
		if strings.Contains(text, value.Text) && applies(value) {
			found = append(found, value)
		}
	}
	slices.SortStableFunc(found, func(a, b Value) int { return cmp.Compare(len(b.Text), len(a.Text)) })
	for _, value := range found {
		text = strings.ReplaceAll(text, value.Text, value.Shown)
	}
	return text
}

// MaskWords masks each word of text, of a secret's length, for which hides holds.
func MaskWords(text string, hides func(word string) bool) string {
	isSeparator := func(r rune) bool { return r > 127 || classOf(byte(r)) == other }
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		if len(word) >= minKnown && hides(word) {
			text = strings.ReplaceAll(text, word, Mask)
		}
	}
	return text
}
