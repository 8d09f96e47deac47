package agenttest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/gofrs/flock"
)

// Checkout returns the top folder of the source.
func Checkout(t testing.TB) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "go", "env", "GOMOD").Output()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Dir(strings.TrimSpace(string(output)))
}

// Build puts prodgate and prodgate-hook in dir. They are linked once for all
// tests, in a cache, and again only when the source has changed.
func Build(t testing.TB, dir string) {
	t.Helper()
	checkout := Checkout(t)
	cache, err := os.UserCacheDir()
	check(t, err)
	cache = filepath.Join(cache, "prodgate-tests", fmt.Sprintf("%.8x", sha256.Sum256([]byte(checkout))))
	if Racing() {
		cache += "-race"
	}
	check(t, os.MkdirAll(cache, 0o700))
	lock := flock.New(cache + ".lock")
	check(t, lock.Lock())
	defer lock.Close()
	if Racing() {
		Compile(t, cache, nil, "-race", "./cmd/prodgate")
		Compile(t, cache, []string{"CGO_ENABLED=0"}, "./cmd/prodgate-hook")
	} else {
		Compile(t, cache, nil, "./cmd/...")
	}
	check(t, os.CopyFS(dir, os.DirFS(cache)))
}

// Compile runs go build into dir, with more variables and arguments.
func Compile(t testing.TB, dir string, environ []string, args ...string) {
	t.Helper()
	args = append([]string{"build", "-buildvcs=false", "-o", dir + string(filepath.Separator)}, args...)
	build := exec.CommandContext(t.Context(), "go", args...)
	build.Dir, build.Env = Checkout(t), append(os.Environ(), environ...)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

// Racing reports whether the test runs under the race detector, as the daemon then must.
func Racing() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
