// Package view shows the caller's machine as a command would see it: its
// variables, working folder and files, under an overlay of what earlier parts
// of the same command line did. The daemon's own environment is never evidence.
package view

import (
	"cmp"
	"path/filepath"
	"runtime"
	"strings"

	"prodgate/envdetect/target"
)

// Unknown stands in a string for a stretch of text that cannot be worked out
// without running something: "s3://" + Unknown is some bucket.
const Unknown = "\uFFFC"

// Known reports whether all of s is known.
func Known(s string) bool { return !strings.Contains(s, Unknown) }

// A View is an immutable value: every change returns a new one. Views compare
// equal when neither has changed since they parted.
type View struct {
	caller *caller
	dir    string
	vars   Table[variable]
	bare   bool // the caller's variables are hidden, as after env -i
	unread *unreadVariables
	machine
	remote *Remote
	ways   *[]View // what a merged view stands for; none of them is merged
}

// A machine is the part of a view that outlasts a process.
type machine struct {
	files Table[*fileChange]
	facts Table[recorded]
	clock int // orders the file changes
}

type caller struct {
	cache   *Cache
	glance  *glance
	dir     string
	home    string
	system  string
	environ []string
}

// A Remote is another machine or a container, whose files cannot be seen.
type Remote struct {
	// Locate says which machine it is. It runs only if an answer depends on it.
	Locate func() target.Target
	// Outside, for a container on the caller's own machine, is the view from there.
	Outside *View
	// SharesNetwork marks a container whose loopback is that of Outside.
	SharesNetwork bool
	// Mounts are the parts of such a container that outlast it.
	Mounts []Mount
	// Stranger names a container that something else started, so that its mounts are not known.
	Stranger string
}

// A Mount shows at To the absolute path From of the view outside, or else a
// Volume. With neither, it is a volume that has no name.
type Mount struct {
	From, Volume, To string
	ReadOnly         bool
}

// New returns the view of a process in dir with the NAME=value pairs of environ.
func New(cache *Cache, dir string, environ []string) View {
	v := View{caller: &caller{cache: cache, dir: dir, environ: environ, system: runtime.GOOS}, dir: dir}
	if cache != nil {
		v.caller.system = *system.Get(v)
	}
	v.caller.home = cmp.Or(v.Getenv("HOME"), v.Getenv("USERPROFILE"))
	return v
}

// Original returns the view as the request began, before the command changed anything.
func (v View) Original() View { return View{caller: v.caller, dir: v.caller.dir} }

// Process returns the view of another process on the caller's machine.
func (v View) Process(dir string, environ []string) View {
	other := New(v.caller.cache, dir, environ)
	other.caller.glance = v.caller.glance
	return other
}

// On returns the view of a command that runs on remote: no variables, no
// known folder and no files, other than those that the line goes on to make.
func (v View) On(remote *Remote) View {
	return View{caller: v.caller, dir: "/" + Unknown, bare: true, remote: remote}
}

// Remote returns the machine that the view is on, or nil for the caller's own.
func (v View) Remote() *Remote { return v.remote }

// Dir returns the working folder, which may be partly unknown.
func (v View) Dir() string { return v.dir }

// Chdir returns the view from another folder, whether or not it exists.
func (v View) Chdir(path string) View {
	return v.inEachWay(func(v View) View {
		v.dir = v.Abs(path)
		return v
	})
}

// Abs returns the one clean absolute path of what path names. It expands no "~": shells do that.
func (v View) Abs(path string) string {
	if path = v.absolute(path); v.IgnoresCase(path) {
		return v.spelt(path)
	}
	return path
}

func (v View) absolute(path string) string {
	if v.OS() == "windows" {
		if native, absolute := v.fromGitBash(path); absolute && (Known(path) || !strings.Contains(path, "..")) {
			return filepath.Clean(native)
		}
	}
	if !Known(path) && (strings.HasPrefix(path, Unknown) || strings.Contains(path, "..")) {
		return "/" + Unknown // the unknown part may be absolute, or several folders deep
	}
	if isPlainlyClean(path) {
		return path
	}
	if filepath.IsAbs(path) || strings.HasPrefix(path, "/") {
		return filepath.Clean(path)
	}
	if !Known(v.dir) && strings.Contains(path, "..") {
		return "/" + Unknown
	}
	return filepath.Join(v.dir, path)
}

// isPlainlyClean spares most absolute paths another cleaning, which costs as much as all else in a look at a file.
func isPlainlyClean(path string) bool {
	return filepath.Separator == '/' && len(path) > 1 && path[0] == '/' && path[len(path)-1] != '/' && path[len(path)-1] != '.' &&
		!strings.Contains(path, "//") && !strings.Contains(path, "./")
}

// Home joins path to the home folder that the command would use.
func (v View) Home(path ...string) string {
	home := cmp.Or(v.Getenv("HOME"), v.caller.home)
	if v.remote != nil {
		home = cmp.Or(v.Getenv("HOME"), "/home/"+Unknown)
	}
	return filepath.Join(home, filepath.Join(path...))
}

// ExpandHome replaces a leading "~", for tools that do so themselves.
func (v View) ExpandHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return v.Home(path[1:])
	}
	return path
}

// ConfigHome joins path to the XDG folder for configuration.
func (v View) ConfigHome(path ...string) string { return v.xdg("XDG_CONFIG_HOME", ".config", path) }

// StateHome joins path to the XDG folder for state.
func (v View) StateHome(path ...string) string { return v.xdg("XDG_STATE_HOME", ".local/state", path) }

func (v View) xdg(name, fallback string, path []string) string {
	if root := v.Getenv(name); filepath.IsAbs(root) {
		return filepath.Join(root, filepath.Join(path...))
	}
	return v.Home(fallback, filepath.Join(path...))
}

// Short returns path as a person would write it: from the folder where the
// request began, or from "~".
func (v View) Short(path string) string {
	const separator = string(filepath.Separator)
	if rest, ok := strings.CutPrefix(path, v.caller.dir+separator); ok {
		return rest
	}
	if rest, ok := strings.CutPrefix(path, v.caller.home+separator); ok && v.caller.home != "" {
		return "~" + separator + rest
	}
	return path
}
