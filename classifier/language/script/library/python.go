package library

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/view"
)

// Python is Python 3.
var Python = &Language{
	parse:     syntax.ParsePython,
	files:     script.Files(syntax.ParsePython),
	semantics: script.Semantics{ExplicitSelf: true, MissingItemsRaise: true},
	reach:     reach.Python,
	modules:   pythonModules{},
	argv:      func(_ view.View, file string) []string { return []string{cmp.Or(file, "-c")} },
	passesOn:  true,
}

type pythonModules struct{}

func (pythonModules) stems(s *Session, name string) []string {
	dir, dotted := filepath.Dir(s.FileOf(s.Unit)), strings.TrimLeft(name, ".")
	path := strings.ReplaceAll(dotted, ".", "/")
	if dots := len(name) - len(dotted); dots > 0 {
		return []string{filepath.Join(dir, strings.Repeat("../", dots-1), path)}
	}
	exported := filepath.SplitList(s.View.Getenv("PYTHONPATH"))
	roots := slices.Concat(s.searchFirst, exported, s.searchLast, []string{dir, s.View.Dir(), filepath.Dir(dir), "src"})
	top, _, _ := strings.Cut(dotted, ".")
	var stems []string
	for i, root := range roots {
		if !slices.Contains(roots[:i], root) && s.mayHold(cmp.Or(root, "."), top) {
			stems = append(stems, s.View.Abs(cmp.Or(root, ".")+"/"+path))
		}
	}
	return stems
}

func (pythonModules) find(v view.View, stem string) string {
	return firstFile(v, stem, ".py", "/__init__.py")
}

func (m pythonModules) folder(s *Session, stem string) *object {
	if !s.View.IsDir(stem) {
		return nil
	}
	return m.newScope(s, &script.Unit{File: stem + "/__init__.py"})
}

func (pythonModules) newScope(s *Session, u *script.Unit) *object {
	scope := s.NewScope(nil, script.Module)
	scope.Put("__file__", s.FileOf(u))
	scope.Put("__name__", "module")
	if u.IsMain {
		scope.Put("__name__", "__main__")
	}
	return scope
}

func (pythonModules) exports(scope *object) value { return scope }

func (pythonModules) member(s *Session, scope *object, name string) value {
	if found := scope.Held(name); found != nil {
		return found
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(script.Text(scope.Get("__file__")), ".py"), "/__init__")
	return s.importFile(filepath.Join(stem, name))
}

// missing gives nothing for a relative import of a file that is not there, which can only fail.
func (m pythonModules) missing(s *Session, name string) value {
	if !strings.HasPrefix(name, ".") {
		return nil
	}
	if _, err := s.View.Stat(m.stems(s, name)[0] + ".py"); !view.Absent(err) {
		return nil
	}
	s.MayFail()
	return s.NewScope(nil, script.Module)
}

func (pythonModules) mayBeOwn(name string) bool { return !lexicon.Set(otherClients).Has(name) }
