package git

import (
	"strings"

	"prodgate/envdetect/view"
)

// settings are a file's values by key, such as "remote.origin.url", up to the next
// include. What follows that overrides the included file.
type settings struct {
	values map[string][]string
	then   include
}

type include struct{ condition, path string }

// go-git's decoder gives up at forms that git takes: [branch.main], a key beside
// its section, a name in Latin-1. This follows the syntax in git-config.
var configFormat = view.Format[[]settings]{Describes: true, Parse: func(_, text string) ([]settings, error) {
	var parts []settings
	var section string
	values := map[string][]string{}
	for text = strings.TrimLeft(text, " \t\n"); text != ""; text = strings.TrimLeft(text, " \t\n") {
		if text[0] == '[' {
			section, text = cutSection(text[1:])
			continue
		}
		var line string
		if line, text = cutSetting(text); line == "" {
			continue
		}
		name, value := splitSetting(line)
		key := canonical(section + "." + name)
		values[key] = append(values[key], value)
		if condition, ok := strings.CutPrefix(section, "includeif."); (ok || section == "include") && key == section+".path" {
			parts, values = append(parts, settings{values, include{condition, value}}), map[string][]string{}
		}
	}
	return append(parts, settings{values: values}), nil
}}

// splitSetting reads "name = value". A bare name is true.
func splitSetting(line string) (name, value string) {
	name, value, assigns := strings.Cut(line, "=")
	if !assigns {
		value = "true"
	}
	return strings.TrimSpace(name), strings.TrimLeft(value, " \t")
}

// cutSection reads what follows a "[": `remote "origin"]` is "remote.origin".
func cutSection(text string) (section, rest string) {
	end := strings.IndexAny(text, `"]`)
	if end < 0 {
		return "", ""
	}
	name := strings.ToLower(strings.TrimSpace(text[:end]))
	if text[end] == ']' {
		return name, text[end+1:]
	}
	var subsection []byte
	for end++; end < len(text) && text[end] != '"'; end++ {
		if text[end] == '\\' && end+1 < len(text) {
			end++
		}
		subsection = append(subsection, text[end])
	}
	_, rest, _ = strings.Cut(text[end:], "]")
	return name + "." + string(subsection), rest
}

var escapes = map[byte]string{'n': "\n", 't': "\t", 'b': "\b", '"': `"`, '\\': `\`, '\n': ""}

// cutSetting returns the first line, with those that continue it, less its quotes, comment and trailing blanks.
func cutSetting(text string) (line, rest string) {
	var out []byte
	quoted, kept := false, 0
	for i := 0; i < len(text); i++ {
		char := text[i]
		switch {
		case char == '\n', !quoted && (char == '#' || char == ';'):
			_, rest, _ = strings.Cut(text[i:], "\n")
			return string(out[:kept]), rest
		case char == '"':
			quoted = !quoted
		case char == '\\' && i+1 < len(text):
			i++
			out = append(out, escapes[text[i]]...)
		default:
			out = append(out, char)
		}
		if quoted || char != ' ' && char != '\t' {
			kept = len(out)
		}
	}
	return string(out[:kept]), ""
}
