package trash

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// clone makes a new file that shares the blocks of another.
func clone(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	made, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err = errors.Join(unix.IoctlFileClone(int(made.Fd()), int(source.Fd())), made.Close()); err != nil {
		_ = os.Remove(to)
	}
	return err
}

func flushContent(file *os.File) error { return file.Sync() }

const flushesInBulk = true

func flushFileSystem(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(unix.Syncfs(int(folder.Fd())), folder.Close())
}
