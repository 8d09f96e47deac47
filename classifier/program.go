package classifier

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools"
	"prodgate/envdetect/view"
)

// An interpreter is the command that a script's first line names, or nil for a program that is no script.
var interpreter = view.Format[[]string]{MaxSize: 4 << 10, Head: true, Parse: func(path, text string) ([]string, error) {
	line, _, _ := strings.Cut(text, "\n")
	if command, ok := strings.CutPrefix(line, "#!"); ok && view.Known(command) {
		words := strings.Fields(strings.Clone(command))
		if len(words) > 0 && filepath.Base(words[0]) == "env" {
			words = slices.DeleteFunc(words[1:], func(word string) bool { return word == "-S" })
		}
		return words, nil
	}
	if strings.Contains(text, "\x00") || strings.HasPrefix(text, "\x7fELF") {
		return nil, nil
	}
	// The shell runs text with no such line itself.
	return map[string][]string{".sh": {"sh"}, "": {"sh"}, ".bash": {"bash"}, ".ps1": {"pwsh"}, ".py": {"python"}}[filepath.Ext(path)], nil
}}

// installedFolders hold other people's programs, which are judged by name alone.
var installedFolders = []string{"node_modules", "site-packages", "shims", ".venv", "venv", "vendor"}

func (w *walk) isInstalled(v view.View, path string) bool {
	path = v.Abs(path)
	if dir := filepath.Dir(path); filepath.Base(dir) == "bin" && v.IsFile(filepath.Join(dir, "..", "pyvenv.cfg")) {
		return true // a virtualenv of any name
	}
	path = strings.TrimPrefix(path, w.shared.Project) // the project itself may lie in such a folder
	return slices.ContainsFunc(installedFolders, func(folder string) bool { return strings.Contains(filepath.ToSlash(path), "/"+folder+"/") })
}

// scriptOf returns the invocation of the interpreter that would run inv's program, if that is a script.
func (w *walk) scriptOf(inv effect.Invocation) (effect.Invocation, bool) {
	path := inv.Args[0]
	if !strings.ContainsAny(path, `/\`) {
		path = w.ownProgram(inv.View, path)
	}
	if path == "" || w.isInstalled(inv.View, path) {
		return inv, false
	}
	command, err := interpreter.Load(inv.View, path)
	if errors.Is(err, fs.ErrPermission) && w.inProject(inv.View, path) {
		command = []string{"sh"} // which says that it cannot be read
	}
	inv.Args = slices.Concat(command, []string{path}, inv.Args[1:])
	return inv, len(command) > 0
}

// ownProgram searches the folders of PATH in which people keep their own scripts.
func (w *walk) ownProgram(v view.View, name string) string {
	home := v.Home()
	for dir := range strings.SplitSeq(v.Getenv("PATH"), string(filepath.ListSeparator)) {
		dir = v.Abs(dir)
		own := dir == filepath.Join(home, "bin") || dir == filepath.Join(home, ".local", "bin") || strings.HasPrefix(dir, w.shared.Project)
		if path := filepath.Join(dir, name); own && v.IsFile(path) {
			return path
		}
	}
	return ""
}

// Quietly implements effect.Walk.
func (w *walk) Quietly(inv effect.Invocation) effect.Result {
	muted, built := w.muted, w.shared.MayHaveBuilt
	w.muted = true
	defer func() { w.muted, w.shared.MayHaveBuilt = muted, built }()
	return w.Run(inv)
}

// runProgram judges a program by its declaration, or as the script that it is.
func (w *walk) runProgram(inv effect.Invocation, declared *tool.Tool) effect.Result {
	local.GuardPlugin(w, inv)
	program := inv.Args[0]
	if dir, name := path.Split(program); dir != "" && tools.ForFolder(dir) != nil {
		inv.Args = slices.Concat(strings.Fields(tools.ForFolder(dir).Names)[:1], []string{name}, inv.Args[1:])
		return w.Run(inv)
	}
	if declared != nil && (declared.Vendored || !strings.Contains(program, "/") || !w.inProject(inv.View, program)) {
		return declared.Run(w, inv)
	}
	script, ok := w.scriptOf(inv)
	switch {
	case !ok && w.isNamesake(inv):
	case declared != nil && (!ok || !declared.Harmless && !strings.HasSuffix(script.Args[0], "sh")):
		if ok && declared.Target == nil {
			w.reachIfBooting(inv)
		}
		return declared.Run(w, inv)
	case ok:
		// A project's ./scripts/test is not test(1), but its ./bin/terraform may be a way to terraform.
		if declared != nil && declared.Target != nil {
			declared.Run(w, inv)
		}
		return w.Run(script)
	}
	w.checkAllowlist(inv)
	return w.runUndeclared(inv)
}

func (w *walk) inProject(v view.View, program string) bool {
	return !filepath.IsAbs(program) || strings.HasPrefix(v.Abs(program), w.shared.Project)
}

// isNamesake reports a program of the project's own that is called like a harmless tool, as ./bin/sync may be.
func (w *walk) isNamesake(inv effect.Invocation) bool {
	v, program := inv.View, inv.Args[0]
	declared := tools.Lookup(tool.ProgramName(program))
	return declared != nil && declared.Harmless && strings.Contains(program, "/") &&
		w.inProject(v, program) && !w.isInstalled(v, program) && v.IsFile(program)
}
