package local

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/envdetect/envmap"
)

const (
	// maxLosses is where a survey stops counting, and the most files that one change backs up.
	maxLosses = 2000
	// MaxBackupSize is the largest file that is backed up, and maxBackupTotal the most for one change.
	MaxBackupSize  = 64 << 20
	maxBackupTotal = 256 << 20
	// maxTemporaryDepth is how far inside a temporary folder repositories are sought.
	maxTemporaryDepth = 3
	// maxComparedPastLoss is how many committed files are compared just to complete a preview.
	maxComparedPastLoss = 20_000
	// entriesPerStep is how many of a folder's entries cost about one simple command.
	entriesPerStep = 16
)

// A reason is why there is no other copy of something.
type reason uint8

const (
	untracked reason = iota
	modified
	ignored
	unversioned
	gitsOwn
	history
	unreadable
)

// A finding is a file that git cannot give back.
type finding struct {
	path string // on disk
	size int64
	why  reason
	// named is the path in the command that led to it.
	named string
}

// A survey finds out what some paths hold that exists nowhere else.
type survey struct {
	*Disk
	// lost are the only copies. spare are only copies too, but may go once backed up.
	lost, spare []finding
	maps        []string
	// found reports that any of the paths exists.
	found bool
	// A hasty survey is for a deletion, which one loss decides. It may then be cutShort.
	hasty, cutShort bool

	// named is the path in the command that is being looked at.
	named string
	// compared counts the committed files that have come up.
	compared int
}

// survey looks at absolute paths as they are at this point of the line.
func (d *Disk) survey(paths ...string) *survey { return (&survey{Disk: d}).of(paths) }

func (s *survey) of(paths []string) *survey {
	for _, s.named = range paths {
		s.add(s.named)
	}
	return s
}

func (s *survey) full() bool { return len(s.lost) > maxLosses }

func (s *survey) add(name string) {
	v := s.inv.View
	info, err := v.Lstat(name)
	if err != nil || s.full() {
		return
	}
	s.found = true
	if info.Mode.IsDir() && len(v.ChangedBelow(name)) > 0 && s.folder(name).worth != generated {
		entries, _ := v.ReadDir(name)
		for _, entry := range entries {
			if s.walk.Spend(1) {
				s.add(filepath.Join(name, entry.Name()))
			}
		}
		return
	}
	if onDisk := cmp.Or(info.OnDisk, info.Edited); onDisk != "" && !info.Copied {
		s.addEntry(s.folder(filepath.Dir(onDisk)), filepath.Base(onDisk), info.Mode.Type(), 0)
	}
}

// addEntry surveys one entry of a folder on disk. Links, pipes and devices hold no content.
func (s *survey) addEntry(parent *folder, name string, kind fs.FileMode, temporaryDepth int) {
	switch {
	case parent.worth == generated:
	case kind.IsRegular():
		s.addFile(parent, name)
	case !kind.IsDir():
	case name == ".git":
		s.addHistory(parent)
	case !IsToolFolder(name) && temporaryDepth <= maxTemporaryDepth:
		s.addFolder(parent, name, temporaryDepth)
	}
}

func (s *survey) addFolder(parent *folder, name string, temporaryDepth int) {
	f := s.enter(parent, name, false)
	if f.worth == generated {
		return
	}
	entries, err := list(f.path)
	if err != nil && f.worth < temporary {
		s.lost = append(s.lost, finding{path: f.path, why: unreadable, named: s.named})
	}
	if !s.walk.Spend(1 + len(entries)/entriesPerStep) {
		return
	}
	holds := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	}
	if holds(".git") {
		f = s.enter(parent, name, true)
	} else if isMarkedGenerated(holds) && (f.repo == nil || !f.head.HasFolder(f.rel)) {
		return
	}
	if err == nil && f.repo != nil && s.addTracked(f) {
		return
	}
	if temporaryDepth++; f.worth != temporary {
		temporaryDepth = 0
	}
	for _, entry := range entries {
		if !s.full() {
			s.addEntry(f, entry.Name(), entry.Type(), temporaryDepth)
		}
	}
}

// list returns a folder's entries unsorted, which is quicker than os.ReadDir.
func list(dir string) ([]fs.DirEntry, error) {
	file, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return file.ReadDir(-1)
}

func (s *survey) addHistory(root *folder) {
	gitDir := filepath.Join(root.path, ".git")
	if root.repo != nil && root.repo.Pushed() {
		return
	}
	if info, err := os.Lstat(gitDir); err == nil && s.madeHere(gitDir, info) {
		s.addFolder(&folder{path: root.path, worth: scratch}, ".git", 0)
	} else {
		s.lost = append(s.lost, finding{path: gitDir, why: history, named: s.named})
	}
}

func (s *survey) addFile(f *folder, name string) {
	// The map of another checkout that goes whole has nothing left to govern.
	if name == envmap.FileName && f.worth < temporary && (f.repo == nil || !Within(f.repo.Root, resolved(s.named))) {
		s.maps = append(s.maps, filepath.Join(f.path, name))
	}
	if f.worth >= temporary || worthOfFile(name) == generated || name == ".git" {
		return
	}
	if f.inGitDir {
		s.addOnlyCopy(f, name, gitsOwn)
	} else if f.repo == nil {
		s.addOnlyCopy(f, name, unversioned)
	} else if version, ok := f.head.File(strings.TrimPrefix(f.rel+"/"+name, "/")); !ok {
		s.addOnlyCopy(f, name, untracked)
	} else if s.differs(f.repo, version) {
		s.addOnlyCopy(f, name, modified)
	}
}

func (s *survey) addOnlyCopy(f *folder, name string, why reason) {
	file, rel := filepath.Join(f.path, name), path.Join(f.rel, name)
	info, err := os.Lstat(file)
	if err != nil || info.Size() == 0 {
		return
	}
	if why == untracked && f.repo.Ignored(rel, false) {
		why = ignored
	}
	switch found := (finding{file, info.Size(), why, s.named}); {
	case why == ignored && isCompiled(file, info):
	case s.isSpare(f, found, info):
		s.spare = append(s.spare, found)
	default:
		s.lost = append(s.lost, found)
	}
}

// isSpare reports whether an only copy may go unasked once it is backed up.
func (s *survey) isSpare(f *folder, found finding, info fs.FileInfo) bool {
	name := info.Name()
	switch {
	case f.worth == scratch, worthOfFile(name) == scratch, f.inGitDir && isGitScratch(name):
	case f.repo != nil && f.repo.Saved(path.Join(f.rel, name)): // the line's commit or stash may fail
	case found.why != modified && s.madeHere(found.path, info), s.isLeftover(found.path):
	case found.why == ignored && slices.Contains(builtExtensions, filepath.Ext(name)):
	case found.why == untracked && isCompiled(found.path, info) && holdsAny(f.path, manifests):
	default:
		return false
	}
	return true
}
