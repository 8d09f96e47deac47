package local

import (
	"io/fs"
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
		case view.Absent(err) && !slices.Contains(systemFolders, path):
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
		return d.now().Resolve(info.OnDisk)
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
	backups, unkept := s.backups(s.spare)
	if s.lost = append(s.lost, unkept...); len(s.lost) == 0 {
		if s.found {
			does := tool.Phrase(verb, d.short(paths...)...)
			d.report(effect.Effect{Kind: effect.Loss, Impact: effect.Write, Does: does, Backups: backups})
		}
		return
	}
	losing := s.losing()
	names := d.short(losing...)
	e := effect.Effect{
		Kind: effect.Loss, Impact: effect.Destructive, Does: tool.Phrase(verb, names...) + ", of which there is no other copy",
		Resources: names, Details: s.preview(), Backups: backups,
	}
	if !slices.ContainsFunc(s.lost, func(found finding) bool { return found.why != unreadable }) {
		e.Impact, e.Does = effect.CannotTell, tool.Phrase(verb, names...)+", which prodgate cannot look into"
		d.report(e)
		return
	}
	if len(unkept) > 0 && !s.cutShort {
		e.Details = append(e.Details, backupLimits)
	}
	if !guarded { // the trash would ask for the gate's files too
		e.Instead = d.offerTrash(losing)
	}
	d.report(e)
}
