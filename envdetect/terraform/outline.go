package terraform

import "strings"

// outline empties the bodies of resources, data sources and outputs. They are most of a
// module, say nothing of its target, and take the parser a millisecond for every few kilobytes.
func outline(text string) string {
	var out strings.Builder
	for lines := strings.Split(text, "\n"); len(lines) > 0; {
		size, balanced := extent(lines)
		keyword, _, _ := strings.Cut(lines[0], " ")
		whole := strings.Join(lines[:size], "\n")
		isBulk := keyword == "resource" || keyword == "data" || keyword == "output"
		if isBulk && balanced && strings.HasSuffix(lines[0], "{") && !strings.Contains(whole, "provisioner") {
			whole = lines[0] + strings.Repeat("\n", size-1) + "}"
		}
		out.WriteString(whole + "\n")
		lines = lines[size:]
	}
	return out.String()
}

// extent returns how many lines the item at the start of lines has, and whether it
// is laid out as a formatted block, whose braces close on a line of their own.
func extent(lines []string) (size int, formatted bool) {
	depth, heredoc := 0, ""
	formatted = true
	for i, line := range lines {
		if heredoc != "" {
			if strings.TrimSpace(line) == heredoc {
				heredoc = ""
			}
			continue
		}
		if _, marker, found := strings.Cut(line, "<<"); found && !strings.ContainsAny(marker, `" `) {
			heredoc = strings.TrimPrefix(marker, "-")
		}
		depth += strings.Count(line, "{") - strings.Count(line, "}")
		if depth <= 0 && heredoc == "" {
			return i + 1, formatted && line == "}"
		}
		formatted = formatted && (i == 0 || line == "" || line[0] == ' ' || line[0] == '\t' || heredoc != "")
	}
	return len(lines), false
}
