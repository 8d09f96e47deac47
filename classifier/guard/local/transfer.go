package local

import (
	"errors"
	"io/fs"
	"path/filepath"
	"syscall"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// IsAbsent reports whether an error from the view says that a path surely does not exist.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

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
		entries, _ := v.ReadDir(from)
		for _, entry := range entries {
			d.Copy(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()))
		}
	default:
		d.receive(from, v.Abs(to))
		d.inv.View = d.inv.View.WithCopy(from, recorded(v.Abs(to)))
	}
}

// Move judges renaming a file or a folder to the path to.
func (d *Disk) Move(from, to string) {
	v := d.inv.View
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
		d.receiveUnseen(from, to)
	case err != nil:
		d.guardRemoval("moves", from)
		d.receiveUnseen(from, to)
	default:
		d.moveAway(from, to)
		d.receive(from, to)
		d.inv.View = d.inv.View.WithMove(from, recorded(to))
	}
}

// MoveIntoArchive judges removing what has been packed, which the archive can give back.
func (d *Disk) MoveIntoArchive(archive string, names ...string) {
	v := d.inv.View
	if archive == "/dev/null" {
		d.Delete(true, names...)
		return
	}
	if v.Remote() == nil && d.isDisposable(v.Abs(archive)) {
		for _, name := range names {
			d.backUp("moves to a temporary folder", v.Abs(name), d.survey(v.Abs(name)))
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
	if discarded {
		d.backUp("moves to a temporary folder", from, d.survey(from))
	}
}

// isDisposable reports whether what is put at a path could later be deleted unasked.
func (d *Disk) isDisposable(path string) bool {
	dir := filepath.Dir(path)
	for !view.Known(dir) {
		dir = filepath.Dir(dir)
	}
	return d.folder(dir).worth >= temporary
}

// receive judges what happens at the path to when from is put there.
func (d *Disk) receive(from, to string) {
	text := view.Unknown
	if d.registrationAt(to) != nil {
		text = d.Text(from)
	}
	d.overwrite(to, text)
}

// receiveUnseen is for a source that cannot be seen, or that an earlier program may yet make.
func (d *Disk) receiveUnseen(from, to string) {
	if v := d.inv.View; v.Remote() != nil || view.Known(filepath.Base(from)) && !v.IsDir(to) || view.Known(to) && v.IsFile(to) {
		d.Write(to, view.Unknown)
	}
}
