package trash

import (
	"errors"
	"os"
)

func clone(_, _ string) error { return errors.ErrUnsupported }

func flushContent(file *os.File) error { return file.Sync() }

const flushesInBulk = false

func flushFileSystem(string) error { return errors.ErrUnsupported }
