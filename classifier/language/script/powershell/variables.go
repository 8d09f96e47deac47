package powershell

import (
	"path/filepath"
	"strings"

	"prodgate/classifier/language/listing"
	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/view"
)

// OnName returns a variable that the script has not set. Any other may be the session's.
func (s *shell) OnName(name string) value {
	switch name {
	case syntax.EnvironName:
		return s.Environ
	case "home":
		return s.View.Home()
	case "pwd":
		return script.Path(s.View.Dir())
	case "psscriptroot":
		return filepath.Dir(s.FileOf(s.Unit))
	case "pscommandpath":
		return s.FileOf(s.Unit)
	}
	if strings.IndexAny(name, "[(") == 0 {
		return &external{Name: name}
	}
	return unknown
}

// Getenv ignores case, as Windows does.
func (s *shell) Getenv(name string) value {
	switch found, upper := s.Session.Getenv(name), strings.ToUpper(name); {
	case script.IsGiven(found):
		return found
	case upper != name:
		return s.Getenv(upper)
	case name == "TEMP" || name == "TMP":
		return s.TemporaryFolder()
	case name == "USERPROFILE":
		return s.View.Home()
	}
	return null{}
}

// Setenv implements script.Runtime.
func (s *shell) Setenv(name string, v value) {
	switch text := listing.WindowsArgument(s.View, script.Text(v)); {
	case !view.Known(name):
		s.Session.Setenv(name, v)
	case strings.EqualFold(name, "PRODGATE_OK"):
		s.pipe.marker = text
	case text == "":
		s.View = s.View.Unsetenv(name).Unsetenv(strings.ToUpper(name))
	default:
		s.View = s.View.Setenv(name, text).Setenv(strings.ToUpper(name), text)
	}
}
