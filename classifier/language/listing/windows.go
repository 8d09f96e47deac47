package listing

import (
	"path/filepath"
	"strings"

	"prodgate/envdetect/view"
)

// WindowsPath reads a path as PowerShell or cmd writes it, on any host. Where
// there are no drives, C:\Users\NAME is the home folder.
func WindowsPath(v view.View, name string) string {
	if strings.EqualFold(name, "nul") {
		return "/dev/null"
	}
	name = v.ExpandHome(strings.ReplaceAll(name, `\`, "/"))
	parts := strings.SplitN(name, "/", 4)
	if len(parts) > 2 && parts[2] != "" && strings.HasSuffix(parts[0], ":") && strings.EqualFold(parts[1], "Users") && !filepath.IsAbs(name) {
		return v.Home(parts[3:]...)
	}
	return name
}

// WindowsArgument reads the backslashes of a program's argument as a path's, if
// it plainly is one, or ends with one after "=" or "@".
func WindowsArgument(v view.View, argument string) string {
	at := strings.LastIndexAny(argument, "=@") + 1
	name := argument[at:]
	if !strings.Contains(name, `\`) && !strings.HasPrefix(argument, "~") {
		return argument
	}
	converted := WindowsPath(v, name)
	first, _, _ := strings.Cut(name, `\`)
	if first != "" && (v.IsDir(WindowsPath(v, first)) || strings.HasSuffix(first, ":") && len(first) == 2 || strings.HasPrefix(first, "~/")) {
		return argument[:at] + converted
	}
	return argument
}

// Expand returns the paths that a Windows path, which may have wildcards, stands for.
func Expand(v view.View, name string) []string {
	name = WindowsPath(v, name)
	if !strings.ContainsAny(name, "*?") || len(name) > 1 && name[1] == ':' && !filepath.IsAbs(name) {
		return []string{name}
	}
	return Glob(v, strings.Replace(name, "*.*", "*", 1), true)
}
