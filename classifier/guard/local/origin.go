package local

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prodgate/envdetect/view"
)

// since reports whether a time on disk is surely after the conversation began,
// which is known only to the millisecond.
func (s *survey) since(when time.Time) bool {
	began := s.walk.Scene(s.inv.View).Began()
	return !began.IsZero() && when.After(began.Add(2*time.Millisecond))
}

// madeHere reports whether a file was made in this conversation. A move keeps
// the time of birth; between disks, it keeps the time of the last change.
func (s *survey) madeHere(file string, info fs.FileInfo) bool {
	if !s.since(info.ModTime()) {
		return false
	}
	born, _ := times(file)
	return s.since(born)
}

// isLeftover reports whether a file is what sed -i.bak, patch or an editor leaves beside
// another, and either was left in this conversation or holds the same.
func (s *survey) isLeftover(file string) bool {
	return slices.ContainsFunc(leftoverExtensions, func(extension string) bool {
		original, ok := strings.CutSuffix(file, extension)
		if !ok || !exists(original) {
			return false
		}
		if _, changed := times(file); s.since(changed) {
			return true
		}
		text := s.Text(file)
		return view.Known(text) && text == s.Text(original)
	})
}

// isCompiled reports whether a file is a native program or library.
func isCompiled(path string, info fs.FileInfo) bool {
	if info.Mode()&0o100 == 0 {
		return filepath.Ext(path) == ".exe"
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	var magic [4]byte
	_, _ = io.ReadFull(file, magic[:]) // a short file matches neither
	const elf, machO = "\x7fELF", "\xcf\xfa\xed\xfe"
	return string(magic[:]) == elf || string(magic[:]) == machO
}
