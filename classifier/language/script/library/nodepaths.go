package library

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/envdetect/view"
)

var (
	tsconfigFile = view.Decoded[struct {
		CompilerOptions struct {
			BaseURL string
			Paths   map[string][]string
		}
	}](view.UnmarshalJSONC)
	packageFile = view.Decoded[struct{ Dependencies, DevDependencies map[string]string }](json.Unmarshal)
)

// aliasedStems returns where the project may keep a module that the file in v's folder imports by a bare name.
func aliasedStems(v view.View, name string) (stems []string) {
	if path := v.FindUp("tsconfig.json", "jsconfig.json"); path != "" {
		config, _ := tsconfigFile.Load(v, path)
		options := config.CompilerOptions
		for _, pattern := range slices.Backward(slices.Sorted(maps.Keys(options.Paths))) { // the longer of two prefixes first
			prefix, isWild := strings.CutSuffix(pattern, "*")
			if rest, ok := strings.CutPrefix(name, prefix); ok && (isWild || rest == "") {
				for _, target := range options.Paths[pattern] {
					stems = append(stems, filepath.Join(filepath.Dir(path), options.BaseURL, strings.Replace(target, "*", rest, 1)))
				}
			}
		}
	}
	// Bundlers and loaders have settings of their own, which nearly always start from one of these.
	root := v.Dir()
	if manifest := v.FindUp("package.json"); manifest != "" {
		root = filepath.Dir(manifest)
	}
	name = strings.TrimLeft(strings.TrimPrefix(name, "@/"), "~#/")
	return append(stems, filepath.Join(root, "src", name), filepath.Join(root, name))
}

// dependencyOn returns the version at which the nearest package.json lists the package of a module, or "".
func dependencyOn(v view.View, module string) string {
	manifest, _ := packageFile.Load(v, v.FindUp("package.json"))
	parts := strings.SplitN(module, "/", 3)
	name := parts[0]
	if strings.HasPrefix(name, "@") && len(parts) > 1 {
		name += "/" + parts[1]
	}
	return manifest.Dependencies[name] + manifest.DevDependencies[name]
}
