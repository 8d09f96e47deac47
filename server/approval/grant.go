package approval

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prodgate/classifier/effect"
	"prodgate/classifier/redact"
	"prodgate/envdetect/target"
)

// MaxGrant is the longest that a grant lasts.
const MaxGrant = 24 * time.Hour

const grantPrefix = "g-"

// A Grant lifts the asks for writes to an environment, for a while.
type Grant struct {
	ID          string `json:"id"`
	Environment string `json:"environment"`
	// Target narrows it to some Names, separated by commas.
	Target string `json:"target,omitempty"`
	// Project narrows it to the calls made in or below a folder.
	Project string `json:"project,omitempty"`
	// Only narrows it to the operations that begin with these words.
	Only    []string  `json:"only,omitempty"`
	Reason  string    `json:"reason,omitempty"`
	Expires time.Time `json:"expires"`
}

// Scope says what the grant covers. It ends the phrase "writes to …".
func (g Grant) Scope() string {
	scope := g.Environment
	if g.Target != "" {
		scope = g.Target + " in " + scope
	}
	if len(g.Only) > 0 {
		scope += " by " + strings.Join(g.Only, " or ")
	}
	if g.Project != "" {
		scope += " from " + g.Project
	}
	return redact.Visible(scope)
}

// covers reports whether the grant lifts an ask of a call that was made in dir.
func (g Grant) covers(e *effect.Effect, dir string) bool {
	if e.Kind != effect.Remote || e.Impact != effect.Write || e.Place.Tier == target.Unknown || e.Place.Name() != g.Environment {
		return false
	}
	var names []Name
	for name := range strings.FieldsFuncSeq(g.Target, func(r rune) bool { return r == ',' }) {
		names = append(names, Name(name))
	}
	return g.allows(e) && within(e.Place, names) && (g.Project == "" || isBelow(dir, g.Project))
}

// allows takes an operation that may destroy only by its whole name.
func (g Grant) allows(e *effect.Effect) bool {
	return len(g.Only) == 0 && !e.MayDestroy || slices.ContainsFunc(g.Only, func(words string) bool {
		return strings.EqualFold(e.Operation, words) || !e.MayDestroy && BeginsWith(e.Operation, words)
	})
}

// BeginsWith reports whether an operation's first words are these.
func BeginsWith(operation, words string) bool {
	return strings.HasPrefix(strings.ToLower(operation)+" ", strings.ToLower(words)+" ")
}

// isBelow reports whether dir is project or lies in it, by whichever links either is reached.
func isBelow(dir, project string) bool {
	dir, dirErr := filepath.EvalSymlinks(dir)
	project, projectErr := filepath.EvalSymlinks(project)
	rel, err := filepath.Rel(project, dir)
	return errors.Join(dirErr, projectErr, err) == nil && filepath.IsLocal(rel)
}

// Grant starts a grant, and returns it with its id and its end.
func (s *Store) Grant(grant Grant, life time.Duration) (Grant, error) {
	if life <= 0 || life > MaxGrant {
		return Grant{}, fmt.Errorf("a grant lasts more than no time and at most %.0fh; try --for 30m", MaxGrant.Hours())
	}
	grant.ID, grant.Expires = grantPrefix+strings.ToLower(rand.Text()[:6]), s.now().Add(life)
	return grant, s.locked(func() error { return s.replace(standing, grant.ID, grant) })
}

// Grants returns the grants in force, the first to end first.
func (s *Store) Grants() []Grant {
	grants, _ := s.standing(s.names(standing), "")
	slices.SortFunc(grants, func(a, b Grant) int { return a.Expires.Compare(b.Expires) })
	return grants
}

// Revoke ends a grant.
func (s *Store) Revoke(grant Grant) error { return os.Remove(s.path(standing, grant.ID)) }

// standing returns what spender may use with no marker, and drops what has expired.
func (s *Store) standing(names []string, spender string) (grants []Grant, approved []Hold) {
	grants = []Grant{}
	for _, name := range names {
		var expires time.Time
		if isCode(name) {
			hold, problem := s.liveHold(standing, name, spender)
			if expires = hold.Expires; problem == "" {
				approved = append(approved, hold)
			}
		} else if grant := (Grant{}); strings.HasPrefix(name, grantPrefix) && s.read(standing, name, &grant) == nil {
			if expires = grant.Expires; s.now().Before(expires) {
				grants = append(grants, grant)
			}
		}
		if !expires.IsZero() && s.now().After(expires) {
			_ = os.Remove(s.path(standing, name)) // it is void either way
		}
	}
	return grants, approved
}
