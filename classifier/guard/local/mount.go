package local

import (
	"cmp"
	"path"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/listing"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// outsideFact holds the view of this machine as a container's commands have left it.
var outsideFact = view.Fact[view.View]{Name: "machine outside a container", Merge: func(a, b view.View) view.View {
	return cmp.Or(a, b).Merge(cmp.Or(b, a))
}}

// mountOf returns the innermost mount that holds a container's path, if it can
// be changed, and the rest of that path.
func mountOf(inside view.View, name string) (mount view.Mount, rest string) {
	name = inside.Abs(name)
	for _, candidate := range inside.Remote().Mounts {
		if Within(name, candidate.To) && len(candidate.To) >= len(mount.To) {
			mount = candidate
		}
	}
	if mount.ReadOnly {
		return view.Mount{}, ""
	}
	return mount, name[len(mount.To):]
}

// outside runs change with inv on the machine that its container runs on.
func outside(inv *effect.Invocation, change func()) {
	inside := inv.View
	host, changed := outsideFact.Get(inside, "")
	if !changed {
		host = *inside.Remote().Outside
	}
	inv.View = host
	change()
	inv.View = outsideFact.Set(inside, "", inv.View)
}

// ThroughMount runs judge. If inv is in a container, in a folder that is really
// this machine's, it is moved to that folder meanwhile.
func ThroughMount(inv *effect.Invocation, judge func()) {
	var mount view.Mount
	var rest string
	if inv.View.Remote() != nil {
		mount, rest = mountOf(inv.View, ".")
	}
	if mount.From == "" {
		judge()
		return
	}
	outside(inv, func() {
		inv.View = inv.View.Chdir(mount.From + rest)
		judge()
	})
}

// mounted makes a change to the file of this machine that a container's path is, if it is one.
func (d *Disk) mounted(name string, change func(hostPath string)) {
	if mount, rest := mountOf(d.inv.View, name); mount.From != "" {
		outside(d.inv, func() { change(mount.From + rest) })
	}
}

// moveMounted judges a container's moving a file that is really this machine's.
// Moved out of every mount, it goes when the container does.
func (d *Disk) moveMounted(from, to string) {
	destination, rest := mountOf(d.inv.View, to)
	d.mounted(from, func(source string) {
		if destination.From != "" {
			d.Move(source, destination.From+rest)
		} else if destination.Volume == "" {
			d.Delete(true, source)
		}
	})
}

// deleteMounted judges what a container's deletions take from this machine.
func (d *Disk) deleteMounted(recursive bool, names []string) {
	var patterns []string
	take := func(mount view.Mount, rest string) {
		whole := strings.Trim(rest, "/*"+view.Unknown) == "" && (recursive || rest != "")
		switch {
		case mount.ReadOnly:
		case mount.From != "":
			patterns = append(patterns, mount.From+rest)
		case mount.Volume != "" && whole && !PlainlyDisposable(path.Join(mount.To, "x")) && !PlainlyDisposable(mount.To):
			d.report(effect.Effect{
				Impact: effect.Destructive, Does: tool.Phrase("empties the volume", mount.Volume), Resources: []string{mount.Volume},
				Erases: target.Clue{Kind: target.Volume, Value: mount.Volume}, Locate: d.inv.View.Remote().Locate,
			})
		}
	}
	for _, name := range names {
		if name == "" {
			continue
		}
		take(mountOf(d.inv.View, name))
		if remote := d.inv.View.Remote(); remote.Stranger != "" && recursive && !PlainlyDisposable(name) && !PlainlyDisposable(name+"/x") {
			d.report(effect.Effect{
				Impact: effect.Destructive, Does: tool.Phrase("deletes the container's folder", name) + ", which may be a mount,",
				Resources: []string{name}, Erases: target.Clue{Kind: target.Volume, Value: remote.Stranger}, Locate: remote.Locate,
			})
		}
		for _, mount := range d.inv.View.Remote().Mounts {
			if rest, ok := reachesFromAbove(d.inv.View.Abs(name), mount.To, recursive); ok {
				take(mount, rest)
			}
		}
	}
	if len(patterns) > 0 {
		outside(d.inv, func() { d.Delete(recursive, d.expand(patterns)...) })
	}
}

// reachesFromAbove returns the part of dir that goes with a path or a pattern that begins above it.
func reachesFromAbove(pattern, dir string, recursive bool) (rest string, ok bool) {
	if Within(pattern, dir) {
		return "", false
	}
	if root, _, searches := strings.Cut(pattern, "/"+view.Unknown+"/"); searches {
		return pattern[len(root):], Within(dir, root)
	}
	for above := dir; recursive && !ok && above != path.Dir(above); above = path.Dir(above) {
		ok, _ = path.Match(pattern, above)
	}
	return "", ok || recursive && pattern == "/"
}

// expand does the globbing that a container's shell would.
func (d *Disk) expand(patterns []string) []string {
	var paths []string
	for _, pattern := range patterns {
		if _, err := d.inv.View.Lstat(pattern); err != nil && strings.ContainsAny(pattern, "*?[") {
			paths = append(paths, listing.Glob(d.inv.View, pattern, false)...)
		} else {
			paths = append(paths, pattern)
		}
	}
	return paths
}
