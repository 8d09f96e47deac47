package iac

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var (
	tomlSettings = view.Decoded[map[string]any](toml.Unmarshal)
	yamlSettings = view.Decoded[map[string]any](func(text []byte, into any) error {
		if json.Valid(text) { // YAML takes neither a repeated key nor each of JSON's escapes
			return json.Unmarshal(text, into)
		}
		return yaml.Unmarshal(text, into)
	})
)

// A settings is a tool's own file, as one call sees it.
type settings struct {
	call   *tool.Call
	file   string
	values map[string]any
	err    error
}

// loadSettings decodes the file that is named, or else the first of the usual ones: TOML, or else YAML or JSON.
func loadSettings(c *tool.Call, named string, usual ...string) settings {
	s, format := settings{call: c, file: cmp.Or(named, c.View.FirstFile(usual...))}, yamlSettings
	if strings.HasSuffix(s.file, ".toml") {
		format = tomlSettings
	}
	s.values, s.err = format.Load(c.View, s.file)
	return s
}

// at returns the string at a path of keys, if there is one.
func (s settings) at(keys ...string) envdetect.Setting {
	var value any = s.values
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	text, _ := value.(string)
	return envdetect.Setting{Value: text, Source: s.call.View.Short(s.file)}
}

// unlessUnread casts doubt on t if the file is there, but could not be read.
func (s settings) unlessUnread(t target.Target) target.Target {
	if s.err != nil && s.call.View.IsFile(s.file) {
		t.Doubt = s.call.View.Short(s.file) + " cannot be read (it is malformed or too large), and may point this elsewhere"
	}
	return t
}
