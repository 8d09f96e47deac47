package view

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func settle(path string) {
	for now, _ := stampOf(path, true); now.isRacy(time.Now()); {
		time.Sleep(10 * time.Millisecond)
	}
}

func TestAMemoLastsUntilAnythingThatItSawChanges(t *testing.T) {
	t.Parallel()
	dir, cache, computed := t.TempDir(), NewCache(), 0
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var inner, outer Memo[string]
	plain, pointer := TextFact("plain"), &Fact[*string]{Name: "pointer"}
	readInner := func(v View) string {
		return inner.Get(v, "", func() string {
			if v.Getenv("PORT") != "" {
				v.Volatile()
			}
			text, _ := v.ReadFile("a")
			fact, _ := plain.Get(v, "")
			if pointed, ok := pointer.Get(v, ""); ok {
				fact += *pointed
			}
			return text + v.Getenv("B") + fact
		})
	}
	expect := func(when string, v View, want string, wantComputed bool) {
		t.Helper()
		before := computed
		got := outer.Get(v, "", func() string { computed++; return readInner(v) })
		if got != want || (computed > before) != wantComputed {
			t.Errorf("%s: got %q after %d computations, want %q", when, got, computed-before, want)
		}
	}
	request := func(environ ...string) View { return ForOneRequest(cache, dir, environ) }
	expect("absent", request(), "", true)
	expect("still absent", request(), "", false)
	write("a", "1")
	expect("made", request(), "1", true)
	write("a", "2")
	expect("changed at once", request(), "2", true)
	settle(filepath.Join(dir, "a"))
	seen := request()
	readInner(seen)
	expect("settled, and read before", seen, "2", true)
	again := request()
	if expect("unchanged", again, "2", false); len(again.Readings()) != 1 {
		t.Errorf("the file does not count as read: %v", again.Readings())
	}
	expect("another shell", request("B=x"), "2x", true)
	expect("exported by the line", request().Setenv("B", "y"), "2y", true)
	expect("written by the line", request().WithFile("a", "3"), "3", true)
	expect("deleted by the line", request().Without("a"), "", true)
	expect("elsewhere", request().Chdir("below"), "", true)
	for _, fact := range []string{"p", "q"} {
		expect("a plain fact", plain.Set(request(), "", fact), "2"+fact, true)
		expect("any other fact", pointer.Set(request(), "", &fact), "2"+fact, true)
	}
	expect("volatile", request("PORT=1"), "2", true)
	expect("volatile again", request("PORT=1"), "2", true)
	write("a", "4")
	expect("changed on disk", request(), "4", true)
}

func TestAWatchingMemoDependsOnItsPathsAlone(t *testing.T) {
	t.Parallel()
	watched, other, cache, computed := t.TempDir(), t.TempDir(), NewCache(), 0
	var memo Memo[int]
	get := func() int {
		v := ForOneRequest(cache, watched, nil)
		return memo.Watching(v, "", func() (int, []string) {
			v.IsDir(other)
			computed++
			return computed, []string{watched}
		})
	}
	settle(watched)
	for i, dir := range []string{other, watched} {
		get()
		if err := os.Mkdir(filepath.Join(dir, "new"), 0o700); err != nil {
			t.Fatal(err)
		}
		if got := get(); got != i+1 {
			t.Errorf("after a change in %s, got %d", dir, got)
		}
	}
}

func TestPreloadParsesOnlyWhatFitsItsShare(t *testing.T) {
	t.Parallel()
	dir, parsed := t.TempDir(), 0
	format := Format[string]{Growth: cacheBytes / 10, Parse: func(_, text string) (string, error) { parsed++; return text, nil }}
	names := []string{"a", "b", "c"}
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	v := New(NewCache(), dir, nil)
	format.Preload(t.Context(), v, names)
	if text, _ := format.Load(v, "b"); text != "b" || parsed != 2 {
		t.Errorf("got %q after parsing %d files, want two", text, parsed)
	}
}
