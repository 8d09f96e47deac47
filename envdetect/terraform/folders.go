package terraform

import (
	"path/filepath"
	"slices"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Backend is the remote state of one of a project's root modules.
type Backend struct {
	// Dir is the module's folder, and Address the state as terraform_backends lists it.
	Dir, Address string
}

// maxFolders bounds a search of a project's folders.
const maxFolders = 2000

const tooManyFolders = "there are more folders below than can be read in time"

// walkFolders calls visit with each folder at or below dir that is not hidden
// or vendored, and its files, until that returns false. It reports whether it reached them all.
func walkFolders(v view.View, dir string, visit func(dir string, files []string) bool) bool {
	queue := []string{v.Abs(dir)}
	for i := 0; i < len(queue); i++ {
		if i == maxFolders {
			return false
		}
		entries, _ := v.ReadDir(queue[i])
		var files []string
		for _, entry := range entries {
			switch name := entry.Name(); {
			case !entry.IsDir():
				files = append(files, name)
			case !strings.HasPrefix(name, ".") && name != "node_modules" && name != "vendor":
				queue = append(queue, filepath.Join(queue[i], name))
			}
		}
		if !visit(queue[i], files) {
			return false
		}
	}
	return true
}

// Backends lists the remote states of the modules at or below dir.
func Backends(s envdetect.Scene, dir string) []Backend {
	var all []Backend
	walkFolders(s.View, dir, func(dir string, files []string) bool {
		var r *root
		switch inside := s.In(s.View.Chdir(dir)); {
		case slices.Contains(files, unitFile):
			r = openUnit(inside, Terragrunt{})
		case configFiles(files, true) != nil:
			r = open(inside, Run{Tofu: true})
		default:
			return s.Context.Err() == nil
		}
		if t := r.stateTarget(); len(t.Clues) > 0 && t.Clues[0].Kind == target.TerraformBackend && view.Known(t.Clues[0].Value) {
			all = append(all, Backend{dir, t.Clues[0].Value})
		}
		return s.Context.Err() == nil
	})
	return all
}

// IsModule reports whether the working folder holds configuration.
func IsModule(v view.View) bool { return configFiles(namesIn(v, v.Dir()), true) != nil }
