package envmap

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// maxNodes bounds the values that one file may stand for, its aliases expanded.
	maxNodes = 100_000
	// maxProblems bounds the mistakes listed for one file.
	maxProblems = 50
)

// A document walks one YAML file, and collects its mistakes.
type document struct {
	path     string
	nodes    int
	problems []*Remark
}

func (d *document) complain(line int, format string, args ...any) {
	if len(d.problems) < maxProblems {
		d.problems = append(d.problems, &Remark{d.path, line, fmt.Sprintf(format, args...)})
	}
}

// visit returns the node that n stands for, or nil if it is empty or past the limit.
func (d *document) visit(n *yaml.Node) *yaml.Node {
	if d.nodes++; d.nodes == maxNodes {
		d.complain(n.Line, "the map and its aliases expand past the limit of %d values", maxNodes)
	}
	switch {
	case d.nodes >= maxNodes, n.Kind == 0, n.Tag == "!!null":
		return nil
	case n.Kind == yaml.DocumentNode:
		return d.visit(n.Content[0])
	case n.Kind == yaml.AliasNode:
		return d.visit(n.Alias)
	}
	return n
}

// items returns the members of a list. One value stands for a list of one.
func (d *document) items(n *yaml.Node) []*yaml.Node {
	if n = d.visit(n); n == nil {
		return nil
	} else if n.Kind == yaml.SequenceNode {
		return n.Content
	}
	return []*yaml.Node{n}
}

// pairs yields a mapping's keys and values, and then those that it merges in with "<<".
func (d *document) pairs(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		seen := map[string]*yaml.Node{}
		for pending := []*yaml.Node{n}; len(pending) > 0; pending = pending[1:] {
			mapping := d.visit(pending[0])
			if mapping == nil {
				continue
			}
			if mapping.Kind != yaml.MappingNode {
				d.complain(mapping.Line, "expected keys with values (key: value)")
				continue
			}
			for pair := range slices.Chunk(mapping.Content, 2) {
				key, value := d.visit(pair[0]), pair[1]
				if key == nil {
					continue
				}
				if key.Tag == "!!merge" {
					merged := d.items(value)
					d.nodes = max(d.nodes, min(d.nodes+len(merged), maxNodes-1))
					pending = append(pending, merged...)
					continue
				}
				if holder := seen[key.Value]; holder == mapping && holder == n {
					d.complain(key.Line, "%q is given twice: join the two", key.Value)
				} else if holder != nil {
					continue
				}
				seen[key.Value] = mapping
				if !yield(key, value) {
					return
				}
			}
		}
	}
}

// fields says how to read the value of each valid key.
type fields map[string]func(value *yaml.Node)

func (d *document) read(n *yaml.Node, valid fields) {
	for key, value := range d.pairs(n) {
		if read, ok := valid[key.Value]; ok {
			read(value)
		} else if len(d.problems) < maxProblems {
			d.complain(key.Line, "unknown key %.64q: did you mean %q?", key.Value, Nearest(key.Value, slices.Sorted(maps.Keys(valid))))
		}
	}
}

// scalar returns a value as it was written, so that 012345678901 keeps its zero.
func (d *document) scalar(n *yaml.Node) (Entry, bool) {
	if n = d.visit(n); n == nil {
		return Entry{}, false
	}
	if n.Kind != yaml.ScalarNode {
		d.complain(n.Line, "expected a plain value: put quotes around one that holds a colon or a bracket")
		return Entry{}, false
	}
	return Entry{Value: strings.TrimSpace(n.Value), File: d.path, Line: n.Line}, true
}

func (d *document) scalars(n *yaml.Node) []Entry {
	var entries []Entry
	for _, item := range d.items(n) {
		if entry, ok := d.scalar(item); ok {
			entries = append(entries, entry)
		}
	}
	return entries
}

// choice returns one of valid, or "".
func choice[Word ~string](d *document, n *yaml.Node, valid ...Word) Word {
	entry, ok := d.scalar(n)
	word := Word(strings.ToLower(entry.Value))
	if ok && !slices.Contains(valid, word) {
		d.complain(entry.Line, "%.64q is not one of %v", entry.Value, valid)
		return ""
	}
	return word
}

// boolean returns a switch's value, or fallback.
func (d *document) boolean(n *yaml.Node, fallback bool) bool {
	if word := choice(d, n, "true", "false", "on", "off", "yes", "no"); word != "" {
		return word == "true" || word == "on" || word == "yes"
	}
	return fallback
}
