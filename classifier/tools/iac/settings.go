package iac

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var (
	tomlSettings = view.Decoded[map[string]any](toml.Unmarshal)
	yamlSettings = view.Decoded[map[string]any](yaml.Unmarshal)
)

// loadSettings decodes a file of TOML, or else of YAML or JSON.
func loadSettings(c *tool.Call, file string) (map[string]any, error) {
	if strings.HasSuffix(file, ".toml") {
		return tomlSettings.Load(c.View, file)
	}
	return yamlSettings.Load(c.View, file)
}

// firstFile returns the first of paths that is a file, or "".
func firstFile(c *tool.Call, paths ...string) string {
	if i := slices.IndexFunc(paths, c.View.IsFile); i >= 0 {
		return paths[i]
	}
	return ""
}

// unlessUnread casts doubt on t if a file of settings is there, but err says that it could not be read.
func unlessUnread(c *tool.Call, t target.Target, file string, err error) target.Target {
	if err != nil && c.View.IsFile(file) {
		t.Doubt = c.View.Short(file) + " cannot be read (it is malformed or too large), and may point this elsewhere"
	}
	return t
}

// textAt returns the string at a path of keys in a decoded file, or "".
func textAt(value any, keys ...string) string {
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	text, _ := value.(string)
	return text
}
