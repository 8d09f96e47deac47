//go:build unix

package view

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// Without O_NONBLOCK, a file swapped for a pipe after the stat would hang the open.
const openFlags = unix.O_RDONLY | unix.O_NONBLOCK

func stampOf(path string, follows bool) (stamp, error) {
	var st unix.Stat_t
	flags := unix.AT_SYMLINK_NOFOLLOW
	if follows {
		flags = 0
	}
	if err := unix.Fstatat(unix.AT_FDCWD, path, &st, flags); err != nil {
		return stamp{}, err
	}
	return stamp{st.Ino, st.Size, st.Mtim.Nano(), st.Ctim.Nano(), typeOf(uint32(st.Mode)) | fs.FileMode(st.Mode).Perm()}, nil //nolint:unconvert // 16 bits on macOS
}

func typeOf(mode uint32) fs.FileMode {
	switch mode & unix.S_IFMT {
	case unix.S_IFREG:
		return 0
	case unix.S_IFDIR:
		return fs.ModeDir
	case unix.S_IFLNK:
		return fs.ModeSymlink
	case unix.S_IFBLK:
		return fs.ModeDevice
	case unix.S_IFCHR:
		return fs.ModeDevice | fs.ModeCharDevice
	case unix.S_IFIFO:
		return fs.ModeNamedPipe
	}
	return fs.ModeSocket
}
