package local

import (
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

func times(path string) (born, changed time.Time) {
	var st unix.Stat_t
	if unix.Lstat(path, &st) != nil {
		return born, changed
	}
	return time.Unix(st.Btim.Unix()), time.Unix(st.Ctim.Unix())
}

// canClone reports whether a file's blocks can most likely be shared with one in the folder dir.
func canClone(path, dir string) bool {
	var from, to unix.Statfs_t
	for unix.Statfs(dir, &to) != nil && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return unix.Statfs(path, &from) == nil && from.Fsid == to.Fsid && unix.ByteSliceToString(from.Fstypename[:]) == "apfs"
}
