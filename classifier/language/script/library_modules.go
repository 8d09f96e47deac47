package script

import (
	"cmp"
	"strings"

	"prodgate/envdetect/view"
)

// maxModules bounds how many of a project's own modules one program is followed into.
const maxModules = 24

// A moduleSystem is how a language finds the project's modules, and what they export.
type moduleSystem interface {
	// stems returns the paths, less their extensions, at which a module may be.
	stems(s *session, name string) []string
	// find returns the file that a stem stands for, or "".
	find(v view.View, stem string) string
	// folder returns the module that a folder with no file of its own is, or nil.
	folder(s *session, stem string) *object
	newScope(s *session, u *unit) *object
	// exports returns what importing a module gives.
	exports(scope *object) value
	// member returns nil for a name that the module was not seen to define.
	member(s *session, scope *object, name string) value
	// missing accounts for an import that is neither found nor known. It returns nil to have it taken for a library.
	missing(s *session, name string) value
	// mayBeOwn reports that such an import may be the project's own code.
	mayBeOwn(name string) bool
}

func (s *session) importModule(name string) value {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "node:"), "npm:")
	if alias, ok := moduleAliases()[name]; ok {
		name = alias
	} else if strings.Contains(name, "generated/prisma") { // where Prisma writes its client
		name = "@prisma/client"
	}
	library, modules := &external{name: name}, s.language.modules
	isKnown := isKnownLibrary(library)
	if _, isStandard := standard()[library.root()]; !isStandard {
		for _, stem := range modules.stems(s, name) {
			// A project's util.py hides a library of that name; its folder of redis settings does not.
			if isKnown && (modules.find(s.view, stem) == "" || stem+".py" == s.unit.file) {
				continue
			}
			if found := s.importFile(stem); found != nil {
				return found
			}
		}
	}
	if !isKnown {
		s.modules[library.root()] = &object{}
		return cmp.Or[value](modules.missing(s, name), library)
	}
	if name == "dotenv/config" {
		s.loadDotenv(positional(), s.dotenvOfNode())
	}
	s.databases.noteImport(library, s.unit.isMain)
	return library
}

// importFile returns the project's module at stem, or nil.
func (s *session) importFile(stem string) value {
	modules := s.language.modules
	if loaded := s.modules[stem]; loaded != nil {
		return modules.exports(loaded)
	}
	file := modules.find(s.view, stem)
	if strings.HasSuffix(file, ".json") {
		return parseJSON(textOf(s.read(file)))
	}
	if file == "" {
		if s.modules[stem] = modules.folder(s, stem); s.modules[stem] == nil {
			return nil
		}
		return s.modules[stem]
	}
	scope := modules.newScope(s, &unit{file: file})
	s.modules[stem] = scope
	s.runFile(file, scope)
	return modules.exports(scope)
}

// runFile evaluates one of the project's files in scope.
func (s *session) runFile(file string, scope *object) {
	s.modulesRead++
	if s.modulesRead <= maxModules {
		if program, err := s.language.files.Load(s.view, file); err == nil {
			s.runRead(&unit{Program: program, file: file}, scope)
			return
		}
	}
	s.hasUnread = true
	s.unsettle(scope)
}

func (s *session) moduleMember(scope *object, name string) value {
	if found := s.language.modules.member(s, scope, name); found != nil {
		return found
	}
	s.hasUnread = true
	return unknown
}

// OnImportAll implements script.Runtime.
func (s *session) OnImportAll(library *external) {
	s.starred = append(s.starred, library)
	if isKnownLibrary(library) {
		return
	}
	s.calledUnread = true
	if !s.isTrying() { // or it is an override that may well be absent
		s.unsettle(s.scope)
	}
}

// firstFile returns stem with the first of the endings that makes it a file, or "".
func firstFile(v view.View, stem string, endings ...string) string {
	for _, ending := range endings {
		if v.IsFile(stem + ending) {
			return stem + ending
		}
	}
	return ""
}

func extendSearchPath(c *call) value {
	const longest = 8
	if folder := textOf(c.arg(len(c.positional) - 1)); view.Known(folder) && len(c.searchPath) < longest {
		c.searchPath = append(c.searchPath, c.view.Abs(folder))
	}
	return unknown
}

// fileOf returns a unit's file. An inline program counts as one in the working folder.
func (s *session) fileOf(u *unit) string {
	if u.file == "" {
		return s.view.Abs("[inline]")
	}
	return u.file
}
