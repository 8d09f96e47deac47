package agent

import (
	"path/filepath"
	"strings"

	"prodgate/envdetect/view"
)

var listings view.Memo[[]string]

// list returns the sorted names in a folder, usually for one stat. Nobody may change them.
func list(v view.View, dir string) []string {
	if !v.IsDir(dir) {
		return nil
	}
	return listings.Get(v, dir, func() (names []string) {
		entries, _ := v.ReadDir(dir) // the agent's shell cannot load what cannot be listed
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return names
	})
}

// jsonFiles returns the paths of the JSON files in a folder, in order.
func jsonFiles(v view.View, dir string) []string {
	var files []string
	for _, name := range list(v, dir) {
		if strings.HasSuffix(name, ".json") {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files
}
