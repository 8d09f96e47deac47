// Package approval lifts asks on the word of a person: a marker whose number
// they said, a code that they approved, or a grant. Nothing here lifts a deny.
package approval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"prodgate/server/private"
)

// A Store is one user's codes, counts and grants, a file each. Any number of
// goroutines and processes may use it: whatever spends something holds its lock.
type Store struct {
	dir string
	now func() time.Time
}

// A shelf is a folder of the store.
type shelf string

const (
	// held has the codes that wait for the person.
	held shelf = "held"
	// standing has what lifts an ask with no marker: approved codes, and grants.
	// Every ask lists it, and it is usually empty.
	standing shelf = "standing"
	// counts has the paid calls made on each message's number.
	counts shelf = "counts"
	// asked has the calls that are expected to run.
	asked shelf = "asked"
	// notes has what ties a call to earlier ones: the codes issued, the spendings and the like asks.
	notes shelf = "notes"
)

// Open returns the store in a state folder. It touches nothing until it is used.
func Open(state string) *Store { return &Store{filepath.Join(state, "approvals"), time.Now} }

func (s *Store) path(on shelf, name string) string { return filepath.Join(s.dir, string(on), name) }

func (s *Store) names(on shelf) []string {
	entries, _ := os.ReadDir(s.path(on, "")) // what cannot be read lifts nothing
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

func (s *Store) read(on shelf, name string, value any) error {
	data, err := os.ReadFile(s.path(on, name))
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}

// create fails with fs.ErrExist if the name is taken. A nil value leaves the file empty.
func (s *Store) create(on shelf, name string, value any) error {
	file, err := private.Create(s.path(on, name), os.O_EXCL)
	if err != nil {
		return err
	}
	if value != nil {
		err = json.NewEncoder(file).Encode(value)
	}
	return errors.Join(err, file.Close())
}

// replace writes a file whole or not at all. The caller holds the lock.
func (s *Store) replace(on shelf, name string, value any) error {
	const draft = ".draft"
	_ = os.Remove(s.path(on, draft)) // left by a process that was killed
	if err := s.create(on, draft, value); err != nil {
		return err
	}
	return os.Rename(s.path(on, draft), s.path(on, name))
}

func (s *Store) locked(run func() error) error {
	const patience = 500 * time.Millisecond
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	lock := flock.New(filepath.Join(s.dir, "lock"), flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	return run()
}

// Prune deletes the files that are too old to matter.
func (s *Store) Prune() {
	const day = 24 * time.Hour
	for on, life := range map[shelf]time.Duration{held: CodeLife, standing: MaxGrant, asked: day, notes: day, counts: 90 * day} {
		for _, path := range private.ChangedBefore(s.path(on, ""), s.now().Add(-life)) {
			_ = os.Remove(path) // the next prune tries again
		}
	}
}
