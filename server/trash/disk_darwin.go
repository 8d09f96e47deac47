package trash

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// clone makes a new file that shares the blocks of another.
func clone(from, to string) error { return unix.Clonefile(from, to, unix.CLONE_NOFOLLOW) }

// flushContent only hands the file to the drive. File.Sync also empties the
// drive's cache, which is slow, and is done once when the entry is flushed.
func flushContent(file *os.File) error { return unix.Fsync(int(file.Fd())) }

const flushesInBulk = false

func flushFileSystem(string) error { return errors.ErrUnsupported }
