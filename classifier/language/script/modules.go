package script

import (
	"path/filepath"
	"slices"
	"strings"

	"prodgate/envdetect/view"
)

// maxModules bounds how many of a project's own modules one program is followed into.
const maxModules = 24

// pathKey holds, in a module, the path from which its Python submodules are found.
const pathKey = "(path)"

func (e *evaluator) newModule(u *unit) *object {
	scope := &object{role: module}
	set := func(name string, v value) { scope.own(name).value = v }
	if e.isPython() {
		set("__name__", "module")
		if u.isMain {
			set("__name__", "__main__")
		}
		set("__file__", e.fileOf(u))
		return scope
	}
	own, exports := &object{role: instance}, &object{}
	own.own("exports").value = exports
	set("module", own)
	set("exports", exports)
	set("__filename", e.fileOf(u))
	set("__dirname", filepath.Dir(e.fileOf(u)))
	return scope
}

// fileOf returns a unit's file. An inline program counts as one in the working folder.
func (e *evaluator) fileOf(u *unit) string {
	if u.file == "" {
		return e.view.Abs("[inline]")
	}
	return u.file
}

func (e *evaluator) importModule(name string) value {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "node:"), "npm:")
	if alias, ok := moduleAliases()[name]; ok {
		name = alias
	} else if strings.Contains(name, "generated/prisma") { // where Prisma writes its client
		name = "@prisma/client"
	}
	library := &external{name: name}
	isKnown := isKnownLibrary(library)
	if _, isStandard := standard()[library.root()]; !isStandard {
		for _, stem := range e.stemsOf(name) {
			// A project's util.py hides a library of that name; its folder of redis settings does not.
			if isKnown && (e.language.findFile(e.view.IsFile, stem) == "" || stem+".py" == e.unit.file) {
				continue
			}
			if found := e.importFile(stem); found != nil {
				return found
			}
		}
	}
	if isKnown {
		if name == "dotenv/config" {
			e.loadDotenv(&arguments{})
		}
		e.databases.noteImport(library, e.unit.isMain)
		return library
	}
	e.modules[library.root()] = &object{}
	if !e.isPython() && strings.IndexAny(name, "./~#") == 0 || strings.HasPrefix(name, "@/") {
		e.opaque, e.databases.hidden = true, true
	}
	return library
}

// stemsOf returns the paths, less their extensions, at which a project's module may be.
func (e *evaluator) stemsOf(name string) []string {
	dir := filepath.Dir(e.fileOf(e.unit))
	if !e.isPython() {
		if rest, isAlias := strings.CutPrefix(name, "@/"); isAlias {
			return []string{e.view.Abs("src/" + rest), e.view.Abs(rest)}
		}
		if strings.IndexAny(name, "./") != 0 {
			return nil
		}
		return []string{e.view.Chdir(dir).Abs(name)}
	}
	dotted := strings.TrimLeft(name, ".")
	path := strings.ReplaceAll(dotted, ".", "/")
	if dots := len(name) - len(dotted); dots > 0 {
		return []string{filepath.Join(dir, strings.Repeat("../", dots-1), path)}
	}
	var stems []string
	for _, root := range slices.Concat(e.searchPath, []string{dir}, filepath.SplitList(e.view.Getenv("PYTHONPATH")), []string{".", dir + "/..", "src"}) {
		stems = append(stems, e.view.Abs(filepath.Join(root, path)))
	}
	return slices.Compact(stems)
}

func extendSearchPath(c *call) value {
	const longest = 8
	if folder := textOf(c.arg(len(c.positional) - 1)); view.Known(folder) && len(c.searchPath) < longest {
		c.searchPath = append(c.searchPath, c.view.Abs(folder))
	}
	return unknown
}

// findFile returns the file that a module's path, less its extension, stands for, or "".
func (l *Language) findFile(isFile func(string) bool, stem string) string {
	endings := []string{".py", "/__init__.py"}
	if l == JavaScript {
		endings = []string{"", ".ts", ".js", ".mjs", ".cjs", ".tsx", ".jsx", "/index.ts", "/index.js"}
		if plain, isCompiled := strings.CutSuffix(stem, ".js"); isCompiled && !isFile(stem) {
			stem = plain
		}
	}
	for _, ending := range endings {
		if isFile(stem + ending) {
			return stem + ending
		}
	}
	return ""
}

// importFile returns the project's module at stem, or nil.
func (e *evaluator) importFile(stem string) value {
	if loaded := e.modules[stem]; loaded != nil {
		return e.exportsOf(loaded)
	}
	file := e.language.findFile(e.view.IsFile, stem)
	switch {
	case strings.HasSuffix(file, ".json"):
		return parseJSON(textOf(e.read(file)))
	case file == "" && (!e.isPython() || !e.view.IsDir(stem)):
		return nil
	}
	scope := e.newModule(&unit{file: file})
	scope.own(pathKey).value, e.modules[stem] = stem, scope
	if file == "" { // a package with no __init__.py
		return scope
	}
	e.runFile(file, scope)
	return e.exportsOf(scope)
}

// runFile evaluates one of the project's files in scope.
func (e *evaluator) runFile(file string, scope *object) {
	e.modulesRead++
	if e.modulesRead <= maxModules {
		if program, err := e.language.files.Load(e.view, file); err == nil {
			e.runUnit(&unit{Program: program, file: file}, scope)
			return
		}
	}
	e.opaque, e.databases.hidden = true, true
	e.unsettle(scope)
}

// exportsOf returns what CommonJS code has assigned to module.exports, or else the module.
func (e *evaluator) exportsOf(scope *object) value {
	if exports := field(field(scope, "module"), "exports"); !e.isPython() && exports != nil && exports != field(scope, "exports") {
		if o, isObject := exports.(*object); isObject && o.role == dictionary {
			o.own("default").value = o
			return o
		}
		scope.own("default").value = exports
	}
	return scope
}

func (e *evaluator) moduleMember(scope *object, name string) value {
	if !e.isPython() {
		if exported := field(field(scope, "exports"), name); exported != nil {
			return exported
		}
	}
	if found := scope.find(name); found != nil && found.value != nil {
		return found.value
	}
	if e.isPython() {
		if inner := e.importFile(filepath.Join(textOf(field(scope, pathKey)), name)); inner != nil {
			return inner
		}
	} else if name == "default" {
		return scope
	} else if exported := field(scope, "default"); exported != nil && !hasRole(exported, module) {
		return e.member(exported, name)
	}
	e.opaque, e.databases.hidden = true, true
	return unknown
}
