package approval

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"prodgate/classifier"
)

const (
	// CodeLife is how long a code waits for the person, and then for its command.
	CodeLife = time.Hour
	// A used code stays for afterUse, in case its call is judged a second time.
	afterUse = time.Minute
)

// A Hold is an ask that waits for the person, under its one-time code.
type Hold struct {
	Code    string    `json:"code"`
	Expires time.Time `json:"expires"`
	// Shown is what the ask said. It is dropped once the code is spent.
	Shown string `json:"shown"`
	// Conversation is the only one in which the code counts.
	Conversation string `json:"conversation"`
	// Covers has how often each effect may happen, by its fingerprint.
	Covers map[string]int `json:"covers"`
	// UsedBy is the spender of the code.
	UsedBy string `json:"used_by,omitempty"`
}

// Hold issues a code for a call's asks. While one for the same asks is fresh, it gives that again.
func (s *Store) Hold(call Call) (code string, err error) {
	hold := Hold{
		Expires: s.now().Add(CodeLife), Shown: classifier.Explain(call.Asks), Conversation: call.Conversation, Covers: map[string]int{},
	}
	for i := range call.Asks {
		hold.Covers[call.fingerprint(&call.Asks[i])] += max(call.Asks[i].Times, 1)
	}
	issued := digest("issued", call.Conversation, fmt.Sprint(hold.Covers)) // a map prints in the order of its keys
	err = s.locked(func() (err error) {
		if s.read(notes, issued, &hold.Code) == nil {
			earlier, problem := s.liveHold(held, hold.Code, "")
			if problem == "" && maps.Equal(earlier.Covers, hold.Covers) && hold.Expires.Sub(earlier.Expires) < CodeLife/2 {
				return nil
			}
		}
		for err = fs.ErrExist; errors.Is(err, fs.ErrExist); err = s.create(held, hold.Code, hold) {
			hold.Code = strconv.Itoa(100_000 + rand.N(900_000))
		}
		if err != nil {
			return err
		}
		return s.replace(notes, issued, hold.Code)
	})
	return hold.Code, err
}

// Pending returns the codes that wait for the person, oldest first.
func (s *Store) Pending() []Hold {
	holds := []Hold{}
	for _, name := range s.names(held) {
		if hold, problem := s.liveHold(held, name, ""); problem == "" {
			holds = append(holds, hold)
		}
	}
	slices.SortFunc(holds, func(a, b Hold) int { return a.Expires.Compare(b.Expires) })
	return holds
}

// Approve lets the command that a code was issued for run once, with no marker.
func (s *Store) Approve(code string) (hold Hold, err error) {
	if code = strings.Map(asciiDigit, code); !isCode(code) {
		return hold, fmt.Errorf("%q is not a code; it is the %d digits in the message that stopped the command", code, codeDigits)
	}
	err = s.locked(func() error {
		on := s.shelfOf(code)
		var problem string
		if hold, problem = s.liveHold(on, code, ""); problem != "" {
			return fmt.Errorf("the code %s %s; have the agent try the command again for a new one", code, problem)
		}
		hold.Expires = s.now().Add(CodeLife)
		// It leaves one shelf before it reaches the other, so that a kill cannot make two of it.
		if err := os.Remove(s.path(on, code)); err != nil {
			return err
		}
		return s.replace(standing, code, hold)
	})
	return hold, err
}

func (s *Store) shelfOf(code string) shelf {
	if _, err := os.Stat(s.path(standing, code)); err == nil {
		return standing
	}
	return held
}

// liveHold returns a code's hold, or the end of a sentence on why spender cannot use it.
func (s *Store) liveHold(on shelf, code, spender string) (hold Hold, problem string) {
	switch err := s.read(on, code, &hold); {
	case err != nil || !isCode(code):
		return hold, "is unknown, or has expired"
	case hold.UsedBy != "" && (hold.UsedBy != spender || s.now().After(hold.Expires)):
		return hold, "has been used"
	case s.now().After(hold.Expires):
		return hold, "has expired"
	}
	return hold, ""
}
