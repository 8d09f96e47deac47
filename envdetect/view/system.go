package view

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

var system = Shared[string]{New: func() *string { return new(runtime.GOOS) }}

// OS returns the system that a command runs on, as runtime.GOOS names it. Another machine is taken for Linux.
func (v View) OS() string {
	if v.remote != nil {
		return "linux"
	}
	return v.caller.system
}

// Pretend has the views that are next made from v's cache show another system, so that its logic can be tested on any.
func (v View) Pretend(name string) { *system.Get(v) = name }

// SettingsHome joins path to the folder where the system keeps programs' settings.
// Programs differ in whether they heed that, so one that is only in another such folder counts too.
func (v View) SettingsHome(path ...string) string {
	places := []string{v.ConfigHome(path...), v.Home("Library", "Application Support", filepath.Join(path...))}
	switch v.OS() {
	case "darwin":
		slices.Reverse(places)
	case "windows":
		roaming, local := cmp.Or(v.Getenv("APPDATA"), v.Home("AppData", "Roaming")), cmp.Or(v.Getenv("LOCALAPPDATA"), v.Home("AppData", "Local"))
		places = []string{filepath.Join(roaming, filepath.Join(path...)), filepath.Join(local, filepath.Join(path...)), places[0]}
	}
	there := slices.IndexFunc(places, func(place string) bool {
		_, err := v.Stat(place)
		return !Absent(err)
	})
	return places[max(there, 0)]
}

// fromGitBash returns the Windows path for one as Git Bash and Cygwin have it, and whether that is absolute.
func (v View) fromGitBash(path string) (string, bool) {
	if rest, ok := strings.CutPrefix(path+"/", "/tmp/"); ok && v.Getenv("TEMP") != "" {
		return v.Getenv("TEMP") + "/" + rest, true
	}
	if drive := strings.TrimPrefix(path, "/cygdrive") + "/"; len(drive) > 2 && drive[0] == '/' && drive[2] == '/' && isLetter(drive[1]) {
		path = drive[1:2] + ":" + drive[2:]
	}
	if len(path) > 2 && path[1] == ':' && isLetter(path[0]) && (path[2] == '/' || path[2] == '\\') {
		return strings.ToUpper(path[:1]) + path[1:], true
	}
	return path, false
}

func isLetter(char byte) bool { return char|0x20 >= 'a' && char|0x20 <= 'z' }

// IgnoresCase reports whether the disk at an absolute path takes names in any case, as
// those of macOS and Windows do unless they were made not to, under WSL too.
func (v View) IgnoresCase(path string) bool {
	return v.OS() == "darwin" || v.OS() == "windows" || strings.HasPrefix(path, "/mnt/") && v.Getenv("WSL_DISTRO_NAME") != ""
}

// spelt returns a clean absolute path with each name as it is on disk, or as
// the line first made it, so that one file has one path. An exact match comes first.
func (v View) spelt(path string) string {
	dir := filepath.Dir(path)
	if dir == path || path == v.caller.dir || path == v.caller.home {
		return path
	}
	name := filepath.Base(path)
	if dir = v.spelt(dir); !Known(dir) {
		return filepath.Join(dir, name)
	}
	names := v.namesIn(dir)[strings.ToLower(name)]
	if len(names) == 0 && !v.files.Empty() {
		prefix := strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator)
		for made := range v.files.Prefixed(prefix) {
			if first, _, _ := strings.Cut(made[len(prefix):], string(filepath.Separator)); strings.EqualFold(first, name) {
				return filepath.Join(dir, first)
			}
		}
	}
	if len(names) > 0 && !slices.Contains(names, name) {
		name = names[0]
	}
	return filepath.Join(dir, name)
}

// spellings are the names in a folder, under their lower case.
type spellings map[string][]string

// namesIn lists a folder again only after a change.
func (v View) namesIn(dir string) spellings {
	const weightPerName = 128
	key, cache := cacheKey{dir, &system}, v.caller.cache
	now, err := v.caller.glance.stat(dir)
	names, _ := remembered(v.caller.glance, key, func() (spellings, error) {
		if err != nil || now.mode.IsRegular() || cache == nil {
			return nil, err
		}
		if old := cache.get(key); old != nil && old.stamp == now && !old.racy {
			return old.value.(spellings), nil
		}
		names, racy := spellings{}, now.isRacy(time.Now())
		entries, err := os.ReadDir(dir)
		for _, entry := range entries {
			lower := strings.ToLower(entry.Name())
			names[lower] = append(names[lower], entry.Name())
		}
		cache.put(key, &cachedFile{stamp: now, racy: racy || err != nil, weight: max(int64(len(names))*weightPerName, minWeight), value: names})
		return names, err
	})
	return names
}
