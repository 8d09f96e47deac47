package draft

import (
	"slices"
	"strings"

	"prodgate/envdetect/target"
	"prodgate/envdetect/wordset"
)

// ownName returns what a value says of itself. A host's public suffix says nothing.
func (d *Draft) ownName(kind target.Kind, value string) evidence {
	if kind == target.Host && d.Place(target.Of(kind, value, "")).Tier == target.Unknown {
		return silent
	}
	return weighName(value)
}

func unlessSilent(says evidence) evidence {
	if says == doubts {
		return silent
	}
	return says
}

// onlyProduction is for a name that can mark production, but may stand for anything.
func onlyProduction(name string) evidence {
	if target.TierOfName(name) == target.Production {
		return marksProduction
	}
	return silent
}

// weighName reads a name that a person gave. Words such as dev and test are also parts of
// what things are called, as in dev-tools and load-test, so they clear only where they name the environment.
func weighName(name string) evidence {
	if says := target.TierOfName(name); says != clears {
		return says
	}
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("./:", r) }) {
		if namesEnvironment(part, part == name) {
			return clears
		}
	}
	return doubts
}

// besideEnvironment are the roles and regions that often follow an environment's name.
const besideEnvironment wordset.Set = `admin administrator administratoraccess access readonly read only ro rw poweruser power
	user developer engineer owner viewer role sso account cluster eks gke aks env
	us eu ap ca sa me east west north south central northeast southeast`

func namesEnvironment(name string, whole bool) bool {
	words := slices.DeleteFunc(target.Words(name), besideEnvironment.Has)
	for i, word := range words {
		switch {
		case !wordset.Set("dev development test testing stage preview local").Has(word):
			if target.TierOfName(word) == target.NonProduction || word == "non" || word == "pre" {
				return true
			}
		case i < len(words)-1, word == "local":
		case word != "test" && word != "testing":
			return true
		case i == 0:
			return !whole || len(target.Words(name)) > 1
		default:
			return !wordset.Set("load perf pen smoke ab speed").Has(words[i-1])
		}
	}
	return false
}
