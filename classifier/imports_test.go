package classifier_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func eachSourceFile(t *testing.T, root string, check func(path string, source []byte)) {
	t.Helper()
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		check(path, source)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportsRunOneWay(t *testing.T) {
	const catalogue = "prodgate/classifier/tools"
	for root, banned := range map[string][]string{
		"language": {catalogue}, "guard": {catalogue}, "effect": {catalogue, "prodgate/classifier/tool"}, "tool": {catalogue},
		"argv": {"prodgate/classifier"}, "lexicon": {catalogue}, "redact": {catalogue},
		".": {"prodgate/server", "prodgate/cmd"}, "../envdetect": {"prodgate/classifier", "prodgate/server"}, "../server": {"prodgate/cmd"},
	} {
		eachSourceFile(t, root, func(path string, source []byte) {
			file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.ImportsOnly)
			if err != nil {
				t.Fatal(err)
			}
			for _, spec := range file.Imports {
				imported := strings.Trim(spec.Path.Value, `"`)
				for _, prefix := range banned {
					if strings.HasPrefix(imported+"/", prefix+"/") {
						t.Errorf("%s imports %s", path, imported)
					}
				}
			}
		})
	}
}

func TestDeclarationsOnlyGiveClues(t *testing.T) {
	eachSourceFile(t, "tools", func(path string, source []byte) {
		if strings.Contains(string(source), ".Place(") {
			t.Errorf("%s places a target", path)
		}
	})
}

// What is kept between requests is checked against the paths that the view saw. Each file
// listed here shows the view what it reads, or calls Volatile.
func TestTheDiskAndTheClockAreReadThroughTheView(t *testing.T) {
	direct := regexp.MustCompile(`\b(os\.(L?[sS]tat|Open|OpenFile|ReadDir|ReadFile|Readlink)|filepath\.(EvalSymlinks|Glob|Walk\w*)|time\.(Now|Since))\(`)
	allowed := []string{
		"digest.go", "listener.go", "testbed/", "guard/local/disk_", "guard/local/folder.go", "guard/local/origin.go",
		"tools/files/archive.go", "tools/files/findquery.go", "tools/data/testdata/",
		"../envdetect/view/", "../envdetect/git/", "../envdetect/tunnel/", "../envdetect/aws/sts.go",
	}
	for _, root := range []string{".", "../envdetect"} {
		eachSourceFile(t, root, func(path string, source []byte) {
			isAllowed := slices.ContainsFunc(allowed, func(prefix string) bool { return strings.HasPrefix(filepath.ToSlash(path), prefix) })
			if call := direct.Find(source); call != nil && !isAllowed {
				t.Errorf("%s calls %s)", path, call)
			}
		})
	}
}
