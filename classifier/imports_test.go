package classifier_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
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
