package envdetect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/publicsuffix"

	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A role is how much a kind of clue can decide; package target describes each.
type role uint8

const (
	identity role = 1 << iota
	scope
	label
	resource
	valuesFile
)

func roleOf(kind target.Kind) role {
	switch kind {
	case target.KubeNamespace, target.Database, target.Volume:
		return scope
	case target.TerraformWorkspace, target.Stage:
		return label
	case target.Resource:
		return resource
	case target.ValuesFile:
		return valuesFile
	}
	return identity
}

// A reading is a clue with what the map and its own name say of it.
type reading struct {
	target.Clue
	role   role
	entry  envmap.Entry
	mapped target.Tier // Unknown if the map does not list it
	named  target.Tier // Unknown if the map lists it, or its name says nothing
}

type readings []reading

func (s Scene) read(t target.Target) readings {
	all := make(readings, len(t.Clues))
	for i, clue := range t.Clues {
		r := reading{Clue: clue, role: roleOf(clue.Kind), mapped: target.Unknown, named: tierOfClue(clue)}
		if entry, ok := s.match(clue); ok {
			switch {
			case entry.Environment.Production:
				r.entry, r.mapped, r.named = entry, target.Production, target.Unknown
			case view.Known(clue.Value):
				r.entry, r.mapped = entry, target.NonProduction
				if !entry.Weak {
					r.named = target.Unknown
				}
			}
		}
		if r.named == target.NonProduction && (!view.Known(clue.Value) || t.Destroyed && isOnlyCalledSo(clue)) {
			r.named = target.Unknown
		}
		all[i] = r
	}
	// A repository's wildcard cannot clear what any identity's name calls production,
	// unless it matched a plainly non-production name, as *.staging.example.com does.
	if all.named(identity, target.Production) != nil {
		for i, r := range all {
			if r.entry.Weak && r.mapped == target.NonProduction && r.named != target.NonProduction {
				all[i].mapped, all[i].entry = target.Unknown, envmap.Entry{}
			}
		}
	}
	return all
}

// isOnlyCalledSo reports whether the non-production word of a state or a profile is just part of what it manages.
func isOnlyCalledSo(clue target.Clue) bool {
	isState := clue.Kind == target.TerraformBackend || clue.Kind == target.TerraformWorkspace || clue.Kind == target.Alias
	return (isState || clue.Kind == target.AWSProfile) && !target.NamesEnvironment(clue.Value)
}

func (all readings) find(match func(reading) bool) *reading {
	if i := slices.IndexFunc(all, match); i >= 0 {
		return &all[i]
	}
	return nil
}

// mapped returns the first clue that the map puts in the strictest environment of a tier.
func (all readings) mapped(roles role, tier target.Tier) (strictest *reading) {
	for i := range all {
		if r := &all[i]; r.role&roles != 0 && r.mapped == tier && (strictest == nil || r.stricterThan(strictest)) {
			strictest = r
		}
	}
	return strictest
}

func (r *reading) stricterThan(other *reading) bool {
	return r.entry.Environment.StricterThan(other.entry.Environment)
}

func (all readings) named(roles role, tier target.Tier) *reading {
	return all.find(func(r reading) bool { return r.role&roles != 0 && r.named == tier })
}

// Place returns the environment of the strictest spot that t reaches.
func (s Scene) Place(t target.Target) target.Place {
	place := s.placeOne(t)
	for _, fallback := range t.Fallbacks {
		if place.Tier != target.Unknown {
			break
		}
		fallback.Doubt, fallback.Destroyed = cmp.Or(t.Doubt, fallback.Doubt), t.Destroyed
		if next := s.Place(sharing(fallback, t, ^identity)); next.Tier != target.Unknown {
			place = next
		}
	}
	for _, other := range t.Also {
		place = s.stricter(place, s.Place(sharing(other, t, resource|valuesFile)))
	}
	for _, suspect := range t.Suspects {
		if next := s.Place(suspect); next.Tier == target.Production {
			place = s.stricter(place, next)
		}
	}
	return place
}

// sharing returns t with those of another target's clues that have one of the roles.
func sharing(t, from target.Target, roles role) target.Target {
	t.Clues = slices.Clip(t.Clues)
	for _, clue := range from.Clues {
		if roleOf(clue.Kind)&roles != 0 {
			t.Clues = append(t.Clues, clue)
		}
	}
	return t
}

func (s Scene) stricter(place, next target.Place) target.Place {
	if next.Tier > place.Tier || next.Tier == place.Tier && s.outranks(next, place) {
		return next
	}
	return place
}

// outranks reports whether a place is stricter than another of its tier, or as strict and alone in being mapped.
func (s Scene) outranks(place, other target.Place) bool {
	environment, others := s.Map.Environment(place.Name()), s.Map.Environment(other.Name())
	return environment.StricterThan(others) || !others.StricterThan(environment) && place.Environment != "" && other.Environment == ""
}

func (s Scene) placeOne(t target.Target) target.Place {
	all := s.read(t)
	place := s.decide(t, all)
	if file := all.named(valuesFile, target.Production); file != nil && place.Tier == target.NonProduction && !place.Local {
		doubt := file.evidence("has a production name, though the target is " + place.Name())
		place = target.Place{Tier: target.Unknown, Evidence: []target.Evidence{doubt}}
	}
	place.Label, place.Clues = t.Label, t.Clues
	return place
}

// decide weighs the evidence, strongest first.
func (s Scene) decide(t target.Target, all readings) target.Place {
	if r := all.mapped(identity|scope|label|resource, target.Production); r != nil {
		return s.placeOf(r)
	}
	if r := all.named(label, target.Production); r != nil && t.Local == "" {
		return s.placeOf(r)
	}
	unread := all.find(func(r reading) bool { return r.role&(identity|label) != 0 && !view.Known(r.Value) })
	certain := t.Doubt == "" && unread == nil
	if r := all.mapped(identity, target.NonProduction); r != nil && certain {
		// The narrower name says which environment of a shared server is meant,
		// but it does not undo the strictness that another file gave the server.
		if part := all.mapped(scope|label, target.NonProduction); part != nil && (part.entry.File == r.entry.File || !r.stricterThan(part)) {
			r = part
		}
		return s.placeOf(r)
	}
	for _, hop := range t.Via {
		if place := s.Place(hop); place.Tier == target.Production {
			if t.Label != hop.Label {
				place.Evidence = append(place.Evidence, target.Evidence{Finding: "and " + cmp.Or(t.Label, "the target") + " is reached through it"})
			}
			return place
		}
	}
	if t.Local != "" && t.Doubt == "" {
		return target.Place{Tier: target.NonProduction, Local: true, Evidence: []target.Evidence{{Finding: t.Local}}}
	}
	if r := all.partOfAccount(); r != nil && certain {
		return s.placeOf(r)
	}
	if r := all.named(identity|scope, target.Production); r != nil {
		return s.placeOf(r)
	}
	server := all.find(func(r reading) bool { return r.role == identity })
	if r := all.named(identity, target.NonProduction); r != nil && certain {
		return s.placeOf(r)
	}
	if r := cmp.Or(all.mapped(label, target.NonProduction), all.named(label, target.NonProduction)); r != nil && certain && server == nil {
		return s.placeOf(r)
	}
	if r := all.named(resource, target.Production); r != nil {
		return s.placeOf(r)
	}
	return unknownPlace(t, all, unread)
}

// partOfAccount returns the mapped workspace or resource prefix that tells
// apart the environments of one account. Neither clears a server.
func (all readings) partOfAccount() *reading {
	accounts := []target.Kind{target.AWSAccount, target.AWSProfile, target.GCPProject, target.AzureSubscription, target.TerraformBackend}
	account := all.find(func(r reading) bool { return slices.Contains(accounts, r.Kind) })
	server := all.find(func(r reading) bool { return r.role == identity && !slices.Contains(accounts, r.Kind) })
	if account == nil || server != nil {
		return nil
	}
	if r := all.mapped(label, target.NonProduction); r != nil && r.Kind == target.TerraformWorkspace && r.Value != "default" {
		return r
	}
	if all.find(func(r reading) bool { return r.role == resource && r.mapped != target.NonProduction }) != nil {
		return nil
	}
	return all.mapped(resource, target.NonProduction)
}

func (s Scene) placeOf(r *reading) target.Place {
	if r.mapped == target.Unknown {
		return target.Place{Tier: r.named, Evidence: []target.Evidence{r.evidence("has a " + r.named.String() + " name")}}
	}
	name := r.entry.Environment.Name
	evidence := r.evidence("is " + name)
	evidence.At = s.At(r.entry)
	return target.Place{Tier: r.mapped, Environment: name, Evidence: []target.Evidence{evidence}}
}

// At returns the file and line of a map's entry, as a person would write them.
func (s Scene) At(entry envmap.Entry) string {
	return s.View.Short(entry.File) + ":" + strconv.Itoa(entry.Line)
}

func unknownPlace(t target.Target, all readings, unread *reading) target.Place {
	evidence := target.Evidence{Finding: cmp.Or(t.Doubt, "nothing says where this lands")}
	place := target.Place{Tier: target.Unknown}
	mappable := all.find(func(r reading) bool { return r.role == identity && r.Kind != target.Alias })
	if mappable == nil {
		mappable = all.find(func(r reading) bool { return r.role == label })
	}
	switch {
	case t.Doubt != "":
	case unread != nil:
		evidence = unread.evidence("cannot be worked out without running something")
	case mappable != nil:
		evidence = mappable.evidence("is in no map")
		if mappable.Kind != target.Stage {
			place.Hint = MapCommand(mappable.Kind, mappable.Value)
		}
	}
	place.Evidence = []target.Evidence{evidence}
	return place
}

func (r reading) evidence(finding string) target.Evidence {
	return target.Evidence{Kind: r.Kind, Value: r.Value, Source: r.Source, Finding: finding}
}

func tierOfClue(clue target.Clue) target.Tier {
	name := clue.Value
	if clue.Kind == target.Host && strings.Contains(name, ".") {
		suffix, _ := publicsuffix.PublicSuffix(name)
		name = strings.TrimSuffix(name, suffix)
	}
	// Clusters are named after domains too, and cluster.local may be anywhere.
	return target.TierOfName(strings.TrimSuffix(name, ".local"))
}
