package local

import (
	"path"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// changeRemote reports a change to files on the machine that the view is on.
func (d *Disk) changeRemote(impact effect.Impact, verb string, paths ...string) {
	if len(paths) > 0 {
		names := d.short(paths...)
		d.report(effect.Effect{Impact: impact, Does: tool.Phrase(verb, names...), Resources: names, Locate: d.inv.View.Remote().Locate})
	}
}

func (d *Disk) deleteRemote(recursive bool, names []string) {
	var routine, bulk []string
	for _, name := range names {
		abs := d.inv.View.Abs(name)
		// A pattern cannot be expanded there, so it arrives as it is or as an unknown name.
		many := recursive || strings.Contains(name, "*") || path.Base(name) == view.Unknown && name != view.Unknown
		if made, err := d.inv.View.Lstat(abs); many && !PlainlyDisposable(abs) && (err != nil || made.Mode.IsDir()) {
			bulk = append(bulk, abs)
		} else {
			routine = append(routine, abs)
		}
	}
	d.changeRemote(effect.Destructive, "deletes everything in", bulk...)
	d.changeRemote(effect.Write, "deletes", routine...)
}

// isOldLog reports whether a path is a log that has been rotated and compressed, or numbered.
func isOldLog(name string) bool {
	extension := path.Ext(name)
	return strings.HasPrefix(name, "/var/log/") && !strings.HasPrefix(name, "/var/log/audit/") &&
		slices.Contains([]string{".gz", ".xz", ".zst", ".old", ".1"}, extension)
}

// PlainlyDisposable reports whether a path on another machine is temporary, a
// cache, build output or a log, by its name alone.
func PlainlyDisposable(name string) bool {
	name = path.Clean(name)
	base := path.Base(name)
	holdsIt := func(dir string) bool { return strings.HasPrefix(name, dir+"/") }
	return worthOfFile(base) != ordinary || strings.Contains(base, ".log.") || isOldLog(name) || isBuildFolder(base) ||
		slices.ContainsFunc(slices.Concat(temporaryFolders, systemCaches), holdsIt) ||
		slices.ContainsFunc(strings.Split(name, "/")[1:], func(part string) bool {
			return isToolFolder(part) || part == "venv" || (part == "tmp" || part == "cache") && name != "/tmp"
		})
}
