package view

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestDerivedValueLastsUntilAPathChanges(t *testing.T) {
	t.Parallel()
	dir, cache, computed := t.TempDir(), NewCache(), 0
	var count Derived[int]
	expect := func(when string, v View, want, wantComputed int) {
		t.Helper()
		got := count.Get(v, dir, func() (int, []string) {
			computed++
			entries, _ := v.ReadDir(dir)
			return len(entries), []string{dir}
		})
		if got != want || computed != wantComputed {
			t.Errorf("%s: got %d after %d computations, want %d after %d", when, got, computed, want, wantComputed)
		}
	}
	request := func() View { return ForOneRequest(cache, dir, nil) }
	expect("just made", request(), 0, 1)
	time.Sleep(racyWindow)
	expect("settled", request(), 0, 2)
	expect("unchanged", request(), 0, 2)
	expect("written by the line", request().WithFile("a", ""), 1, 3)
	if err := os.WriteFile(filepath.Join(dir, "b"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	expect("changed on disk", request(), 1, 4)
}
