package audit

import (
	"slices"

	"github.com/tidwall/gjson"
)

// Summary returns the report on a source's records.
func Summary(source Source) (Report, error) {
	t := Tally{people: shares{}, environments: shares{}}
	for line, err := range source.All() {
		if err != nil {
			return Report{}, err
		}
		call := gistOf(line)
		if call.outcome == Passed { // nearly all, and not worth decoding
			t.Pass(call.time.Time())
			t.share(call)
			continue
		}
		switch record, err := Decode(line); {
		case err != nil:
			t.Damaged++
		case record.Stopped():
			t.Stop(record)
			t.share(call)
		case record.Event == Ran:
			t.Ran++
		}
	}
	t.Damaged += source.Damaged()
	return t.Finish(), nil
}

// A gist is what the shares need of a record.
type gist struct {
	outcome                      Outcome
	verdict, user, build, digest string
	time, effects                gjson.Result
}

func gistOf(line []byte) (g gist) {
	for key, value := range gjson.ParseBytes(line).ForEach {
		switch key.Str {
		case "outcome":
			g.outcome = Outcome(value.Str)
		case "verdict":
			g.verdict = value.Str
		case "user":
			g.user = value.Str
		case "version":
			g.build = value.Str
		case "map":
			g.digest = value.Str
		case "time":
			g.time = value
		case "effects":
			g.effects = value
		}
	}
	return g
}

// share counts a call under its person, and under each of its environments by the strictest effect there.
func (t *Tally) share(call gist) {
	person := t.people.count(call.user, call.verdict, call.outcome)
	if call.time.Str >= person.latest {
		person.latest, person.Version, person.Map = call.time.Str, call.build, call.digest
	}
	var counted []string
	for _, e := range call.effects.Array() {
		if name := e.Get("environment").Str; name != "" && !slices.Contains(counted, name) {
			t.environments.count(name, e.Get("verdict").Str, call.outcome)
			counted = append(counted, name)
		}
	}
}
