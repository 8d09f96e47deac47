package library

import (
	"io/fs"
	"slices"
	"strings"

	"prodgate/envdetect/view"
)

// recalled is work that a program would repeat, as each of its modules imports the same libraries and calls the same methods.
type recalled struct {
	// in is the view for which it holds.
	in view.View
	// folders are those that were searched for modules.
	folders map[string]folder
	// judged are the calls of unread methods that have been judged, each as its words.
	judged map[string]bool
}

// recall returns what still holds.
func (s *Session) recall() *recalled {
	if s.recalled.judged == nil || s.recalled.in != s.View {
		s.recalled = recalled{in: s.View, folders: map[string]folder{}, judged: map[string]bool{}}
	}
	return &s.recalled
}

type folder struct {
	entries []fs.DirEntry
	// isListed is false for one that cannot be listed in full, or is too large for that to be quick.
	isListed bool
}

// mayHold reports whether dir may have an entry that is called name, with or without an extension.
func (s *Session) mayHold(dir, name string) bool {
	folders := s.recall().folders
	f, isSeen := folders[dir]
	if !isSeen {
		f = listFolder(s.View, dir)
		folders[dir] = f
	}
	at, _ := slices.BinarySearchFunc(f.entries, name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
	return !f.isListed || at < len(f.entries) && strings.HasPrefix(f.entries[at].Name(), name)
}

func listFolder(v view.View, dir string) folder {
	const largest = 16 << 10
	if len(v.ChangedBelow(v.Abs(dir))) > 0 { // a file may have been put below a folder that nothing has made
		return folder{}
	}
	info, err := v.Stat(dir)
	if err != nil || info.Size > largest {
		return folder{isListed: view.Absent(err)}
	}
	entries, err := v.ReadDir(dir)
	return folder{entries, err == nil}
}
