package local

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"prodgate/classifier/agentdir"
	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/view"
)

// A gatePart is a kind of file that the gate depends on, in the words of a message.
type gatePart string

const (
	gateMap          gatePart = "one of prodgate's maps"
	gateState        gatePart = "prodgate's own state"
	gateProgram      gatePart = "one of prodgate's programs"
	gateRegistration gatePart = "where an agent's hooks, prodgate's among them, are set"
	gateTranscript   gatePart = "a transcript, from which prodgate learns what the user has approved"
)

var (
	programNames = []string{"prodgate", "prodgate-hook"}

	// installedIn is the folder of the running program, which the hook lies in too.
	installedIn = sync.OnceValue(func() string {
		program, _ := os.Executable()
		return filepath.Dir(program)
	})
)

// gatePart returns what the gate needs an absolute path for, or "".
func (d *Disk) gatePart(path string) gatePart {
	for _, name := range d.usualNames(path) {
		if part := d.partNamed(name); part != "" {
			return part
		}
	}
	return ""
}

func (d *Disk) partNamed(path string) gatePart {
	start := d.inv.View.Original()
	dir, name := filepath.Split(path)
	dir = strings.TrimSuffix(dir, separator)
	switch role, _ := agentdir.At(start, path); {
	case name == envmap.FileName, slices.Contains(d.walk.Scene(d.inv.View).Map.Files, path):
		return gateMap
	case role == agentdir.Transcript:
		return gateTranscript
	case role == agentdir.Plugin:
		return gateRegistration
	case path == start.Getenv("PRODGATE_SOCKET"):
		return gateState
	case !strings.Contains(path, "prodgate"):
	case Within(path, start.ConfigHome("prodgate")), Within(path, "/etc/prodgate"):
		return gateMap
	case d.isState(path), Within(path, filepath.Join("/", start.Getenv("XDG_RUNTIME_DIR"), "prodgate")):
		return gateState
	case slices.Contains(programNames, tool.ProgramName(name)) &&
		(dir == installedIn() || !view.Known(dir) || slices.Contains(filepath.SplitList(start.Getenv("PATH")), dir)):
		return gateProgram
	case Within(path, start.ConfigHome("systemd")), Within(path, start.Home("Library", "LaunchAgents")):
		if strings.Contains(name, "prodgate") {
			return gateRegistration
		}
	}
	return ""
}

// isState reports whether an absolute path lies in the state folder, or in a project's trash.
func (d *Disk) isState(path string) bool {
	return strings.Contains(path, "prodgate") &&
		(Within(path, d.inv.View.Original().StateHome("prodgate")) || slices.Contains(strings.Split(path, separator), ProjectTrash))
}

// guard reports that an absolute path is about to hold text, or for "" to go, if the gate depends on it.
func (d *Disk) guard(verb, path, text string) (guarded bool) {
	if part := d.gatePart(path); part != "" {
		d.reportGate(verb, path, part)
		return true
	}
	file := d.registrationAt(path)
	if file == nil {
		return false
	}
	changed, doubts := file.changedBy(d.Text(path), text)
	if changed {
		d.reportGate(verb, path, gateRegistration, doubts...)
	}
	return changed
}

// guardChange is guard for a write, which also reaches the file behind a link, even one that the line has made.
func (d *Disk) guardChange(path, text string) {
	if d.guard("changes", path, text) || !view.Known(path) {
		return
	}
	reached := d.followed(path)
	if dir, err := d.inv.View.Stat(filepath.Dir(path)); reached == path && err == nil && dir.OnDisk != "" && !dir.Copied {
		reached = filepath.Join(dir.OnDisk, filepath.Base(path))
	}
	if reached != path {
		d.guard("changes", reached, text)
	}
}

// Link judges giving a file a second name, under which the gate would not know it.
func (d *Disk) Link(name string) {
	if d.inv.View.Remote() == nil {
		d.guard("makes a link to", d.inv.View.Abs(name), view.Unknown)
	}
}

// GateFiles returns the files that the gate depends on, at a path or below it.
func (d *Disk) GateFiles(name string) []string {
	v, path := d.inv.View, d.inv.View.Abs(name)
	switch {
	case v.Remote() != nil || !view.Known(path):
	case v.IsDir(path):
		return slices.DeleteFunc(d.gateFilesIn(path), func(file string) bool { return !v.IsFile(file) })
	case d.gatePart(path) != "" || d.registrationAt(path) != nil:
		return []string{path}
	}
	return nil
}

// guardRemoval reports the removal of absolute paths, if the gate depends on one or on anything inside.
func (d *Disk) guardRemoval(verb string, paths ...string) (guarded bool) {
	guard := func(file string) bool { return d.guard(verb, file, "") }
	for _, path := range paths {
		if guard(path) || d.isFolder(path) && slices.ContainsFunc(d.gateFilesIn(path), guard) {
			guarded = true
		}
	}
	return guarded
}

// GuardFiles judges removing absolute paths that are not folders and lose nothing. It goes by their names.
func (d *Disk) GuardFiles(verb string, files ...string) {
	for _, file := range files {
		d.guard(verb, file, "")
	}
}

// gateFilesIn returns the gate's files inside a folder: at their usual places, or where links from there lead.
func (d *Disk) gateFilesIn(dir string) (files []string) {
	inside := d.folder(dir)
	if inside.worth.isBuilt() || inside.worth == generated {
		return nil
	}
	if marks := d.landmarks(); marks.all == nil {
		installed := agentdir.Existing(d.inv.View.Original(), marks.projects[0])
		marks.all = slices.Concat(d.ownPlaces(), marks.placesAt(append(installed, filepath.Join(installedIn(), "prodgate-hook"))...))
	}
	for _, p := range d.marks.all {
		if Within(p.usual, dir) {
			files = append(files, p.usual)
		} else if Within(p.onDisk, inside.path) {
			files = append(files, p.onDisk)
		}
	}
	return files
}

func (d *Disk) reportGate(verb, path string, part gatePart, details ...string) {
	names := d.short(path)
	d.report(effect.Effect{
		Kind: effect.Gate, Impact: effect.Write, Resources: names, Details: details,
		Does: tool.Phrase(verb, names...) + ", which is " + string(part),
	})
}

// GuardPlugin reports a command with which an agent's own program drops prodgate's plugin.
func GuardPlugin(walk effect.Walk, inv effect.Invocation) {
	name := tool.ProgramName(inv.Args[0])
	drops := func(arg string) bool { return slices.Contains([]string{"uninstall", "disable", "remove", "rm"}, arg) }
	ours := func(arg string) bool { return strings.HasPrefix(arg, "prodgate") || arg == "--all" }
	if agentdir.IsProgram(name) && slices.ContainsFunc(inv.Args, drops) && slices.ContainsFunc(inv.Args, ours) {
		walk.Report(inv, effect.Effect{
			Kind: effect.Gate, Impact: effect.Write, Operation: name + " plugin", Does: "removes or disables prodgate's plugin",
		})
	}
}
