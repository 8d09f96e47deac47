package trash

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"prodgate/classifier/guard/local"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t testing.TB) (store *Store, work string) {
	store, err := Open(filepath.Join(t.TempDir(), "trash"))
	check(t, err)
	return store, t.TempDir()
}

func put(t testing.TB, path, text string) string {
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func listed(t testing.TB, store *Store) []Entry {
	entries, err := store.List()
	check(t, err)
	return entries
}

// snapshot describes each path below dir by its mode and content.
func snapshot(t testing.TB, dir string) map[string]string {
	found := map[string]string{}
	check(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		text, _ := os.ReadFile(path)
		link, _ := os.Readlink(path)
		found[path] = fmt.Sprint(info.Mode(), string(text), link)
		if info.Mode().IsRegular() {
			found[path] += info.ModTime().String()
		}
		return nil
	}))
	return found
}

func TestTrashComesBackAsItWas(t *testing.T) {
	store, work := newStore(t)
	dir := filepath.Join(work, "notes")
	for _, name := range []string{"a", "copy of a", "deep/100%?#", "locked/line\nbreak"} {
		put(t, filepath.Join(dir, name), "same")
	}
	_ = os.WriteFile(filepath.Join(dir, "not-utf8-\xff"), []byte("same"), 0o600) // not every file system takes it
	check(t, errors.Join(
		os.Symlink("../absent", filepath.Join(dir, "link")), os.Mkdir(filepath.Join(dir, "hollow"), 0o710),
		os.Chmod(filepath.Join(dir, "a"), 0o755), os.Chmod(filepath.Join(dir, "locked"), 0o500),
	))
	t.Cleanup(func() { _ = os.Chmod(filepath.Join(dir, "locked"), 0o700) })
	before := snapshot(t, dir)
	_, err := store.Trash(dir)
	check(t, err)
	if _, err := os.Lstat(dir); err == nil {
		t.Fatal("the folder is still there")
	}
	if content, _ := os.ReadDir(store.path("content")); len(content) != 1 {
		t.Errorf("identical content is kept %d times", len(content))
	}
	for path, description := range snapshot(t, store.dir) {
		if description[4:10] != "------" {
			t.Errorf("%s is not private: %.10s", path, description)
		}
	}
	check(t, store.Restore(listed(t, store)[0], nil))
	if after := snapshot(t, dir); !maps.Equal(before, after) {
		t.Errorf("got %q, want %q", after, before)
	}
}

func TestRestoreOverALinkToTheSameContent(t *testing.T) {
	store, work := newStore(t)
	dir := filepath.Join(work, "notes")
	file := put(t, filepath.Join(dir, "deep", "a"), "same")
	entry, err := store.Trash(dir)
	check(t, err)
	put(t, filepath.Join(work, "spare", "deep", "a"), "same")
	check(t, os.Symlink("spare", dir))
	check(t, store.Restore(entry, store))
	if got, err := os.ReadFile(file); string(got) != "same" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRestoreOverwritesOnlyWhenToldTo(t *testing.T) {
	store, work := newStore(t)
	first, second := put(t, filepath.Join(work, "a"), "old a"), put(t, filepath.Join(work, "b"), "old b")
	check(t, store.Backup("talk", first, second, filepath.Join(work, "absent")))
	check(t, os.Remove(first))
	put(t, second, "new b")
	entry := listed(t, store)[0]
	if err := store.Restore(entry, nil); !errors.Is(err, ErrOccupied) || len(snapshot(t, work)) != 2 {
		t.Fatalf("got %v, and %q", err, snapshot(t, work))
	}
	check(t, store.Restore(entry, store))
	check(t, store.Restore(listed(t, store)[0].Into(filepath.Join(work, "aside")), nil))
	for path, want := range map[string]string{first: "old a", second: "old b", filepath.Join(work, "aside", "b"): "new b"} {
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %q, want %q", path, got, want)
		}
	}
}

func TestDamagedContentIsNotRestored(t *testing.T) {
	store, work := newStore(t)
	entry, err := store.Trash(put(t, filepath.Join(work, "a"), "whole"))
	check(t, err)
	put(t, store.path("content", entry.Files[0].Sum), "holey")
	if err := store.Restore(entry, nil); err == nil || len(snapshot(t, work)) != 1 {
		t.Errorf("got %v, and %q", err, snapshot(t, work))
	}
}

func TestPruningSparesUnexpiredTrash(t *testing.T) {
	store, work := newStore(t)
	store.expendableCap, store.trashCap = 3*blockSize, 5*blockSize
	expired, err := store.Trash(put(t, filepath.Join(work, "expired"), "expired"))
	check(t, err)
	expired.Time = time.Now().Add(-Retention - time.Minute)
	check(t, store.write(expired))
	_, err = store.Trash(put(t, filepath.Join(work, "trashed"), "trashed"))
	check(t, err)
	for i := range 5 {
		check(t, store.Backup("talk", put(t, filepath.Join(work, fmt.Sprint(i, ".log")), fmt.Sprint(i))))
	}
	put(t, store.entryPath("cut"), `{"id": "cut", "fil`)
	put(t, store.path("content", "partial-1"), "left by a kill")
	check(t, store.Prune())
	var kept []string
	for _, entry := range listed(t, store) {
		kept = append(kept, filepath.Base(entry.Root()))
	}
	if content, _ := os.ReadDir(store.path("content")); strings.Join(kept, " ") != "4.log 3.log 2.log trashed" || len(content) != 4 {
		t.Errorf("kept %q, with %d pieces of content", kept, len(content))
	}
	large := put(t, filepath.Join(work, "large"), strings.Repeat("x", 4*blockSize))
	if _, err := store.Trash(large); err == nil || snapshot(t, work)[large] == "" {
		t.Errorf("past the cap, got %v", err)
	}
}

// keptTexts returns the first word of each backed-up file, sorted.
func keptTexts(t *testing.T, store *Store) string {
	var words []string
	for _, entry := range listed(t, store) {
		for _, file := range entry.Files {
			text, err := os.ReadFile(store.piecePath(file))
			check(t, err)
			words = append(words, strings.Fields(string(text))[0])
		}
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

func TestFullStoreKeepsFirstBackups(t *testing.T) {
	store, work := newStore(t)
	store.backupCap = 4*blockSize + 6*lineSize
	file := func(name, word string) string {
		return put(t, filepath.Join(work, name), word+strings.Repeat(" ", blockSize-len(word)))
	}
	check(t, store.Backup("talk", file("plan", "plan1")))
	check(t, store.Backup("talk", file("run.log", "log")))
	check(t, store.Backup("talk", file("plan", "plan2"), file("data", "data1")))
	for _, step := range []struct{ conversation, name, word, want string }{
		{"talk", "data", "data2", "data1 data2 log plan1"},
		{"talk", "data", "data3", "data1 data3 log plan1"},
		{"next", "plan", "plan3", "data1 log plan1 plan3"},
		{"next", "data", "data4", "data1 data4 plan1 plan3"},
	} {
		check(t, store.Backup(step.conversation, file(step.name, step.word)))
		if got := keptTexts(t, store); got != step.want {
			t.Fatalf("after %s, kept %q, want %q", step.word, got, step.want)
		}
	}
	if err := store.Backup("next", file("more", "more")); err == nil || !strings.Contains(err.Error(), "--purge") {
		t.Errorf("with no room left, got %v", err)
	}
}

func TestLargeFileComesBackWhetherOrNotItIsCloned(t *testing.T) {
	store, work := newStore(t)
	path := put(t, filepath.Join(work, "large"), strings.Repeat("x", local.MinCloneSize+1))
	before := snapshot(t, work)
	check(t, store.Backup("talk", path))
	check(t, os.Truncate(path, 0))
	entry := listed(t, store)[0]
	t.Logf("cloned: %t", entry.Files[0].Clone != "")
	check(t, store.Restore(entry, store))
	if !maps.Equal(before, snapshot(t, work)) {
		t.Error("it came back changed")
	}
	check(t, os.Truncate(path, local.MaxBackupSize+1))
	if err := store.Backup("talk", path); (err == nil) != (entry.Files[0].Clone != "") {
		t.Errorf("past what may be copied, got %v", err)
	}
}

func TestCreatedPathsBelongToOneConversation(t *testing.T) {
	store, work := newStore(t)
	check(t, store.NoteCreated("talk", []string{filepath.Join(work, "kit")}))
	for name, want := range map[string]bool{"kit": true, "kit/deep/a": true, "kitchen": false, ".": false} {
		path := filepath.Join(work, name)
		if Created(store.dir, "talk")(path) != want || Created(store.dir, "next")(path) {
			t.Errorf("%s: want %t in its conversation only", name, want)
		}
	}
}

func TestStoreRefusesItselfAndOtherFormats(t *testing.T) {
	store, _ := newStore(t)
	for _, path := range []string{filepath.Dir(store.dir), store.path("entries")} {
		if _, err := store.Trash(path); err == nil {
			t.Errorf("%s is trashed", path)
		}
	}
	put(t, store.path("version"), "2\n")
	if _, err := Open(store.dir); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
}

func TestBackupsSurvivePruningAtTheSameTime(t *testing.T) {
	store, work := newStore(t)
	var workers sync.WaitGroup
	for i := range 40 {
		path := put(t, filepath.Join(work, fmt.Sprint(i)), fmt.Sprint(i%7))
		workers.Go(func() {
			if err := errors.Join(store.Backup("talk", path), store.Prune()); err != nil {
				t.Error(err)
			}
		})
	}
	workers.Wait()
	before := snapshot(t, work)
	check(t, os.RemoveAll(work))
	for _, entry := range listed(t, store) {
		check(t, store.Restore(entry, nil))
	}
	if after := snapshot(t, work); len(after) != len(before) {
		t.Errorf("%d of %d came back", len(after), len(before))
	}
}

func TestKillLosesNothing(t *testing.T) {
	const victim = "PRODGATE_TEST_TRASH"
	if paths := filepath.SplitList(os.Getenv(victim)); len(paths) == 2 {
		store, err := Open(paths[0])
		check(t, err)
		fmt.Println()
		_, err = store.Trash(paths[1])
		check(t, err)
		return
	}
	store, work := newStore(t)
	dir := filepath.Join(work, "notes")
	for i := range 30 {
		put(t, filepath.Join(dir, fmt.Sprint(i%3), fmt.Sprint(i)), strings.Repeat(fmt.Sprint(i), 1000))
	}
	before, random := snapshot(t, dir), rand.New(rand.NewPCG(1, 0))
	// The first run is left to end, and shows how long the later ones have.
	var span time.Duration
	for round := range 25 {
		child := exec.Command(os.Args[0], "-test.run=^TestKillLosesNothing$")
		child.Env = append(os.Environ(), victim+"="+store.dir+string(filepath.ListSeparator)+dir)
		started, err := child.StdoutPipe()
		check(t, errors.Join(err, child.Start()))
		_, _ = started.Read(make([]byte, 1))
		if begin := time.Now(); round == 0 {
			check(t, child.Wait())
			span = time.Since(begin)
		} else {
			time.Sleep(time.Duration(random.Int64N(int64(span))))
			_, _ = child.Process.Kill(), child.Wait() // it may have ended
		}
		check(t, store.Prune())
		for _, entry := range listed(t, store) {
			check(t, errors.Join(store.Restore(entry, nil), store.Purge(entry)))
		}
		if after := snapshot(t, dir); !maps.Equal(before, after) {
			t.Fatalf("round %d left %d of %d paths", round, len(after), len(before))
		}
	}
}

func BenchmarkBackup50KB(b *testing.B) {
	store, work := newStore(b)
	path, text := filepath.Join(work, "a"), strings.Repeat("x", 50_000)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		b.StopTimer()
		put(b, path, fmt.Sprint(i, text))
		b.StartTimer()
		opened, err := Open(store.dir)
		check(b, err)
		check(b, opened.Backup("talk", path))
	}
}
