package script

import (
	"path/filepath"
	"strings"

	"prodgate/classifier/language/listing"
	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/view"
)

// automaticVariable returns a variable that the script has not set. Any other may be the session's.
func (e *evaluator) automaticVariable(name string) value {
	switch name {
	case syntax.EnvironName:
		return e.environ
	case "home":
		return e.view.Home()
	case "pwd":
		return filePath(e.view.Dir())
	case "psscriptroot":
		return filepath.Dir(e.fileOf(e.unit))
	case "pscommandpath":
		return e.fileOf(e.unit)
	}
	if strings.IndexAny(name, "[(") == 0 {
		return &external{name: name}
	}
	return unknown
}

// windowsVariable returns a variable that is not set under this very name: Windows ignores case.
func (e *evaluator) windowsVariable(name string) value {
	switch upper := strings.ToUpper(name); {
	case upper != name:
		return e.getenv(upper)
	case name == "TEMP" || name == "TMP":
		return e.temporaryFolder()
	case name == "USERPROFILE":
		return e.view.Home()
	}
	return null{}
}

func (e *evaluator) setWindowsVariable(name string, v value) {
	switch text := listing.WindowsArgument(e.view, textOf(v)); {
	case !view.Known(name):
		e.view = e.view.WithUnreadVariables(unreadVariables)
	case strings.EqualFold(name, "PRODGATE_OK"):
		e.pipe.marker = text
	case text == "":
		e.view = e.view.Unsetenv(name).Unsetenv(strings.ToUpper(name))
	default:
		e.view = e.view.Setenv(name, text).Setenv(strings.ToUpper(name), text)
	}
}
