package local

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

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
	start := d.inv.View.Original()
	dir, name := filepath.Split(path)
	dir = strings.TrimSuffix(dir, separator)
	switch {
	case name == envmap.FileName, slices.Contains(d.walk.Scene(d.inv.View).Map.Files, path):
		return gateMap
	case filepath.Ext(name) == ".jsonl" && (Within(path, start.Home(".claude", "projects")) || Within(path, start.Home(".codex", "sessions"))):
		return gateTranscript
	case path == start.Getenv("PRODGATE_SOCKET"):
		return gateState
	case !strings.Contains(path, "prodgate"):
	case Within(path, start.ConfigHome("prodgate")), Within(path, "/etc/prodgate"):
		return gateMap
	case Within(path, start.StateHome("prodgate")), Within(path, filepath.Join("/", start.Getenv("XDG_RUNTIME_DIR"), "prodgate")):
		return gateState
	case slices.Contains(programNames, tool.ProgramName(name)) &&
		(dir == installedIn() || !view.Known(dir) || slices.Contains(filepath.SplitList(start.Getenv("PATH")), dir)):
		return gateProgram
	case name == "prodgate.js" && strings.Contains(dir, "opencode"), slices.ContainsFunc(d.pluginFolders(), func(plugins string) bool {
		return Within(path, plugins) && strings.Contains(path[len(plugins):], "prodgate")
	}):
		return gateRegistration
	}
	return ""
}

// pluginFolders hold other programs' plugins and services, where prodgate's own go by its name.
func (d *Disk) pluginFolders() []string {
	start := d.inv.View.Original()
	return []string{
		start.Home(".claude", "plugins"), start.Home(".gemini", "extensions"),
		start.ConfigHome("systemd"), start.Home("Library", "LaunchAgents"),
	}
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

// gateFilesIn returns the gate's files at their usual places inside a folder.
func (d *Disk) gateFilesIn(dir string) []string {
	if IsToolFolder(filepath.Base(dir)) {
		return nil
	}
	start := d.inv.View.Original()
	usual := slices.Concat(d.walk.Scene(d.inv.View).Map.Files, []string{
		start.StateHome("prodgate"), start.ConfigHome("opencode", "plugins", "prodgate.js"),
		start.Home(".copilot", "hooks", "prodgate.json"), start.Home(".claude", "plugins", "cache", "prodgate"),
		filepath.Join(installedIn(), "prodgate-hook"),
	})
	for _, file := range registrations {
		if Within(start.Home(file.folder), dir) || Within(filepath.Join(d.landmarks().projects[0], file.folder), dir) {
			usual = append(usual, start.Home(file.folder, file.name), filepath.Join(d.landmarks().projects[0], file.folder, file.name))
		}
	}
	return slices.DeleteFunc(usual, func(file string) bool { return !Within(file, dir) || !exists(file) })
}

func (d *Disk) reportGate(verb, path string, part gatePart, details ...string) {
	names := d.short(path)
	d.report(effect.Effect{
		Kind: effect.Gate, Impact: effect.Write, Does: tool.Phrase(verb, names...) + ", which is " + string(part), Resources: names, Details: details,
	})
}

// GuardPlugin reports a command with which an agent's own program drops prodgate's plugin.
func GuardPlugin(walk effect.Walk, inv effect.Invocation) {
	name := tool.ProgramName(inv.Args[0])
	drops := func(arg string) bool { return slices.Contains([]string{"uninstall", "disable", "remove", "rm"}, arg) }
	ours := func(arg string) bool { return strings.HasPrefix(arg, "prodgate") || arg == "--all" }
	if slices.Contains([]string{"claude", "codex", "copilot", "gemini"}, name) && slices.ContainsFunc(inv.Args, drops) && slices.ContainsFunc(inv.Args, ours) {
		walk.Report(inv, effect.Effect{Kind: effect.Gate, Impact: effect.Write, Operation: name + " plugin", Does: "removes or disables prodgate's plugin"})
	}
}
