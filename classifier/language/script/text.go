package script

import (
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// MaxSplit keeps loops over the lines of a data file from being evaluated line by line.
const MaxSplit = 8 << 10

// Split parts text at a separator: wholly, or only at the first.
func Split(receiver, separator Value, whole bool) Value {
	text, isPlain := receiver.(string)
	switch by := Text(separator); {
	case !isPlain || len(text) > MaxSplit || !view.Known(by):
		return Derived(unknown, receiver)
	case separator == nil:
		return ListOf(strings.Fields(text))
	case !whole:
		return ListOf(strings.SplitN(text, by, 2))
	default:
		return ListOf(strings.SplitN(text, by, MaxItems))
	}
}

// Lines returns those of a small text, or else any number of unknown ones.
func Lines(text Value) *List {
	plain, isPlain := text.(string)
	if !isPlain || len(plain) > MaxSplit || !view.Known(plain) {
		return &List{Items: []Value{Derived(unknown, text)}, Repeats: effect.Unbounded}
	}
	l := &List{}
	for line := range strings.Lines(plain) {
		l.Items = append(l.Items, strings.TrimSuffix(line, "\n"))
	}
	return l
}

// JoinItems joins the texts of a list's items.
func JoinItems(items *List, separator string) Value {
	if len(items.Items)*len(separator) > MaxText {
		return Derived(unknown, items)
	}
	return Derived(strings.Join(Texts(items), separator), items)
}

// percentFormat fills in "%s" and "%(name)s".
func percentFormat(format string, operands Value) Value {
	queue := []Value{operands}
	if l, isTuple := operands.(*List); isTuple {
		queue = l.Items
	}
	var parts []Value
	for {
		before, after, found := strings.Cut(format, "%")
		parts = append(parts, before)
		if !found {
			return Concatenate(parts)
		}
		var filling Value = unknown
		if strings.HasPrefix(after, "(") {
			name, rest, _ := strings.Cut(after, ")")
			filling, after = OrUnknown(Field(operands, name[1:])), rest
		} else if strings.HasPrefix(after, "%") {
			filling = "%"
		} else if len(queue) > 0 {
			filling, queue = queue[0], queue[1:]
		}
		after = strings.TrimLeft(after, "0123456789.-+ #")
		parts, format = append(parts, filling), after[min(1, len(after)):]
	}
}

// BraceFormat fills in "{}", "{0}" and "{name}".
func BraceFormat(format string, args *Arguments) Value {
	var parts []Value
	for next := 0; ; {
		before, after, _ := strings.Cut(format, "{")
		parts = append(parts, strings.ReplaceAll(before, "}}", "}"))
		if rest, isEscape := strings.CutPrefix(after, "{"); isEscape {
			parts, format = append(parts, "{"), rest
			continue
		}
		hole, rest, found := strings.Cut(after, "}")
		if !found {
			return Concatenate(parts)
		}
		position := -1
		hole = hole[:strings.IndexAny(hole+":", ":!")]
		switch {
		case hole == "":
			position, next = next, next+1
		case len(hole) == 1 && hole[0] <= '9':
			position = int(hole[0]) - '0'
		}
		parts, format = append(parts, OrUnknown(args.Arg(position, hole))), rest
	}
}

// Concatenate joins the texts of parts.
func Concatenate(parts []Value) Value {
	var text strings.Builder
	for _, part := range parts {
		if part == (Null{}) { // most likely a variable that the real shell has
			part = unknown
		}
		text.WriteString(Text(part))
	}
	return Derived(text.String(), parts...)
}
