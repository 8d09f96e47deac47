package local

import (
	"path"
	"path/filepath"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// Copy judges copying a file or a folder so that the copy is the path to. A
// folder is merged into one that is already there.
func (d *Disk) Copy(from, to string) {
	if from == "/dev/null" {
		d.Write(to, "")
		return
	}
	v := d.inv.View
	from = v.Abs(from)
	switch _, err := v.Stat(from); {
	case !d.walk.Spend(1) || from == v.Abs(to):
	case err != nil || isDevice(v.Abs(to)) || v.Remote() != nil:
		d.receiveUnseen(from, to)
	case v.IsDir(from) && v.IsDir(to):
		if d.folder(v.Abs(to)).worth == generated {
			return
		}
		entries, err := v.ReadDir(from)
		if err != nil {
			d.Fill(to, "")
		}
		for _, entry := range entries {
			d.Copy(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()))
		}
	default:
		d.receive(from, to)
		d.noteCreated(v.Abs(to))
		d.inv.View = d.inv.View.WithCopy(from, recorded(v.Abs(to)))
	}
}

// CopyTree is Copy for a source that may be a folder even if it cannot be seen.
func (d *Disk) CopyTree(from, to string) {
	if _, err := d.inv.View.Stat(from); err != nil && d.inv.View.Remote() == nil {
		if !view.Known(filepath.Base(to)) {
			d.Fill(filepath.Dir(to), "")
		} else if d.inv.View.IsDir(to) {
			d.Fill(to, "")
		}
	}
	d.Copy(from, to)
}

// Download judges copying a file or a folder of that name from another machine, as cp -r would.
func (d *Disk) Download(name, to string) {
	name = path.Base(name)
	if strings.ContainsAny(name, "*?[") {
		name = view.Unknown
	}
	if d.inv.View.IsDir(to) {
		to = filepath.Join(d.inv.View.Abs(to), name)
	}
	switch {
	case to == "-":
	case !view.Known(name) && !view.Known(filepath.Base(to)):
		d.Fill(filepath.Dir(to), "")
	case d.inv.View.IsDir(to):
		d.Fill(to, "")
	default:
		d.Write(to, view.Unknown)
	}
}

// Move judges renaming a file or a folder to the path to.
func (d *Disk) Move(from, to string) {
	v := d.inv.View
	named := to
	from, to = v.Abs(from), v.Abs(to)
	_, err := v.Lstat(from)
	switch {
	case isDevice(to):
		d.Delete(true, from)
	case v.Remote() != nil:
		d.changeRemote(effect.Write, "moves", from)
		d.moveMounted(from, to)
	case !d.walk.Spend(1) || from == to && view.Known(to):
	case !view.Known(from):
		if d.isDisposable(to) {
			d.deleteUnknown("moves to a temporary folder", from)
		}
		d.receiveUnseen(from, named)
	case err != nil:
		d.moveAway(from, to)
		d.receiveUnseen(from, named)
	default:
		d.moveAway(from, to)
		d.receive(from, named)
		d.inv.View = d.inv.View.WithMove(from, recorded(to))
	}
}

// MoveIntoArchive judges removing what has been packed. It is backed up, since the archive is new and may go unasked.
func (d *Disk) MoveIntoArchive(archive string, names ...string) {
	if archive == "/dev/null" {
		d.Delete(true, names...)
		return
	}
	for _, name := range names {
		switch path := d.inv.View.Abs(name); {
		case d.inv.View.Remote() != nil:
		case view.Known(path):
			d.survey(path).backUp("moves into an archive", path)
		default:
			d.keepUnknown("moves into an archive", name, true, "")
		}
	}
	d.Trash(names...)
}

func (d *Disk) moveAway(from, to string) {
	discarded := d.isDisposable(to)
	if what := d.ruinOf(from, discarded); what != "" {
		d.ruin("moves", what)
		return
	}
	// A project's maps go along with it.
	if !Within(d.landmarks().projects[0], from) {
		d.guardRemoval("moves", from)
	}
	// Under its new name it could go with no backup.
	if name := filepath.Base(to); discarded || isLog(name) || namesCache(name) || d.isFolder(from) && d.folder(to).worth > scratch {
		d.survey(from).backUp("moves among disposable files", from)
	}
}

// isDisposable reports whether what is put at a path could later be deleted unasked.
func (d *Disk) isDisposable(path string) bool {
	dir := filepath.Dir(path)
	for !view.Known(dir) {
		dir = filepath.Dir(dir)
	}
	return d.folder(dir).worth > scratch
}

// receive judges what happens at the path to when from is put there.
func (d *Disk) receive(from, to string) {
	text := view.Unknown
	if d.registrationAt(d.inv.View.Abs(to)) != nil {
		text = d.Text(from)
	}
	d.overwrite(to, text, false)
}

// receiveUnseen is for a source that cannot be seen, or that an earlier program may yet make.
func (d *Disk) receiveUnseen(from, to string) {
	switch v := d.inv.View; {
	case v.Remote() != nil, view.Known(filepath.Base(from)) && !v.IsDir(to), view.Known(to) && v.IsFile(to):
		d.Write(to, view.Unknown)
	case !view.Known(v.Abs(to)):
		d.keepUnknown("overwrites", to, false, "")
	}
}
