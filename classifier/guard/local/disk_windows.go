package local

import (
	"os"
	"syscall"
	"time"
)

func times(path string) (born, changed time.Time) {
	info, err := os.Lstat(path)
	if err != nil {
		return born, changed
	}
	return time.Unix(0, info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds()), info.ModTime()
}

func canClone(_, _ string) bool { return false }
