package local

import (
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// times returns when a file was made, and when it was last changed or renamed.
// Either is zero if the file system does not say.
func times(path string) (born, changed time.Time) {
	var st unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME|unix.STATX_CTIME, &st) != nil {
		return born, changed
	}
	if st.Mask&unix.STATX_BTIME != 0 {
		born = time.Unix(st.Btime.Sec, int64(st.Btime.Nsec))
	}
	return born, time.Unix(st.Ctime.Sec, int64(st.Ctime.Nsec))
}

// canClone reports whether a file's blocks can most likely be shared with one in the folder dir.
func canClone(path, dir string) bool {
	var from, to unix.Statfs_t
	for unix.Statfs(dir, &to) != nil && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	cloning := []uint32{unix.BTRFS_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC}
	return unix.Statfs(path, &from) == nil && from.Type == to.Type && slices.Contains(cloning, uint32(from.Type))
}
