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

// Trash removes the file, link or folder at an absolute path, once all of it is
// safely in the store. If it is stopped halfway, each file is in one place or both.
func (s *Store) Trash(path string) (Entry, error) {
	if local.Within(s.dir, path) || local.Within(path, s.dir) {
		return Entry{}, errors.New("the trash cannot hold itself: name other paths")
	}
	entry := newEntry(Trashed)
	err := filepath.WalkDir(path, func(path string, found fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := found.Info()
		if err == nil {
			entry.add(path, info)
		}
		return err
	})
	if err != nil {
		return Entry{}, err
	}
	if err := s.makeRoom(entry.Size(), len(entry.Files)); err != nil {
		return Entry{}, err
	}
	err = s.shared(func() error {
		k := keeper{Store: s, durable: true}
		k.allowance.Store(math.MaxInt64)
		if err := k.keepAll(entry.Files); err != nil {
			return err
		}
		if err := s.write(entry); err != nil {
			return err
		}
		return flush(s.path("content"), s.entryPath(entry.ID), s.path("entries"))
	})
	if err != nil {
		return Entry{}, fmt.Errorf("nothing was removed: %w", err)
	}
	if err := removeKept(entry.Files); err != nil {
		return entry, fmt.Errorf("it is kept as %s, but not all of it was removed: %w", entry.ID, err)
	}
	return entry, nil
}

// makeRoom reads the whole store only when the room that it last found has run out.
func (s *Store) makeRoom(size int64, files int) error {
	if s.room.Add(-size-int64(files+1)*blockSize) >= 0 {
		return nil
	}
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
		return fmt.Errorf("the trash would pass its cap of %d GiB: make room with prodgate trash --purge ID (prodgate restore lists the ids)", s.trashCap>>30)
	}
	s.room.Store(s.trashCap - size - int64(files+1)*blockSize)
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
		if now, err := os.Lstat(path); err == nil && now.Mode().IsRegular() && (now.Size() != file.Size || !now.ModTime().Equal(file.Modified)) {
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
