package git

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"prodgate/envdetect/view"
)

// ignoreRules are the patterns that hold in one folder, weakest first.
type ignoreRules struct {
	layers []ignoreLayer
	// all marks a folder that is itself ignored: nothing inside can be taken back.
	all bool
}

type ignoreLayer struct {
	patterns []ignorePattern
	// from is the folder that the patterns start from, with its slash.
	from string
}

// An ignorePattern is one line. go-git's own matcher is not used: it lets a
// folder's pattern decide for all inside, which misreads rules with "!".
type ignorePattern struct {
	glob                          string
	negated, anchored, folderOnly bool
}

var ignoreFormat = view.Format[[]ignorePattern]{Describes: true, Parse: func(_, text string) ([]ignorePattern, error) {
	return parseIgnores(strings.Split(text, "\n")), nil
}}

func parseIgnores(lines []string) []ignorePattern {
	var patterns []ignorePattern
	for _, line := range lines {
		trimmed := strings.TrimRight(line, " ")
		if strings.HasSuffix(trimmed, `\`) && trimmed != line {
			trimmed += " " // a backslash keeps one space
		}
		if line = trimmed; line == "" || line[0] == '#' {
			continue
		}
		var p ignorePattern
		line, p.negated = strings.CutPrefix(line, "!")
		line, p.folderOnly = strings.CutSuffix(line, "/")
		if strings.HasSuffix(line, "/**") {
			line += "/*" // it matches what is inside, and not the folder
		}
		p.anchored, p.glob = strings.Contains(line, "/"), strings.ReplaceAll(strings.TrimPrefix(line, "/"), "{", `\{`)
		patterns = append(patterns, p)
	}
	return patterns
}

// decide returns what the last pattern that matches a path says, if one does.
func (l ignoreLayer) decide(rel string, isFolder bool) (ignored, matched bool) {
	name := path.Base(rel)
	for _, p := range slices.Backward(l.patterns) {
		subject := name
		if p.anchored {
			subject = rel[len(l.from):]
		}
		if (isFolder || !p.folderOnly) && doublestar.MatchUnvalidated(p.glob, subject) {
			return !p.negated, true
		}
	}
	return false, false
}

// Ignored reports whether the ignore rules cover a path, tracked or not.
func (r *Repo) Ignored(rel string, isFolder bool) bool {
	if rel == "" {
		return false
	}
	dir, _ := path.Split(rel)
	rules := r.rulesIn(strings.TrimSuffix(dir, "/"))
	for _, layer := range slices.Backward(rules.layers) {
		if ignored, matched := layer.decide(rel, isFolder); matched {
			return ignored
		}
	}
	return rules.all
}

func (r *Repo) rulesIn(dir string) ignoreRules {
	rules, ok := r.ignores[dir]
	if ok {
		return rules
	}
	add := func(file string, from string) {
		if patterns, _ := ignoreFormat.Load(r.view, file); len(patterns) > 0 {
			rules.layers = append(slices.Clip(rules.layers), ignoreLayer{patterns, from})
		}
	}
	switch parent, _ := path.Split(dir); {
	case dir == "":
		r.ignores = map[string]ignoreRules{}
		add(cmp.Or(r.view.ExpandHome(r.Config().Get("core.excludesFile")), r.view.ConfigHome("git", "ignore")), "")
		add(filepath.Join(r.CommonDir, "info", "exclude"), "")
		add(r.Abs(".gitignore"), "")
	case r.Ignored(dir, true):
		rules.all = true
	default:
		rules = r.rulesIn(strings.TrimSuffix(parent, "/"))
		add(r.Abs(dir+"/.gitignore"), dir+"/")
	}
	r.ignores[dir] = rules
	return rules
}

// Excluding returns a test for the patterns that git clean -e takes.
func Excluding(patterns []string) func(rel string, isFolder bool) bool {
	layer := ignoreLayer{patterns: parseIgnores(patterns)}
	return func(rel string, isFolder bool) bool {
		excluded, _ := layer.decide(rel, isFolder)
		return excluded
	}
}
