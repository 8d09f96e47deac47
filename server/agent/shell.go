package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"prodgate/classifier"
	"prodgate/classifier/language/shell"
	"prodgate/envdetect/view"
)

// nativeCommand is a line for the system's own shell, which on Windows is PowerShell.
func (e *Event) nativeCommand(text string) classifier.Command {
	return classifier.Command{Text: text, PowerShell: e.view.OS() == "windows"}
}

// bashOrZsh returns which of the two the first such path names, or "".
func bashOrZsh(paths ...string) string {
	for _, path := range paths {
		for _, name := range []string{"zsh", "bash"} {
			if strings.Contains(filepath.Base(path), name) {
				return name
			}
		}
	}
	return ""
}

// usualShell returns the first of paths that is bash or zsh, or else the system's own.
func usualShell(v view.View, paths ...string) string {
	if v.OS() == "darwin" {
		return bashOrZsh(append(paths, "zsh")...)
	}
	return bashOrZsh(append(paths, "bash")...)
}

var accountShells = view.Format[map[string]string]{Parse: func(_, text string) (map[string]string, error) {
	const uid, program = 2, 6
	shells := map[string]string{}
	for _, line := range slices.Backward(strings.Split(text, "\n")) { // the first entry counts
		if fields := strings.Split(line, ":"); len(fields) > program {
			shells[fields[uid]] = fields[program]
		}
	}
	return shells, nil
}}

// accountShell returns the user's login shell. Where a directory service keeps
// the accounts, as on macOS, $SHELL was set from it at login.
func accountShell(v view.View) string {
	shells, _ := accountShells.Load(v, "/etc/passwd")
	return cmp.Or(shells[strconv.Itoa(os.Getuid())], v.Getenv("SHELL"))
}

// plainShell is program run with "-c" alone.
func plainShell(v view.View, program string) shell.Setup {
	return shell.Setup{Program: program, Startup: shell.StartupFiles(v, program, false, false)}
}

// alwaysBash is the shell of an agent that ignores the user's.
func alwaysBash(e *Event) shell.Setup { return plainShell(e.view, "bash") }

// userFiles returns what a shell adds to a plain one at login, and then in a terminal.
func userFiles(v view.View, program string) []string {
	plain := plainShell(v, program).Startup
	files := append(shell.StartupFiles(v, program, true, false), shell.StartupFiles(v, program, false, true)...)
	return slices.DeleteFunc(files, func(file string) bool { return slices.Contains(plain, file) })
}

func existing(v view.View, paths ...string) []string {
	var found []string
	for _, path := range paths {
		if path != "" && v.IsFile(path) {
			found = append(found, path)
		}
	}
	return found
}

// apart joins commands that each get a shell of their own.
func apart(commands []string) string {
	if len(commands) == 1 {
		return commands[0]
	}
	var line strings.Builder
	for _, command := range commands {
		line.WriteString("(\n" + command + "\n)\n")
	}
	return line.String()
}
