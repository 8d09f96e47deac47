package terraform

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Little of a module bears on its target, and the parser takes a millisecond for every few
// kilobytes. So most blocks are only skimmed, and an expression is parsed once it is needed.

// skimmedLabels says how many labels each type of block has that may be skimmed.
var skimmedLabels = map[string]int{"resource": 2, "data": 2, "output": 1, "module": 1, "variable": 1, "locals": 0}

// A skimmed is the text between a block's braces, and a deferred that of an expression.
type (
	skimmed struct {
		hcl.Body
		text string
	}
	deferred struct {
		hcl.Expression
		text string
	}
)

// skim returns the blocks that need no parser yet, and the text of all else.
func skim(text string) (blocks hcl.Blocks, rest string) {
	var unskimmed strings.Builder
	for text != "" {
		item, after := cutItem(text)
		head, inside, _ := strings.Cut(item, "{")
		inside, isBlock := strings.CutSuffix(inside, "}")
		keyword, quoted, _ := strings.Cut(head, " ")
		labels := strings.FieldsFunc(quoted, func(r rune) bool { return r == ' ' || r == '"' })
		count, maySkim := skimmedLabels[keyword]
		if isBlock && maySkim && len(labels) == count && !strings.ContainsAny(head, "=#/") && !strings.Contains(inside, "provisioner") {
			blocks = append(blocks, &hcl.Block{Type: keyword, Labels: labels, Body: skimmed{hcl.EmptyBody(), inside}})
		} else {
			unskimmed.WriteString(item + "\n")
		}
		text = after
	}
	return blocks, unskimmed.String()
}

// attributes returns the body's own, without those of nested blocks.
func (s skimmed) attributes() block {
	b := block{}
	for text := s.text; text != ""; {
		var item string
		item, text = cutItem(text)
		if name, value, ok := strings.Cut(item, "="); ok && !strings.Contains(name, "{") {
			b[strings.TrimSpace(name)] = deferred{text: value}
		}
	}
	return b
}

// isPunctuation marks the characters that matter between brackets or quotes.
var isPunctuation = [256]bool{
	'"': true, '\\': true, '$': true, '%': true, '#': true, '/': true, '<': true,
	'{': true, '}': true, '[': true, ']': true, '(': true, ')': true,
}

// cutItem returns the first attribute or block of text, without the comments around it, and what follows its last line.
// Where that has no sound end, the item is all the text and then a bracket, which no parser takes.
func cutItem(text string) (item, rest string) {
	var awaited []byte // the closing brackets and quotes, innermost last
	start, end := -1, 0
	for i := 0; i < len(text) && len(awaited) <= maxNesting; i++ {
		var innermost byte
		if len(awaited) > 0 {
			innermost = awaited[len(awaited)-1]
			for i < len(text)-1 && !isPunctuation[text[i]] {
				i++
			}
		}
		char, ahead := text[i], text[i:]
		switch inString := innermost == '"'; {
		case char == innermost && char != 0:
			awaited = awaited[:len(awaited)-1]
		case inString && char == '\\':
			i++
		case inString && (strings.HasPrefix(ahead, "$${") || strings.HasPrefix(ahead, "%%{")):
			i += 2
		case inString && (strings.HasPrefix(ahead, "${") || strings.HasPrefix(ahead, "%{")):
			awaited, i = append(awaited, '}'), i+1
		case inString:
		case char == '\n' && innermost == 0 && start >= 0:
			return text[start:end], text[i+1:]
		case char <= ' ':
			continue
		case char == '#' || strings.HasPrefix(ahead, "//"):
			comment, _, _ := strings.Cut(ahead, "\n")
			i += len(comment) - 1
			continue
		case strings.HasPrefix(ahead, "/*") && strings.Contains(ahead[2:], "*/"):
			i += strings.Index(ahead[2:], "*/") + 3
			continue
		case char == '"':
			awaited = append(awaited, char)
		case char == '{' || char == '[' || char == '(':
			awaited = append(awaited, "}])"[strings.IndexByte("{[(", char)])
		case char == '}' || char == ']' || char == ')' || strings.HasPrefix(ahead, "/*"):
			return text + "\n)", ""
		case strings.HasPrefix(ahead, "<<"):
			i += heredocSize(ahead) - 1
		}
		if start < 0 {
			start = len(text) - len(ahead)
		}
		end = min(i+1, len(text))
	}
	if len(awaited) > 0 {
		return text + "\n)", ""
	}
	return text[max(start, 0):end], ""
}

// heredocSize returns how far the here-document that text begins with goes, to the end of its closing marker.
func heredocSize(text string) int {
	opening, body, _ := strings.Cut(text, "\n")
	marker, size := strings.TrimLeft(opening, "<-"), len(opening)
	for line := range strings.SplitSeq(body, "\n") {
		if size += 1 + len(line); strings.TrimSpace(line) == marker {
			break
		}
	}
	return min(size, len(text))
}
