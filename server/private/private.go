// Package private makes files that only their user can read.
package private

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// Append adds text to a file.
func Append(path, text string) error {
	file, err := Create(path, os.O_APPEND)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// ChangedBefore returns the paths in a folder that have not changed since then. A folder that cannot be listed has none.
func ChangedBefore(dir string, then time.Time) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.ModTime().Before(then) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// Create opens a file for writing, with one more flag such as os.O_APPEND. It
// makes the file's folders only if they prove to be missing.
func Create(path string, flag int) (*os.File, error) {
	// Told that the file does not block, package os saves four system calls.
	flag |= os.O_WRONLY | os.O_CREATE | syscall.O_NONBLOCK
	file, err := os.OpenFile(path, flag, 0o600)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(path, flag, 0o600)
}
