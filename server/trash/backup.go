package trash

import (
	"fmt"
	"os"
	"slices"

	"prodgate/classifier/guard/local"
	"prodgate/envdetect/view"
)

// Backup keeps a copy of the files at the absolute paths, as one entry. A path
// that does not exist needs none. After an error the change must not pass unasked.
//
// It is on the way to an answer, so it does not wait for the disk: a backup
// survives the death of any process, but the last few may not survive a power cut.
func (s *Store) Backup(conversation string, paths ...string) error {
	if err := s.backUp(conversation, paths, local.MaxBackupSize); err != nil {
		return fmt.Errorf("cannot keep a backup: %w", err)
	}
	return nil
}

func (s *Store) backUp(conversation string, paths []string, maxCopied int64) error {
	entry := newEntry(Backup)
	entry.Conversation = conversation
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		info, err := os.Lstat(path)
		if err == nil {
			entry.add(path, info)
		} else if !view.Absent(err) {
			return err
		}
	}
	if len(entry.Files) == 0 {
		return nil
	}
	if err := s.reserve(entry.Size()); err != nil {
		return err
	}
	return s.save(entry, maxCopied)
}
