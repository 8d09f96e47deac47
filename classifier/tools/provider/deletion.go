// Package provider holds what the declarations of cloud and hosting providers
// share: which deletions are for good, object stores, and commands run inside.
package provider

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// Deletion returns the impact of deleting things of a kind, such as "db-snapshots":
// Destructive for what holds data or defends it, and otherwise Write.
func Deletion(kind string) effect.Impact {
	if lexicon.Deletion(strings.Split(kind, "-")...) == lexicon.Settings {
		return tool.Write
	}
	return tool.Destructive
}

// Temporary reports whether there are names, and each has a part between slashes that is plainly temporary.
func Temporary(names ...string) bool {
	for _, name := range names {
		if !slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return view.Known(part) && target.PlainlyTemporary(part) }) {
			return false
		}
	}
	return len(names) > 0
}
