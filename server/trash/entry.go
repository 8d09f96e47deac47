package trash

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"
)

// A Kind says how an entry came to be.
type Kind string

// The kinds.
const (
	// Backup is a copy of files that were about to change.
	Backup Kind = "backup"
	// Trashed is what prodgate trash removed.
	Trashed Kind = "trash"
)

// An Entry is the files that were kept at one time.
type Entry struct {
	ID   string    `json:"id"`
	Kind Kind      `json:"kind"`
	Time time.Time `json:"time"`
	// Conversation is the one in which a backup was kept.
	Conversation string `json:"conversation,omitempty"`
	// Files list each folder before what is in it.
	Files []File `json:"files"`
}

// A File is a regular file, a folder or a symbolic link as it was.
type File struct {
	Path     Path        `json:"path"`
	Mode     fs.FileMode `json:"mode"`
	Modified time.Time   `json:"modified"`
	Size     int64       `json:"size,omitempty"`
	Sum      string      `json:"sha256,omitempty"`
	// Clone names the content in place of Sum, if it shares the file's blocks.
	Clone string `json:"clone,omitempty"`
	Link  Path   `json:"link,omitempty"`
}

// piece returns the name of the file's content in the store, or "".
func (f File) piece() string { return cmp.Or(f.Sum, f.Clone) }

// A Path is percent-encoded in JSON, which would mangle a name that is not UTF-8.
type Path string

// MarshalText implements encoding.TextMarshaler.
func (p Path) MarshalText() ([]byte, error) {
	return []byte((&url.URL{Path: string(p)}).EscapedPath()), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Path) UnmarshalText(text []byte) error {
	path, err := url.PathUnescape(string(text))
	*p = Path(path)
	return err
}

// Size returns the bytes in the entry's files.
func (e Entry) Size() (size int64) {
	for _, file := range e.Files {
		size += file.Size
	}
	return size
}

func newID() string { return strings.ToLower(rand.Text()[:10]) }

func newEntry(kind Kind) Entry { return Entry{ID: newID(), Kind: kind, Time: time.Now()} }

func (e *Entry) add(path string, info fs.FileInfo) {
	file := File{Path: Path(path), Mode: info.Mode(), Modified: info.ModTime()}
	if info.Mode().IsRegular() {
		file.Size = info.Size()
	}
	e.Files = append(e.Files, file)
}

func (s *Store) entryPath(id string) string { return s.path("entries", id+".json") }

// write needs no rename: nothing is changed or removed until it has returned,
// and a record that was cut short does not parse.
func (s *Store) write(entry Entry) error { return writeJSON(s.entryPath(entry.ID), entry) }

// rewrite replaces the record of an entry that has lost files, and drops one that has none left.
func (s *Store) rewrite(entry Entry) error {
	if len(entry.Files) == 0 {
		return os.Remove(s.entryPath(entry.ID))
	}
	partial := s.path("content", "partial-"+entry.ID)
	if err := errors.Join(writeJSON(partial, entry), flush(partial)); err != nil {
		return err
	}
	return os.Rename(partial, s.entryPath(entry.ID))
}

func writeJSON(path string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}

// List returns the entries, newest first.
func (s *Store) List() ([]Entry, error) {
	entries, _, err := s.read(nil)
	return entries, err
}

// read returns the entries, newest first, and the ids of records that were cut
// short. It takes those in known from there.
func (s *Store) read(known map[string]Entry) (entries []Entry, broken []string, err error) {
	names, err := os.ReadDir(s.path("entries"))
	if err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		id, isRecord := strings.CutSuffix(name.Name(), ".json")
		if !isRecord {
			continue
		}
		entry, ok := known[id]
		if !ok {
			record, err := os.ReadFile(s.entryPath(id))
			if errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				return nil, nil, err
			}
			if json.Unmarshal(record, &entry) != nil || entry.ID != id || len(entry.Files) == 0 {
				broken = append(broken, id)
				continue
			}
		}
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, NewestFirst)
	return entries, broken, nil
}

// NewestFirst orders entries by time.
func NewestFirst(a, b Entry) int { return b.Time.Compare(a.Time) }
