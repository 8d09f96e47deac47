package git

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"prodgate/envdetect/view"
)

// maxIncludeDepth is git's own limit.
const maxIncludeDepth = 10

// A Config is git's settings, from the machine's to the repository's.
type Config struct{ layers []settings }

// canonical lowers a key's section and name; the subsection between them keeps its case.
func canonical(key string) string {
	first, last := strings.Index(key, "."), strings.LastIndex(key, ".")
	if first < 0 {
		return key
	}
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}

// LoadConfig returns the settings that git would use from v. repo may be nil.
func LoadConfig(v view.View, repo *Repo) Config {
	var files []string
	if v.Getenv("GIT_CONFIG_NOSYSTEM") == "" {
		files = append(files, cmp.Or(v.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	if global := v.Getenv("GIT_CONFIG_GLOBAL"); global != "" {
		files = append(files, global)
	} else {
		files = append(files, v.ConfigHome("git", "config"), v.Home(".gitconfig"))
	}
	if repo != nil {
		files = append(files, filepath.Join(repo.CommonDir, "config"), filepath.Join(repo.GitDir, "config.worktree"))
	}
	return ConfigIn(v, repo, files...)
}

// ConfigIn returns the settings in files of git's format, weakest first. repo may be nil.
func ConfigIn(v view.View, repo *Repo, files ...string) Config {
	var c Config
	for _, file := range files {
		c.load(v, repo, v.Abs(file), 0)
	}
	return c
}

func (c *Config) load(v view.View, repo *Repo, path string, depth int) {
	const maxLayers = 100
	parts, _ := configFormat.Load(v, path) // an absent file sets nothing
	beside := v.Chdir(filepath.Dir(path))
	for _, part := range parts {
		c.layers = append(c.layers, part)
		if part.then.path != "" && depth < maxIncludeDepth && len(c.layers) < maxLayers && part.then.applies(beside, repo) {
			c.load(v, repo, beside.Abs(v.ExpandHome(part.then.path)), depth+1)
		}
	}
}

func (i include) applies(beside view.View, repo *Repo) bool {
	kind, pattern, conditional := strings.Cut(i.condition, ":")
	if !conditional || repo == nil {
		return !conditional
	}
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	if kind == "onbranch" {
		return doublestar.MatchUnvalidated(pattern, repo.Branch())
	}
	switch pattern = beside.ExpandHome(pattern); {
	case strings.HasPrefix(pattern, "./"):
		pattern = beside.Abs(pattern)
	case !filepath.IsAbs(pattern):
		pattern = "**/" + pattern
	}
	pattern, gitDir := filepath.ToSlash(pattern), filepath.ToSlash(repo.GitDir)
	return kind == "gitdir" && doublestar.MatchUnvalidated(pattern, gitDir) ||
		kind == "gitdir/i" && doublestar.MatchUnvalidated(strings.ToLower(pattern), strings.ToLower(gitDir))
}

// Config returns the settings that hold in the repository.
func (r *Repo) Config() Config {
	if r.config == nil {
		r.config = new(LoadConfig(r.view, r))
	}
	return *r.config
}

// With returns c with one more "key=value", as git -c gives.
func (c Config) With(setting string) Config {
	key, value := splitSetting(setting)
	return Config{append(slices.Clip(c.layers), settings{values: map[string][]string{canonical(key): {value}}})}
}

// All returns every value of a key, such as "remote.origin.push".
func (c Config) All(key string) []string {
	key = canonical(key)
	var values []string
	for _, layer := range c.layers {
		values = append(values, layer.values[key]...)
	}
	return values
}

// Get returns the last value of a key, or "".
func (c Config) Get(key string) string {
	if values := c.All(key); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Bool returns a switch, or fallback if it is not set.
func (c Config) Bool(key string, fallback bool) bool {
	if len(c.All(key)) == 0 {
		return fallback
	}
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(c.Get(key)))
}

// Remotes returns the sorted names of the remotes.
func (c Config) Remotes() []string {
	var names []string
	for _, layer := range c.layers {
		for key := range layer.values {
			if rest, ok := strings.CutPrefix(key, "remote."); ok && strings.HasSuffix(rest, ".url") {
				names = append(names, strings.TrimSuffix(rest, ".url"))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// RemoteURL returns the address that a push to a remote goes to, or "".
func (c Config) RemoteURL(remote string) string {
	return cmp.Or(c.Get("remote."+remote+".pushurl"), c.Get("remote."+remote+".url"))
}

// Upstream returns the remote and the branch there that a branch follows, or "".
func (c Config) Upstream(branch string) (remote, upstream string) {
	return c.Get("branch." + branch + ".remote"), strings.TrimPrefix(c.Get("branch."+branch+".merge"), Heads)
}
