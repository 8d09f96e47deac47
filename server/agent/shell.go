package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"prodgate/classifier"
	"prodgate/classifier/language/shell"
	"prodgate/envdetect/view"
)

// nativeCommand is a line for the system's own shell, which on Windows is PowerShell.
func nativeCommand(text string) classifier.Command {
	return classifier.Command{Text: text, PowerShell: runtime.GOOS == "windows"}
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
func usualShell(paths ...string) string {
	if runtime.GOOS == "darwin" {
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
	if program == "zsh" {
		return shell.Setup{Program: program, Startup: existing(v, zshFile(v, ".zshenv"))}
	}
	return shell.Setup{Program: program, Startup: existing(v, v.Getenv("BASH_ENV"))}
}

// alwaysBash is the shell of an agent that ignores the user's.
func alwaysBash(e *Event) shell.Setup { return plainShell(e.view, "bash") }

func zshFile(v view.View, name string) string {
	return filepath.Join(cmp.Or(v.Getenv("ZDOTDIR"), v.Home()), name)
}

// rcFile returns what a shell adds in a terminal.
func rcFile(v view.View, program string) []string {
	if program == "zsh" {
		return existing(v, zshFile(v, ".zshrc"))
	}
	return existing(v, v.Home(".bashrc"))
}

// loginFiles returns what a shell adds for "-l".
func loginFiles(v view.View, program string) []string {
	if program == "zsh" {
		return existing(v, zshFile(v, ".zprofile"), zshFile(v, ".zlogin"))
	}
	profiles := existing(v, v.Home(".bash_profile"), v.Home(".bash_login"), v.Home(".profile"))
	return profiles[:min(1, len(profiles))]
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
