package library

import (
	"cmp"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/envdetect/view"
)

// maxModules bounds how many of a project's own modules one program is followed into.
const maxModules = 24

// A moduleSystem is how a language finds the project's modules, and what they export.
type moduleSystem interface {
	// stems returns the paths, less their extensions, at which a module may be.
	stems(s *Session, name string) []string
	// find returns the file that a stem stands for, or "".
	find(v view.View, stem string) string
	// folder returns the module that a folder with no file of its own is, or nil.
	folder(s *Session, stem string) *object
	newScope(s *Session, u *script.Unit) *object
	// exports returns what importing a module gives.
	exports(scope *object) value
	// member returns nil for a name that the module was not seen to define.
	member(s *Session, scope *object, name string) value
	// missing accounts for an import that is neither found nor known. It returns nil to have it taken for a library.
	missing(s *Session, name string) value
	// mayBeOwn reports that such an import may be the project's own code.
	mayBeOwn(name string) bool
}

func (s *Session) importModule(name string) value {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "node:"), "npm:")
	if alias, ok := moduleAliases()[name]; ok {
		name = alias
	} else if strings.Contains(name, "generated/prisma") { // where Prisma writes its client
		name = "@prisma/client"
	}
	library, modules := &external{Name: name}, s.language.modules
	isKnown := isKnownLibrary(library)
	if _, isStandard := standard()[library.Root()]; !isStandard {
		if found := s.importOwn(name, isKnown); found != nil {
			return found
		}
	}
	s.IsGuessing = s.IsGuessing || otherParsers.Has(libraryOf(library)) && s.Unit.IsMain
	s.answersHelp = s.answersHelp || helpfulParsers.Has(libraryOf(library))
	if !isKnown {
		if s.modules[library.Root()] == nil {
			s.modules[library.Root()] = &object{}
		}
		return cmp.Or[value](modules.missing(s, name), library)
	}
	if name == "dotenv/config" {
		s.loadDotenv(nil, s.dotenvOfNode())
	}
	s.databases.noteImport(library, s.Unit.IsMain)
	return library
}

// importOwn returns the project's module of that name, or nil.
func (s *Session) importOwn(name string, isLibraryToo bool) value {
	modules := s.language.modules
	for _, stem := range modules.stems(s, name) {
		// A project's util.py hides a library of that name; its folder of redis settings does not.
		if isLibraryToo && (modules.find(s.View, stem) == "" || stem+".py" == s.Unit.File) {
			continue
		}
		if found := s.importFile(stem); found != nil {
			return found
		}
	}
	return nil
}

// importFile returns the project's module at stem, or nil.
func (s *Session) importFile(stem string) value {
	modules := s.language.modules
	if loaded := s.modules[stem]; loaded != nil {
		return modules.exports(loaded)
	}
	file := modules.find(s.View, stem)
	if strings.HasSuffix(file, ".json") {
		return script.ParseJSON(script.Text(s.ReadFile(file)))
	}
	if file == "" {
		s.modules[stem] = modules.folder(s, stem)
		if s.modules[stem] == nil {
			return nil
		}
		return s.modules[stem]
	}
	scope := modules.newScope(s, &script.Unit{File: file})
	s.modules[stem] = scope
	s.runFile(file, scope)
	return modules.exports(scope)
}

// runFile evaluates one of the project's files in scope.
func (s *Session) runFile(file string, scope *object) {
	s.modulesRead++
	if s.modulesRead <= maxModules {
		if program, err := s.language.files.Load(s.View, file); err == nil {
			s.runRead(&script.Unit{Program: program, File: file}, scope)
			return
		}
	}
	s.HasUnread = true
	s.Unsettle(scope)
}

func (s *Session) moduleMember(scope *object, name string) value {
	if found := s.language.modules.member(s, scope, name); found != nil {
		return found
	}
	s.HasUnread = true
	return unknown
}

// OnImportAll implements script.Runtime.
func (s *Session) OnImportAll(library *external) {
	s.starred = append(s.starred, library)
	if isKnownLibrary(library) {
		return
	}
	s.calledUnread = true
	if !s.IsTrying() { // or it is an override that may well be absent
		s.Unsettle(s.Scope)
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

func extendSearchPath(c *Call) value {
	const longest = 8
	switch folder := c.Text(len(c.Positional) - 1); {
	case !view.Known(folder) || len(c.searchFirst)+len(c.searchLast) > longest:
	case c.method() == "append":
		c.searchLast = append(c.searchLast, c.View.Abs(folder))
	default:
		c.searchFirst = append([]string{c.View.Abs(folder)}, c.searchFirst...)
	}
	return unknown
}

// FileOf returns a unit's file. An inline program counts as one in the working folder.
func (s *Session) FileOf(u *script.Unit) string {
	if u.File == "" {
		return s.View.Abs("[inline]")
	}
	return u.File
}
