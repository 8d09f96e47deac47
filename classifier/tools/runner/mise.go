package runner

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
)

// miseFiles are the names of a folder's configuration, weakest first and without ".toml".
var miseFiles = []string{".config/mise/config", ".config/mise", ".mise/config", "mise/config", "mise", ".mise"}

// WithMise returns v with the variables that mise gives a command in its folder.
// environments, separated by commas, are as for --env.
func WithMise(v view.View, environments string) view.View {
	named := strings.FieldsFunc(cmp.Or(environments, v.Getenv("MISE_ENV")), func(r rune) bool { return r == ',' })
	if !view.Known(v.Dir() + strings.Join(named, "")) {
		return v.WithUnreadVariables("mise's configuration cannot be found")
	}
	suffixes := []string{".toml", ".local.toml"}
	for _, layer := range []string{".toml", ".local.toml"} {
		for _, name := range named {
			suffixes = append(suffixes, "."+name+layer)
		}
	}
	global := cmp.Or(v.Getenv("MISE_CONFIG_DIR"), v.ConfigHome("mise"))
	for _, suffix := range suffixes {
		v = withMiseFile(v, v.Home(), filepath.Join(global, "config"+suffix))
	}
	for _, dir := range slices.Backward(slices.Collect(upFrom(v.Dir()))) {
		for _, suffix := range suffixes {
			for _, name := range miseFiles {
				v = withMiseFile(v, dir, filepath.Join(dir, name+suffix))
			}
		}
	}
	return v
}

// withMiseFile applies a file whose paths are from the folder root.
func withMiseFile(v view.View, root, path string) view.View {
	settings, err := tomlTable.Load(v, path)
	if view.Absent(err) {
		return v
	} else if err != nil {
		return v.WithUnreadVariables(v.Short(path) + " cannot be read")
	}
	layers, several := settings["env"].([]any)
	if !several {
		layers = []any{settings["env"]}
	}
	dir := v.Dir()
	for _, variables := range layers {
		v = withSettings(v.Chdir(root), table{"env": variables, "env_file": settings["env_file"]})
	}
	return v.Chdir(dir)
}

// miseTaskFolders hold the tasks that are scripts. A colon in a task's name stands for a folder.
var miseTaskFolders = []string{"mise-tasks", ".mise-tasks", ".mise/tasks", ".config/mise/tasks", "mise/tasks"}

// miseFileTask returns the nearest such task as mise.toml would give it, or nil.
func miseFileTask(v view.View, name string) any {
	for root := range upFrom(v.Dir()) {
		for _, folder := range miseTaskFolders {
			if !view.Known(v.Dir()+name) || !v.IsDir(filepath.Join(root, folder)) {
				continue
			}
			stem := filepath.Join(root, folder, strings.ReplaceAll(name, ":", "/"))
			files := slices.Concat([]string{stem, stem + "/_default"}, v.Glob(stem+".*"))
			if at := slices.IndexFunc(files, v.IsFile); at >= 0 {
				return overlay(table{"dir": root}, miseHeader(v.Text(files[at])), table{"run": shellword.Quote(files[at])})
			}
		}
	}
	return nil
}

// miseHeader returns the settings in a script's "#MISE" comments.
func miseHeader(script string) table {
	settings := table{}
	for line := range strings.Lines(script) {
		mark, setting, _ := strings.Cut(strings.TrimLeft(line, "#/ "), " ")
		if strings.EqualFold(strings.Trim(mark, "[]"), "mise") && strings.IndexAny(line, "#/") == 0 {
			_ = toml.Unmarshal([]byte(setting), &settings) // any other such comment is prose
		}
	}
	if strings.Contains(textAt(settings, "dir"), "{{") {
		settings["dir"] = view.Unknown
	}
	return settings
}
