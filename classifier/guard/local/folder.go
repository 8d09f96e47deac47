package local

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"prodgate/envdetect/git"
)

// A worth is what a name or a place says of content, before git is asked.
type worth uint8

const (
	ordinary worth = iota
	// scratch, such as a log or a lock file, may go unasked but is backed up.
	scratch
	// temporary needs no backup, but a repository inside it is not temporary.
	temporary
	// generated can be made again, and is never looked into.
	generated
)

// A folder is a place on disk, with all that follows from the folders above it.
type folder struct {
	path  string // with no symbolic links
	worth worth
	repo  *git.Repo
	head  git.Commit
	rel   string // in repo
	// inGitDir marks a .git folder and those below it.
	inGitDir bool
}

// folder returns the folder at an absolute path, which need not exist.
func (d *Disk) folder(dir string) *folder {
	found, ok := d.folders[dir]
	if ok {
		return found
	}
	if above := filepath.Dir(dir); above == dir {
		found = &folder{path: dir}
	} else if info, err := os.Lstat(dir); err == nil && info.Mode()&fs.ModeSymlink != 0 && resolved(dir) != dir {
		found = d.folder(resolved(dir))
	} else {
		found = d.enter(d.folder(above), filepath.Base(dir), exists(filepath.Join(dir, ".git")))
	}
	if d.folders == nil {
		d.folders = map[string]*folder{}
	}
	d.folders[dir] = found
	return found
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// holdsAny reports whether a folder has any of files, where "*.x" is any name that ends so.
func holdsAny(dir string, files []string) bool {
	listing := sync.OnceValues(func() ([]fs.DirEntry, error) { return list(dir) })
	return slices.ContainsFunc(files, func(file string) bool {
		ending, wild := strings.CutPrefix(file, "*")
		if !wild {
			return exists(filepath.Join(dir, file))
		}
		entries, _ := listing()
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return strings.HasSuffix(entry.Name(), ending) })
	})
}

// enter returns the folder of that name inside parent.
func (d *Disk) enter(parent *folder, name string, hasGit bool) *folder {
	f := &folder{path: filepath.Join(parent.path, name), worth: parent.worth, inGitDir: parent.inGitDir || name == ".git"}
	if name != ".git" {
		f.repo, f.head, f.rel = parent.repo, parent.head, path.Join(parent.rel, name)
	}
	marks := d.landmarks()
	if hasGit {
		if repo := git.At(d.inv.View, f.path); repo != nil {
			f.repo, f.head, f.rel, f.worth = repo, repo.Head(), "", ordinary
			return f
		}
	}
	switch {
	case slices.Contains(marks.homes, f.path):
		f.worth = ordinary
	case slices.Contains(marks.temporary, f.path):
		f.worth = temporary
	case slices.Contains(marks.projects, f.path):
		f.worth = ordinary
	case f.worth < temporary:
		f.worth = max(f.worth, d.worthOfFolder(parent, name))
	}
	return f
}

func (d *Disk) worthOfFolder(parent *folder, name string) worth {
	dir, rel, marks := filepath.Join(parent.path, name), path.Join(parent.rel, name), d.landmarks()
	isHomeCache := func(home string) bool {
		return len(dir) > len(home) && Within(dir, home) && slices.Contains(homeCaches, filepath.ToSlash(dir[len(home)+1:]))
	}
	if IsToolFolder(name) || slices.Contains(systemCaches, dir) || slices.Contains(marks.caches, dir) || slices.ContainsFunc(marks.homes, isHomeCache) {
		return generated
	}
	if parent.inGitDir && slices.Contains(gitScratchFolders, name) {
		return scratch
	}
	isBuild, isScratch := isBuildFolder(name), slices.Contains(scratchFolders, name)
	claimants, isTools := claimedFolders[name], slices.Contains(toolSubfolders, filepath.Base(parent.path)+"/"+name)
	if !isBuild && !isScratch && !isTools && claimants == nil && !isIgnoredBuildFolder(name) || slices.Contains(marks.homes, parent.path) {
		return ordinary
	}
	// A folder inside an ignored one, such as data/out, is not ignored for its own name.
	ignored := parent.repo != nil && parent.repo.Ignored(rel, true) && !parent.repo.Ignored(parent.rel, true)
	switch {
	case parent.repo != nil && parent.head.HasContent(rel):
	case isTools:
		return generated
	case isScratch && parent.repo != nil:
		return scratch
	case ignored, isBuild && holdsAny(parent.path, manifests), holdsAny(parent.path, claimants):
		return generated
	}
	return ordinary
}
