package jsonc_test

import (
	"regexp"
	"strings"
	"testing"

	"prodgate/server/agent/settings/jsonc"
)

var layouts = []struct{ before, after string }{
	{"{\n  \"a\": 1\n}\n", "{\n  \"a\": 1,\n  \"k\": [\n    \"<v>\"\n  ]\n}\n"},
	{"{\r\n\t\"a\": 1\r\n}", "{\r\n\t\"a\": 1,\r\n\t\"k\": [\r\n\t\t\"<v>\"\r\n\t]\r\n}"},
	{"\uFEFF{ \"a\": 1 }", "\uFEFF{ \"a\": 1,\"k\": [\"<v>\"] }"},
	{"{\n \"a\": 1 // one\n // more\n}", "{\n \"a\": 1, // one\n // more\n \"k\": [\n  \"<v>\"\n ]\n}"},
	{"// top\n{\n \"a\": 1,\n}", "// top\n{\n \"a\": 1,\n \"k\": [\n  \"<v>\"\n ],\n}"},
	{"{\n  // nothing yet\n}", "{\n  // nothing yet\n  \"k\": [\n    \"<v>\"\n  ]\n}"},
}

func parse(t *testing.T, text string) *jsonc.Document {
	t.Helper()
	d, err := jsonc.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return d
}

func TestAddFollowsTheLayoutAndRemoveUndoesIt(t *testing.T) {
	for _, layout := range layouts {
		d := parse(t, layout.before)
		d.Root().Add("k", []string{"<v>"})
		if got := string(d.Bytes()); got != layout.after {
			t.Errorf("added to %q\n got %q\nwant %q", layout.before, got, layout.after)
		}
		d = parse(t, layout.after)
		d.Root().Remove(d.Root().Index("k"))
		if got := string(d.Bytes()); got != layout.before {
			t.Errorf("removed from %q\n got %q\nwant %q", layout.after, got, layout.before)
		}
	}
}

func TestParseNamesTheFault(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2}":   "line 3",
		"[]":                       "not a JSON object",
		"{} {}":                    "line 1",
		strings.Repeat("[", 1<<20): "more than",
	} {
		if _, err := jsonc.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}

// FuzzEdits checks that an edit changes nothing else, and never breaks a plain file.
func FuzzEdits(f *testing.F) {
	for _, layout := range layouts {
		f.Add(layout.after)
	}
	f.Add("{\"a\":1 // x\n,/* y */\"b\":2 // z\n}")
	space := regexp.MustCompile(`\s`)
	f.Fuzz(func(t *testing.T, text string) {
		d, err := jsonc.Parse([]byte(text))
		if err != nil {
			return
		}
		meaning, plain, before := d.Root().JSON(), d.Plain(), space.ReplaceAll(d.Bytes(), nil)
		d.Root().Add("added", map[string]int{"n": 1})
		d = parse(t, string(d.Bytes()))
		d.Root().Remove(d.Root().Len() - 1)
		d = parse(t, string(d.Bytes()))
		if after := space.ReplaceAll(d.Bytes(), nil); d.Root().JSON() != meaning || string(after) != string(before) {
			t.Fatalf("%q became %q", text, d.Bytes())
		}
		for n := d.Root().Len(); n > 0; n-- {
			d.Root().Remove(n / 2)
			if d = parse(t, string(d.Bytes())); d.Root().Len() != n-1 || plain && !d.Plain() {
				t.Fatalf("%q became %q", text, d.Bytes())
			}
		}
	})
}
