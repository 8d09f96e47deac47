package envdetect

import (
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/target"
)

// MapCommand returns the command that adds a value to the map.
func MapCommand(kind target.Kind, value string) string {
	return "prodgate map add ENVIRONMENT " + string(kind) + " " + shellword.Quote(value)
}
