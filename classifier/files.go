package classifier

import (
	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/envdetect/view"
)

// WriteFile implements effect.Walk.
func (w *walk) WriteFile(inv effect.Invocation, path, text string, appends bool) view.View {
	if path == "/dev/null" {
		return inv.View
	}
	if disk := local.New(w, &inv, "write"); appends {
		disk.Append(path, text)
	} else {
		disk.Write(path, text)
	}
	return inv.View
}

func (f FileChange) walk(w *walk, inv effect.Invocation) {
	disk := local.New(w, &inv, f.Tool)
	for _, edit := range f.Edits {
		path := inv.View.ExpandHome(edit.Path)
		inv.Origin = &effect.Origin{Text: f.Tool + " " + inv.View.Short(inv.View.Abs(path))}
		switch {
		case edit.Delete:
			disk.Delete(true, path)
		case edit.Old != "":
			disk.Replace(path, edit.Old, edit.New)
		case edit.MoveTo == "" || edit.New != "":
			disk.Write(path, edit.New)
		}
		if edit.MoveTo != "" {
			disk.Move(path, inv.View.ExpandHome(edit.MoveTo))
		}
	}
}
