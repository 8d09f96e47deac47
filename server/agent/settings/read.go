package settings

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"prodgate/envdetect/view"
	"prodgate/server/agent/settings/jsonc"
)

// Decode reads JSON or TOML.
func Decode(path string, text []byte) (settings gjson.Result, taken jsonc.Liberties, err error) {
	if filepath.Ext(path) == ".toml" {
		var tables map[string]any
		if err = toml.Unmarshal(text, &tables); err == nil {
			text, err = json.Marshal(tables)
		}
		return gjson.ParseBytes(text), taken, err
	}
	document, err := jsonc.Parse(text)
	if err != nil {
		return settings, taken, err
	}
	return gjson.Parse(document.Root().JSON()), document.Liberties(), nil
}

var format = view.Format[gjson.Result]{Parse: func(path, text string) (gjson.Result, error) {
	settings, _, err := Decode(path, []byte(text))
	return settings, err
}}

// Read returns a file's settings. One that cannot be read has none, for the agent too.
func Read(v view.View, path string) gjson.Result {
	settings, _ := format.Load(v, path)
	return settings
}

// Last returns the value at a gjson path in the last of files that has one, and that file.
func Last(v view.View, path string, files ...string) (gjson.Result, string) {
	for _, file := range slices.Backward(files) {
		if value := Read(v, file).Get(path); value.Exists() {
			return value, file
		}
	}
	return gjson.Result{}, ""
}

// SwitchedOff returns an obstacle if the setting that counts has the value off.
func (m Machine) SwitchedOff(path string, off gjson.Type, files ...string) *Obstacle {
	if value, file := Last(m.View, path, files...); value.Type == off {
		return Blocked(fmt.Sprintf("hooks are disabled: %s is %s in %s", path, value.Raw, m.View.Short(file)), "remove that setting")
	}
	return nil
}

// Listed returns an obstacle if the list at path, in any of files, has an item that disables the hook.
func (m Machine) Listed(path string, disables func(item string) bool, files ...string) *Obstacle {
	for _, file := range files {
		if slices.ContainsFunc(Read(m.View, file).Get(path).Array(), func(item gjson.Result) bool { return disables(item.Str) }) {
			return Blocked("the hook is disabled: "+path+" lists it in "+m.View.Short(file), "remove it from that list")
		}
	}
	return nil
}

// Sources gives files a scope.
func Sources(scope Scope, files ...string) []Source {
	sources := make([]Source, len(files))
	for i, file := range files {
		sources[i] = Source{file, scope}
	}
	return sources
}
