package local

import (
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
)

var (
	// sharedSystemFolders are those that people do hand to one user, as for Homebrew.
	sharedSystemFolders = []string{"/usr/local", "/usr/local/bin", "/usr/local/lib", "/opt", "/srv", "/mnt", "/tmp"}

	systemFolders = slices.Concat(sharedSystemFolders, []string{
		"/", "/bin", "/boot", "/dev", "/etc", "/home", "/lib", "/lib32", "/lib64", "/media", "/nix", "/proc", "/root", "/run", "/sbin",
		"/snap", "/sys", "/usr", "/usr/bin", "/usr/include", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/sbin", "/usr/share", "/var",
		"/var/lib", "/var/log", "/Applications", "/Library", "/System", "/Users", "/Volumes", "/private", "/private/etc", "/private/var",
	})

	windowsFolders = []string{"", "/windows", "/windows/system32", "/users", "/program files", "/program files (x86)", "/programdata"}
)

func (d *Disk) ruin(verb, what string) {
	d.report(effect.Effect{Kind: effect.Ruin, Impact: effect.Destructive, Does: verb + " " + what + ", which cannot be undone"})
}

// ruins reports the removal of paths if it would take the root, a system folder,
// the home folder or the project, whole or entry by entry.
func (d *Disk) ruins(verb string, paths []string) bool {
	names := map[string]map[string]bool{} // by folder
	for _, path := range paths {
		if what := d.ruinOf(path, true); what != "" {
			d.ruin(verb, what)
			return true
		}
		dir := filepath.Dir(path)
		if names[dir] == nil {
			names[dir] = map[string]bool{}
		}
		names[dir][filepath.Base(path)] = true
	}
	for dir, removed := range names {
		if len(removed) < 2 || d.folder(dir).worth >= temporary {
			continue
		}
		if what := d.ruinOf(d.followed(dir), removed[".git"]); what != "" && d.emptiedBy(dir, removed) {
			d.ruin(verb, "all that is in "+what)
			return true
		}
	}
	return false
}

// emptiedBy reports whether removed holds every entry of a folder that "*" matches,
// and any that was there before the line began.
func (d *Disk) emptiedBy(dir string, removed map[string]bool) bool {
	entries, _ := d.inv.View.ReadDir(dir)
	old := false
	for _, entry := range entries {
		if !removed[entry.Name()] && !strings.HasPrefix(entry.Name(), ".") {
			return false
		}
		old = old || removed[entry.Name()] && d.now().Has(filepath.Join(dir, entry.Name()))
	}
	return old
}

// ruinOf names what must never go that an absolute path is or holds, or returns "".
func (d *Disk) ruinOf(path string, withProject bool) string {
	if path == filepath.Dir(path) {
		return "the root folder"
	}
	marks := d.landmarks()
	onDisk := filepath.Join(d.folder(filepath.Dir(path)).path, filepath.Base(path))
	holds := func(dir string) bool { return Within(dir, path) || Within(dir, onDisk) }
	switch {
	case slices.Contains(marks.homes, path), slices.Contains(marks.homes, onDisk):
		return "the home folder"
	case slices.Contains(systemFolders, path), slices.Contains(systemFolders, onDisk):
		return "the system folder " + path
	case slices.ContainsFunc(marks.homes, holds):
		return path + " with the home folder"
	case withProject && slices.ContainsFunc(marks.projects, holds):
		if repo := d.folder(marks.projects[0]).repo; repo != nil && holds(repo.CommonDir) {
			return "the project " + d.short(repo.Root)[0] + " with its history"
		}
	}
	return ""
}

// ruinsWindows reports the deletion of a drive or a system folder by its Windows name, on any host.
func (d *Disk) ruinsWindows(name string) bool {
	if len(name) < 2 || name[1] != ':' {
		return false
	}
	rest := strings.TrimRight(strings.ToLower(strings.ReplaceAll(name[2:], `\`, "/")), "/*")
	if !slices.Contains(windowsFolders, rest) {
		return false
	}
	d.ruin("deletes", "the system folder "+name)
	return true
}
