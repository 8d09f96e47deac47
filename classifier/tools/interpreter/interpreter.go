package interpreter

import (
	"path"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script/library"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// runDeclared hands the operands to the tool that their script is, such as manage.py, if it is one.
func runDeclared(c *tool.Call, operands []string) bool {
	file := operands[0]
	isInstalled := strings.Contains(file, "node_modules/") || strings.Contains(file, "env/bin/") || strings.Contains(file, "vendor/bin/")
	if isInstalled {
		file = strings.TrimSuffix(file, path.Ext(file))
		// An entry point with such a name is that of its package's program.
		if at := strings.LastIndex(file, "node_modules/"); at >= 0 && lexicon.Set("index cli main bin run").Has(path.Base(file)) {
			file, _, _ = strings.Cut(file[at+len("node_modules/"):], "/")
		}
	}
	// A script called just "migrate" is the project's own, unless it is where frameworks put theirs.
	mayBeTool := isInstalled || path.Ext(file) != "" || path.Base(path.Dir(file)) == "bin" || path.Base(file) == "artisan"
	child := c.Child(append([]string{file}, operands[1:]...)...)
	isNamesake := !isInstalled && c.Walk.Traits(tool.ProgramName(file)).Has(effect.Harmless) // bin/jobs is not the shell's jobs
	if !mayBeTool || isNamesake || !c.Walk.Declares(child) {
		return false
	}
	c.Run(child)
	return true
}

// evaluate judges the program that operands name, or else the one on standard input.
func evaluate(c *tool.Call, language *library.Language, source library.Source, operands []string) {
	inv := c.Invocation
	switch {
	case source.Text != "":
		source.Args = operands
	case len(operands) == 0 || operands[0] == "-" || operands[0] == "/dev/stdin":
		source.Text, source.Args, inv.Stdin = c.Input("-"), operands[min(1, len(operands)):], view.Unknown
	case runDeclared(c, operands):
		return
	default:
		source.File, source.Args = operands[0], operands[1:]
	}
	c.Adopt(language.Run(c.Walk, inv, source))
}

// runsNothing accounts for a call that changes nothing on any machine, such as one that prints a version.
func runsNothing(c *tool.Call) { c.Adopt(effect.Result{View: c.View, Stdout: view.Unknown}) }
