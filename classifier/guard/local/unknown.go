package local

import (
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/view"
)

// A guess narrows a survey to the files that a partly unknown path could overwrite.
type guess struct {
	// suffix is how their paths end.
	suffix string
	// spared is a file that is only read.
	spared string
}

func (g *guess) admits(path string) bool {
	return g == nil || strings.HasSuffix(path, g.suffix) && path != g.spared
}

// deleteUnknown judges losing a path that is only partly known. It passes where
// nothing that the path could name is an only copy.
func (d *Disk) deleteUnknown(verb, name string) {
	if namesCache(name) {
		return
	}
	if IsScratch(name) {
		d.keepUnknown(verb, name, true, "")
		return
	}
	path := d.inv.View.Abs(name)
	candidates, bounded := d.candidates(path)
	if bounded && d.guardRemoval(verb, candidates...) {
		return
	}
	var details []string
	if bounded {
		s := (&survey{Disk: d, hasty: true}).of(candidates)
		if len(s.lost) == 0 && len(s.maps) == 0 {
			s.guess = &guess{}
			s.backUp(verb, path)
			return
		}
		details = s.preview()
	}
	does := verb + " paths that cannot be worked out without running something"
	if path != nowhere {
		does = tool.Phrase(verb, d.short(path)...) + ", a path that cannot be worked out without running something"
	}
	d.report(effect.Effect{
		Kind: effect.Loss, Impact: effect.CannotTell, Does: does, Resources: d.short(path), Details: details, Instead: anyTrash,
	})
}

// Fill judges putting files of unknown names anywhere below a folder, as a download or an unlisted archive does.
// source, if not "", is a file that is only read.
func (d *Disk) Fill(dir, source string) {
	if path := d.inv.View.Abs(dir); d.inv.View.Remote() == nil {
		d.noteCreated(path)
		d.keepUnknown("may overwrite", filepath.Join(path, view.Unknown), true, d.inv.View.Abs(source))
	} else {
		d.changeRemote(effect.Write, "writes into", path)
		d.mounted(path, func(host string) { d.Fill(host, "") })
	}
}

// keepUnknown backs up every only copy that a partly unknown name could be. One that may
// be anywhere is sought in the project, the working folder and what the line has mentioned.
// Unless it is deep, or in a repository, the unknown part is taken for one name.
func (d *Disk) keepUnknown(verb, name string, deep bool, spared string) {
	if namesCache(name) {
		return
	}
	path := d.inv.View.Abs(name)
	suffix := filepath.FromSlash(afterUnknown(filepath.Clean(name)))
	if view.Known(name) { // the working folder is not
		suffix = afterUnknown(path)
	}
	if strings.Contains(suffix, "..") {
		suffix = separator + filepath.Base(suffix)
	}
	patterns := []string{path}
	if _, bounded := knownFolder(path); !bounded {
		patterns = nil
		for _, dir := range d.workplaces() {
			patterns = append(patterns, filepath.Join(dir, view.Unknown)+suffix)
		}
		d.KeepSmall(d.mentioned()...)
	}
	for _, pattern := range patterns {
		s := &survey{Disk: d, guess: &guess{suffix, d.now().Resolve(spared)}}
		s.of(d.overwritable(pattern, deep)).backUp(verb, path)
	}
}

// overwritable returns the paths to survey for a partly unknown one, unless the request has done so already.
func (d *Disk) overwritable(pattern string, deep bool) []string {
	dir, _ := knownFolder(pattern)
	f, rest := d.folder(dir), pattern[len(dir)+1:]
	descends := strings.Contains(rest, separator)
	anyDepth := strings.HasPrefix(rest, view.Unknown) && (deep || descends || f.repo != nil)
	isSoftware := f.repo == nil && slices.ContainsFunc(softwareFolders, func(top string) bool { return Within(f.path, top) })
	switch {
	case isSoftware || f.worth >= temporary || !d.firstSweep(pattern, anyDepth):
		return nil
	case anyDepth:
		return []string{d.followed(dir)}
	}
	paths, _ := d.candidates(pattern)
	return slices.DeleteFunc(paths, func(path string) bool { return !descends && path != dir && d.isFolder(path) })
}

func afterUnknown(name string) string {
	return name[strings.LastIndex(name, view.Unknown)+len(view.Unknown):]
}

// workplaces returns the project and the working folder, or the repository around it.
func (d *Disk) workplaces() []string {
	project, dir := d.landmarks().projects[0], d.inv.View.Dir()
	if !view.Known(dir) {
		dir = project
	}
	if repo := d.folder(dir).repo; repo != nil && !slices.Contains(d.landmarks().homes, repo.Root) {
		dir = repo.Root
	}
	places := []string{dir}
	if !Within(d.now().Resolve(project), d.now().Resolve(dir)) || slices.Contains(systemFolders, dir) {
		places = append(places, project)
	}
	return slices.DeleteFunc(places, func(dir string) bool {
		return dir == filepath.Dir(dir) || slices.Contains(systemFolders, dir) && !slices.Contains(d.landmarks().homes, dir)
	})
}

// Mention notes the paths outside the working folder among a program's arguments. An
// unknown name later in the line may have come from there, as in ls ~/notes | xargs sed -i.
func Mention(request *envdetect.Request, inv effect.Invocation) {
	const maxMentioned = 64
	for _, arg := range inv.Args[1:] {
		if (filepath.IsAbs(arg) || strings.HasPrefix(arg, "..")) && inv.View.Remote() == nil && len(request.Mentioned) < maxMentioned {
			request.Mentioned = append(request.Mentioned, inv.View.Abs(arg))
		}
	}
}

// mentioned returns those of them that lie in the home folder, and have yet to be backed up.
func (d *Disk) mentioned() []string {
	home := d.landmarks().homes[0]
	return slices.DeleteFunc(slices.Clone(d.walk.Scene(d.inv.View).Mentioned), func(path string) bool {
		return !view.Known(path) || path == home || !Within(path, home) || !d.firstSweep(path, true)
	})
}

// firstSweep reports whether the request has yet to back up what a pattern could name.
func (d *Disk) firstSweep(pattern string, descends bool) bool {
	request := d.walk.Scene(d.inv.View).Request
	if deep, swept := request.Swept[pattern]; swept && (deep || !descends) {
		return false
	}
	if request.Swept == nil {
		request.Swept = map[string]bool{}
	}
	request.Swept[pattern] = descends
	return true
}

// knownFolder returns the last folder that is known of a partly unknown path, and whether that is below the root.
func knownFolder(path string) (dir string, bounded bool) {
	known, _, _ := strings.Cut(path, view.Unknown)
	dir = filepath.Dir(known + "x")
	return dir, dir != filepath.Dir(dir)
}

// candidates returns the existing paths that a partly unknown one may name or lie
// in, leaving out what is temporary. They are not bounded if no folder is known.
func (d *Disk) candidates(path string) (paths []string, bounded bool) {
	dir, bounded := knownFolder(path)
	if !bounded || d.folder(dir).worth >= temporary {
		return nil, bounded
	}
	known, rest, _ := strings.Cut(path, view.Unknown)
	prefix, suffix := known[len(dir)+1:], ""
	if !strings.Contains(rest, separator) {
		suffix = afterUnknown(path)
	}
	entries, err := d.inv.View.ReadDir(dir)
	if err != nil && !view.Absent(err) {
		return []string{dir}, true
	}
	for _, entry := range entries {
		// The unknown part may hold slashes, unless a name has begun.
		name := entry.Name()
		if strings.HasPrefix(name, prefix) && (strings.HasSuffix(name, suffix) || entry.IsDir() && prefix == "") {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths, true
}
