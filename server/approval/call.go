package approval

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"prodgate/classifier/effect"
	"prodgate/server/transcript"
)

// A Call is a tool call whose verdict is ask. Of its text, only digests are stored.
type Call struct {
	// Conversation identifies the agent and its conversation.
	Conversation string
	// ID is the agent's own for the call. It may be empty, and may repeat.
	ID string
	// Run identifies one run of the hook, and Registration the setting that made the agent run it.
	Run, Registration string
	// Text is the whole call as the agent made it, and Dir where.
	Text, Dir string
	Asks      []effect.Effect
	// Latest returns the person's latest message, and may wait for one that is wanted.
	Latest func(wanted func(text string) bool) transcript.Message
	// Ended reports whether the transcript holds the result of a call with this ID.
	Ended func() bool
}

// fingerprint stands for all that the person is asked about in e. An ask that
// the classifier did not make, as for a backup that failed, is bound to the whole call.
func (c Call) fingerprint(e *effect.Effect) string {
	if e.Digest != nil {
		return e.Digest()
	}
	text := c.Text
	if marked := e.Origin.Marked(); marked != nil {
		text = strings.ReplaceAll(text, "PRODGATE_OK="+marked.Marker+" ", "")
	}
	return digest(append([]string{text, c.Dir, e.Operation}, e.Resources...)...)
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:16])
}

// A spending is a call that an approval has let through, and that has not ended. It
// may be judged again: by the daemon's stand-in, or by a hook that is registered twice.
type spending struct {
	ID string    `json:"id"`
	At time.Time `json:"at"`
	// Runs and Registrations are those that have judged it. The first run is its spender.
	Runs          []string `json:"runs"`
	Registrations []string `json:"registrations"`
}

// twinDelay is how far apart an agent may start two hooks that look alike for one call.
const twinDelay = 5 * time.Second

// is tells the same call, judged again, from a repeat of it.
func (s spending) is(call Call, now time.Time) bool {
	switch {
	case slices.Contains(s.Runs, call.Run):
		return true
	case s.ID != call.ID && s.ID != "" && call.ID != "":
		return false
	case !slices.Contains(s.Registrations, call.Registration):
		return true
	}
	return call.ID != "" && now.Sub(s.At) < twinDelay && !call.Ended()
}

func (c Call) spendingsName() string { return digest("spendings", c.Conversation, c.Text) }

// asSpender runs spend as the call's spender, and notes the call if it reports that it spent. The caller holds the lock.
func (s *Store) asSpender(call Call, spend func(spender string) (bool, error)) error {
	var all []spending
	if s.read(notes, call.spendingsName(), &all) != nil {
		all = nil // the call is then a new one, and needs an approval of its own
	}
	now := s.now()
	all = slices.DeleteFunc(all, func(old spending) bool { return now.Sub(old.At) > afterUse || len(old.Runs) == 0 })
	i := slices.IndexFunc(all, func(old spending) bool { return old.is(call, now) })
	if i < 0 {
		i, all = len(all), append(all, spending{ID: call.ID, At: now})
	}
	own := &all[i]
	own.Runs, own.Registrations = append(own.Runs, call.Run), append(own.Registrations, call.Registration)
	if spent, err := spend(own.Runs[0]); !spent || err != nil {
		return err
	}
	return s.replace(notes, call.spendingsName(), all)
}

func (c Call) expectedName() string {
	if c.ID != "" {
		return digest(c.Conversation, c.ID)
	}
	return digest(c.Conversation, c.Text)
}

// Expect notes a call that was stopped, and may yet run.
func (s *Store) Expect(call Call) error {
	if err := s.create(asked, call.expectedName(), nil); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// Ran reports, once, whether a call that has ended was expected. From then on, a call like it is a repeat.
func (s *Store) Ran(call Call) bool {
	if os.Remove(s.path(asked, call.expectedName())) != nil {
		return false
	}
	_ = os.Remove(s.path(notes, call.spendingsName())) // there is none unless it was lifted
	return true
}
