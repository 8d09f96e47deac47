package local

import (
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// maxRewritten is the largest file whose text is carried through an edit.
const maxRewritten = 256 << 10

// Write judges replacing a file's content with text, which may be view.Unknown.
// Nothing but white space empties it.
func (d *Disk) Write(name, text string) {
	path, ok := d.writable(name)
	if !ok {
		return
	}
	switch empties := strings.TrimSpace(text) == ""; {
	case d.inv.View.Remote() != nil:
		d.mounted(path, func(host string) { d.Write(host, text) })
	case empties && !view.Known(path):
		d.deleteUnknown("empties", name)
	case empties && d.inv.View.IsFile(path):
		d.lose("empties", []string{d.followed(path)})
	default:
		d.overwrite(name, text, false)
		if text == view.Unknown {
			d.noteCreated(path)
		}
	}
	d.inv.View = d.inv.View.WithFile(recorded(path), text)
}

// Edit judges changing a file in place, so that it holds text.
func (d *Disk) Edit(name, text string) {
	if path, ok := d.writable(name); ok {
		if d.inv.View.Remote() == nil {
			d.overwrite(name, text, true)
		} else {
			d.mounted(path, func(host string) { d.Edit(host, text) })
		}
		d.inv.View = d.inv.View.WithEdit(recorded(path), text)
	}
}

// Append judges adding text to a file.
func (d *Disk) Append(name, text string) {
	if path, ok := d.writable(name); ok {
		whole := d.Text(path) + text
		if d.inv.View.Remote() == nil {
			d.guardChange(path, whole)
		} else {
			d.mounted(path, func(host string) { d.Append(host, text) })
		}
		d.inv.View = d.inv.View.WithEdit(recorded(path), whole)
	}
}

// Text returns what a file holds: "" if it is absent, and view.Unknown if it is large or cannot be read.
func (d *Disk) Text(name string) string {
	v := d.inv.View
	info, err := v.Stat(name)
	if view.Absent(err) {
		return ""
	}
	if err == nil && info.Size <= maxRewritten {
		if text, err := v.ReadFile(name); err == nil {
			return text
		}
	}
	return view.Unknown
}

// recorded keeps a wholly unknown file from hiding all that lies in an unknown working folder.
func recorded(path string) string {
	if path == nowhere {
		return filepath.Join(nowhere, view.Unknown)
	}
	return path
}

// writable returns the absolute path of a file that is written, unless it is a
// stream or a device. It reports a write to a disk's device or on another machine.
func (d *Disk) writable(name string) (path string, isFile bool) {
	if name == "/dev/null" || name == "" {
		return "", false
	}
	path = d.inv.View.Abs(name)
	if isDevice(path) {
		if isDrive(path) {
			d.Wipe(path)
		}
		return "", false
	}
	if d.inv.View.Remote() != nil {
		d.changeRemote(effect.Write, "writes", path)
	}
	return path, !Within(path, "/proc") && !Within(path, "/sys")
}

// overwrite judges putting text in place of what a file holds. An edit is sure to reach a file that exists.
func (d *Disk) overwrite(name, text string, edits bool) {
	path := d.inv.View.Abs(name)
	d.guardChange(path, text)
	if !view.Known(path) {
		d.keepUnknown("overwrites", name, edits, "")
	} else if target := d.followed(path); !d.isFolder(target) {
		d.survey(target).backUp("overwrites", path)
	}
}

// Unpack judges making files at paths, which are an archive's members as they land in the folder dir.
func (d *Disk) Unpack(dir string, paths []string) {
	v := d.inv.View
	if v.Remote() != nil {
		d.MakeFolder(dir)
		return
	}
	isAbsent := map[string]bool{} // by folder, so that an archive of one new folder costs little
	for _, path := range paths {
		if path = v.Abs(path); isAbsent[filepath.Dir(path)] {
			isAbsent[path] = true
		} else if _, err := v.Lstat(path); view.Absent(err) {
			isAbsent[path] = true
			d.noteCreated(path)
		} else if !v.IsDir(path) && d.walk.Spend(1) {
			d.Write(path, view.Unknown)
		}
	}
	d.MakeFolder(dir)
}

// LockOut judges making paths unreadable, which to the gate is as if they were gone.
func (d *Disk) LockOut(names ...string) {
	for _, name := range names {
		if d.inv.View.Remote() == nil {
			d.guardRemoval("takes away the right to read", d.inv.View.Abs(name))
		}
	}
}

// MakeFolder judges making a folder and those above it.
func (d *Disk) MakeFolder(name string) {
	if d.inv.View.Remote() != nil {
		d.changeRemote(effect.Write, "makes the folder", name)
	} else if view.Known(d.inv.View.Abs(name)) {
		d.inv.View = d.inv.View.WithDir(name)
	}
}

// Touch judges making a file if it is absent.
func (d *Disk) Touch(name string) {
	if _, err := d.inv.View.Lstat(name); view.Absent(err) {
		d.Write(name, "")
	} else if d.inv.View.Remote() != nil {
		d.changeRemote(effect.Write, "touches", name)
	}
}

// ChangeAccess judges changing the owners or permissions of paths.
func (d *Disk) ChangeAccess(recursive bool, names ...string) {
	const verb = "changes the permissions of"
	for _, name := range names {
		path := d.inv.View.Abs(name)
		ruinous := recursive && slices.Contains(systemFolders, path) && !slices.Contains(sharedSystemFolders, path)
		switch remote := d.inv.View.Remote() != nil; {
		case remote && ruinous:
			d.changeRemote(effect.Destructive, verb+" everything in", path)
		case remote:
			d.changeRemote(effect.Write, verb, path)
		case ruinous:
			d.ruin(verb+" everything in", "the system folder "+path)
		default:
			if part := d.gatePart(path); part == gateProgram || part == gateState {
				d.reportGate(verb, path, part)
			}
		}
	}
}
