package audit

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"prodgate/server/lines"
)

// ProbeConversation is the conversation of the calls with which doctor tries the hook.
const ProbeConversation = "prodgate-doctor"

// A Filter chooses records. Its zero value takes all but doctor's probes.
type Filter struct {
	Since time.Time
	// Stops takes only the calls whose verdict was ask or deny.
	Stops bool
	// Unlifted leaves out the calls that an approval let through.
	Unlifted bool
	// These must equal the record's own.
	Event, Verdict, Outcome, Class, Agent, Call, User, Host string
	// Conversation is the start of an id, Dir a folder at or above the record's,
	// Environment that of any effect, and Text a part of the command.
	Conversation, Dir, Environment, Text string
}

// matcher returns a test of a line that decodes only what it needs.
func (f Filter) matcher() func(line []byte) bool {
	var tests []func(line []byte) bool
	field := func(key, needle string, accepts func(value string) bool) {
		// Most lines fail the search for the needle, unless JSON would spell it otherwise.
		var raw []byte
		if !strings.ContainsFunc(needle, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
			raw = []byte(needle)
		}
		tests = append(tests, func(line []byte) bool {
			return bytes.Contains(line, raw) && accepts(gjson.GetBytes(line, key).String())
		})
	}
	if since := f.Since.UTC().Format(timeLayout); !f.Since.IsZero() {
		field("time", "", func(value string) bool { return value >= since })
	}
	if f.Stops {
		field("verdict", "", func(value string) bool { return value == "ask" || value == "deny" })
	}
	if f.Unlifted {
		field("outcome", "", func(value string) bool { return value != string(Lifted) })
	}
	if probe := []byte(ProbeConversation); f.Conversation != ProbeConversation {
		tests = append(tests, func(line []byte) bool {
			return !bytes.Contains(line, probe) || gjson.GetBytes(line, "conversation").Str != ProbeConversation
		})
	}
	for key, want := range map[string]string{
		"event": f.Event, "verdict": f.Verdict, "outcome": f.Outcome, "class": f.Class, "agent": f.Agent, "call": f.Call,
		"user": f.User, "host": f.Host,
	} {
		if want != "" {
			field(key, want, func(value string) bool { return value == want })
		}
	}
	if f.Conversation != "" {
		field("conversation", f.Conversation, func(value string) bool { return strings.HasPrefix(value, f.Conversation) })
	}
	if below := strings.TrimSuffix(f.Dir, string(filepath.Separator)) + string(filepath.Separator); f.Dir != "" {
		field("dir", f.Dir, func(value string) bool { return value == f.Dir || strings.HasPrefix(value, below) })
	}
	if f.Text != "" {
		field("command", f.Text, func(value string) bool { return strings.Contains(value, f.Text) })
	}
	if f.Environment != "" {
		field("effects.#.environment", f.Environment, func(list string) bool {
			return slices.ContainsFunc(gjson.Parse(list).Array(), func(name gjson.Result) bool { return name.Str == f.Environment })
		})
	}
	return func(line []byte) bool {
		return !slices.ContainsFunc(tests, func(passes func([]byte) bool) bool { return !passes(line) })
	}
}

// Decode reads a line of the log.
func Decode(line []byte) (record Record, err error) {
	if err = json.Unmarshal(line, &record); err == nil && record.Version != Version {
		err = errors.New("the record is of another version")
	}
	return record, err
}

// A Source is a Log or a Collection.
type Source interface {
	All() iter.Seq2[[]byte, error]
	Last(n int) iter.Seq2[[]byte, error]
	// Damaged returns how many lines have been skipped so far.
	Damaged() int
}

// A sieve picks the lines that are whole and pass a filter.
type sieve struct {
	matches func(line []byte) bool
	damaged int
}

// Damaged implements Source.
func (s *sieve) Damaged() int { return s.damaged }

func (s *sieve) takes(line []byte) bool {
	if !s.matches(line) {
		return false
	}
	if !lines.Valid(line) {
		s.damaged++
		return false
	}
	return true
}

func (s *sieve) forward(r io.Reader, yield func([]byte, error) bool) bool {
	for line, err := range lines.Forward(r) {
		if (err != nil || s.takes(line)) && !yield(line, err) {
			return false
		}
	}
	return true
}

// A Log reads the records in a state folder that pass a filter.
type Log struct {
	sieve
	state string
	since time.Time
	// current is the newest file, and read how much of it has been seen.
	current *os.File
	read    int64
	older   []string
}

// Open returns the log as it is now. A log that does not exist is empty.
func Open(state string, filter Filter) (*Log, error) {
	l := &Log{state: state, since: filter.Since, sieve: sieve{matches: filter.matcher()}, older: rotated(state)}
	err := l.openCurrent()
	if err == nil {
		l.read, err = l.wholeLines()
	}
	return l, err
}

// Close releases the log.
func (l *Log) Close() {
	if l.current != nil {
		_ = l.current.Close() // it was only read
	}
}

func (l *Log) openCurrent() (err error) {
	l.Close()
	l.read = 0
	if l.current, err = os.Open(filepath.Join(l.state, currentName)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// wholeLines returns the size of the current file, less a line that is still being written.
func (l *Log) wholeLines() (int64, error) {
	if l.current == nil {
		return 0, nil
	}
	size, err := l.current.Seek(0, io.SeekEnd)
	for tail := make([]byte, 4096); err == nil && size > l.read; size -= int64(len(tail)) {
		tail = tail[:min(int64(len(tail)), size-l.read)]
		_, err = l.current.ReadAt(tail, size-int64(len(tail)))
		if i := bytes.LastIndexByte(tail, '\n'); i >= 0 {
			return size - int64(len(tail)-i-1), err
		}
	}
	return size, err
}

// All yields the records' lines, oldest first. Each is valid until the next.
func (l *Log) All() iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for _, path := range l.older {
			if !l.withOlder(path, yield, func(file *os.File, _ int64) bool { return l.forward(file, yield) }) {
				return
			}
		}
		if l.current != nil {
			l.forward(io.NewSectionReader(l.current, 0, l.read), yield)
		}
	}
}

// Last yields the lines of the newest n records, or of all for 0, oldest first.
func (l *Log) Last(n int) iter.Seq2[[]byte, error] {
	if n == 0 {
		return l.All()
	}
	return func(yield func([]byte, error) bool) {
		var found [][]byte
		backward := func(file *os.File, size int64) bool {
			for line := range lines.Backward(file, size) {
				if len(found) == n {
					break
				}
				if l.takes(line) {
					found = append(found, bytes.Clone(line))
				}
			}
			return true
		}
		backward(l.current, l.read)
		for _, path := range slices.Backward(l.older) {
			if len(found) < n && !l.withOlder(path, yield, backward) {
				return
			}
		}
		for _, line := range slices.Backward(found) {
			if !yield(line, nil) {
				return
			}
		}
	}
}

// withOlder reads a rotated file, unless it is too old or has just been dropped.
func (l *Log) withOlder(path string, yield func([]byte, error) bool, read func(file *os.File, size int64) bool) bool {
	info, err := os.Stat(path)
	if err != nil || info.ModTime().Before(l.since) {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return yield(nil, err)
	}
	defer file.Close()
	return read(file, info.Size())
}

// Follow yields the lines that are added after Open, across rotations, until ctx ends.
func (l *Log) Follow(ctx context.Context) iter.Seq2[[]byte, error] {
	const pollInterval = 100 * time.Millisecond
	return func(yield func([]byte, error) bool) {
		for ; ctx.Err() == nil; time.Sleep(pollInterval) {
			// Asked first, so that all that the old file will ever hold is read below.
			moved := l.moved()
			size, err := l.wholeLines()
			if err == nil && size > l.read && !l.forward(io.NewSectionReader(l.current, l.read, size-l.read), yield) {
				return
			}
			if l.read = size; err == nil && moved {
				err = l.openCurrent()
			}
			if err != nil {
				yield(nil, err)
				return
			}
		}
	}
}

func (l *Log) moved() bool {
	named, err := os.Stat(filepath.Join(l.state, currentName))
	if err != nil || l.current == nil {
		return err == nil
	}
	opened, err := l.current.Stat()
	return err != nil || !os.SameFile(named, opened)
}
