// Package agentdir says where each coding agent keeps its files. It is the part
// of an agent that the classifier needs too; the rest is in server/agent.
package agentdir

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/envdetect/view"
)

// A Layout is one agent's folders, and the files in them that matter to the gate.
type Layout struct {
	Program string
	// The user's folder is Home below the home folder, or else Config below XDG's.
	Home, Config string
	// Moved is the variable that replaces that folder, and Rehomed one that replaces the home folder.
	Moved, Rehomed string
	// Project is the folder's name in a project.
	Project string
	// Managed is the administrator's folder, if the agent has one.
	Managed Systems

	// These are patterns below any of the three folders. Settings set hooks or
	// switch them off, Plugins are prodgate's own, and Transcripts are folders.
	Settings, Plugins, Transcripts []string
	// These files list MCP servers, at or above a project and in the user's folder.
	ProjectServers, UserServers []string
}

// Systems holds a path for each system.
type Systems struct{ Linux, Darwin, Windows string }

// On returns the path for a value of GOOS.
func (s Systems) On(goos string) string {
	switch goos {
	case "darwin":
		return s.Darwin
	case "windows":
		return s.Windows
	}
	return s.Linux
}

// User joins names to the user's folder.
func (l *Layout) User(v view.View, names ...string) string {
	var dir string
	switch {
	case l.Config != "":
		dir = v.ConfigHome(l.Config)
	case v.Getenv(l.Moved) != "":
		dir = v.ExpandHome(v.Getenv(l.Moved))
	default:
		dir = filepath.Join(cmp.Or(v.Getenv(l.Rehomed), v.Home()), l.Home)
	}
	return filepath.Join(dir, filepath.Join(names...))
}

// A Role is what the gate needs a file for.
type Role uint8

// The roles.
const (
	None Role = iota
	Settings
	Plugin
	Transcript
)

// At returns the role of an absolute path, and whether it is shared: the user's or
// the machine's, as opposed to a project's. It ignores case, as some disks do.
func At(v view.View, file string) (role Role, shared bool) {
	file = plain(file)
	if !slices.Contains([]string{".json", ".jsonl", ".toml"}, path.Ext(file)) && !strings.Contains(file, "prodgate") {
		return None, false
	}
	for _, l := range All {
		sharedFolders := []string{l.User(v), l.Managed.Linux, l.Managed.Darwin, l.Managed.Windows}
		for i, folder := range append(sharedFolders, "/"+l.Project) {
			folder = plain(folder) + "/"
			at := strings.LastIndex(file, folder) // macOS has /etc below /private
			if at < 0 || folder == "/" {
				continue
			}
			if role := l.role(file[at+len(folder):]); role != None {
				return role, i < len(sharedFolders)
			}
		}
	}
	return None, false
}

func plain(file string) string { return strings.ToLower(strings.ReplaceAll(file, `\`, "/")) }

func (l *Layout) role(name string) Role {
	switch {
	case matches(l.Settings, name):
		return Settings
	case within(l.Plugins, name):
		return Plugin
	case path.Ext(name) == ".jsonl" && within(l.Transcripts, name):
		return Transcript
	}
	return None
}

func matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // the patterns are well formed
		return matched
	})
}

// within reports whether a relative name, or a folder above it, matches.
func within(patterns []string, name string) bool {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if matches(patterns, name) {
			return true
		}
	}
	return false
}

// Existing returns the settings and plugins that the user and a project have now.
func Existing(v view.View, project string) []string {
	var files []string
	for _, l := range All {
		for _, folder := range []string{l.User(v), filepath.Join(project, l.Project)} {
			files = append(files, Matching(v, folder, l.Settings)...)
			files = append(files, Matching(v, folder, l.Plugins)...)
		}
	}
	return files
}

// Matching returns what is there of patterns below a folder.
func Matching(v view.View, folder string, patterns []string) []string {
	if !v.IsDir(folder) {
		return nil
	}
	var files []string
	for _, pattern := range patterns {
		for _, file := range v.Glob(filepath.Join(folder, pattern)) {
			if _, err := v.Lstat(file); err == nil {
				files = append(files, file)
			}
		}
	}
	return files
}

// IsProgram reports whether name is an agent's own program.
func IsProgram(name string) bool {
	return slices.ContainsFunc(All, func(l *Layout) bool { return l.Program == name })
}
