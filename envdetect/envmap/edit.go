package envmap

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"prodgate/envdetect/target"
)

// An Addition is some values for one key of one environment.
type Addition struct {
	Environment string
	// Production, if set, marks the environment. Adding never takes the mark away.
	Production bool
	Kind       target.Kind
	Values     []string
	// Notes become the comments of values, by value, where the list has a line for each.
	Notes map[string]string
}

// Add returns the bytes of a map with an addition. Lines that it does not concern stay as they are.
func Add(saved string, addition Addition) (string, error) {
	lines := slices.Collect(strings.Lines(saved))
	isEntry := func(line string) bool {
		line = strings.TrimPrefix(line, byteOrderMark)
		return hasContent(line) && !strings.HasPrefix(line, "---")
	}
	if !slices.ContainsFunc(lines, isEntry) {
		saved = splice(lines, len(lines), len(lines), 0, "version: 1\n")
	}
	if addition.Production {
		var err error
		if saved, err = editKey(saved, addition.Environment, "production", markTrue); err != nil {
			return "", err
		}
	}
	return editKey(saved, addition.Environment, string(addition.Kind), addition.extend)
}

// Withhold returns the bytes of a map in which an environment has withhold: true.
func Withhold(saved, environment string) (string, error) {
	return editKey(saved, environment, "withhold", markTrue)
}

const byteOrderMark = "\uFEFF"

// editKey changes the value of an environment's key, in a map that has no mistake.
func editKey(saved, environment, key string, change func(*yaml.Node) error) (string, error) {
	if !utf8.ValidString(saved) {
		return "", errors.New("it is not UTF-8: save it so, or edit it by hand")
	}
	text := strings.TrimPrefix(saved, byteOrderMark)
	if problems := parseLayer("", text).problems; len(problems) > 0 {
		return "", fmt.Errorf("correct line %s", strings.TrimPrefix(problems[0].Error(), ":"))
	}
	edited, err := edit(text, []string{"environments", environment, key}, change)
	return strings.TrimSuffix(saved, text) + edited, err
}

// Lists reports whether a map's text has a value under an environment's key, even one that the whole map would ignore.
func Lists(text, environment string, kind target.Kind, value string) bool {
	return slices.ContainsFunc(parseLayer("", text).environments, func(part *listing) bool {
		return part.Name == environment && slices.ContainsFunc(part.entries[kind], func(entry Entry) bool { return entry.Value == value })
	})
}

// Remove returns the bytes of a map without one value of an environment's key.
func Remove(saved, environment string, kind target.Kind, value string) (string, error) {
	return editKey(saved, environment, string(kind), func(list *yaml.Node) error {
		asList(list)
		list.Content = slices.DeleteFunc(list.Content, func(n *yaml.Node) bool {
			listed, _ := Normalize(kind, n.Value)
			return listed == value
		})
		return nil
	})
}

func markTrue(n *yaml.Node) error {
	if !new(document).boolean(n, false) {
		n.Tag, n.Value, n.Style = "!!bool", "true", 0
	}
	return nil
}

func asList(list *yaml.Node) {
	if list.Kind == yaml.ScalarNode {
		if list.Tag != "!!null" {
			list.Content = []*yaml.Node{textNode(list.Value)}
		}
		list.Kind, list.Tag, list.Value, list.Style = yaml.SequenceNode, "", "", yaml.FlowStyle
	}
}

func (addition Addition) extend(list *yaml.Node) error {
	asList(list)
	if len(list.Content) == 0 && len(addition.Notes) > 0 {
		list.Style, list.Line = 0, 0
	}
	for _, given := range addition.Values {
		value, err := Normalize(addition.Kind, given)
		if err == nil && !utf8.ValidString(value) {
			err = fmt.Errorf("%q is not UTF-8", value)
		}
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(list.Content, func(n *yaml.Node) bool { return n.Value == value }) {
			item := textNode(value)
			if note := addition.Notes[given]; note != "" && list.Style&yaml.FlowStyle == 0 {
				item.LineComment = strings.Join(strings.FieldsFunc(note, func(r rune) bool { return !unicode.IsPrint(r) }), " ")
			}
			list.Content = append(list.Content, item)
		}
	}
	return nil
}

// textNode is quoted by the encoder wherever it would read as a number or an alias.
func textNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}
