package runner

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"prodgate/classifier/lexicon"
	"prodgate/envdetect/view"
)

// A workspace is the packages that one package.json or pnpm-workspace.yaml lists. Without one, it is empty.
type workspace struct {
	root    manifest
	members []manifest
}

var (
	workspaces    view.Memo[workspace]
	pnpmWorkspace = view.Decoded[struct{ Packages []string }](yaml.Unmarshal)
)

// workspaceAt returns the one at or above v's folder.
func workspaceAt(v view.View) workspace {
	return workspaces.Get(v, nil, func() workspace {
		for dir := range upFrom(v.Dir()) {
			root, _ := manifestIn(v, dir)
			listed, _ := pnpmWorkspace.Load(v, filepath.Join(dir, "pnpm-workspace.yaml"))
			if patterns := slices.Concat(root.members, listed.Packages); len(patterns) > 0 {
				return workspace{root, membersOf(v.Chdir(dir), patterns)}
			}
		}
		return workspace{}
	})
}

func manifestIn(v view.View, dir string) (manifest, error) {
	path := filepath.Join(dir, "package.json")
	found, err := manifestFile.Load(v, path)
	found.path = path // and not that of the file which the line may have copied here
	return found, err
}

func membersOf(root view.View, patterns []string) (all []manifest) {
	left := 5000 // folders to list; the walk's own budget must not depend on what is cached
	spend := func(folders int) bool {
		left -= folders
		return left > 0
	}
	for _, pattern := range patterns {
		dirs := root.Glob(strings.ReplaceAll(pattern, "**", "*"))
		if above, _, isDeep := strings.Cut(pattern, "**"); isDeep {
			for _, dir := range projectFolders(root, spend, root.Abs(above), 0, "package.json") {
				fits, _ := doublestar.PathMatch(root.Abs(pattern), dir)
				if fits && dir != root.Dir() && !slices.Contains(dirs, dir) {
					dirs = append(dirs, dir)
				}
			}
		}
		for _, dir := range dirs {
			if found, err := manifestIn(root, dir); err == nil {
				all = append(all, found)
			}
		}
	}
	return all
}

// pick returns the folders of the packages that selectors choose by name, path or pattern.
// With "..." after it, a selector adds what those need; with "..." before it, what needs them.
func (w workspace) pick(v view.View, selectors ...string) (dirs []string) {
	picked := map[string]bool{}
	for _, selector := range selectors {
		chosen := slices.DeleteFunc(slices.Clone(w.members), func(m manifest) bool { return !m.isPickedBy(v, selector) })
		if len(chosen) == 0 && w.root.path != "" && (selector == w.root.name || v.Abs(selector) == w.root.dir()) {
			dirs = append(dirs, w.root.dir())
		}
		if strings.HasPrefix(selector, "...") {
			chosen = w.spread(chosen, func(from, to manifest) bool { return to.dependsOn(from) })
		}
		if strings.HasSuffix(selector, "...") {
			chosen = w.spread(chosen, manifest.dependsOn)
		}
		for _, m := range chosen {
			picked[m.path] = true
		}
	}
	return append(dirs, w.folders(func(m manifest) bool { return picked[m.path] })...)
}

// spread adds to chosen every member that links lead to.
func (w workspace) spread(chosen []manifest, links func(from, to manifest) bool) []manifest {
	for i := 0; i < len(chosen); i++ {
		for _, next := range w.members {
			if links(chosen[i], next) && !slices.ContainsFunc(chosen, func(m manifest) bool { return m.path == next.path }) {
				chosen = append(chosen, next)
			}
		}
	}
	return chosen
}

func (w workspace) folders(wanted func(manifest) bool) (dirs []string) {
	for _, member := range w.members {
		if wanted(member) {
			dirs = append(dirs, member.dir())
		}
	}
	return dirs
}

func (m manifest) dependsOn(other manifest) bool { return slices.Contains(m.needs, other.name) }

// isPickedBy takes a selector that cannot be worked out, such as one by git's changes, to pick every package.
func (m manifest) isPickedBy(v view.View, selector string) bool {
	selector = strings.Trim(strings.ReplaceAll(selector, "...", ""), "^{}")
	if selector == "*" || selector == filepath.Base(m.name) || strings.ContainsAny(selector, "![") || !view.Known(selector) {
		return true
	}
	byName, _ := doublestar.Match(selector, m.name)
	byPath, _ := doublestar.PathMatch(v.Abs(selector), m.dir())
	return byName || byPath
}

// projectFolders returns those at or below dir that hold one of files. It does not look inside a project, but for the topmost.
func projectFolders(v view.View, spend func(int) bool, dir string, depth int, files ...string) (found []string) {
	const (
		deepest                 = 4
		notSearched lexicon.Set = "node_modules dist target vendor"
	)
	if slices.ContainsFunc(files, func(file string) bool { return v.IsFile(filepath.Join(dir, file)) }) {
		found = []string{dir}
	}
	if found != nil && depth > 0 || depth == deepest || !spend(1) {
		return found
	}
	entries, _ := v.ReadDir(dir) // a project that is not found is not read
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && name[0] != '.' && !notSearched.Has(name) {
			found = append(found, projectFolders(v, spend, filepath.Join(dir, name), depth+1, files...)...)
		}
	}
	return found
}
