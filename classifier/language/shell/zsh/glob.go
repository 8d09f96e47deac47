package zsh

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"prodgate/envdetect/view"
)

// A search finds the files of one pattern.
type search struct {
	*Expander
	dots, null bool
	// kinds are the qualifiers that ask for files (.), folders (/) or links (@).
	kinds     string
	modifiers []string
	found     []string
	// unseen says that finding nothing shows nothing.
	unseen bool
}

// glob returns the files that a field names. One that names none stays as it is:
// zsh would refuse the command, unless an earlier program makes such a file.
func (x *Expander) glob(f field) ([]string, error) {
	if x.NoGlob || !hasWildcard(f.pattern, x.Extended) {
		return []string{f.text}, nil
	}
	s := search{Expander: x, dots: x.Dots, null: x.Null}
	source, err := s.withoutQualifiers(f.pattern)
	if err != nil {
		return nil, err
	}
	s.run(source)
	if len(s.found) == 0 && source != f.pattern && !s.null {
		s.kinds, s.modifiers = "", nil
		s.run(f.pattern) // where bare qualifiers are off, *.(md) ends in a group
	}
	switch {
	case len(s.found) > 0:
		return s.found, nil
	case s.null && !s.unseen && !x.MayHaveBuilt():
		return nil, nil
	case s.null:
		return []string{unquote(source, "")}, nil
	}
	return []string{f.text}, nil
}

// withoutQualifiers reads the end of *.log(.N). Those that it does not follow only narrow or order the matches.
func (s *search) withoutQualifiers(source string) (string, error) {
	open := strings.LastIndexByte(source, '(')
	if open <= 0 || source[open-1] == '\\' || !strings.HasSuffix(source, ")") || strings.ContainsAny(source[open:], "|~") {
		return source, nil
	}
	qualifiers := strings.TrimPrefix(source[open+1:len(source)-1], "#q")
	if runsCode(qualifiers) {
		return "", ErrRunsCode
	}
	letters, modifiers, modified := strings.Cut(qualifiers, ":")
	if modified {
		s.modifiers = strings.Split(modifiers, ":")
	}
	s.dots, s.null = s.dots || strings.Contains(letters, "D"), s.null || strings.Contains(letters, "N")
	if strings.Trim(letters, "./@ND") == "" {
		s.kinds = strings.NewReplacer("N", "", "D", "").Replace(letters)
	}
	return source[:open], nil
}

// runsCode reports the qualifiers e:code: and +function.
func runsCode(qualifiers string) bool {
	_, afterPlus, _ := strings.Cut(qualifiers, "+")
	_, afterE, _ := strings.Cut(qualifiers, "e")
	return afterPlus != "" && !isDigit(afterPlus[0]) || len(afterE) > 2 && !isLetter(afterE[0]) && !isDigit(afterE[0]) && afterE[0] != ')'
}

func isDigit(char byte) bool  { return char >= '0' && char <= '9' }
func isLetter(char byte) bool { return char|0x20 >= 'a' && char|0x20 <= 'z' }

func (s *search) run(source string) {
	sources := []string{source}
	if s.Extended {
		sources = splitOutside(source, '~')
	}
	s.descend("", splitOutside(sources[0], '/'))
	for _, excluded := range sources[1:] {
		if spared, err := compile(excluded, true); err == nil {
			s.found = slices.DeleteFunc(s.found, spared.matches)
		}
	}
	for i := range s.found {
		s.found[i] = s.modify(s.found[i], s.modifiers)
	}
	slices.Sort(s.found)
	s.found = slices.Compact(s.found)
}

// descend matches the remaining names of a pattern below dir, which is "" or ends in a slash.
func (s *search) descend(dir string, names []string) {
	name, last := names[0], len(names) == 1
	if !hasWildcard(name, s.Extended) {
		s.reach(dir+unquote(name, ""), names[1:])
		return
	}
	recurses := !last && (name == "**" || name == "***")
	matcher, err := compile(name, s.Extended)
	if err != nil || strings.Contains(name, "/") {
		if strings.Contains(name, "(#") || err == nil { // zsh knows it, and refuses any other
			s.found = append(s.found, dir+view.Unknown)
		}
		return
	}
	if recurses {
		s.descend(dir, names[1:])
	}
	for _, entry := range s.list(dir) {
		switch hidden := strings.HasPrefix(entry.Name(), ".") && !s.dots && !spellsDot(name); {
		case hidden:
		case !recurses && matcher.matches(entry.Name()):
			s.reach(dir+entry.Name(), names[1:])
		case recurses && (entry.IsDir() || name == "***" && s.View().IsDir(dir+entry.Name())):
			s.descend(dir+entry.Name()+"/", names)
		}
	}
}

func spellsDot(name string) bool {
	return strings.HasPrefix(strings.TrimLeft(name, "("), ".") || name[0] == '(' && strings.Contains(name, "|.")
}

func (s *search) reach(path string, below []string) {
	if len(below) > 0 {
		s.descend(path+"/", below)
		return
	}
	info, err := s.View().Lstat(path)
	if folder, named := strings.CutSuffix(path, "/"); err == nil && named && !s.View().IsDir(folder+"/.") {
		return
	}
	kind := map[fs.FileMode]string{0: ".", fs.ModeDir: "/", fs.ModeSymlink: "@"}[info.Mode.Type()]
	s.unseen = s.unseen || errors.Is(err, view.ErrUnseen)
	if err == nil && (s.kinds == "" || s.kinds == kind) || errors.Is(err, fs.ErrPermission) {
		s.found = append(s.found, path)
	}
}

func (s *search) list(dir string) []fs.DirEntry {
	entries, err := s.ReadDir(dir + ".")
	switch {
	case errors.Is(err, view.ErrUnseen):
		s.unseen = true
	case err != nil && !view.Absent(err):
		s.found = append(s.found, dir+view.Unknown)
	}
	return entries
}
