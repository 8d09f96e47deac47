package trash

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"prodgate/server/private"
)

// createdPath is the list of what a conversation's commands wrote afresh. It holds
// only hashes of the paths, which may have been made from a secret.
func createdPath(dir, conversation string) string {
	return filepath.Join(dir, "created", digest(conversation))
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

// NoteCreated records that a conversation's command writes the absolute paths afresh.
func (s *Store) NoteCreated(conversation string, paths []string) error {
	var lines strings.Builder
	for _, path := range paths {
		lines.WriteString(digest(path) + "\n")
	}
	return private.Append(createdPath(s.dir, conversation), lines.String())
}

// Created returns a test of whether the store in dir has noted a path, or a folder above it.
func Created(dir, conversation string) func(path string) bool {
	text, _ := os.ReadFile(createdPath(dir, conversation)) // without it, every file needs its backup
	noted := map[string]bool{}
	for line := range strings.FieldsSeq(string(text)) {
		noted[line] = true
	}
	return func(path string) bool {
		for len(noted) > 0 && path != filepath.Dir(path) && !noted[digest(path)] {
			path = filepath.Dir(path)
		}
		return noted[digest(path)]
	}
}

func (s *Store) pruneCreated() (err error) {
	for _, list := range private.ChangedBefore(s.path("created"), time.Now().Add(-Retention)) {
		err = errors.Join(err, os.Remove(list))
	}
	return err
}
