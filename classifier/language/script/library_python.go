package script

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/view"
)

// Python is Python 3.
var Python = &Language{
	parse:     syntax.ParsePython,
	files:     Files(syntax.ParsePython),
	semantics: Semantics{ExplicitSelf: true, MissingItemsRaise: true},
	modules:   pythonModules{},
	argv:      func(_ view.View, file string) []string { return []string{cmp.Or(file, "-c")} },
	passesOn:  true,
}

type pythonModules struct{}

func (pythonModules) stems(s *session, name string) []string {
	dir, dotted := filepath.Dir(s.fileOf(s.unit)), strings.TrimLeft(name, ".")
	path := strings.ReplaceAll(dotted, ".", "/")
	if dots := len(name) - len(dotted); dots > 0 {
		return []string{filepath.Join(dir, strings.Repeat("../", dots-1), path)}
	}
	var stems []string
	exported := filepath.SplitList(s.view.Getenv("PYTHONPATH"))
	for _, root := range slices.Concat(s.searchPath, []string{dir}, exported, []string{".", dir + "/..", "src"}) {
		stems = append(stems, s.view.Abs(filepath.Join(root, path)))
	}
	return slices.Compact(stems)
}

func (pythonModules) find(v view.View, stem string) string {
	return firstFile(v, stem, ".py", "/__init__.py")
}

func (m pythonModules) folder(s *session, stem string) *object {
	if !s.view.IsDir(stem) {
		return nil
	}
	return m.newScope(s, &unit{file: stem + "/__init__.py"})
}

func (pythonModules) newScope(s *session, u *unit) *object {
	scope := s.newScope(nil, module)
	scope.put("__file__", s.fileOf(u))
	if scope.put("__name__", "module"); u.isMain {
		scope.put("__name__", "__main__")
	}
	return scope
}

func (pythonModules) exports(scope *object) value { return scope }

func (pythonModules) member(s *session, scope *object, name string) value {
	if found := scope.find(name); found != nil && found.value != nil {
		return found.value
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(textOf(scope.get("__file__")), ".py"), "/__init__")
	return s.importFile(filepath.Join(stem, name))
}

// missing gives nothing for a relative import of a file that is not there, which can only fail.
func (m pythonModules) missing(s *session, name string) value {
	if !strings.HasPrefix(name, ".") {
		return nil
	}
	if _, err := s.view.Stat(m.stems(s, name)[0] + ".py"); !view.Absent(err) {
		return nil
	}
	s.mayFail()
	return s.newScope(nil, module)
}

func (pythonModules) mayBeOwn(name string) bool { return !lexicon.Set(otherClients).Has(name) }
