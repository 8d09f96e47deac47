package view

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Info describes a path as it would be at this point of the command line.
type Info struct {
	Mode fs.FileMode
	Size int64
	// OnDisk is where the content is now, before the command has run: the path
	// itself, or the source of a copy or move. It is "" if the line made it.
	OnDisk string
	// Copied reports that the line put a copy here, so OnDisk keeps its content.
	Copied bool
	// Edited is set in place of OnDisk if the line edited or added to a file: it
	// is where the content that it began with is now.
	Edited string
}

// Stat describes path, following a symbolic link.
func (v View) Stat(path string) (Info, error) { return v.describe(path, true) }

// Lstat describes path itself, even if it is a symbolic link.
func (v View) Lstat(path string) (Info, error) {
	if !v.files.Empty() {
		if change := v.changeAt(v.Abs(path)); change != nil && change.link {
			return Info{Mode: fs.ModeSymlink | 0o777, OnDisk: change.from}, nil
		}
	}
	return v.describe(path, false)
}

func (v View) describe(path string, follows bool) (Info, error) {
	made, onDisk, copied, err := v.locate(path)
	switch {
	case err != nil:
		return Info{}, err
	case made != nil && made.folder:
		return Info{Mode: fs.ModeDir | 0o755}, nil
	case made != nil:
		return Info{Mode: 0o644, Size: int64(len(made.text)), Edited: made.edited}, nil
	}
	now, err := v.caller.glance.look(onDisk, follows)
	if err != nil {
		return Info{}, err
	}
	return Info{Mode: now.mode, Size: now.size, OnDisk: onDisk, Copied: copied}, nil
}

// Perhaps reports whether path, though Stat finds it, is absent if another branch ran.
func (v View) Perhaps(path string) bool {
	change := v.changeAt(v.Abs(path))
	return change != nil && change.perhaps
}

// IsFile reports whether path is a regular file.
func (v View) IsFile(path string) bool {
	info, err := v.Stat(path)
	return err == nil && info.Mode.IsRegular()
}

// FirstFile returns the first of paths that is a regular file, or "".
func (v View) FirstFile(paths ...string) string {
	if i := slices.IndexFunc(paths, v.IsFile); i >= 0 {
		return paths[i]
	}
	return ""
}

// IsDir reports whether path is a folder.
func (v View) IsDir(path string) bool {
	info, err := v.Stat(path)
	return err == nil && info.Mode.IsDir()
}

// FindUp returns the nearest of names at or above the working folder, or "".
func (v View) FindUp(names ...string) string {
	for dir := v.dir; ; dir = filepath.Dir(dir) {
		for _, name := range names {
			path := filepath.Join(dir, name)
			if _, err := v.Stat(path); err == nil {
				return path
			}
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// ReadDir lists a folder, sorted by name.
func (v View) ReadDir(path string) ([]fs.DirEntry, error) {
	path = v.Abs(path)
	made, onDisk, _, err := v.locate(path)
	if err != nil {
		return nil, err
	}
	var entries []fs.DirEntry
	if made == nil {
		if entries, err = v.caller.listing(onDisk); err != nil {
			v.caller.glance.note(Reading{Path: path, Err: err})
			return nil, err
		}
	}
	for _, changed := range v.ChangedBelow(path) {
		if filepath.Dir(changed) != path || changed == path {
			continue
		}
		name := filepath.Base(changed)
		i, listed := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int {
			return strings.Compare(e.Name(), name)
		})
		if listed {
			entries = slices.Delete(entries, i, i+1)
		}
		if info, err := v.Lstat(changed); err == nil {
			entries = slices.Insert(entries, i, fs.DirEntry(madeEntry{name, info.Mode}))
		}
	}
	return entries, nil
}

// listing returns a folder's entries, which it reads again only after the folder has changed.
func (c *caller) listing(dir string) ([]fs.DirEntry, error) {
	const entryBytes = 128
	if c.cache == nil {
		return os.ReadDir(dir)
	}
	now, err := c.glance.stat(dir)
	if err != nil {
		return nil, err
	}
	key := cacheKey{path: dir}
	if old := c.cache.get(key); old != nil && old.stamp == now {
		entries, _ := old.value.([]fs.DirEntry)
		return slices.Clone(entries), nil
	}
	racy := now.isRacy(time.Now())
	entries, err := os.ReadDir(dir)
	if err == nil && !racy {
		c.cache.put(key, &cachedFile{stamp: now, weight: int64(len(entries)+4) * entryBytes, value: slices.Clone(entries)})
	}
	return entries, err
}

type madeEntry struct {
	name string
	mode fs.FileMode
}

func (e madeEntry) Name() string               { return e.name }
func (e madeEntry) IsDir() bool                { return e.mode.IsDir() }
func (e madeEntry) Type() fs.FileMode          { return e.mode.Type() }
func (e madeEntry) Info() (fs.FileInfo, error) { return nil, ErrUnseen }

// Glob returns the sorted absolute paths that match a pattern of filepath.Match.
// A pattern with no wildcard is returned whether or not it exists.
func (v View) Glob(pattern string) []string {
	pattern = v.Abs(pattern)
	if !strings.ContainsAny(pattern, "*?[") {
		return []string{pattern}
	}
	var paths []string
	for _, dir := range v.Glob(filepath.Dir(pattern)) {
		entries, _ := v.ReadDir(dir)
		for _, entry := range entries {
			if matched, _ := filepath.Match(filepath.Base(pattern), entry.Name()); matched {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return paths
}
