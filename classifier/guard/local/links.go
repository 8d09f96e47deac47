package local

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/agentdir"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/view"
)

// settingsExtensions are those under which an agent's file is sought elsewhere.
const settingsExtensions lexicon.Set = ".json .jsonc .jsonl .toml .js .ts"

// usualNames returns an absolute path, and the names by which the gate's own
// places lead to it. They are often links into a repository of dotfiles.
func (d *Disk) usualNames(path string) []string {
	names := []string{path}
	if !view.Known(path) {
		return names
	}
	places := d.ownPlaces()
	if extension := filepath.Ext(path); extension == "" || settingsExtensions.Has(extension) {
		places = slices.Concat(places, d.agentPlaces())
	}
	onDisk := filepath.Join(d.landmarks().real(filepath.Dir(path)), filepath.Base(path))
	for _, p := range places {
		if Within(onDisk, p.onDisk) {
			names = append(names, p.usual+strings.TrimPrefix(onDisk, p.onDisk))
		}
	}
	return names
}

// A place is where the gate looks for a file or a folder, and where that really is.
type place struct{ usual, onDisk string }

func (m *landmarks) placesAt(paths ...string) []place {
	places := []place{}
	for _, path := range paths {
		if onDisk := m.real(path); onDisk != path || m.disk.Has(path) {
			places = append(places, place{path, onDisk})
		}
	}
	return places
}

// real returns a clean absolute path with its links followed. It looks at each folder on the way once a request.
func (m *landmarks) real(path string) string {
	onDisk, seen := m.reals[path]
	if above := filepath.Dir(path); !seen && above != path {
		onDisk = filepath.Join(m.real(above), filepath.Base(path))
		if info, err := m.disk.Lstat(onDisk); err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			onDisk = m.disk.Resolve(onDisk)
		}
		m.reals[path] = onDisk
	}
	return cmp.Or(onDisk, path)
}

// ownPlaces returns prodgate's maps and folders.
func (d *Disk) ownPlaces() []place {
	if marks := d.landmarks(); marks.own == nil {
		start := d.inv.View.Original()
		folders := []string{start.ConfigHome("prodgate"), start.StateHome("prodgate")}
		marks.own = marks.placesAt(append(folders, d.walk.Scene(d.inv.View).Map.Files...)...)
	}
	return d.marks.own
}

// agentPlaces returns the agents' folders and settings files, the user's and the project's.
func (d *Disk) agentPlaces() []place {
	if marks := d.landmarks(); marks.agents == nil {
		start := d.inv.View.Original()
		var paths []string
		for _, layout := range agentdir.All {
			for _, dir := range []string{layout.User(start), filepath.Join(marks.projects[0], layout.Project)} {
				if start.IsDir(dir) {
					paths = append(append(paths, dir), agentdir.Matching(start, dir, layout.Settings)...)
				}
			}
		}
		marks.agents = marks.placesAt(paths...)
	}
	return d.marks.agents
}
