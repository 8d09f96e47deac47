package local

import (
	"bytes"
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
	s.inv.View.Volatile() // another conversation would get another answer
	began := s.walk.Scene(s.inv.View).Began()
	return !began.IsZero() && when.After(began.Add(2*time.Millisecond))
}

// madeHere reports whether a file was made in this conversation. A move keeps the time of birth; between
// disks, it keeps the time of the last change. So does unpacking, which counts if the gate saw it.
func (s *survey) madeHere(file string, info fs.FileInfo) bool {
	born, _ := times(file)
	return s.since(born) && (s.since(info.ModTime()) || s.wasCreated(file))
}

// wasCreated reports whether an earlier command of the agent's wrote a path afresh.
func (s *survey) wasCreated(path string) bool {
	s.inv.View.Volatile()
	was := s.walk.Scene(s.inv.View).WasCreated
	return was != nil && was(path)
}

// noteCreated has it remembered that the line writes afresh what is at an absolute path, if nothing is there yet.
func (d *Disk) noteCreated(path string) {
	const maxNoted = 200
	request := d.walk.Scene(d.inv.View).Request
	if _, err := d.inv.View.Original().Lstat(path); view.Absent(err) && len(request.Created) < maxNoted {
		if parent := d.folder(filepath.Dir(path)); parent.worth < temporary {
			request.Created = append(request.Created, filepath.Join(parent.path, filepath.Base(path)))
		}
	}
}

// isDispensable reports whether an only copy needs no backup: it is a text log, or the agent can make it again.
func (s *survey) isDispensable(found finding) bool {
	info, err := s.now().Lstat(found.path)
	switch {
	case err != nil || found.why == modified || found.why >= gitsOwn:
		return false
	case isLog(info.Name()):
		return strings.HasSuffix(found.path, ".gz") || !bytes.Contains(opening(found.path, 4<<10), []byte{0})
	}
	return s.since(info.ModTime()) && s.madeHere(found.path, info) && s.wasCreated(found.path)
}

// isLeftover reports whether a file is what sed -i.bak, patch or an editor leaves beside
// another, and either was left in this conversation or holds the same.
func (s *survey) isLeftover(file string) bool {
	return slices.ContainsFunc(leftoverExtensions, func(extension string) bool {
		original, ok := strings.CutSuffix(file, extension)
		if !ok || !s.now().Has(original) {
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
	const elf, machO = "\x7fELF", "\xcf\xfa\xed\xfe"
	magic := string(opening(path, len(elf)))
	return magic == elf || magic == machO
}

// opening returns a file's first bytes, or zeros if it cannot be opened.
func opening(path string, size int) []byte {
	first := make([]byte, size)
	file, err := os.Open(path)
	if err != nil {
		return first
	}
	defer func() { _ = file.Close() }()
	read, _ := io.ReadFull(file, first)
	return first[:read]
}
