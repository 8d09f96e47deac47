package trash

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"prodgate/classifier/guard/local"
)

const (
	pruneInterval = time.Hour
	pruneBytes    = 64 << 20
	// minCounted is the smallest backup that is entered in the ledger. Each pruning counts them all.
	minCounted = 64 << 10
	// blockSize is the least that a piece of content takes on disk, and lineSize about what a file adds to a record.
	blockSize, lineSize = 4 << 10, 256
)

// A ledger spares a backup from reading the whole store. It is written without
// a lock: a lost update only delays the next pruning, and a torn one hastens it.
type ledger struct {
	Pruned time.Time `json:"pruned"`
	// Used is what the backups took then, and Added what has come since.
	Used  int64 `json:"used"`
	Added int64 `json:"added"`
}

func (s *Store) ledger() (l ledger) {
	text, _ := os.ReadFile(s.path("pruned"))
	_ = json.Unmarshal(text, &l) // the zero ledger is due for pruning
	return l
}

func (s *Store) setLedger(l ledger) error { return writeJSON(s.path("pruned"), l) }

// reserve enters a backup in the ledger, and prunes first if the store is full.
func (s *Store) reserve(size int64) error {
	l := s.ledger()
	if l.Used+l.Added+size > s.backupCap {
		if err := s.prune(size); err != nil {
			return err
		}
		if l = s.ledger(); l.Used+l.Added+size > s.backupCap {
			return fmt.Errorf("it would take the backups past %d GiB: make room with prodgate trash --purge ID", s.backupCap>>30)
		}
	}
	if size < min(minCounted, s.backupCap/8) {
		return nil
	}
	l.Added += size
	return s.setLedger(l)
}

// PruneIfDue prunes once an hour, and whenever much has been added.
func (s *Store) PruneIfDue() error {
	l := s.ledger()
	if l.Added <= pruneBytes && time.Since(l.Pruned) <= pruneInterval {
		return nil
	}
	// Entered first, so that the calls which come meanwhile do not all read the store too.
	if err := s.setLedger(ledger{Pruned: time.Now(), Used: l.Used + l.Added}); err != nil {
		return err
	}
	return s.Prune()
}

// Prune drops expired entries, the expendable backups past their cap, and content
// that nothing needs. It does nothing while another process is adding an entry.
func (s *Store) Prune() error { return s.prune(0) }

// prune is Prune, making room for a backup of that size if it can.
func (s *Store) prune(wanted int64) error {
	// Backups wait for the lock, so read as much as possible before taking it.
	entries, _, err := s.read(nil)
	if err != nil {
		return err
	}
	known := make(map[string]Entry, len(entries))
	for _, entry := range entries {
		known[entry.ID] = entry
	}
	lock := flock.New(s.path("lock"))
	if locked, err := lock.TryLock(); !locked {
		return err
	}
	defer func() { _ = lock.Close() }()
	entries, broken, err := s.read(known)
	if err != nil {
		return err
	}
	for _, id := range broken {
		err = errors.Join(err, os.Remove(s.entryPath(id)))
	}
	evicted, used := s.evictions(entries, wanted)
	needed := usage{}
	for _, entry := range entries {
		staying := entry
		staying.Files = slices.DeleteFunc(slices.Clone(entry.Files), func(file File) bool {
			return entry.expired() || evicted[version{entry.ID, file.Path}]
		})
		if len(staying.Files) < len(entry.Files) {
			if err := s.rewrite(staying); err != nil {
				return err
			}
		}
		needed.add(staying.Files...)
	}
	content, listErr := os.ReadDir(s.path("content"))
	for _, piece := range content {
		if !needed[piece.Name()] {
			err = errors.Join(err, os.Remove(s.path("content", piece.Name())))
		}
	}
	return errors.Join(err, listErr, s.pruneCreated(), s.setLedger(ledger{Pruned: time.Now(), Used: used}))
}

func (e Entry) expired() bool { return time.Since(e.Time) > Retention }

// A version is a path within an entry, or within a conversation.
type version struct {
	within string
	path   Path
}

// evictions returns the backed-up files that must go, and the bytes that the rest take. The first backup
// of a path in a conversation never goes. Scratch, and then later versions, fill what room is left, newest first.
func (s *Store) evictions(entries []Entry, wanted int64) (evicted map[version]bool, used int64) {
	type candidate struct {
		id   string
		file File
	}
	var scratch, later []candidate
	kept, seen := usage{}, map[version]bool{}
	for i, entry := range slices.Backward(entries) {
		if entry.Kind != Backup || entry.expired() {
			continue
		}
		conversation := cmp.Or(entry.Conversation, entry.Time.Format(time.DateOnly))
		for _, file := range entry.Files {
			switch {
			case i == 0 && wanted == 0: // its command may not even have run yet
				used += kept.add(file)
			case seen[version{conversation, file.Path}]:
				later = append(later, candidate{entry.ID, file})
			case local.IsScratch(string(file.Path)):
				scratch = append(scratch, candidate{entry.ID, file})
			default:
				used += kept.add(file)
			}
			seen[version{conversation, file.Path}] = true
		}
	}
	limit := min(used+s.expendableCap, s.backupCap)
	if used+wanted <= s.backupCap { // or else no eviction would help
		limit = min(limit, s.backupCap-wanted)
	}
	evicted = map[version]bool{}
	for _, c := range slices.Backward(slices.Concat(later, scratch)) {
		if used+kept.cost(c.file) > limit {
			evicted[version{c.id, c.file.Path}] = true
		} else {
			used += kept.add(c.file)
		}
	}
	return evicted, used
}

// A usage is the set of content that some files need.
type usage map[string]bool

// cost returns the bytes that a file takes beyond those already counted.
func (u usage) cost(file File) int64 {
	if file.piece() == "" || u[file.piece()] {
		return lineSize
	}
	return lineSize + max(file.Size, blockSize)
}

func (u usage) add(files ...File) (cost int64) {
	for _, file := range files {
		cost += u.cost(file)
		u[file.piece()] = true
	}
	return cost
}

// Purge drops an entry for good.
func (s *Store) Purge(entry Entry) error {
	if err := os.Remove(s.entryPath(entry.ID)); err != nil {
		return err
	}
	return s.Prune()
}
