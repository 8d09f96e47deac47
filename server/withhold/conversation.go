// Package withhold keeps credentials from code that is not read. It makes copies of the user's files
// that lack them, gets one command's shell to use those, and finds out what the command reached for.
package withhold

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"prodgate/classifier"
	"prodgate/envdetect/lazy"
	"prodgate/server/private"
)

// A Conversation is the files of one. Any number of processes may use it.
type Conversation struct {
	dir string
	// notes is the only folder that the agent's commands write to, so that a sandbox can be opened for it alone.
	notes string
}

func digest(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

// Open returns a conversation in a state folder. It touches nothing until it is used.
func Open(state, id string) Conversation {
	name := digest(id)
	return Conversation{filepath.Join(state, "withheld", "copies", name), filepath.Join(state, "withheld", "notes", name)}
}

// End deletes the conversation's files.
func (c Conversation) End() error {
	return errors.Join(os.RemoveAll(c.dir), os.RemoveAll(c.notes))
}

// Prune deletes the files of the conversations that ended without a word.
func (c Conversation) Prune() (err error) {
	const life = 24 * time.Hour
	for _, dir := range private.ChangedBefore(filepath.Dir(c.dir), time.Now().Add(-life)) {
		ended := Conversation{dir, filepath.Join(c.notes, "..", filepath.Base(dir))}
		err = errors.Join(err, ended.End())
	}
	return err
}

// write makes a private file whole or not at all.
func (c Conversation) write(path, text string) error {
	draft := filepath.Join(c.dir, rand.Text())
	file, err := private.Create(draft, os.O_EXCL)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close(), os.MkdirAll(filepath.Dir(path), 0o700), os.MkdirAll(c.notes, 0o700)); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return os.Rename(draft, path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// A Call is one command of the conversation.
type Call struct {
	Conversation
	id, caller, text string
}

// Call returns the call with an id, which a subagent or else the agent itself makes.
func (c Conversation) Call(id, subagent, text string) Call {
	return Call{c, digest(id), digest(subagent), text}
}

func (c Call) path(name string) string { return filepath.Join(c.dir, "calls", c.id, name) }

// fetched is the file in which the decoys note what they were asked for.
func (c Call) fetched() string { return filepath.Join(c.notes, c.id) }

// A record is what is kept of a swap until its call has ended.
type record struct {
	Names, Runs []string
	Tests       bool
	// Awaited says that the call passed only because a shell was to pick up the swap.
	Awaited bool
}

// Expect notes that the call runs under a swap. If awaited, it must be seen to take effect.
func (c Call) Expect(h *classifier.Withholding, awaited bool) error {
	text, _ := json.Marshal(record{h.Names(), h.Runs, h.Tests, awaited}) // it is plain data
	return c.write(c.path("record"), string(text))
}

// WasTried reports whether any of a line's programs has reached for what was withheld from it.
func (c Conversation) WasTried(runs []string) bool {
	return slices.ContainsFunc(runs, func(run string) bool { return exists(filepath.Join(c.dir, "tried", run)) })
}

// An Ending is what the agent says of a call that has run.
type Ending struct {
	Output string
	// Running marks a command in the background.
	Failed, Running bool
}

// An Outcome is what became of a swap.
type Outcome struct {
	// Withheld has the words for all the credentials, and Fetched for those whose decoys were called for.
	Withheld, Fetched []string
	// Refused says that the command seems to have needed them. Missed says that the swap did not take effect.
	// After either, the same program is not swapped again.
	Refused, Missed bool
}

// refusal matches what a client says to a decoy's address, or when AWS turns its keys down.
var refusal = lazy.Regexp(regexp.QuoteMeta(Host) +
	`|InvalidClientTokenId|InvalidAccessKeyId|InvalidToken\b|UnrecognizedClient|AuthFailure|` +
	`security token included in the request is invalid|Access Key Id you provided does not exist|\(403\) when calling`)

// Settle ends a call's swap. The outcome is empty if it had none.
func (c Call) Settle(ending func() Ending) (Outcome, error) {
	text, err := os.ReadFile(c.path("record"))
	var r record
	// Of two hooks, one removes it.
	if err != nil || json.Unmarshal(text, &r) != nil || os.Remove(c.path("record")) != nil {
		return Outcome{}, nil //nolint:nilerr // most calls have no record
	}
	o, end := Outcome{Withheld: r.Names}, ending()
	if end.Running { // its shell may not have started yet
		return o, nil
	}
	_ = os.Remove(c.entry())                      // there is none where the agent sets the variables itself
	fetched, _ := os.ReadFile(c.fetched())        // nor here, if no decoy ran
	lines := strings.Split(string(fetched), "\n") // any program can write them
	o.Fetched = slices.DeleteFunc(slices.Clone(r.Names), func(name string) bool { return !slices.Contains(lines, name) })
	// Stubbed tests fetch keys too, and fail for reasons of their own.
	o.Refused = refusal().MatchString(end.Output) || end.Failed && len(o.Fetched) > 0 && !r.Tests
	if o.Missed = r.Awaited && !exists(c.began(c.id)); o.Missed {
		err = c.Doubt()
	}
	if o.Refused || o.Missed {
		for _, run := range r.Runs {
			err = errors.Join(err, c.write(filepath.Join(c.dir, "tried", run), ""))
		}
	}
	return o, err
}
