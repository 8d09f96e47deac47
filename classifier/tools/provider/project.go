package provider

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// TOMLKey returns the format of a TOML file of which one top-level string matters.
func TOMLKey(key string) *view.Format[string] {
	return &view.Format[string]{Parse: func(_, text string) (string, error) {
		var config map[string]any
		err := toml.Unmarshal([]byte(text), &config)
		value, _ := config[key].(string)
		return value, err
	}}
}

// JSONKey returns a value from the nearest JSON file of that name at or above v's folder.
func JSONKey(v view.View, file, key string) envdetect.Setting {
	text, _ := v.ReadFile(v.FindUp(file))
	return envdetect.Setting{Value: gjson.Get(text, key).String(), Source: file}
}

// InstalledMajor returns the major version of an npm package in the project, or 0 if it has none.
func InstalledMajor(c *tool.Call, name string) int {
	major, _, _ := strings.Cut(JSONKey(c.View, "node_modules/"+name+"/package.json", "version").Value, ".")
	number, _ := strconv.Atoi(major)
	return number
}

// WithSecretsOf returns the call's view once the tool has set the variables that it keeps for an environment.
func WithSecretsOf(c *tool.Call, environment envdetect.Setting) view.View {
	clue := target.Clue{Kind: target.Stage, Value: environment.Value, Source: c.Name + " " + environment.Source}
	return c.View.WithUnreadSet(c.Name+" sets variables that cannot be read", clue)
}

// Switch judges pointing a tool at another context or project. With none named, the tool prompts for it.
func Switch(c *tool.Call, program, name string) {
	c.View = switchedFact.Set(c.View, program, cmp.Or(name, view.Unknown))
	c.Emit(effect.Effect{Impact: tool.Read, Does: "points " + program + " at another target", Switches: true})
}

// Switched returns what an earlier part of the line pointed a tool at, if anything.
func Switched(c *tool.Call, program string) envdetect.Setting {
	name, _ := switchedFact.Get(c.View, program)
	return envdetect.Setting{Value: name, Source: "chosen earlier in this line"}
}

var switchedFact = view.TextFact("project that a program has switched to")
