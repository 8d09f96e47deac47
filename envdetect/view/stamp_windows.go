package view

import (
	"errors"
	"os"
)

const openFlags = os.O_RDONLY

func stampOf(path string, follows bool) (stamp, error) {
	stat := os.Lstat
	if follows {
		stat = os.Stat
	}
	info, err := stat(path)
	if err != nil {
		return stamp{}, errors.Unwrap(err)
	}
	modified := info.ModTime().UnixNano()
	return stamp{size: info.Size(), modified: modified, changed: modified, mode: info.Mode()}, nil
}
