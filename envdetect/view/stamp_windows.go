package view

import (
	"errors"
	"os"
)

const openFlags = os.O_RDONLY

func stampOf(path string) (stamp, error) {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}, errors.Unwrap(err)
	}
	modified := info.ModTime().UnixNano()
	return stamp{size: info.Size(), modified: modified, changed: modified, mode: info.Mode()}, nil
}
