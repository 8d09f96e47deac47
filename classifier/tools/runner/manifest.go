package runner

import (
	"encoding/json"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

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

var (
	manifestFile = view.Format[manifest]{Growth: 2, Parse: func(path, text string) (manifest, error) {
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
	pnpmWorkspace = view.Decoded[struct{ Packages []string }](yaml.Unmarshal)
)

func manifestAt(c *tool.Call, v view.View) (manifest, error) {
	if path := v.FindUp("package.json"); path != "" {
		found, err := manifestFile.Load(v, path)
		if err != nil {
			return manifestFile.Load(undoUnreadEdit(c, v, "package.json"), path)
		}
		return found, nil
	}
	return manifest{}, fs.ErrNotExist
}

func (m manifest) names() []string { return slices.Sorted(maps.Keys(m.scripts)) }

// workspaces returns the folders of the packages that selectors pick by name, path or pattern.
func workspaces(v view.View, selectors []string) (dirs []string) {
	for _, found := range members(v) {
		if slices.ContainsFunc(selectors, func(selector string) bool { return found.isPickedBy(v, selector) }) {
			dirs = append(dirs, filepath.Dir(found.path))
		}
	}
	return dirs
}

var memberLists view.Memo[[]manifest]

// members returns the manifests of the packages in the workspace at or above the working folder.
func members(v view.View) []manifest {
	return memberLists.Get(v, nil, func() []manifest { return findMembers(v) })
}

func findMembers(v view.View) (all []manifest) {
	root, patterns := v.Dir(), []string(nil)
	for ; ; root = filepath.Dir(root) {
		own, _ := manifestFile.Load(v, filepath.Join(root, "package.json"))
		listed, _ := pnpmWorkspace.Load(v, filepath.Join(root, "pnpm-workspace.yaml"))
		patterns = slices.Concat(own.members, listed.Packages)
		if len(patterns) > 0 || root == filepath.Dir(root) {
			break
		}
	}
	for _, pattern := range patterns {
		for _, dir := range v.Glob(filepath.Join(root, strings.ReplaceAll(pattern, "**", "*"))) {
			path := filepath.Join(dir, "package.json")
			if found, err := manifestFile.Load(v, path); err == nil {
				found.path = path // and not that of the file which the line may have copied here
				all = append(all, found)
			}
		}
	}
	return all
}

// isPickedBy takes a selector that cannot be worked out, such as one by git's changes, to pick every package.
func (m manifest) isPickedBy(v view.View, selector string) bool {
	selector = strings.Trim(strings.ReplaceAll(selector, "...", ""), "^{}")
	byName, _ := doublestar.Match(selector, m.name)
	byPath, _ := doublestar.PathMatch(v.Abs(selector), filepath.Dir(m.path))
	return byName || byPath || selector == "*" || selector == filepath.Base(m.name) || strings.ContainsAny(selector, "![") || !view.Known(selector)
}
