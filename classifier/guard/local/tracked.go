package local

import (
	"path/filepath"
	"slices"
	"strings"

	"prodgate/envdetect/envmap"
	"prodgate/envdetect/git"
)

// addTracked surveys a folder by git's index, if that has files in it, and so looks
// closely only at what is untracked, changed or a map.
func (s *survey) addTracked(f *folder) bool {
	if f.rel != "" && !f.head.HasFolder(f.rel) {
		return false
	}
	staged, _ := f.repo.Index()
	if staged = staged.Below(f.rel); len(staged) == 0 {
		return false
	}
	suspects := f.repo.Strays(f.rel, staged, git.Pathspec{})
	if slices.Contains(suspects, f.rel) {
		return false
	}
	for _, entry := range staged {
		if isMap(entry.Path) {
			suspects = append(suspects, entry.Path)
		}
	}
	s.addPaths(f.repo, suspects)
	if s.guess != nil && s.guess.suffix != "" {
		staged = slices.DeleteFunc(slices.Clone(staged), func(entry git.Staged) bool { return !s.guess.admits(f.repo.Abs(entry.Path)) })
	}
	if s.compared += len(staged); s.hasty && len(s.lost) > 0 && s.compared > maxComparedPastLoss {
		s.cutShort = true
	} else {
		s.addPaths(f.repo, slices.DeleteFunc(f.repo.Changed(staged, true), isMap))
	}
	return true
}

func isMap(rel string) bool { return strings.HasSuffix(rel, envmap.FileName) }

func (s *survey) addPaths(repo *git.Repo, rels []string) {
	for _, rel := range rels {
		if s.full() || !s.walk.Spend(1) {
			return
		}
		path := repo.Abs(rel)
		if info, err := s.now().Lstat(path); err == nil {
			s.addEntry(s.folder(filepath.Dir(path)), filepath.Base(path), info.Mode().Type())
		} else {
			s.addUnseen(path, err)
		}
	}
}

// differs reports whether a file is not as it was committed.
func (s *survey) differs(repo *git.Repo, committed git.Version) bool {
	// The first few files are quicker to read than a large repository's index is.
	const few = 32
	if s.compared++; s.compared <= few {
		return repo.Compare(committed, nil) == git.Different && !repo.Converted(committed)
	}
	staged, _ := repo.Index() // without it, every file is read
	return repo.Compare(committed, staged) == git.Different
}
