package view

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
)

// ErrUnseen is the error for a path that is partly unknown or on another machine.
var ErrUnseen = errors.New("cannot be seen from here")

// A fileChange is what the command line has done to one path.
type fileChange struct {
	at     int
	gone   bool
	folder bool
	text   string
	from   string // the path on disk that holds the content, after a copy or a move
	copied bool
	link   bool   // a symbolic link to from
	edited string // the path on disk whose content lives on in text
	// perhaps says that the path is absent if another branch ran.
	perhaps bool
	// disputed says that branches left different content here.
	disputed bool
}

func (c *fileChange) like(other *fileChange) bool {
	if c == nil || other == nil {
		return c == other
	}
	timeless := *c
	timeless.at = other.at
	return timeless == *other
}

// original returns the path on disk whose content, if it is lost here, is lost for good.
func (c *fileChange) original() string {
	if c.copied || c.link {
		return ""
	}
	return cmp.Or(c.from, c.edited)
}

// changeAt returns the newest change that bears on an absolute path, or nil.
func (v View) changeAt(path string) *fileChange {
	if v.files.Empty() {
		return nil
	}
	newest, _ := v.files.Get(path)
	for below, dir := path, parent(path); dir != below; below, dir = dir, parent(dir) {
		above, ok := v.files.Get(dir)
		if !ok || newest != nil && newest.at >= above.at {
			continue
		}
		newest = &fileChange{at: above.at, gone: above.from == "", copied: above.copied, perhaps: above.perhaps}
		if above.from != "" {
			newest.from = above.from + path[len(dir):]
		}
	}
	return newest
}

// parent is filepath.Dir for a path that is clean already.
func parent(path string) string {
	if end := strings.LastIndexByte(path, filepath.Separator); end > len(filepath.VolumeName(path)) {
		return path[:end]
	}
	return filepath.Dir(path)
}

// locate returns either the change that made path, or where it is on disk.
func (v View) locate(path string) (made *fileChange, onDisk string, copied bool, err error) {
	path = v.Abs(path)
	switch change := v.changeAt(path); {
	case change == nil && (v.remote != nil || !Known(path)):
		return nil, "", false, &fs.PathError{Op: "stat", Path: path, Err: ErrUnseen}
	case change == nil:
		return nil, path, false, nil
	case change.gone:
		return nil, "", false, &fs.PathError{Op: "stat", Path: path, Err: fs.ErrNotExist}
	case change.from != "":
		return nil, change.from, change.copied, nil
	default:
		return change, "", false, nil
	}
}

func (v View) with(path string, change fileChange) View {
	v.clock++
	change.at = v.clock
	v.files = v.files.Set(path, &change)
	return v
}

// WithFile returns the view once text, which may be partly unknown, is written to path.
func (v View) WithFile(path, text string) View {
	return v.inEachWay(func(v View) View { return v.with(v.Abs(path), fileChange{text: text}) })
}

// WithEdit is WithFile for text that carries on the file's old content.
func (v View) WithEdit(path, text string) View {
	return v.inEachWay(func(v View) View {
		change := fileChange{text: text}
		if old, err := v.Lstat(path); err == nil && !old.Copied {
			change.edited = cmp.Or(old.OnDisk, old.Edited)
		}
		return v.with(v.Abs(path), change)
	})
}

// WithDir returns the view once the folder path and its parents exist.
func (v View) WithDir(path string) View {
	return v.inEachWay(func(v View) View { return v.withDir(path) })
}

func (v View) withDir(path string) View {
	path = v.Abs(path)
	if _, err := v.Lstat(path); err == nil || v.remote != nil || strings.HasPrefix(path, "/"+Unknown) {
		return v
	}
	if parent := filepath.Dir(path); parent != path {
		v = v.withDir(parent)
	}
	return v.with(path, fileChange{folder: true})
}

// Without returns the view once path, and all that is below it, is deleted.
func (v View) Without(path string) View {
	return v.inEachWay(func(v View) View { return v.with(v.Abs(path), fileChange{gone: true}) })
}

// WithMount returns a container's view once the path from of the view outside shows at to.
func (v View) WithMount(outside View, from, to string) View {
	from, to = outside.Abs(from), v.Abs(to)
	v = v.withEntry(outside, from, to, false)
	for _, path := range outside.ChangedBelow(from) {
		v = v.withEntry(outside, path, to+path[len(from):], false)
	}
	return v
}

// WithCopy returns the view once the file or folder from is copied to the path to.
func (v View) WithCopy(from, to string) View {
	return v.inEachWay(func(v View) View { return v.withContent(v.Abs(from), v.Abs(to), true) })
}

// WithLink returns the view once path is a symbolic link to target, so that
// what is reached through it is the original. Lstat gives the target as OnDisk.
func (v View) WithLink(target, path string) View {
	return v.inEachWay(func(v View) View {
		if info, err := v.Stat(target); err == nil && info.OnDisk != "" && !info.Copied {
			return v.with(v.Abs(path), fileChange{from: info.OnDisk, link: true})
		}
		return v.WithCopy(target, path)
	})
}

// WithMove returns the view once the file or folder from is renamed to the path to.
func (v View) WithMove(from, to string) View {
	return v.inEachWay(func(v View) View {
		if v.Abs(from) == v.Abs(to) {
			return v
		}
		return v.withContent(v.Abs(from), v.Abs(to), false).Without(from)
	})
}

func (v View) withContent(from, to string, isCopy bool) View {
	moved := v.withEntry(v, from, to, isCopy)
	for _, path := range v.ChangedBelow(from) {
		moved = moved.withEntry(v, path, to+path[len(from):], isCopy)
	}
	return moved
}

func (v View) withEntry(source View, from, to string, isCopy bool) View {
	made, onDisk, copied, err := source.locate(from)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return v.Without(to)
	case err != nil:
		return v.WithFile(to, Unknown)
	case made != nil:
		change := *made
		if isCopy {
			change.edited = ""
		}
		return v.with(to, change)
	}
	return v.with(to, fileChange{from: onDisk, copied: copied || isCopy})
}

// ChangedBelow returns the sorted paths inside the folder dir that the line has
// written, moved or deleted.
func (v View) ChangedBelow(dir string) []string {
	prefix := strings.TrimSuffix(v.Abs(dir), string(filepath.Separator)) + string(filepath.Separator)
	var paths []string
	for path := range v.files.Prefixed(prefix) {
		paths = append(paths, path)
	}
	return paths
}
