package deploy

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"prodgate/envdetect/view"
	"prodgate/server/agent/settings"
)

const hookName = "prodgate-hook"

// ThisMachine returns the machine that this program runs on.
func ThisMachine(v view.View) (Machine, error) {
	if !filepath.IsAbs(v.Home()) {
		return Machine{}, errors.New("HOME is not set, so the agents' settings cannot be found")
	}
	program, err := os.Executable()
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err != nil {
		return Machine{}, fmt.Errorf("cannot tell where this program lies: %w", err)
	}
	hook := filepath.Join(filepath.Dir(program), hookName)
	if runtime.GOOS == "windows" {
		hook += ".exe"
	}
	return Machine{settings.Machine{View: v, OS: runtime.GOOS, Hook: lasting(hook)}, lasting(program)}, nil
}

// CheckHook returns an error unless the hook is there for all whom the scope covers.
func (m Machine) CheckHook(scope Scope) error {
	if _, err := exec.LookPath(m.Hook); err != nil {
		return fmt.Errorf("%s must lie beside prodgate, and there is no such program at %s; "+
			"install both (from a checkout: go install ./cmd/...)", hookName, m.Hook)
	}
	if scope != settings.Managed || m.Root != "" || m.OS == "windows" {
		return nil
	}
	// A managed hook that others cannot run would block their every command.
	const anyoneMayRun = 0o001
	for path := m.Hook; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && info.Mode()&anyoneMayRun == 0 {
			return fmt.Errorf("other users cannot run %s, since %s is closed to them; "+
				"put both programs in /usr/local/bin, and run this from there", m.Hook, path)
		}
	}
	return nil
}

// lasting prefers a link on PATH to the program behind it, whose folder a
// package manager renames at each upgrade.
func lasting(program string) string {
	link, err := exec.LookPath(filepath.Base(program))
	if err == nil && filepath.IsAbs(link) && sameFile(link, program) {
		return link
	}
	return program
}

// portable returns a program's bare name, if PATH leads to it.
func portable(program string) string {
	if found, err := exec.LookPath(hookName); err == nil && sameFile(found, program) {
		return hookName
	}
	return program
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

func isHook(program string) bool {
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	return strings.TrimSuffix(strings.ToLower(name), ".exe") == hookName
}

// hookIn returns the hook's path if a shell line does nothing but run it.
func (m Machine) hookIn(line string) (program string, ok bool) {
	if quoted, isCall := strings.CutPrefix(line, "& '"); isCall {
		program = strings.ReplaceAll(quoted[:max(0, strings.LastIndex(quoted, "'"))], "''", "'")
		return program, isHook(program)
	}
	if m.OS == "windows" {
		line = strings.ReplaceAll(line, `\`, "/")
	}
	words, err := shell.Fields(line, m.View.Getenv)
	if err != nil || len(words) == 0 {
		return "", false
	}
	return words[0], isHook(words[0])
}
