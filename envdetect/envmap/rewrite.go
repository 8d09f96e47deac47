package envmap

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A YAML encoder drops blank lines and moves comments, so a change rewrites only the lines that hold it.

var errLayout = errors.New("its layout cannot be kept: edit it by hand")

// edit changes the value at a path of keys, which it adds where they are missing.
func edit(text string, path []string, change func(*yaml.Node) error) (string, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || document.IsZero() {
		return "", errLayout
	}
	lines, before := slices.Collect(strings.Lines(text)), encode(&document)
	// Only the last entry of block, or the one that holds the change, is written afresh.
	block, node := document.Content[0], document.Content[0]
	var entry []*yaml.Node
	for _, key := range path {
		inBlock := isBlock(node)
		pair := pairOf(node, key)
		if inBlock {
			block, entry = node, pair
		}
		node = pair[1]
		merges := slices.ContainsFunc(node.Content, func(n *yaml.Node) bool { return n.Tag == "!!merge" })
		if node.Anchor != "" || node.Kind == yaml.AliasNode || merges {
			return "", errors.New(key + " shares its values through a YAML anchor: edit it by hand")
		}
	}
	inBlock, items := isBlock(node), slices.Clone(node.Content)
	if err := change(node); err != nil {
		return "", err
	}
	wanted := encode(&document)
	switch {
	case wanted == before:
		return text, nil
	case entry == nil: // the whole map is in braces
		return wanted, nil
	case inBlock && len(node.Content) > len(items):
		text = rewrite(lines, node, node.Content[len(items):])
	case inBlock && len(node.Content) > 0:
		for _, item := range items {
			if !slices.Contains(node.Content, item) {
				lines[item.Line-1] = ""
			}
		}
		text = strings.Join(lines, "")
	default:
		text = rewrite(lines, block, entry)
	}
	if !sameMeaning(text, wanted) {
		return "", errLayout
	}
	return text, nil
}

// isBlock reports whether the file holds n as a mapping or a list with a line for each entry.
func isBlock(n *yaml.Node) bool {
	return n.Line > 0 && len(n.Content) > 0 && n.Style&yaml.FlowStyle == 0
}

// rewrite puts an entry of a block in place of its old lines or, if it is new, after the block's last.
func rewrite(lines []string, block *yaml.Node, entry []*yaml.Node) string {
	indent := block.Column - 1
	from, to := entry[0].Line-1, endOf(lines, entry, indent)
	if from < 0 {
		to = endOf(lines, block.Content, indent)
		from = to
	}
	for _, n := range entry { // these lie outside the lines that are replaced
		n.HeadComment, n.FootComment = "", ""
	}
	if key, value := entry[0], entry[len(entry)-1]; key != value && value.Kind != yaml.MappingNode {
		key.LineComment, value.LineComment = "", cmp.Or(value.LineComment, key.LineComment)
	}
	return splice(lines, min(from, to), to, indent, encode(&yaml.Node{Kind: block.Kind, Content: entry}))
}

// endOf returns the number of the last line of some entries that begin at an indent.
func endOf(lines []string, entries []*yaml.Node, indent int) int {
	end := min(lastLine(entries), len(lines))
	for i := end; i < len(lines); i++ {
		if !hasContent(lines[i]) {
			continue
		}
		if indentOf(lines[i]) <= indent && strings.IndexAny(strings.TrimSpace(lines[i]), "]}") != 0 {
			break
		}
		end = i + 1
	}
	return end
}

func lastLine(nodes []*yaml.Node) (last int) {
	for _, n := range nodes {
		last = max(last, n.Line, lastLine(n.Content))
	}
	return last
}

// splice replaces lines[from:to] by text, with an indent and the file's own line ends.
func splice(lines []string, from, to, indent int, text string) string {
	head, newline := strings.Join(lines[:from], ""), "\n"
	if len(lines) > 0 && strings.HasSuffix(lines[0], "\r\n") {
		newline = "\r\n"
	}
	var middle strings.Builder
	if head != "" && !strings.HasSuffix(head, "\n") {
		middle.WriteString(newline)
	}
	for line := range strings.Lines(text) {
		middle.WriteString(strings.Repeat(" ", indent) + strings.TrimSuffix(line, "\n") + newline)
	}
	return head + middle.String() + strings.Join(lines[to:], "")
}

func encode(n *yaml.Node) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = errors.Join(encoder.Encode(n), encoder.Close()) // it was parsed, or built from valid text
	return text.String()
}

func sameMeaning(a, b string) bool {
	var first, second any
	return yaml.Unmarshal([]byte(a), &first) == nil && yaml.Unmarshal([]byte(b), &second) == nil && reflect.DeepEqual(first, second)
}

// pairOf returns a key and its value, which it adds if they are missing.
func pairOf(mapping *yaml.Node, key string) []*yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			return pair
		}
	}
	if len(mapping.Content) == 0 {
		mapping.Kind, mapping.Tag, mapping.Value, mapping.Style = yaml.MappingNode, "", "", 0
	}
	pair := []*yaml.Node{textNode(key), {Kind: yaml.ScalarNode, Tag: "!!null"}}
	mapping.Content = append(mapping.Content, pair...)
	return pair
}
