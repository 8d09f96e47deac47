package local

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"prodgate/classifier/lexicon"
	"prodgate/envdetect/git"
	"prodgate/envdetect/view"
)

// A worth is what a name or a place says of content, before git is asked.
type worth uint8

const (
	ordinary worth = iota
	// scratch, such as a log or a lock file, may go unasked but is backed up.
	scratch
	// seemsBuilt, such as an ignored lib, is scratch except for the source and data in it.
	seemsBuilt
	// likelyBuilt has one sign of build output. Its data needs a backup, and the rest gets one if it is small.
	likelyBuilt
	// built is build output. Only the source and data in it are backed up.
	built
	// temporary needs no backup, but a repository inside it is not temporary.
	temporary
	// generated can be made again, and only its top is looked at.
	generated
)

func (w worth) isBuilt() bool { return w == likelyBuilt || w == built }

// A folder is a place on disk, with all that follows from the folders above it.
type folder struct {
	disk  view.Disk
	path  string // with no symbolic links
	worth worth
	repo  *git.Repo
	head  git.Commit
	rel   string // in repo
	// inGitDir marks a .git folder and those below it.
	inGitDir bool
	// isTop marks the outermost folder that is generated, where a person may have left a file.
	isTop bool
}

// folder returns the folder at an absolute path, which need not exist.
func (d *Disk) folder(dir string) *folder {
	found, ok := d.folders[dir]
	if ok {
		return found
	}
	disk := d.now()
	if above := filepath.Dir(dir); above == dir {
		found = &folder{disk: disk, path: dir}
	} else if info, err := disk.Lstat(dir); err == nil && info.Mode()&fs.ModeSymlink != 0 && disk.Resolve(dir) != dir {
		found = d.folder(disk.Resolve(dir))
	} else {
		found = d.enter(d.folder(above), filepath.Base(dir), disk.Has(filepath.Join(dir, ".git")))
	}
	if d.folders == nil {
		d.folders = map[string]*folder{}
	}
	d.folders[dir] = found
	return found
}

// list returns the entries unsorted, which is quicker than os.ReadDir.
func (f *folder) list() ([]fs.DirEntry, error) {
	f.disk.Watch(f.path)
	file, err := os.Open(f.path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return file.ReadDir(-1)
}

// holdsAny reports whether the folder has any of files, where "*.x" is any name that ends so.
func (f *folder) holdsAny(files lexicon.Set) bool {
	listing := sync.OnceValues(f.list)
	return slices.ContainsFunc(strings.Fields(string(files)), func(file string) bool {
		ending, wild := strings.CutPrefix(file, "*")
		if !wild {
			return f.disk.Has(filepath.Join(f.path, file))
		}
		entries, _ := listing() // what is not seen makes nothing disposable
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return strings.HasSuffix(entry.Name(), ending) })
	})
}

// enter returns the folder of that name inside parent.
func (d *Disk) enter(parent *folder, name string, hasGit bool) *folder {
	f := &folder{disk: parent.disk, path: filepath.Join(parent.path, name), worth: parent.worth}
	f.inGitDir = parent.inGitDir || name == ".git"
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
		f.isTop = f.worth == generated && !parent.worth.isBuilt()
	}
	return f
}

// worthOfFolder returns what the name and the place of a folder say of it. Nothing committed is disposable.
func (d *Disk) worthOfFolder(parent *folder, name string) worth {
	dir, marks := filepath.Join(parent.path, name), d.landmarks()
	isHomeCache := func(home string) bool {
		return len(dir) > len(home) && Within(dir, home) && homeCaches.Has(filepath.ToSlash(dir[len(home)+1:]))
	}
	if slices.Contains(systemCaches, dir) || slices.Contains(marks.caches, dir) || slices.ContainsFunc(marks.homes, isHomeCache) {
		return generated
	}
	claimed := parent.claimedWorth(name)
	if claimed.isBuilt() && packageFolders.Has(name) {
		claimed = generated
	}
	if claimed == ordinary || claimed != generated && slices.Contains(marks.homes, parent.path) || parent.holdsCommitted(name) {
		return ordinary
	}
	return claimed
}

// claimedWorth returns what the name of a folder inside f says of it, with the ignore rules and the files beside it.
func (f *folder) claimedWorth(name string) worth {
	// A folder inside an ignored one, such as data/out, is not ignored for its own name.
	ignored := func() bool {
		return f.repo != nil && f.repo.Ignored(path.Join(f.rel, name), true) && !f.repo.Ignored(f.rel, true)
	}
	switch {
	case sharedToolFolders.Has(name):
		return built
	case isToolFolder(name), toolSubfolders.Has(filepath.Base(f.path) + "/" + name):
		return generated
	case f.inGitDir && gitScratchFolders.Has(name), f.repo != nil && scratchFolders.Has(name):
		return scratch
	case f.holdsAny(claimedFolders[name]), environmentFolders.Has(name) && f.holdsAny("pyvenv.cfg"):
		return built
	case (isBuildFolder(name) || isIgnoredBuildFolder(name)) && ignored():
		if f.holdsAny(manifests) {
			return built
		}
		return likelyBuilt
	case isBuildFolder(name) && f.holdsAny(manifests):
		return likelyBuilt
	case ambiguousFolders.Has(name) && ignored():
		return seemsBuilt
	}
	return ordinary
}

// holdsCommitted reports whether git has content in the folder of that name inside f.
func (f *folder) holdsCommitted(name string) bool {
	return f.repo != nil && f.head.HasContent(path.Join(f.rel, name))
}

// markedWorth returns what a file inside a folder says of all of it.
func markedWorth(holds func(name string) bool) worth {
	switch {
	case holds("CACHEDIR.TAG") && !holds("pyvenv.cfg"): // an environment may have been made in a project's own folder
		return generated
	case holds("CMakeCache.txt") && !holds("CMakeLists.txt"):
		return built
	}
	return ordinary
}

// IsGenerated reports whether a folder is a tool's own, such as node_modules, and so not worth looking into.
func (d *Disk) IsGenerated(dir string) bool {
	if !isToolFolder(filepath.Base(dir)) {
		return false
	}
	return d.inv.View.Remote() != nil || d.folder(d.inv.View.Abs(dir)).worth >= temporary
}
