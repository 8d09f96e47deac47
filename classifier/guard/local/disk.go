// Package local judges changes to files by what they would lose, and guards the
// gate's own files. docs/local-files.md gives the rules.
package local

import (
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// A Disk is the files of the machine that one command runs on. Each method
// reports the effects of a change, and leaves that change in the command's view.
type Disk struct {
	walk      effect.Walk
	inv       *effect.Invocation
	operation string

	folders map[string]*folder // by path, as given
	marks   *landmarks
}

// New returns the disk that inv acts on. operation names the effects.
func New(walk effect.Walk, inv *effect.Invocation, operation string) *Disk {
	return &Disk{walk: walk, inv: inv, operation: operation}
}

// Of returns the disk that a tool's call acts on.
func Of(c *tool.Call) *Disk { return New(c.Walk, &c.Invocation, c.Operation()) }

func (d *Disk) report(e effect.Effect) {
	e.Operation = d.operation
	d.walk.Report(*d.inv, e)
}

// short returns paths as a person would write them.
func (d *Disk) short(paths ...string) []string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = d.inv.View.Short(path)
		if strings.HasPrefix(path, nowhere) {
			names[i] = strings.TrimPrefix(path[1:], view.Unknown+"/")
		}
	}
	return names
}

// nowhere is what the view makes of a path that is wholly unknown.
const nowhere = "/" + view.Unknown

const separator = string(filepath.Separator)

// Within reports whether a clean path is dir or lies below it.
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, separator))
	return ok && dir != "" && (rest == "" || rest[0] == filepath.Separator)
}

// now returns the files as they are before the line has run.
func (d *Disk) now() view.Disk { return d.inv.View.Disk() }

// landmarks are the folders that give others their meaning. Each is listed as
// the caller names it and as it really is.
type landmarks struct {
	disk                               view.Disk
	homes, projects, temporary, caches []string
	// These are filled when they are first needed.
	own, agents, all []place
	reals            map[string]string
}

func (d *Disk) landmarks() *landmarks {
	if d.marks == nil {
		// As the request began: a line cannot make a folder temporary by setting TMPDIR.
		scene, start := d.walk.Scene(d.inv.View), d.inv.View.Original()
		d.marks = view.Once(start, scene.Map, func() *landmarks { return findLandmarks(start, scene.Project) })
	}
	return d.marks
}

func findLandmarks(start view.View, project string) *landmarks {
	marks := &landmarks{disk: start.Disk(), temporary: temporaryFolders, reals: map[string]string{}}
	both := func(path string) []string { return slices.Compact([]string{path, marks.real(path)}) }
	marks.homes, marks.projects = both(start.Home()), both(filepath.Clean(project))
	for _, name := range []string{"TMPDIR", "TEMP", "TMP"} {
		if dir := start.Getenv(name); filepath.IsAbs(dir) {
			marks.temporary = slices.Concat(marks.temporary, both(filepath.Clean(dir)))
		}
	}
	for _, name := range []string{"XDG_CACHE_HOME", "GOCACHE", "GOMODCACHE"} {
		if dir := start.Getenv(name); filepath.IsAbs(dir) {
			marks.caches = append(marks.caches, filepath.Clean(dir))
		}
	}
	return marks
}
