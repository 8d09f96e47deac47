package git

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/index"
)

var sampleEntries = []*index.Entry{
	{Name: "a", Size: 3, Hash: plumbing.NewHash(strings.Repeat("ab", 20)), ModifiedAt: time.Unix(1000, 5)},
	{Name: "deep/" + strings.Repeat("long", 1100), SkipWorktree: true, ModifiedAt: time.Unix(2000, 0)},
	{Name: "deep/short", Stage: index.OurMode, ModifiedAt: time.Unix(1000, 0)},
	{Name: "eight-ch", Mode: submoduleMode, ModifiedAt: time.Unix(1000, 0)},
}

func encodedIndex(t testing.TB, version uint32) string {
	var file bytes.Buffer
	if err := index.NewEncoder(&file).Encode(&index.Index{Version: version, Entries: sampleEntries}); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestIndexReadsWhatGoGitWrites(t *testing.T) {
	want := Index{
		{Version: Version{"a", sampleEntries[0].Hash}, stamp: stamp{3, 1000e9 + 5}},
		{Version: Version{Path: sampleEntries[1].Name}, Skipped: true},
		{Version: Version{Path: "deep/short"}, stamp: stamp{modified: 1000e9}},
		{Version: Version{Path: "eight-ch"}, Submodule: true, stamp: stamp{modified: 1000e9}},
	}
	for _, version := range []uint32{3, 4} {
		if got, err := parseIndex(encodedIndex(t, version), time.Unix(2000, 0)); err != nil || !slices.Equal(got.staged, want) {
			t.Errorf("version %d: got %.40v, %v", version, got, err)
		}
	}
}

func FuzzIndex(f *testing.F) {
	f.Add(encodedIndex(f, 3))
	f.Add(encodedIndex(f, 4))
	f.Add(strings.Replace(encodedIndex(f, 3), "eight-ch", "Eight-ch", 1))
	f.Add("DIRC\x00\x00\x00\x02\x00\x00\x00\x00TREE\x00\x00\x00\x20\x00-1 1\na\x001 0\n" + strings.Repeat("h", 40))
	f.Fuzz(func(t *testing.T, text string) {
		file, _ := parseIndex(text, time.Now())
		if len(file.staged) > len(text)/atName {
			t.Errorf("%d entries come from %d bytes", len(file.staged), len(text))
		}
		if !slices.IsSortedFunc(file.staged, func(a, b Staged) int { return strings.Compare(a.Path, b.Path) }) {
			t.Error("the entries are out of order")
		}
	})
}
