package local

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"prodgate/envdetect/envmap"
	"prodgate/envdetect/view"
)

const (
	// maxPreviewed is where a hasty survey stops counting.
	maxPreviewed = 2000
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
	// lost are the only copies. spare are only copies too, but may go once backed
	// up. extra can most likely be made again, and are backed up if they are small.
	lost, spare, extra []finding
	maps               []string
	// found reports that any of the paths exists.
	found bool
	// A hasty survey is for a deletion, which one loss decides.
	hasty bool
	// cutShort reports that it stopped early, when it had found enough to ask.
	cutShort bool
	guess    *guess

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

func (s *survey) full() bool {
	s.cutShort = s.cutShort || len(s.lost) > maxBackupFiles || s.hasty && len(s.lost) > maxPreviewed
	return s.cutShort
}

// addUnseen notes a path that could not be looked at, unless the error shows that it is absent.
func (s *survey) addUnseen(path string, err error) {
	// Where a guess cannot see below its folder, the command is unlikely to write.
	if !view.Absent(err) && (s.guess == nil || path == s.named) && s.folder(filepath.Dir(path)).worth < likelyBuilt {
		s.lost = append(s.lost, finding{path: path, why: unreadable, named: s.named})
	}
}

func (s *survey) add(name string) {
	v := s.inv.View
	info, err := v.Lstat(name)
	if err != nil {
		s.addUnseen(name, err)
	}
	if err != nil || s.full() {
		return
	}
	s.found = true
	if info.Mode.IsDir() && len(v.ChangedBelow(name)) > 0 && s.folder(name).worth != generated {
		entries, err := v.ReadDir(name)
		if err != nil {
			s.addUnseen(name, err)
		}
		for _, entry := range entries {
			if s.walk.Spend(1) {
				s.add(filepath.Join(name, entry.Name()))
			}
		}
		return
	}
	if onDisk := cmp.Or(info.OnDisk, info.Edited); onDisk != "" && !info.Copied {
		s.addEntry(s.folder(filepath.Dir(onDisk)), filepath.Base(onDisk), info.Mode.Type())
	}
}

// addEntry surveys one entry of a folder on disk. Links, pipes and devices hold no content.
func (s *survey) addEntry(parent *folder, name string, kind fs.FileMode) {
	switch {
	case parent.worth == generated && (!parent.isTop || !kind.IsRegular()):
	case kind.IsRegular():
		s.addFile(parent, name)
	case !kind.IsDir(), parent.worth == temporary && isToolFolder(name):
	case s.guess != nil && (name == ".git" || s.isState(filepath.Join(parent.path, name))):
	case name == ".git":
		s.addHistory(parent)
	default:
		s.addFolder(parent, name)
	}
}

func (s *survey) addFolder(parent *folder, name string) {
	f := s.enter(parent, name, false)
	if s.guess != nil && (f.worth >= temporary || f.worth.isBuilt() && s.hasty) {
		return
	}
	entries, err := f.list()
	if err != nil && f.worth < likelyBuilt {
		s.addUnseen(f.path, err)
	}
	if !s.walk.Spend(1 + len(entries)/entriesPerStep) {
		return
	}
	holds := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	}
	switch marked := markedWorth(holds); {
	case f.worth == generated:
	case holds(".git") && f.worth.isBuilt():
		return // a build has fetched it, or publishes from it
	case holds(".git"):
		f = s.enter(parent, name, true)
	case marked > f.worth && !parent.holdsCommitted(name):
		f.worth, f.isTop = marked, marked == generated && f.worth != temporary
	}
	if err == nil && f.repo != nil && f.worth != generated && s.addTracked(f) {
		return
	}
	for _, entry := range entries {
		if !s.full() {
			s.addEntry(f, entry.Name(), entry.Type())
		}
	}
}

func (s *survey) addHistory(root *folder) {
	gitDir := filepath.Join(root.path, ".git")
	if root.repo != nil && root.repo.Pushed() {
		return
	}
	if info, err := s.now().Lstat(gitDir); err == nil && s.madeHere(gitDir, info) {
		s.addFolder(&folder{disk: root.disk, path: root.path, worth: scratch}, ".git")
	} else {
		s.lost = append(s.lost, finding{path: gitDir, why: history, named: s.named})
	}
}

func (s *survey) addFile(f *folder, name string) {
	// The map of another checkout that goes whole has nothing left to govern.
	if name == envmap.FileName && f.worth < likelyBuilt && (f.repo == nil || !Within(f.repo.Root, s.now().Resolve(s.named))) {
		s.maps = append(s.maps, filepath.Join(f.path, name))
	}
	switch {
	case f.worth == temporary, f.worth >= built && !isData(name) && !isSource(name), name == ".git":
	case !s.guess.admits(f.path + separator + name), worthOfFile(name) == generated:
	case environmentFiles.Has(name) && (f.repo == nil || f.rel != "") && f.holdsAny("pyvenv.cfg"):
	case f.inGitDir:
		s.addOnlyCopy(f, name, gitsOwn)
	case f.repo == nil:
		s.addOnlyCopy(f, name, unversioned)
	default:
		if version, ok := f.head.File(path.Join(f.rel, name)); !ok {
			s.addOnlyCopy(f, name, untracked)
		} else if s.differs(f.repo, version) {
			s.addOnlyCopy(f, name, modified)
		}
	}
}

func (s *survey) addOnlyCopy(f *folder, name string, why reason) {
	file := filepath.Join(f.path, name)
	info, err := s.now().Lstat(file)
	if err != nil {
		s.addUnseen(file, err)
	}
	if err != nil || info.Size() == 0 {
		return
	}
	if why == untracked && f.repo.Ignored(path.Join(f.rel, name), false) {
		why = ignored
	}
	switch found := (finding{file, info.Size(), why, s.named}); {
	case why == ignored && isCompiled(file, info):
	case f.worth == generated, f.worth.isBuilt() && !isData(name), f.worth == seemsBuilt && !isData(name) && !isSource(name):
		s.extra = append(s.extra, found)
	case why == ignored && builtExtensions.Has(filepath.Ext(name)):
		s.extra = append(s.extra, found)
	case why == untracked && isCompiled(file, info) && f.holdsAny(manifests):
		s.extra = append(s.extra, found)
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
	case f.worth == scratch && !isKeptAmongLogs(f.rel, name), f.worth.isBuilt(), worthOfFile(name) == scratch, f.inGitDir && isGitScratch(name):
	case f.repo != nil && f.repo.Saved(path.Join(f.rel, name)): // the line's commit or stash may fail
	case found.why != modified && s.madeHere(found.path, info), s.isLeftover(found.path):
	default:
		return false
	}
	return true
}
