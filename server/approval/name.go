package approval

import (
	"slices"
	"strings"

	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
)

// A Name is a target with its kind, as a grant has it: "namespace:payments".
type Name string

// noun is the last word of a kind's key in the map, in the singular.
func noun(kind target.Kind) string {
	word := string(kind[strings.LastIndexByte(string(kind), '_')+1:])
	return strings.TrimSuffix(strings.Replace(word, "ches", "ch", 1), "s")
}

// Kinds returns the kinds of target to which a grant can be narrowed.
func Kinds() []target.Kind {
	return slices.DeleteFunc(slices.Clone(envmap.Kinds), func(kind target.Kind) bool {
		return kind == target.Resource || kind == target.Network
	})
}

// NameOf returns the name of a clue.
func NameOf(clue target.Clue) Name { return Name(noun(clue.Kind) + ":" + clue.Value) }

// Clue takes a name apart. If it begins with no kind, all of it is the value.
func (n Name) Clue() target.Clue {
	word, value, _ := strings.Cut(string(n), ":")
	for _, kind := range Kinds() {
		if value != "" && (word == noun(kind) || word == string(kind)) {
			return target.Clue{Kind: kind, Value: value}
		}
	}
	return target.Clue{Value: string(n)}
}

// Names returns the names of a place that its label or its evidence shows, and that are therefore free of secrets.
func Names(place target.Place) []Name {
	const maxNames = 16
	var names []Name
	kinds := Kinds()
	for _, clue := range place.Clues {
		if len(names) == maxNames || !slices.Contains(kinds, clue.Kind) || slices.Contains(names, NameOf(clue)) {
			continue
		}
		cited := slices.ContainsFunc(place.Evidence, func(e target.Evidence) bool { return e.Value == clue.Value })
		if cited || inLabel(place, clue.Value) {
			names = append(names, NameOf(clue))
		}
	}
	return names
}

func inLabel(place target.Place, value string) bool {
	return value != "" && strings.Contains(place.Label, value)
}

// isPart reports whether a kind names a part of a server, of which one command can change several.
func isPart(kind target.Kind) bool {
	return kind == target.KubeNamespace || kind == target.Database || kind == target.Volume
}

// within reports whether a place is one of the names of each kind, and reaches no part that they leave out.
func within(place target.Place, names []Name) bool {
	for _, name := range names {
		kind, found := name.Clue().Kind, false
		for _, clue := range place.Clues {
			switch listed := slices.Contains(names, NameOf(clue)); {
			case clue.Kind != kind:
			case listed:
				// A command for all namespaces has a clue for one of them, which its label lacks.
				found = found || kind != target.KubeNamespace || inLabel(place, clue.Value)
			case isPart(kind):
				return false
			}
		}
		if !found {
			return false
		}
	}
	return true
}
