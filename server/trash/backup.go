package trash

import (
	"fmt"
	"os"
	"slices"

	"prodgate/classifier/guard/local"
)

// Backup keeps a copy of the files at the absolute paths, as one entry. A path
// that does not exist needs none. After an error the change must not pass unasked.
//
// It is on the way to an answer, so it does not wait for the disk: a backup
// survives the death of any process, but the last few may not survive a power cut.
func (s *Store) Backup(paths ...string) error {
	entry := newEntry(Backup)
	err := s.shared(func() error {
		for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
			info, err := os.Lstat(path)
			if local.IsAbsent(err) {
				continue
			} else if err != nil {
				return err
			}
			file, err := s.describe(path, info, false)
			if err != nil {
				return err
			}
			entry.Files = append(entry.Files, file)
		}
		if len(entry.Files) == 0 {
			return nil
		}
		return s.write(entry)
	})
	if err != nil {
		return fmt.Errorf("cannot keep a backup: %w", err)
	}
	s.pruneIfDue(entry.Size())
	return nil
}
