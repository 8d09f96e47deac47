package reach

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/envdetect/view"
)

// scanYAML reports whether the text is YAML.
func scanYAML(text string, add func(entry)) bool {
	text = strings.ReplaceAll(withReferences(text), ": @", ": "+view.Unknown) // Maven fills in @name@, which is no YAML
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); err != nil {
			return errors.Is(err, io.EOF)
		}
		s := yamlScanner{steps: 20 * maxEntries}
		s.scan(&document, nil)
		// Spring keeps a document to the profiles that it names.
		profile := slices.IndexFunc(s.entries, func(e entry) bool { return e.last == "profile" || e.id() == "profiles spring" })
		for _, e := range s.entries {
			if profile >= 0 && slices.Contains(s.entries[profile].words, "spring") && !strings.Contains(s.entries[profile].value, "!") {
				e.guards = append(e.guards, stagesIn(s.entries[profile].value))
			}
			add(e)
		}
	}
}

type yamlScanner struct {
	entries []entry
	// steps bounds the following of aliases, which can double with every line.
	steps int
}

func (s *yamlScanner) scan(n *yaml.Node, path []string) {
	if s.steps--; s.steps < 0 || len(path) > maxNesting {
		return
	}
	switch {
	case n.Kind == yaml.AliasNode:
		s.scan(n.Alias, path)
	case n.Kind == yaml.MappingNode:
		s.scanMapping(n, path, map[string]bool{})
	case n.Kind != yaml.ScalarNode:
		for _, item := range n.Content {
			s.scan(item, path)
		}
	case len(path) > 0 && n.Tag != "!!null":
		value := n.Value
		if rest, ok := strings.CutPrefix(value, "_env:"); ok { // as Yesod refers to a variable
			name, fallback, _ := strings.Cut(rest, ":")
			value = referTo([]string{name}, fallback)
		}
		s.entries = append(s.entries, newEntry(path[:len(path)-1], path[len(path)-1], value, n.Line))
	}
}

// scanMapping lets a mapping's own keys hide those that it merges in.
func (s *yamlScanner) scanMapping(n *yaml.Node, path []string, taken map[string]bool) {
	var merged []*yaml.Node
	for i := 0; i+1 < len(n.Content); i += 2 {
		switch key, value := n.Content[i].Value, n.Content[i+1]; {
		case key == "<<":
			merged = append(append(merged, value), value.Content...)
		case value.Anchor != "" && value.Kind == yaml.MappingNode && len(path) == 0 && stageOf(key) == "" && !hasStoreWord(key):
			// A template counts only where it is merged in.
		case !taken[key]:
			taken[key] = true
			s.scan(value, append(slices.Clip(path), key))
		}
	}
	for _, from := range merged {
		if s.steps -= 20; from.Alias != nil && s.steps > 0 {
			s.scanMapping(from.Alias, path, taken)
		}
	}
}

// scanLines reads "key = value" under "[section]": TOML, INI and Java's properties.
func scanLines(text string, add func(entry)) {
	var section []string
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		at := strings.IndexAny(line, "=:")
		switch {
		case line == "" || strings.ContainsAny(line[:1], "#;!"):
		case line[0] == '[':
			section = []string{line}
		case at > 0 && (line[0] == '"' && strings.Count(line[:at], `"`) == 1 || strings.HasPrefix(line, "D:")):
			addAssignment(strings.Trim(line, `", `), i+1, add)
		case at > 0:
			key, value := strings.Trim(line[:at], "\"' \t"), strings.TrimSpace(line[at+1:])
			if value == "" || !strings.ContainsAny(value[:1], `"'[{`) {
				add(newEntry(section, key, withReferences(strings.ReplaceAll(withoutComment(value), `\:`, ":")), i+1))
				continue
			}
			s := codeScanner{tokens: tokenize(value, true, i+1), add: add, depth: 1}
			s.emit(section, key, s.items(append(slices.Clip(section), key)), i+1)
		}
	}
}

// withoutComment cuts a value at a "#" or ";" after a space. In a connection string, ";" parts the pairs instead.
func withoutComment(value string) string {
	for i := 1; i < len(value); i++ {
		begins := value[i] == '#' || value[i] == ';' && !strings.Contains(value[:i], "=")
		if begins && (value[i-1] == ' ' || value[i-1] == '\t') {
			return strings.TrimSpace(value[:i])
		}
	}
	return value
}

// addAssignment reads NAME=value in a list, where pytest-env's "D:" marks a default.
func addAssignment(text string, line int, add func(entry)) bool {
	text, yields := strings.CutPrefix(text, "D:")
	name, value, ok := strings.Cut(text, "=")
	if ok = ok && isVariableName(name); ok {
		e := newEntry(nil, name, withReferences(value), line)
		e.yields = yields
		add(e)
	}
	return ok
}

// scanXML reads elements' text, and attributes that pair a name with a value.
func scanXML(text string, add func(entry)) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Strict, decoder.CharsetReader = false, func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	path := []string{""}
	for {
		token, err := decoder.Token()
		if err != nil || len(path) > maxNesting {
			return
		}
		line, _ := decoder.InputPos()
		switch token := token.(type) {
		case xml.StartElement:
			attributes := map[string]string{}
			for _, attribute := range token.Attr {
				attributes[attribute.Name.Local] = attribute.Value
			}
			name := cmp.Or(attributes["name"], attributes["key"], token.Name.Local)
			if value := cmp.Or(attributes["value"], attributes["connectionString"], attributes["url"]); value != "" {
				e := newEntry(path[len(path)-1:], name, withReferences(value), line)
				e.yields = token.Name.Local == "env" && attributes["force"] != "true" // PHPUnit's
				add(e)
			}
			path = append(path, name)
		case xml.EndElement:
			path = path[:max(len(path)-1, 1)]
		case xml.CharData:
			if value := strings.TrimSpace(string(token)); value != "" {
				add(newEntry(path[:len(path)-1], path[len(path)-1], withReferences(value), line))
			}
		}
	}
}
