package sql

import (
	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
)

// A tally joins like changes as they are found, so that a long script costs
// no more than its distinct statements.
type tally struct {
	entries []entry
	index   map[likeness]int
	named   map[mention]bool
}

// A likeness is what changes must share to be one effect.
type likeness struct {
	does string
	// database is the one that the change runs in, if that is not the connection's.
	database string
	link     link
	impact   effect.Impact
	erases   bool
}

type entry struct {
	likeness
	operation string
	names     []string
}

// A mention is a name in the entry at an index.
type mention struct {
	entry int
	name  string
}

func (t *tally) add(next entry) {
	if t.index == nil {
		t.index, t.named = map[likeness]int{}, map[mention]bool{}
	}
	i, ok := t.index[next.likeness]
	if !ok {
		i, t.index[next.likeness] = len(t.entries), len(t.entries)
		t.entries = append(t.entries, entry{likeness: next.likeness, operation: next.operation})
	}
	for _, name := range next.names {
		if !t.named[mention{i, name}] {
			t.named[mention{i, name}] = true
			t.entries[i].names = append(t.entries[i].names, name)
		}
	}
}

// moveTo adds the entries to other, and leaves t empty.
func (t *tally) moveTo(other *tally) {
	for _, next := range t.entries {
		other.add(next)
	}
	*t = tally{}
}

func (t *tally) effects(locate func() target.Target) []effect.Effect {
	if len(t.entries) == 0 {
		return []effect.Effect{{Impact: effect.Read, Operation: "SQL SELECT", Does: "runs SQL that only reads", Locate: locate}}
	}
	effects := make([]effect.Effect, len(t.entries))
	for i, next := range t.entries {
		e := effect.Effect{
			Impact: next.impact, Operation: "SQL " + next.operation, Does: tool.Phrase(next.does, next.names...),
			Resources: next.names, Locate: locate,
		}
		if next.database != "" && locate != nil {
			e.Locate = func() target.Target { return locate().With(target.Database, next.database, "named in the SQL") }
		}
		if next.link != (link{}) && locate != nil {
			e.Locate = func() target.Target { return next.link.target(locate()) }
		}
		if next.erases {
			e.Erases = target.Clue{Kind: target.Database, Value: next.database}
		}
		effects[i] = e
	}
	return effects
}
