package script

import (
	"path/filepath"
	"strings"

	"prodgate/classifier/language/listing"
	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/view"
)

// OnName returns a variable that the script has not set. Any other may be the session's.
func (s *shellState) OnName(name string) value {
	switch name {
	case syntax.EnvironName:
		return s.environ
	case "home":
		return s.view.Home()
	case "pwd":
		return filePath(s.view.Dir())
	case "psscriptroot":
		return filepath.Dir(s.fileOf(s.unit))
	case "pscommandpath":
		return s.fileOf(s.unit)
	}
	if strings.IndexAny(name, "[(") == 0 {
		return &external{name: name}
	}
	return unknown
}

// Getenv ignores case, as Windows does.
func (s *shellState) Getenv(name string) value {
	switch found, upper := s.session.Getenv(name), strings.ToUpper(name); {
	case isGiven(found):
		return found
	case upper != name:
		return s.Getenv(upper)
	case name == "TEMP" || name == "TMP":
		return s.temporaryFolder()
	case name == "USERPROFILE":
		return s.view.Home()
	}
	return null{}
}

// Setenv implements script.Runtime.
func (s *shellState) Setenv(name string, v value) {
	switch text := listing.WindowsArgument(s.view, textOf(v)); {
	case !view.Known(name):
		s.session.Setenv(name, v)
	case strings.EqualFold(name, "PRODGATE_OK"):
		s.pipe.marker = text
	case text == "":
		s.view = s.view.Unsetenv(name).Unsetenv(strings.ToUpper(name))
	default:
		s.view = s.view.Setenv(name, text).Setenv(strings.ToUpper(name), text)
	}
}
