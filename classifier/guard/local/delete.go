package local

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// MaxRemembered bounds the deletions that one command leaves in the view.
const MaxRemembered = 2000

// Delete judges removing paths. Unless recursive, a folder is left as it is.
func (d *Disk) Delete(recursive bool, names ...string) {
	if d.inv.View.Remote() != nil {
		d.deleteRemote(recursive, names)
		d.deleteMounted(recursive, names)
		return
	}
	var paths []string
	for _, name := range names {
		if name == "" || recursive && d.ruinsWindows(name) {
			continue
		}
		path := d.operand(name)
		switch info, err := d.inv.View.Lstat(path); {
		case !view.Known(path):
			d.deleteUnknown("deletes", name)
		case IsAbsent(err) && !slices.Contains(systemFolders, path):
			d.GuardFiles("deletes", path)
		case recursive || !info.Mode.IsDir():
			paths = append(paths, path)
		}
	}
	if len(paths) > 0 && !d.ruins("deletes", paths) {
		d.lose("deletes", paths)
	}
	d.forget(paths)
}

// Discard judges git putting back older content over the files at absolute paths.
func (d *Disk) Discard(paths ...string) {
	if len(paths) > 0 {
		d.lose("discards the changes to", paths)
	}
}

// Trash judges removing paths to somewhere that they can be brought back from.
func (d *Disk) Trash(names ...string) {
	if d.inv.View.Remote() != nil {
		d.changeRemote(effect.Write, "moves to the trash", names...)
		return
	}
	var paths []string
	for _, name := range names {
		if path := d.inv.View.Abs(name); name != "" && view.Known(path) {
			paths = append(paths, path)
		}
	}
	if len(paths) > 0 && !d.ruins("throws away", paths) {
		d.guardRemoval("throws away", paths...)
	}
	d.forget(paths)
}

// operand returns the absolute path that a deletion reaches: "link/" is the folder behind the link.
func (d *Disk) operand(name string) string {
	path := d.inv.View.Abs(name)
	if strings.HasSuffix(name, "/") || strings.HasSuffix(name, "/.") {
		return d.followed(path)
	}
	return path
}

// followed returns where path leads if it is a symbolic link, and otherwise path.
func (d *Disk) followed(path string) string {
	if info, err := d.inv.View.Lstat(path); err == nil && info.Mode&fs.ModeSymlink != 0 {
		return resolved(info.OnDisk)
	}
	return path
}

func (d *Disk) isFolder(path string) bool {
	info, err := d.inv.View.Lstat(path)
	return err == nil && info.Mode.IsDir()
}

func (d *Disk) forget(paths []string) {
	for _, path := range paths[:min(len(paths), MaxRemembered)] {
		d.inv.View = d.inv.View.Without(path)
	}
}

// lose reports that all the content at paths goes, with nothing in its place.
func (d *Disk) lose(verb string, paths []string) {
	s := (&survey{Disk: d, hasty: true}).of(paths)
	guarded := d.guardRemoval(verb, paths...)
	if !guarded {
		d.GuardFiles(verb, s.maps...)
	}
	if len(s.lost) == 0 {
		if s.found {
			d.report(effect.Effect{Kind: effect.Loss, Impact: effect.Write, Does: tool.Phrase(verb, d.short(paths...)...), Backups: s.backups()})
		}
		return
	}
	losing := s.losing()
	names := d.short(losing...)
	e := effect.Effect{
		Kind: effect.Loss, Impact: effect.Destructive, Does: tool.Phrase(verb, names...) + ", of which there is no other copy",
		Resources: names, Details: s.preview(), Backups: s.backups(),
	}
	if !guarded { // the trash would ask for the gate's files too
		e.Instead = d.offerTrash(losing)
	}
	d.report(e)
}

// backups returns as many of the spare files as are small enough to keep.
func (s *survey) backups() []string {
	const maxSpareSize = 8 << 20
	var paths []string
	var total int64
	for _, found := range s.spare {
		if found.size <= maxSpareSize && total+found.size <= maxBackupTotal && len(paths) < maxLosses {
			paths, total = append(paths, found.path), total+found.size
		}
	}
	return paths
}

// deleteUnknown judges losing a path that is only partly known. It passes where
// nothing that the path could name is an only copy.
func (d *Disk) deleteUnknown(verb, name string) {
	if clean := filepath.Clean(name); worthOfFile(filepath.Base(clean)) != ordinary || slices.ContainsFunc(strings.Split(clean, separator), IsToolFolder) {
		return
	}
	path := d.inv.View.Abs(name)
	candidates, bounded := d.candidates(path)
	if bounded && d.guardRemoval(verb, candidates...) {
		return
	}
	var details []string
	if bounded {
		s := d.survey(candidates...)
		if len(s.lost) == 0 && len(s.maps) == 0 {
			d.report(effect.Effect{Kind: effect.Loss, Impact: effect.Write, Does: tool.Phrase(verb, d.short(path)...), Backups: s.backups()})
			return
		}
		details = s.preview()
	}
	does := verb + " paths that cannot be worked out without running something"
	if path != nowhere {
		does = tool.Phrase(verb, d.short(path)...) + ", a path that cannot be worked out without running something"
	}
	d.report(effect.Effect{Kind: effect.Loss, Impact: effect.CannotTell, Does: does, Resources: d.short(path), Details: details, Instead: anyTrash})
}

// candidates returns the existing paths that a partly unknown one may name or lie
// in, leaving out what is temporary. They are not bounded if no folder is known.
func (d *Disk) candidates(path string) (paths []string, bounded bool) {
	known, rest, _ := strings.Cut(path, view.Unknown)
	dir, prefix := filepath.Split(known)
	if dir = filepath.Clean(dir); dir == filepath.Dir(dir) {
		return nil, false
	}
	suffix := ""
	if !strings.Contains(rest, separator) {
		suffix = path[strings.LastIndex(path, view.Unknown)+len(view.Unknown):]
	}
	if d.folder(dir).worth >= temporary {
		return nil, true
	}
	entries, _ := d.inv.View.ReadDir(dir)
	for _, entry := range entries {
		// The unknown part may hold slashes, unless a name has begun.
		if name := entry.Name(); strings.HasPrefix(name, prefix) && (strings.HasSuffix(name, suffix) || entry.IsDir() && prefix == "") {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths, true
}
