package approval

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"prodgate/envdetect/bounded"
	"prodgate/envdetect/shellword"
)

// A sighting is the first call of a conversation that had some ask.
type sighting struct{ ID, Registration string }

// sightings holds those that have been read, by their files, which never change.
var sightings = bounded.Cache[string, *sighting]{Limit: 1024}

// Offer returns the command for the narrowest grant that would lift a call, if its
// conversation has had a like ask before: the same operations in the same environment.
func (s *Store) Offer(call Call) (command string, err error) {
	grant, possible := narrowest(call)
	if !possible {
		return "", nil
	}
	name := digest(append([]string{"like", call.Conversation, grant.Environment}, grant.Only...)...)
	first := sightings.Get(s.path(notes, name), func() (first *sighting, weight int) {
		if s.read(notes, name, &first) != nil {
			return nil, 0
		}
		return first, 1
	})
	if first == nil {
		if err = s.create(notes, name, sighting{call.ID, call.Registration}); errors.Is(err, fs.ErrExist) {
			err = nil // by a call that is judged at the same moment
		}
		return "", err
	}
	if first.ID == call.ID && (call.ID != "" || first.Registration != call.Registration) {
		return "", nil // it is that very call, judged again
	}
	words := []string{"prodgate", "grant", grant.Environment, "--for", "30m", "--here"}
	for _, operation := range grant.Only {
		words = append(words, "--only", operation)
	}
	if grant.Target != "" {
		words = append(words, "--target", grant.Target)
	}
	return shellword.Quote("cd", call.Dir) + " && " + shellword.Quote(words...), nil
}

func narrowest(call Call) (grant Grant, possible bool) {
	var names []string
	for i := range call.Asks {
		e := &call.Asks[i]
		grant.Environment, grant.Only = e.Place.Name(), append(grant.Only, e.Operation)
		server := false
		for _, name := range Names(e.Place) {
			part := isPart(name.Clue().Kind)
			if (part || !server) && !slices.Contains(names, string(name)) {
				names = append(names, string(name))
			}
			server = server || !part
		}
	}
	grant.Only = slices.Compact(slices.Sorted(slices.Values(grant.Only)))
	for _, grant.Target = range []string{strings.Join(names, ","), ""} {
		if grant.coversAll(call) {
			return grant, true
		}
	}
	return grant, false
}

func (g Grant) coversAll(call Call) bool {
	for i := range call.Asks {
		if !g.covers(&call.Asks[i], call.Dir) {
			return false
		}
	}
	return true
}
