//go:build unix

package git

import "golang.org/x/sys/unix"

// An openFolder looks up names without walking the whole path again for each.
type openFolder int

// openFolderAt fails for a symbolic link, which git never follows.
func openFolderAt(path string) (openFolder, error) {
	descriptor, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	return openFolder(descriptor), err
}

func (f openFolder) Close() error { return unix.Close(int(f)) }

// stamp returns the zero stamp for a folder, and for what cannot be looked at.
func (f openFolder) stamp(name string) stamp {
	var st unix.Stat_t
	if unix.Fstatat(int(f), name, &st, unix.AT_SYMLINK_NOFOLLOW) != nil || st.Mode&unix.S_IFMT == unix.S_IFDIR {
		return stamp{}
	}
	return stamp{uint32(st.Size), st.Mtim.Nano()}
}
