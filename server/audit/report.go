package audit

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"prodgate/classifier/effect"
)

// A Report sums up judged calls, from the log or from a replay.
type Report struct {
	Commands int `json:"commands"`
	// Stopped counts the calls whose verdict was ask or deny, and Denied the latter.
	Stopped int `json:"stopped"`
	Denied  int `json:"denied"`
	// Lifted and Ran count the stops that an approval lifted, and that then ran. A replay has neither.
	Lifted  int `json:"lifted"`
	Ran     int `json:"ran"`
	Damaged int `json:"damaged_lines"`

	Days   []Day   `json:"days"`
	Causes []Cause `json:"causes"`
	// People has each user's calls, and Environments the calls with an effect in each. A replay has neither.
	People       []Share `json:"people"`
	Environments []Share `json:"environments"`
	// MapLines are the commands that would give the most unknown targets a place.
	MapLines []MapLine `json:"map_lines"`
}

// A Day is the calls of one local date.
type Day struct {
	Date     string `json:"date"`
	Commands int    `json:"commands"`
	Stopped  int    `json:"stopped"`
}

// A Share is the calls of one person, or in one environment.
type Share struct {
	Name     string `json:"name"`
	Commands int    `json:"commands"`
	Stopped  int    `json:"stopped"`
	Denied   int    `json:"denied"`
	Lifted   int    `json:"lifted"`
	// Version and Map are those of a person's latest call.
	Version string `json:"version,omitempty"`
	Map     string `json:"map,omitempty"`

	latest string
}

type shares map[string]*Share

// count adds a call, by the verdict on its part and its outcome.
func (s shares) count(name, verdict string, outcome Outcome) *Share {
	share := s[name]
	if share == nil {
		share = &Share{Name: strings.Clone(name)}
		s[share.Name] = share
	}
	if share.Commands++; verdict == effect.Allow.String() {
		return share
	}
	if share.Stopped++; verdict == effect.Deny.String() {
		share.Denied++
	} else if outcome == Lifted {
		share.Lifted++
	}
	return share
}

// sorted puts the most stopped first.
func (s shares) sorted() []Share {
	all := []Share{}
	for share := range maps.Values(s) {
		all = append(all, *share)
	}
	slices.SortFunc(all, func(a, b Share) int {
		return cmp.Or(b.Stopped-a.Stopped, b.Commands-a.Commands, cmp.Compare(a.Name, b.Name))
	})
	return all
}

// A Cause is the stops that share their strictest effect's operation and environment.
type Cause struct {
	Verdict     string `json:"verdict"`
	Class       string `json:"class"`
	Operation   string `json:"operation"`
	Environment string `json:"environment,omitempty"`
	Stops       int    `json:"stops"`
	// Example is the latest such command.
	Example string `json:"example"`

	latest time.Time
}

// A MapLine would remove Stops, if its target is not production.
type MapLine struct {
	Command string `json:"command"`
	Stops   int    `json:"stops"`
}

// A Tally collects a Report. The zero value is ready.
type Tally struct {
	Report
	days                 map[date]*Day
	causes               map[Cause]*Cause
	mapLines             map[string]int
	people, environments shares
}

type date struct {
	year  int
	month time.Month
	day   int
}

// Pass counts a call that was allowed.
func (t *Tally) Pass(at time.Time) { t.count(at) }

func (t *Tally) count(at time.Time) *Day {
	if t.days == nil {
		t.days, t.causes, t.mapLines = map[date]*Day{}, map[Cause]*Cause{}, map[string]int{}
	}
	t.Commands++
	if at.IsZero() {
		return &Day{}
	}
	var key date
	key.year, key.month, key.day = at.Local().Date()
	day := t.days[key]
	if day == nil {
		day = &Day{Date: at.Local().Format(time.DateOnly)}
		t.days[key] = day
	}
	day.Commands++
	return day
}

// Stop counts a call whose verdict was ask or deny.
func (t *Tally) Stop(r Record) {
	t.count(r.Time).Stopped++
	t.Stopped++
	if r.Verdict == effect.Deny.String() {
		t.Denied++
	}
	if r.Outcome == Lifted {
		t.Lifted++
	}
	key := Cause{Verdict: r.Verdict, Class: r.Class}
	if len(r.Effects) > 0 {
		key.Operation, key.Environment = r.Effects[0].Operation, r.Effects[0].Environment
		hint := r.Effects[0].Hint
		stopsAnyway := func(e Effect) bool { return e.Verdict != effect.Allow.String() && e.Hint != hint }
		if hint != "" && !slices.ContainsFunc(r.Effects, stopsAnyway) {
			t.mapLines[hint]++
		}
	}
	cause := t.causes[key]
	if cause == nil {
		cause = new(key)
		t.causes[key] = cause
	}
	if cause.Stops++; !r.Time.Before(cause.latest) {
		cause.latest, cause.Example = r.Time, r.Command
	}
}

// Finish returns the report, with its lists in order.
func (t *Tally) Finish() Report {
	const maxMapLines = 5
	report := t.Report
	report.People, report.Environments = t.people.sorted(), t.environments.sorted()
	report.Days, report.Causes, report.MapLines = []Day{}, []Cause{}, []MapLine{}
	for day := range maps.Values(t.days) {
		report.Days = append(report.Days, *day)
	}
	for cause := range maps.Values(t.causes) {
		report.Causes = append(report.Causes, *cause)
	}
	for command, stops := range t.mapLines {
		report.MapLines = append(report.MapLines, MapLine{command, stops})
	}
	slices.SortFunc(report.Days, func(a, b Day) int { return cmp.Compare(a.Date, b.Date) })
	slices.SortFunc(report.Causes, func(a, b Cause) int {
		return cmp.Or(b.Stops-a.Stops, cmp.Compare(a.Operation, b.Operation),
			cmp.Compare(a.Class, b.Class), cmp.Compare(a.Environment, b.Environment))
	})
	slices.SortFunc(report.MapLines, func(a, b MapLine) int { return cmp.Or(b.Stops-a.Stops, cmp.Compare(a.Command, b.Command)) })
	report.MapLines = report.MapLines[:min(len(report.MapLines), maxMapLines)]
	return report
}
