// Package trash keeps what an agent is about to overwrite or throw away, and
// brings it back. docs/local-files.md describes the format on disk.
package trash

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	// Retention is how long an entry is kept.
	Retention = 30 * 24 * time.Hour
	// MaxBackupBytes caps the backups: past it, nothing more is accepted.
	MaxBackupBytes = 10 << 30
	// maxExpendableBytes caps, among those, scratch and a path's later versions: past it, the oldest are evicted.
	maxExpendableBytes = 1 << 30
	// MaxTrashBytes caps the trash: past it, nothing more is accepted.
	MaxTrashBytes = 20 << 30

	formatVersion = "1"
)

// ErrFormat is the error for a store that a later build has written.
var ErrFormat = errors.New("it has a format that is not known")

// A Store is one user's trash and backups. Any number of goroutines and
// processes may use it at once.
type Store struct {
	dir                                string
	backupCap, expendableCap, trashCap int64
}

// Open returns the store in dir, and makes it if need be. It is cheap enough to
// call for each request.
func Open(dir string) (*Store, error) {
	s := &Store{dir: dir, backupCap: MaxBackupBytes, expendableCap: maxExpendableBytes, trashCap: MaxTrashBytes}
	version, err := os.ReadFile(s.path("version"))
	switch found := strings.TrimSpace(string(version)); {
	case errors.Is(err, fs.ErrNotExist), err == nil && found == "":
		err = s.create()
	case err == nil && found != formatVersion:
		err = fmt.Errorf("%w, %q: upgrade prodgate, or move the folder aside", ErrFormat, found)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the trash in %s: %w", dir, err)
	}
	return s, nil
}

func (s *Store) create() error {
	for _, name := range []string{"content", "entries"} {
		if err := os.MkdirAll(s.path(name), 0o700); err != nil {
			return err
		}
	}
	if err := errors.Join(os.Chmod(s.dir, 0o700), s.setLedger(ledger{Pruned: time.Now()})); err != nil {
		return err
	}
	return os.WriteFile(s.path("version"), []byte(formatVersion+"\n"), 0o600)
}

// Dir returns the store's folder.
func (s *Store) Dir() string { return s.dir }

// Writable returns why nothing can be added to the store, as in a sandbox, or nil.
func (s *Store) Writable() error {
	probe, err := os.CreateTemp(s.path("content"), "partial-")
	if err == nil {
		_, _ = probe.Close(), os.Remove(probe.Name()) // pruning takes one that stays
	}
	return err
}

func (s *Store) piecePath(file File) string { return s.path("content", filepath.Base(file.piece())) }

func (s *Store) path(names ...string) string { return filepath.Join(s.dir, filepath.Join(names...)) }

// shared runs work while no pruning can take content that no entry names yet.
func (s *Store) shared(work func() error) error {
	lock := flock.New(s.path("lock"))
	if err := lock.RLock(); err != nil {
		return err
	}
	return errors.Join(work(), lock.Close())
}
