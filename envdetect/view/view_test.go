package view

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestAFileIsParsedOncePerChange(t *testing.T) {
	v := New(NewCache(), t.TempDir(), nil)
	parses := 0
	format := Format[string]{Parse: func(_, text string) (string, error) { parses++; return text, nil }}
	for i := range 50 { // of one size, and faster than the file system's clock
		want := strconv.Itoa(i % 10)
		write(t, v.Abs("f"), want)
		for range 3 {
			if got, err := format.Load(v, "f"); got != want || err != nil {
				t.Fatalf("got %q, %v, want %q", got, err, want)
			}
		}
	}
	if parses != 50 {
		t.Errorf("parsed %d times, want 50", parses)
	}
}

func TestTextIsReadAsPeopleSaveIt(t *testing.T) {
	v := New(NewCache(), t.TempDir(), nil)
	for _, saved := range []string{"a\nb", "\uFEFFa\r\nb", "\xFF\xFEa\x00\r\x00\n\x00b\x00"} {
		write(t, v.Abs("f"), saved)
		if got, err := v.ReadFile("f"); got != "a\nb" || err != nil {
			t.Errorf("%q gives %q, %v", saved, got, err)
		}
	}
}

func TestOnlySmallRegularFilesAreRead(t *testing.T) {
	v := New(NewCache(), t.TempDir(), nil)
	write(t, v.Abs("big"), string(make([]byte, MaxFileSize+1)))
	for path, want := range map[string]error{"big": ErrTooLarge, ".": ErrNotRegular, "missing": fs.ErrNotExist, "a" + Unknown: ErrUnseen} {
		if _, err := v.ReadFile(path); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
	if _, err := v.On(&Remote{}).ReadFile(v.Abs("big")); !errors.Is(err, ErrUnseen) {
		t.Errorf("a remote view read a local file: %v", err)
	}
}

func TestOverlay(t *testing.T) {
	before := New(NewCache(), t.TempDir(), nil)
	write(t, before.Abs("old/kept"), "on disk")
	write(t, before.Abs("old/dropped"), "on disk")
	v := before.WithFile("old/made", "new").Without("old/dropped").WithDir("a/b").WithMove("old", "a/b/new")
	if got, want := v.Glob("a/*/new/*"), []string{v.Abs("a/b/new/kept"), v.Abs("a/b/new/made")}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if info, _ := v.Stat("a/b/new/kept"); info.OnDisk != v.Abs("old/kept") || info.Copied {
		t.Errorf("the moved file is %+v", info)
	}
	if text, _ := v.ReadFile("a/b/new/made"); text != "new" || v.IsDir("old") || !before.IsFile("old/dropped") {
		t.Error("the move is not what the later view shows, or shows in the earlier one")
	}
}

func TestBlurKeepsOnlyWhatBothAgreeOn(t *testing.T) {
	base := New(NewCache(), "/", []string{"A=1", "B=1"})
	v := base.Setenv("A", "2").Setenv("C", "3").Blur(base.Setenv("C", "3").Unsetenv("B"))
	if got := []string{v.Getenv("A"), v.Getenv("B"), v.Getenv("C")}; !slices.Equal(got, []string{Unknown, Unknown, "3"}) {
		t.Errorf("got %q", got)
	}
}

func TestDeletingAFolderAgainInOneBranchIsADifference(t *testing.T) {
	for i := range 50 { // the tables' shapes vary with the names
		dir := "out" + strconv.Itoa(i)
		made := New(NewCache(), t.TempDir(), nil).Without(dir).WithFile(dir+"/a", "text")
		deleted := made.Without(dir)
		if both := deleted.Blur(made); made.Equal(deleted) || !both.Perhaps(dir+"/a") {
			t.Fatalf("%s: the file of one branch was overlooked", dir)
		}
	}
}
