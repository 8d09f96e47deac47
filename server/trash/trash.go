package trash

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"prodgate/classifier/guard/local"
)

// Trash removes the files, links and folders at some absolute paths as one entry, once all
// of them are safely in the store. If it is stopped halfway, each file is in one place or both.
func (s *Store) Trash(paths ...string) (Entry, error) {
	entry, seen := newEntry(Trashed), map[string]bool{}
	add := func(path string, found fs.DirEntry, err error) error {
		if err != nil || seen[path] {
			return err
		}
		seen[path] = true
		info, err := found.Info()
		if err == nil {
			entry.add(path, info)
		}
		return err
	}
	for _, path := range slices.Sorted(slices.Values(paths)) { // a folder comes before what is in it
		if err := s.Takes(path); err != nil {
			return Entry{}, err
		}
		if err := filepath.WalkDir(path, add); err != nil {
			return Entry{}, err
		}
	}
	if err := s.makeRoom(entry.Size()); err != nil {
		return Entry{}, err
	}
	if err := s.save(entry, math.MaxInt64); err != nil {
		return Entry{}, fmt.Errorf("nothing was removed: %w", err)
	}
	if err := removeKept(entry.Files); err != nil {
		return entry, fmt.Errorf("it is kept as %s, but not all of it was removed: %w", entry.ID, err)
	}
	return entry, nil
}

// Takes returns why a path cannot go into the store, or nil.
func (s *Store) Takes(path string) error {
	if local.Within(s.dir, path) || local.Within(path, s.dir) {
		return errors.New("the trash cannot hold itself: name other paths")
	}
	return nil
}

func (s *Store) makeRoom(size int64) error {
	if err := s.Prune(); err != nil {
		return err
	}
	entries, err := s.List()
	if err != nil {
		return err
	}
	used := usage{}
	for _, entry := range entries {
		if entry.Kind == Trashed {
			size += used.add(entry.Files...)
		}
	}
	if size > s.trashCap {
		return fmt.Errorf("the trash would pass its cap of %d GiB: "+
			"make room with prodgate trash --purge ID (prodgate restore lists the ids)", s.trashCap>>30)
	}
	return nil
}

// removeKept leaves alone whatever has changed or appeared since it was copied.
func removeKept(files []File) error {
	for _, file := range files {
		if file.Mode.IsDir() && file.Mode&0o200 == 0 {
			_ = os.Chmod(string(file.Path), file.Mode|0o200) // if it fails, so does the removal
		}
	}
	for _, file := range slices.Backward(files) {
		path := string(file.Path)
		now, err := os.Lstat(path)
		if err == nil && now.Mode().IsRegular() && (now.Size() != file.Size || !now.ModTime().Equal(file.Modified)) {
			return fmt.Errorf("%s changed meanwhile", path)
		}
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func flush(paths ...string) error {
	if runtime.GOOS == "windows" {
		return nil // it cannot flush a folder, or a file that is open for reading
	}
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		if err := errors.Join(file.Sync(), file.Close()); err != nil {
			return err
		}
	}
	return nil
}
