package git

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
)

// Changed returns the paths, among some of the index's entries, of the files that differ
// from what is staged, or with sinceHead from what is committed. An absent file does not differ.
func (r *Repo) Changed(entries Index, sinceHead bool) []string {
	runs := entries.runs()
	if sinceHead {
		head := r.Head()
		for i, run := range runs {
			runs[i] = head.restage(run)
		}
	}
	r.view.Volatile() // the folders are read past the view
	return inParallel(runs, r.changedIn)
}

// runs cuts the index into stretches of entries that share a folder.
func (x Index) runs() []Index {
	const longest = 512 // so that one huge folder is shared out too
	var runs []Index
	for len(x) > 0 {
		dir, _ := path.Split(x[0].Path)
		count := 1
		for count < min(len(x), longest) && strings.HasPrefix(x[count].Path, dir) && !strings.Contains(x[count].Path[len(dir):], "/") {
			count++
		}
		runs, x = append(runs, x[:count]), x[count:]
	}
	return runs
}

// restage returns a run as it would be if the commit's versions were staged.
func (c Commit) restage(run Index) Index {
	dir, _ := path.Split(run[0].Path)
	if c.isStaged(strings.TrimSuffix(dir, "/")) {
		return run
	}
	run = slices.Clone(run)
	for i, entry := range run {
		if committed, _ := c.File(entry.Path); committed != entry.Version {
			run[i] = Staged{Version: committed}
		}
	}
	return run
}

// isStaged reports whether the index is known to hold a folder just as the commit does.
// It starts at the top, so that the trees below a match are never read.
func (c Commit) isStaged(dir string) bool {
	trees := c.repo.index.trees
	if hash, ok := trees[""]; ok && hash == c.root() {
		return true
	}
	for end := 1; end <= len(dir); end++ {
		if end == len(dir) || dir[end] == '/' {
			if hash, ok := trees[dir[:end]]; ok && hash == c.entry(dir[:end]).hash {
				return true
			}
		}
	}
	return false
}

func (r *Repo) changedIn(run Index) (changed []string) {
	dir, _ := path.Split(run[0].Path)
	folder, err := openFolderAt(r.Abs(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil {
		defer func() { _ = folder.Close() }()
	}
	for _, entry := range run {
		if (err != nil || !entry.stamp.matches(folder.stamp(entry.Path[len(dir):]))) && r.Compare(entry.Version, run) == Different {
			changed = append(changed, entry.Path)
		}
	}
	return changed
}

// Strays returns what lies on disk below a folder and is not in the index: files, and the
// topmost folders with nothing tracked inside. Ignore rules play no part. A folder that cannot
// be listed is returned itself, and one that paths does not reach is not looked into.
func (r *Repo) Strays(dir string, staged Index, paths Pathspec) []string {
	var strays []string
	for level := []string{dir}; len(level) > 0; {
		found := inParallel(level, func(dir string) []listed { return r.list(dir, staged.Below(dir)) })
		level = nil
		for _, entry := range found {
			if !entry.holdsTracked {
				strays = append(strays, entry.path)
			} else if paths.Reaches(entry.path) {
				level = append(level, entry.path)
			}
		}
	}
	return strays
}

// A listed is a name in a folder, other than a tracked file's.
type listed struct {
	path         string
	holdsTracked bool
}

func (r *Repo) list(dir string, inside Index) (found []listed) {
	entries, err := r.readDir(r.Abs(dir))
	if err != nil {
		return []listed{{path: dir}}
	}
	nameAt := len(strings.TrimPrefix(dir+"/", "/"))
	byName := func(s Staged, name string) int { return strings.Compare(s.Path[nameAt:], name) }
	for _, entry := range entries {
		if _, tracked := slices.BinarySearchFunc(inside, entry.Name(), byName); !tracked {
			rel := path.Join(dir, entry.Name())
			found = append(found, listed{rel, entry.IsDir() && len(inside.Below(rel)) > 0}) // git follows no link
		}
	}
	return found
}

// readDir lists a folder as it is on disk. The view keeps listings, but those of a huge repository would crowd out all else.
func (r *Repo) readDir(dir string) ([]fs.DirEntry, error) {
	const mostKept = 25_000
	if len(r.index.staged) <= mostKept {
		return r.view.Original().ReadDir(dir)
	}
	r.view.Volatile()
	folder, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	return folder.ReadDir(-1)
}

// inParallel joins, in order, what work finds for each task. It uses every processor.
func inParallel[Task, Found any](tasks []Task, work func(Task) []Found) []Found {
	const tasksPerWorker = 4
	found := make([][]Found, len(tasks))
	var next atomic.Int64
	var fault atomic.Pointer[any]
	drain := func() {
		defer func() {
			if cause := recover(); cause != nil {
				fault.Store(&cause)
			}
		}()
		for i := next.Add(1) - 1; i < int64(len(tasks)); i = next.Add(1) - 1 {
			found[i] = work(tasks[i])
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, len(tasks)/tasksPerWorker) {
		workers.Go(drain)
	}
	drain()
	workers.Wait()
	if cause := fault.Load(); cause != nil {
		panic(*cause) // in the caller's goroutine, where the walk turns it into an ask
	}
	return slices.Concat(found...)
}
