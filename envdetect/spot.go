package envdetect

import (
	"cmp"

	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Spot is a target that is found only if an answer depends on it, such as a tunnel's far end.
type Spot struct{ Locate func() target.Target }

// SpotFact returns a fact that leads to a spot. Where branches disagree, it leads to each of theirs.
func SpotFact(name string) *view.Fact[*Spot] {
	return &view.Fact[*Spot]{Name: name, Merge: func(a, b *Spot) *Spot {
		if a == nil || b == nil {
			return cmp.Or(a, b)
		}
		return &Spot{func() target.Target { return target.All(a.Locate(), b.Locate()) }}
	}}
}
