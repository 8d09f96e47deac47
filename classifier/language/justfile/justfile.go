// Package justfile works out the commands that just would run, and hands them to the walk.
package justfile

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
)

// Names are the names that just looks for.
var Names = []string{"justfile", "Justfile", ".justfile", "JUSTFILE"}

// A Request is a command line of just.
type Request struct {
	// Path is the justfile's, and Dir, if set, is where its recipes run.
	Path, Dir string
	// Dotenv is a file of variables named by a flag.
	Dotenv string
	// Operands are NAME=value overrides, then recipes and their arguments.
	Operands []string
}

type run struct {
	walk           effect.Walk
	inv            effect.Invocation
	path, startDir string
	files          []*file
	values         map[string]string
	done           map[string]bool
	running        []*recipe
	depth          int // of an expression
}

// Run judges a run of just, and returns the view afterwards. The error is for a justfile that cannot be read.
func Run(walk effect.Walk, inv effect.Invocation, request Request) (view.View, error) {
	r := &run{
		walk: walk, inv: inv, path: inv.View.Abs(request.Path), startDir: inv.View.Dir(),
		values: map[string]string{}, done: map[string]bool{},
	}
	if err := r.load(r.path); err != nil {
		return inv.View, err
	}
	operands := request.Operands
	for ; len(operands) > 0 && strings.Contains(operands[0], "="); operands = operands[1:] {
		name, value, _ := strings.Cut(operands[0], "=")
		r.values[name] = value
	}
	r.prepare(request)
	if len(operands) == 0 {
		operands = []string{r.files[0].first}
	}
	for len(operands) > 0 {
		name, rest, _ := strings.Cut(operands[0], "::")
		if path, ok := r.module(name); ok {
			child := r.inv
			child.Args = slices.Concat([]string{"just", "--justfile", path}, strings.Fields(rest), operands[1:])
			return inv.View.After(walk.Run(child).View), nil
		}
		operands = r.runRecipe(name, operands[1:])
	}
	return inv.View.After(r.inv.View), nil
}

func (r *run) load(path string) error {
	f, err := format.Load(r.inv.View, path)
	if err != nil {
		return err
	}
	r.files = append(r.files, f)
	for _, name := range f.imports {
		imported := r.inv.View.Chdir(filepath.Dir(path)).Abs(r.inv.View.ExpandHome(name))
		if r.walk.Spend(1) && !slices.ContainsFunc(r.files, func(read *file) bool { return read.path == imported }) {
			_ = r.load(imported) // it may be optional
		}
	}
	return nil
}

// setting returns "" for one that is off.
func (r *run) setting(name string) (value string) {
	for _, f := range r.files {
		value = cmp.Or(value, f.settings[name])
	}
	return value
}

// prepare moves to the recipes' folder, and evaluates and exports the variables.
func (r *run) prepare(request Request) {
	v := r.inv.View.Chdir(cmp.Or(request.Dir, filepath.Dir(r.path))).Chdir(cmp.Or(r.setting("working-directory"), "."))
	file := cmp.Or(request.Dotenv, r.setting("dotenv-path"), r.setting("dotenv-filename"))
	if file != "" || r.setting("dotenv-load") != "" {
		file = cmp.Or(file, ".env")
		load := dotenv.Load
		if r.setting("dotenv-override") != "" {
			load = dotenv.Override
		}
		v = load(v, cmp.Or(v.FindUp(file), file))
	}
	r.inv.View = v
	for _, f := range r.files {
		for _, name := range slices.Sorted(maps.Keys(f.variables)) {
			if value := r.variable(name); f.variables[name].exported || r.setting("export") != "" {
				v = v.Setenv(name, value)
			}
		}
	}
	r.inv.View = v
}

func (r *run) variable(name string) string {
	if _, known := r.values[name]; !known {
		r.values[name] = view.Unknown
		for _, f := range r.files {
			if defined, ok := f.variables[name]; ok {
				r.values[name] = r.evaluate(defined.value, nil)
			}
		}
	}
	return r.values[name]
}

func (r *run) module(name string) (string, bool) {
	for _, f := range r.files {
		if path, ok := f.modules[name]; ok {
			dir := cmp.Or(path, name)
			for _, candidate := range []string{path, name + ".just", dir + "/mod.just", dir + "/justfile"} {
				candidate = filepath.Join(filepath.Dir(r.path), candidate)
				if r.inv.View.IsFile(candidate) {
					return candidate, true
				}
			}
		}
	}
	return "", false
}

// runRecipe runs a recipe on the first of args, and returns those that it does not take.
func (r *run) runRecipe(name string, args []string) []string {
	var found *recipe
	for _, f := range r.files {
		name = cmp.Or(f.aliases[name], name)
	}
	for _, f := range r.files {
		found = cmp.Or(found, f.recipes[name])
	}
	if found == nil { // it may be in a file that was not found
		r.walk.Opaque(r.inv)
	}
	if found == nil || slices.Contains(r.running, found) || !r.walk.Spend(1+len(r.running)) {
		return nil
	}
	locals, words, v := map[string]string{}, []string{name}, r.inv.View
	for _, p := range found.parameters {
		taken := min(1, len(args))
		if p.variadic {
			taken = len(args)
		}
		given := args[:taken]
		args = args[taken:]
		if taken == 0 && p.fallback != nil {
			given = []string{r.evaluate(p.fallback, locals)}
		}
		locals[p.name], words = strings.Join(given, " "), append(words, given...)
		if p.exported || r.setting("export") != "" {
			v = v.Setenv(p.name, locals[p.name])
		}
	}
	if key := shellword.Quote(words...); !r.done[key] {
		r.done[key] = true
		r.runDependencies(found, locals)
		r.runBody(found, locals, words, v.After(r.inv.View))
	}
	return args
}

func (r *run) runDependencies(found *recipe, locals map[string]string) {
	r.running = append(r.running, found)
	for _, dependency := range found.dependencies {
		var args []string
		for e := (&expression{run: r, tokens: dependency[1:], locals: locals}); len(e.tokens) > 0; {
			args = append(args, e.sum())
		}
		r.runRecipe(dependency[0], args)
	}
	r.running = r.running[:len(r.running)-1]
}

func (r *run) runBody(found *recipe, locals map[string]string, words []string, v view.View) {
	if dir := found.argumentOf("working-directory"); dir != "" {
		v = v.Chdir(dir)
	} else if found.has("no-cd") {
		v = v.Chdir(r.startDir)
	}
	for i, token := range found.attributes {
		if name, value := at(found.attributes, i+2), at(found.attributes, i+4); token == "env" && isString(name) && isString(value) {
			v = v.Setenv(unquote(name), unquote(value))
		}
	}
	inv := r.inv
	inv.Args, inv.View = words[:1], v
	if r.setting("positional-arguments") != "" || found.has("positional-arguments") {
		inv.Args = words
	}
	lines := r.linesOf(found, locals)
	if strings.HasPrefix(at(lines, 0), "#!") || found.has("script") || r.setting("default-script") != "" && !found.has("shell") {
		r.inv.View = r.inv.View.After(r.runScript(found, lines, inv).View)
		return
	}
	for i := 0; i < len(lines); i++ {
		first := i
		for strings.HasSuffix(lines[i], `\`) && i+1 < len(lines) {
			i++
		}
		if text := strings.TrimLeft(strings.Join(lines[first:i+1], "\n"), "@- \t"); text != "" {
			script := effect.Script{Text: text, File: found.path, Line: found.line + 1 + first}
			inv.View = inv.View.After(r.walk.Shell(script, inv).View)
		}
	}
	r.inv.View = r.inv.View.After(inv.View)
}

// runScript judges a body that is run whole, by the interpreter in its first line or its attribute.
func (r *run) runScript(found *recipe, lines []string, inv effect.Invocation) effect.Result {
	first := found.line + 1
	if !strings.HasPrefix(at(lines, 0), "#!") {
		interpreter := cmp.Or(found.argumentOf("script"), r.setting("script-interpreter"), "sh")
		lines, first = slices.Insert(lines, 0, "#!/usr/bin/env "+interpreter), found.line
	}
	text := strings.Join(lines, "\n")
	if strings.HasSuffix(lines[0], "bash") || strings.HasSuffix(lines[0], "/sh") || strings.HasSuffix(lines[0], " sh") {
		return r.walk.Shell(effect.Script{Text: text, File: found.path, Line: first}, inv) // so that a stop shows the justfile's line
	}
	path := "/tmp/just/recipe"
	inv.View, inv.Args = inv.View.WithFile(path, text), append([]string{path}, inv.Args[1:]...)
	return r.walk.Run(inv)
}

// linesOf returns a recipe's body, filled in and without its indentation.
func (r *run) linesOf(found *recipe, locals map[string]string) []string {
	lines, indent := make([]string, len(found.body)), ""
	for i, line := range found.body {
		if indent == "" {
			indent = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		}
		lines[i] = r.interpolate(strings.TrimPrefix(line, indent), locals)
	}
	return lines
}
