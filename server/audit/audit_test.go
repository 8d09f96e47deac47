package audit

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"prodgate/envdetect/target"
	"prodgate/server/approval"
)

var noon = time.Date(2021, 5, 1, 12, 0, 0, 0, time.UTC)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, state string, filter Filter) *Log {
	t.Helper()
	log, err := Open(state, filter)
	must(t, err)
	t.Cleanup(log.Close)
	return log
}

func commands(t testing.TB, records iter.Seq2[[]byte, error]) (found []string) {
	t.Helper()
	for line, err := range records {
		must(t, err)
		record, err := Decode(line)
		must(t, err)
		found = append(found, record.Command)
	}
	return found
}

func TestEveryFieldIsWrittenAndReadBack(t *testing.T) {
	want := Record{
		Version: Version, Time: noon, Event: Call, Verdict: "ask", Outcome: Lifted, Class: "prod-write", Agent: "claude", Conversation: "c",
		User: "u", Host: "h", Build: "1.2", Map: "ab", Rerun: &Rerun{Context: "c"},
		Subagent: "s", Call: "1", Dir: "/src", Tool: "Bash", Command: "a\n\x1b\"<é>", Code: "123456", Note: "n", Failed: true,
		Effects:   []Effect{{Verdict: "ask", Evidence: []target.Evidence{{Finding: "is production"}}}},
		Approvals: []approval.Use{{Way: approval.ByGrant, ID: "g"}}, Grant: &approval.Grant{ID: "g", Expires: noon},
	}
	for field, value := range reflect.ValueOf(want).Fields() {
		if value.IsZero() {
			t.Fatalf("set %s in this test", field.Name)
		}
	}
	state := t.TempDir()
	must(t, new(Writer).Write(state, want))
	line, err := os.ReadFile(filepath.Join(state, currentName))
	must(t, err)
	if got, err := Decode(line); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestWritersShareARotatingLog(t *testing.T) {
	const writers, each = 4, 50
	state := t.TempDir()
	var all sync.WaitGroup
	for n := range writers {
		all.Go(func() {
			w := Writer{limit: 2000, Failed: func(err error) { t.Error(err) }}
			for i := range each {
				if w.Later(state, func() Record { return Record{Time: noon, Command: fmt.Sprint(n, i)} }); i%3 == 0 {
					w.Flush()
				}
			}
			w.Flush()
		})
	}
	all.Wait()
	got := commands(t, open(t, state, Filter{}).All())
	if last := commands(t, open(t, state, Filter{}).Last(150)); !slices.Equal(last, got[len(got)-150:]) {
		t.Errorf("the last are %q", last)
	}
	if slices.Sort(got); len(slices.Compact(got)) != writers*each || len(rotated(state)) < 2 {
		t.Errorf("%d records in %d old files", len(got), len(rotated(state)))
	}
}

func TestLogIsBounded(t *testing.T) {
	state, w := t.TempDir(), Writer{limit: 1}
	for i := range 2 * oldFiles {
		must(t, w.Write(state, Record{Command: strconv.Itoa(i)}))
	}
	if got := commands(t, open(t, state, Filter{}).All()); len(got) != oldFiles || got[0] != strconv.Itoa(oldFiles) {
		t.Errorf("kept %q", got)
	}
}

func TestFollowCrossesRotations(t *testing.T) {
	state, w := t.TempDir(), Writer{limit: 100}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	log := open(t, state, Filter{})
	must(t, w.Write(state, Record{Command: "0"}))
	var got []string
	for line, err := range log.Follow(ctx) {
		must(t, err)
		record, _ := Decode(line)
		if got = append(got, record.Command); len(got) == 5 {
			break
		}
		must(t, w.Write(state, Record{Command: strconv.Itoa(len(got))}))
	}
	if !slices.Equal(got, []string{"0", "1", "2", "3", "4"}) || len(rotated(state)) == 0 {
		t.Errorf("got %q", got)
	}
}

func TestFilters(t *testing.T) {
	state := t.TempDir()
	for _, record := range []Record{
		{Time: noon, Verdict: "allow", Agent: "codex", Dir: "/src/store2", Command: `say "deny" production`},
		{Time: noon.Add(time.Hour), Verdict: "deny", Conversation: "abc", Dir: "/src/store/a", Command: "b", Effects: []Effect{{}, {Environment: "production"}}},
	} {
		must(t, new(Writer).Write(state, record))
	}
	for want, filters := range map[string][]Filter{
		"b":                     {{Stops: true}, {Verdict: "deny"}, {Since: noon.Add(time.Minute)}, {Dir: "/src/store"}, {Environment: "production"}, {Conversation: "ab"}},
		`say "deny" production`: {{Agent: "codex"}, {Text: `"deny"`}},
	} {
		for _, filter := range filters {
			if got := commands(t, open(t, state, filter).All()); !slices.Equal(got, []string{want}) {
				t.Errorf("%+v: got %q", filter, got)
			}
		}
	}
}

func BenchmarkMillionRecords(b *testing.B) {
	const records, stopEvery = 1_000_000, 200
	state := b.TempDir()
	var w Writer
	for i := range records {
		record := Record{
			Time: noon.Add(time.Duration(i) * time.Second), Event: Call, Verdict: "allow", Outcome: Passed, Class: "read", Agent: "claude",
			Conversation: "0b7c61de-52f1-4c0e-9a55-3d1f6f0e8a21", Call: fmt.Sprintf("toolu_%024d", i), Dir: "/home/engineer/src/store", Tool: "Bash",
			Command: fmt.Sprintf("go test ./cart/... -run Case%d 2>&1 | tail -20", i),
		}
		if i%stopEvery == 0 {
			record.Verdict, record.Outcome, record.Effects = "ask", Asked, []Effect{{Operation: "kubectl apply", Environment: "production"}}
		}
		w.Later(state, func() Record { return record })
	}
	w.Flush()
	for name, filter := range map[string]Filter{"stops": {Stops: true}, "environment": {Environment: "production", Since: noon}, "text": {Text: "Case0 "}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if found := len(commands(b, open(b, state, filter).All())); found != records/stopEvery && name != "text" {
					b.Fatalf("found %d", found)
				}
			}
		})
	}
	b.Run("summary", func(b *testing.B) {
		for b.Loop() {
			if report, err := Summary(open(b, state, Filter{})); report.Commands != records {
				b.Fatal(report.Commands, err)
			}
		}
	})
}
