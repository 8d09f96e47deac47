package script

import "strings"

// percentFormat fills in "%s" and "%(name)s".
func percentFormat(format string, operands value) value {
	queue := []value{operands}
	if l, isTuple := operands.(*list); isTuple {
		queue = l.items
	}
	var parts []value
	for {
		before, after, found := strings.Cut(format, "%")
		parts = append(parts, before)
		if !found {
			return concatenate(parts)
		}
		var filling value = unknown
		if strings.HasPrefix(after, "(") {
			name, rest, _ := strings.Cut(after, ")")
			filling, after = orUnknown(field(operands, name[1:])), rest
		} else if strings.HasPrefix(after, "%") {
			filling = "%"
		} else if len(queue) > 0 {
			filling, queue = queue[0], queue[1:]
		}
		after = strings.TrimLeft(after, "0123456789.-+ #")
		parts, format = append(parts, filling), after[min(1, len(after)):]
	}
}

// braceFormat fills in "{}", "{0}" and "{name}".
func braceFormat(format string, args *arguments) value {
	var parts []value
	for next := 0; ; {
		before, after, _ := strings.Cut(format, "{")
		parts = append(parts, strings.ReplaceAll(before, "}}", "}"))
		if rest, isEscape := strings.CutPrefix(after, "{"); isEscape {
			parts, format = append(parts, "{"), rest
			continue
		}
		hole, rest, found := strings.Cut(after, "}")
		if !found {
			return concatenate(parts)
		}
		position := -1
		hole = hole[:strings.IndexAny(hole+":", ":!")]
		switch {
		case hole == "":
			position, next = next, next+1
		case len(hole) == 1 && hole[0] <= '9':
			position = int(hole[0]) - '0'
		}
		parts, format = append(parts, orUnknown(args.arg(position, hole))), rest
	}
}

func concatenate(parts []value) value {
	var text strings.Builder
	for _, part := range parts {
		if part == (null{}) { // most likely a variable that the real shell has
			part = unknown
		}
		text.WriteString(textOf(part))
	}
	return derived(text.String(), parts...)
}
