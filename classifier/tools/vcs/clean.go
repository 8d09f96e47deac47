package vcs

import (
	"path"
	"slices"

	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
	"prodgate/envdetect/git"
	"prodgate/envdetect/view"
)

// A cleaning is a choice of untracked files, as git clean makes it.
type cleaning struct {
	git.Selection
	// folders takes in untracked folders, and repositories those with a repository of their own.
	folders, repositories bool
	// byFile lists the files of a folder even if all of them are chosen.
	byFile   bool
	excluded []string
}

func (g *command) clean() {
	if g.Has("--dry-run") {
		return
	}
	if !g.forced() && !g.Has("-i", "--interactive") && configOf(g.git, g.repo).Bool("clean.requireForce", true) {
		return
	}
	forces := slices.DeleteFunc(slices.Clone(g.Options), func(o tool.Option) bool { return o.Name != "-f" && o.Name != "--force" })
	local.Of(g.Call).Delete(true, g.untracked(cleaning{
		Selection: git.Selection{Paths: g.pathsHere(), Untracked: !g.Has("-X"), Ignored: g.Has("-x", "-X")},
		folders:   g.Has("-d") || len(g.Operands) > 0, repositories: len(forces) > 1, excluded: g.Values("-e", "--exclude"),
	})...)
}

// untracked returns the absolute paths of the chosen files, or of a folder in place of all that it holds.
func (g *command) untracked(choice cleaning) []string {
	s := sweep{command: g, cleaning: choice, disk: local.Of(g.Call), staged: g.index(), isExcluded: git.Excluding(choice.excluded)}
	if g.Verb == "clean" {
		s.added = g.repo.Added()
	}
	s.untidy = map[string]bool{}
	for _, stray := range g.repo.Strays("", s.staged, choice.Paths) {
		for dir := stray; dir != "." && !s.untidy[dir]; dir = path.Dir(dir) {
			s.untidy[dir] = true
		}
	}
	paths, _ := s.folder("")
	return paths
}

type sweep struct {
	*command
	cleaning
	disk       *local.Disk
	staged     git.Index
	added      []git.Selection
	isExcluded func(rel string, isFolder bool) bool
	// untidy holds the folders that have anything untracked below them on disk.
	untidy map[string]bool
}

// mayHoldUntracked reports whether a tracked folder is untidy, or the line has changed it.
func (s *sweep) mayHoldUntracked(rel string) bool {
	dir := s.repo.Abs(rel)
	info, _ := s.View.Lstat(dir)
	return s.untidy[rel] || info.OnDisk != dir || len(s.View.ChangedBelow(dir)) > 0
}

// folder returns what is chosen inside a folder, and whether that is all of it.
func (s *sweep) folder(dir string) (paths []string, all bool) {
	entries, err := s.View.ReadDir(s.repo.Abs(dir))
	if err != nil && !view.Absent(err) {
		return []string{s.repo.Abs(dir)}, false // anything in it may be chosen
	}
	all = true
	for _, entry := range entries {
		rel := path.Join(dir, entry.Name())
		if _, tracked := s.staged.File(rel); tracked || entry.Name() == ".git" {
			all = false
			continue
		}
		if !s.Walk.Spend(1) {
			return nil, false
		}
		var inside []string
		var whole bool
		if entry.IsDir() {
			inside, whole = s.subfolder(rel)
		} else {
			whole = s.Paths.Matches(rel) && s.takes(rel, false) && !s.repo.Selects(s.added, rel)
		}
		if whole && (inside == nil || !s.byFile) {
			inside = []string{s.repo.Abs(rel)}
		}
		paths, all = append(paths, inside...), all && whole
	}
	return paths, all && len(entries) > 0
}

func (s *sweep) subfolder(rel string) (paths []string, all bool) {
	switch {
	case !s.Paths.Reaches(rel):
		return nil, false
	case len(s.staged.Below(rel)) > 0:
		if s.mayHoldUntracked(rel) {
			paths, _ = s.folder(rel)
		}
		return paths, false
	case s.disk.IsGenerated(s.repo.Abs(rel)):
		return nil, s.folders && s.Paths.Matches(rel) && s.takes(rel, true)
	case git.At(s.View, s.repo.Abs(rel)) != nil:
		return nil, s.repositories && s.folders && s.Paths.Matches(rel) && s.takes(rel, true)
	case !s.repo.Ignored(rel, true) && !s.isExcluded(rel, true):
		// Without -d, -X still takes the ignored files in an untracked folder.
		if s.folders || !s.Untracked {
			return s.folder(rel)
		}
		return nil, false
	case !s.folders || !s.takes(rel, true):
		return nil, false
	case !s.Untracked, s.Paths.Matches(rel) && s.excluded == nil:
		// With -X, git takes the whole of an ignored folder for any path inside it.
		return nil, true
	}
	return s.folder(rel)
}

// takes reports whether an untracked path is of the kind that is chosen.
func (s *sweep) takes(rel string, isFolder bool) bool {
	if s.isExcluded(rel, isFolder) {
		return !s.Untracked
	}
	if s.repo.Ignored(rel, isFolder) {
		return s.Ignored
	}
	return s.Untracked
}
