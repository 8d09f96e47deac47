package trash

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/guard/local"
	"prodgate/envdetect/view"
)

// ErrOccupied is the error for a restore that would overwrite something.
var ErrOccupied = errors.New("is in the way")

// ErrFolderInTheWay is the error for a restore that would replace a folder, which it never does.
var ErrFolderInTheWay = errors.New("is now a folder")

// Below returns the entry with only the files at or below an absolute path.
func (e Entry) Below(path string) Entry {
	e.Files = slices.DeleteFunc(slices.Clone(e.Files), func(file File) bool { return !local.Within(string(file.Path), path) })
	return e
}

// Root returns the entry's one file, or the deepest folder that holds all of them.
func (e Entry) Root() string {
	paths := make([]string, len(e.Files))
	for i, file := range e.Files {
		paths[i] = string(file.Path)
	}
	return local.CommonFolder(paths)
}

// LacksOnDisk reports whether any of the entry's regular files is absent from its place.
func (e Entry) LacksOnDisk() bool {
	return slices.ContainsFunc(e.Files, func(file File) bool {
		_, err := os.Lstat(string(file.Path))
		return file.Mode.IsRegular() && view.Absent(err)
	})
}

// Into returns the entry as if its root had been in the folder dir.
func (e Entry) Into(dir string) Entry {
	parent := filepath.Dir(e.Root())
	e.Files = slices.Clone(e.Files)
	for i, file := range e.Files {
		e.Files[i].Path = Path(filepath.Join(dir, strings.TrimPrefix(string(file.Path), parent)))
	}
	return e
}

// Restore puts an entry's files back, with their modes, times and links. If
// something else is at one of their paths it changes nothing, unless there is a
// store to displace that into.
func (s *Store) Restore(entry Entry, displaced *Store) error {
	var missing []File
	var occupied []string
	// What seems to lie in a folder that is still to be made lies behind a link.
	toMake := map[string]bool{}
	for _, file := range entry.Files {
		path := string(file.Path)
		switch now, err := os.Lstat(path); {
		case err != nil, toMake[filepath.Dir(path)]:
		case file.matches(now):
			continue
		case now.IsDir():
			return fmt.Errorf("%s %w", path, ErrFolderInTheWay)
		case displaced == nil:
			return fmt.Errorf("%s %w", path, ErrOccupied)
		default:
			occupied = append(occupied, path)
		}
		missing, toMake[path] = append(missing, file), file.Mode.IsDir()
	}
	return s.shared(func() error {
		if displaced != nil {
			if err := displaced.backUp(newID(), occupied, math.MaxInt64); err != nil {
				return fmt.Errorf("cannot keep what is in the way: %w", err)
			}
		}
		for _, file := range missing {
			if err := s.place(file); err != nil {
				return fmt.Errorf("cannot restore %s: %w", file.Path, err)
			}
		}
		// Folders last: filling one changes its time, and needs leave to write.
		for _, file := range slices.Backward(missing) {
			if file.Mode.IsDir() {
				if err := file.applyMetadata(string(file.Path)); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// matches reports whether what is at the file's path now is the file already.
func (f File) matches(now fs.FileInfo) bool {
	switch {
	case now.Mode().Type() != f.Mode.Type():
		return false
	case f.Link != "":
		link, _ := os.Readlink(string(f.Path))
		return Path(link) == f.Link
	case f.Clone != "":
		return now.Size() == f.Size && now.ModTime().Equal(f.Modified)
	case f.Mode.IsRegular():
		return now.Size() == f.Size && f.copyVerified(io.Discard, string(f.Path)) == nil
	}
	return true
}

func (s *Store) place(file File) error {
	path := string(file.Path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if file.Mode.IsRegular() {
		return s.placeContent(file)
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	switch {
	case file.Mode.IsDir():
		// As near to its own mode as lets it be filled, in case the restore is killed.
		return os.Mkdir(path, file.Mode.Perm()|0o700)
	case file.Link != "":
		return os.Symlink(string(file.Link), path)
	}
	return nil // a socket or a pipe holds nothing
}

func (s *Store) placeContent(file File) error {
	// The name is always the same, so a second try clears what a killed one left.
	partial := filepath.Join(filepath.Dir(string(file.Path)), ".prodgate-restore-"+filepath.Base(file.piece()))
	_ = os.Remove(partial) // if it stays, it cannot be made anew
	defer os.Remove(partial)
	if err := s.copyOut(file, partial); err != nil {
		return err
	}
	if err := file.applyMetadata(partial); err != nil {
		return err
	}
	return os.Rename(partial, string(file.Path))
}

func (s *Store) copyOut(file File, to string) error {
	if file.Clone != "" && clone(s.piecePath(file), to) == nil {
		return nil
	}
	made, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(file.copyVerified(made, s.piecePath(file)), made.Close())
}

func (f File) applyMetadata(path string) error {
	return errors.Join(os.Chmod(path, f.Mode), os.Chtimes(path, f.Modified, f.Modified))
}

func (f File) copyVerified(to io.Writer, path string) error {
	source, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	sum, size, err := copySummed(to, source)
	if err == nil && (size != f.Size || f.Clone == "" && sum != f.Sum) {
		return errors.New("the kept copy is damaged: try an older entry")
	}
	return err
}
