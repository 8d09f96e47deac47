package envmap

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"prodgate/envdetect/view"
)

const (
	// maxLayers bounds the files of one map.
	maxLayers = 256
	// maxMerged bounds the merged maps that are kept between requests.
	maxMerged = 64
)

// MachinePath returns where the machine's map is kept.
func MachinePath() string {
	if runtime.GOOS == "windows" {
		return `C:\ProgramData\prodgate\map.yaml`
	}
	return "/etc/prodgate/map.yaml"
}

// UserPath returns where the user's map is kept.
func UserPath(v view.View) string { return v.ConfigHome("prodgate", "map.yaml") }

// Load returns the machine's map, the user's, and those at or above each of dirs.
// While no file changes, it costs one stat for each place where a map could be.
func Load(v view.View, dirs ...string) *Map {
	kept := frozen.Get(v)
	if !kept.isOn.Load() {
		return LoadWith(v, "", dirs...)
	}
	key := strings.Join(dirs, "\x00")
	m, ok := kept.byDirs.Load(key)
	if !ok {
		m, _ = kept.byDirs.LoadOrStore(key, LoadWith(v, "", dirs...))
	}
	return m.(*Map)
}

type frozenMaps struct {
	isOn   atomic.Bool
	byDirs sync.Map
}

var frozen = view.Shared[frozenMaps]{New: func() *frozenMaps { return new(frozenMaps) }}

// Freeze has Load look only once for the map of the same absolute folders, in every view that shares
// v's cache. It is for a batch of requests with one set of variables, which no later edit should reach.
func Freeze(v view.View) { frozen.Get(v).isOn.Store(true) }

// LoadWith is Load with one more file, unless that is "".
func LoadWith(v view.View, file string, dirs ...string) *Map {
	l := loader{view: v}
	l.add(MachinePath(), true, nil)
	l.add(UserPath(v), true, nil)
	if file != "" {
		l.add(file, filepath.Base(file) != FileName, nil)
	}
	var visited []string
	for _, dir := range dirs {
		for dir = v.Abs(dir); !slices.Contains(visited, dir); dir = filepath.Dir(dir) {
			visited = append(visited, dir)
			l.add(filepath.Join(dir, FileName), false, nil)
		}
	}
	return l.merged()
}

// LoadFile returns the map that one file makes, with those that it includes.
// Only its name shows that a file is a repository's: a team's may lie anywhere.
func LoadFile(v view.View, path string) *Map {
	l := loader{view: v}
	path = v.Abs(path)
	l.add(path, filepath.Base(path) != FileName, &Entry{File: path})
	return l.merged()
}

// A source is a layer in its place: trusted unless a repository brought it.
type source struct {
	*layer
	trusted bool
}

type loader struct {
	view     view.View
	sources  []source
	problems []*Remark
}

// add reads one file and those that it includes. The file must exist if an entry
// names it. A file counts once, so includes may form a cycle.
func (l *loader) add(path string, trusted bool, namedBy *Entry) {
	if slices.ContainsFunc(l.sources, func(s source) bool { return s.path == path }) {
		return
	}
	parsed, err := format.Load(l.view, path)
	if namedBy == nil && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)) {
		return
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if len(l.sources) == maxLayers {
		err = fmt.Errorf("the map is past the limit of %d files", maxLayers)
	}
	switch {
	case err != nil && namedBy != nil && namedBy.File != path:
		l.problems = append(l.problems, &Remark{namedBy.File, namedBy.Line, fmt.Sprintf("cannot include %s: %v", path, err)})
	case err != nil:
		l.problems = append(l.problems, &Remark{File: path, Text: "cannot be read: " + err.Error()})
	default:
		l.sources = append(l.sources, source{parsed, trusted})
		for i, include := range parsed.includes {
			l.add(l.view.Chdir(filepath.Dir(path)).Abs(l.view.ExpandHome(include.Value)), trusted, &parsed.includes[i])
		}
	}
}

type mergedMaps struct {
	mu       sync.Mutex // guards bySource
	bySource map[string]*Map
}

var mergedBefore = view.Shared[mergedMaps]{New: func() *mergedMaps { return &mergedMaps{bySource: map[string]*Map{}} }}

func (l *loader) merged() *Map {
	if len(l.problems) > 0 {
		return merge(l.sources, l.problems)
	}
	key := make([]byte, 0, 64)
	for _, s := range l.sources {
		id := s.id << 1
		if s.trusted {
			id++
		}
		key = binary.AppendUvarint(key, id)
	}
	kept := mergedBefore.Get(l.view)
	kept.mu.Lock()
	defer kept.mu.Unlock()
	m := kept.bySource[string(key)]
	if m == nil {
		if len(kept.bySource) == maxMerged {
			clear(kept.bySource)
		}
		m = merge(l.sources, nil)
		kept.bySource[string(key)] = m
	}
	return m
}
