package runner

import (
	"encoding/json"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// A manifest is a package.json.
type manifest struct {
	path, name string
	scripts    map[string]effect.Script
	// variables are those that its scripts are given.
	variables map[string]string
	// members are the patterns of its workspaces.
	members []string
	// needs names the packages that it depends on.
	needs []string
}

var manifestFile = view.Format[manifest]{Growth: 2, Parse: func(path, text string) (manifest, error) {
	m := manifest{path: path, scripts: map[string]effect.Script{}}
	if !gjson.Valid(text) {
		return m, json.Unmarshal([]byte(text), &struct{}{})
	}
	m.name = gjson.Get(text, "name").Str
	m.variables = map[string]string{"npm_package_name": m.name, "npm_package_version": gjson.Get(text, "version").Str}
	for name, value := range gjson.Get(text, "config").ForEach {
		m.variables["npm_package_config_"+name.Str] = value.String()
	}
	line, offset := 1, 0
	for name, script := range gjson.Get(text, "scripts").ForEach {
		end := max(script.Index, offset)
		line, offset = line+strings.Count(text[offset:end], "\n"), end
		m.scripts[name.Str] = effect.Script{Text: script.Str, File: path, Line: line}
	}
	for _, member := range slices.Concat(gjson.Get(text, "workspaces").Array(), gjson.Get(text, "workspaces.packages").Array()) {
		m.members = append(m.members, member.Str)
	}
	for _, group := range gjson.GetMany(text, "dependencies", "devDependencies") {
		for name := range group.ForEach {
			m.needs = append(m.needs, name.Str)
		}
	}
	return m, nil
}}

func manifestAt(c *tool.Call, v view.View) (manifest, error) {
	path := v.FindUp("package.json")
	if path == "" {
		return manifest{}, fs.ErrNotExist
	}
	if found, err := manifestFile.Load(v, path); err == nil {
		found.path = path // and not that of the original, if this one is mounted or copied
		return found, nil
	}
	return manifestFile.Load(undoUnreadEdit(c, v, "package.json"), path)
}

func (m manifest) dir() string     { return filepath.Dir(m.path) }
func (m manifest) names() []string { return slices.Sorted(maps.Keys(m.scripts)) }
