package reach

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/view"
	"prodgate/envdetect/wordset"
)

// A project is the part of a repository whose code runs: the nearest folder with a manifest.
type project struct {
	v        view.View
	language Language
	// start is the folder of what is run, at or below root.
	root, start string
	// above are the folders from root up to the top of the repository.
	above     []string
	manifests []string
	traits    trait
	entry     string
	listed    map[string][]fs.DirEntry

	sources           []string
	searched, partial bool
}

func findProject(scene envdetect.Scene, run Run) *project {
	v := scene.View
	p := &project{v: v, language: run.Language, listed: map[string][]fs.DirEntry{}}
	start := v.Dir()
	if path := v.Abs(run.Entry); run.Entry != "" && (within(path, start) || within(path, scene.Project)) {
		start = path
	}
	if !v.IsDir(start) && start != v.Dir() {
		start = filepath.Dir(start)
	}
	if run.Entry != "" && v.IsFile(run.Entry) {
		p.entry = v.Abs(run.Entry)
	} else if run.Entry != "" && !run.Tests && p.holds(start, "main.go") {
		p.entry = filepath.Join(start, "main.go")
	}
	const maxHeight = 12
	for dir, home := start, v.Home(); len(p.above) < maxHeight; dir = filepath.Dir(dir) {
		p.above = append(p.above, dir)
		if parent := filepath.Dir(dir); p.holds(dir, ".git") || parent == home || dir == home || parent == filepath.Dir(parent) {
			break
		}
	}
	top := slices.IndexFunc(p.above, func(dir string) bool { return len(p.manifestsIn(dir)) > 0 })
	if top < 0 {
		top = max(slices.Index(p.above, v.Dir()), 0)
	}
	p.root, p.start, p.above = p.above[top], start, p.above[top:]
	p.manifests = p.manifestsIn(p.root)
	if p.language == Python && p.holds(p.root, "requirements") {
		p.manifests = append(p.manifests, v.Glob(filepath.Join(p.root, "requirements", "*.txt"))...)
	}
	for _, path := range p.manifests {
		own, _ := manifestFile.Load(v, path)
		p.traits |= own.traits
		if language, _ := manifestLanguage(filepath.Base(path)); language != Node && run.Language == Any {
			p.language, p.traits = language, p.traits&^listsDependencies // a package.json beside it is the front end's
		}
	}
	if p.holds(p.root, "pnpm-workspace.yaml") || p.holds(p.root, "go.work") {
		p.traits |= workspace
	}
	return p
}

func within(path, dir string) bool {
	return strings.HasPrefix(path+string(filepath.Separator), dir+string(filepath.Separator))
}

func (p *project) list(dir string) []fs.DirEntry {
	entries, seen := p.listed[dir]
	if !seen {
		entries, _ = p.v.ReadDir(dir)
		p.listed[dir] = entries
	}
	return entries
}

func (p *project) holds(dir, name string) bool {
	_, found := slices.BinarySearchFunc(p.list(dir), name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
	return found
}

// manifestsIn returns the manifests of the project's language in a folder.
func (p *project) manifestsIn(dir string) (paths []string) {
	names := languages[p.language].manifests
	for _, file := range p.list(dir) {
		if name := file.Name(); p.language == Any || p.language == Python || names.Has(name) || names.Has(filepath.Ext(name)) {
			if language, ok := manifestLanguage(name); ok && (p.language == Any || p.language == language) {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
	}
	return paths
}

// has reports whether the manifests or the file that is run show a trait.
func (p *project) has(wanted trait) bool {
	if p.traits&wanted != 0 || p.entry == "" {
		return p.traits&wanted != 0
	}
	return traitsIn(p.source(p.entry))&wanted != 0
}

// mayHaveClient is false only for a project that lists its dependencies in full, and no client among them.
func (p *project) mayHaveClient() bool {
	return p.traits&listsDependencies == 0 || p.has(storeClient|workspace)
}

// Lists reports whether the nearest project has a program of that name as its own, or if orDependency, as a dependency.
func Lists(scene envdetect.Scene, program string, orDependency bool) (Language, bool) {
	isBoundary := func(r rune) bool { return r > 0x7f || !isWordByte(byte(r)) && r != '-' }
	for _, path := range findProject(scene, Run{}).manifests {
		own, _ := manifestFile.Load(scene.View, path)
		isListed := slices.Contains(own.programs, program)
		if !isListed && orDependency && strings.Contains(own.text, program) {
			words := strings.FieldsFunc(own.text, isBoundary)
			isListed = slices.Contains(words, program) || slices.Contains(words, program+"js")
		}
		if isListed {
			return manifestLanguage(filepath.Base(path))
		}
	}
	return Any, false
}

var sourceFile = view.Format[string]{MaxSize: 64 << 10, Head: true, Parse: func(_, text string) (string, error) {
	if strings.Contains(text, "\x00") {
		return "", nil
	}
	return strings.ToLower(text), nil
}}

func (p *project) source(path string) string {
	if path == "" {
		return ""
	}
	text, _ := sourceFile.Load(p.v, path)
	return text
}

// A finding is the result of a search.
type finding uint8

const (
	absent finding = iota
	// unsure is for a project that is too large to search, or of which nothing can be seen.
	unsure
	present
)

// mentions searches the project's source for any of pieces, which are in lower case.
func (p *project) mentions(pieces ...string) finding {
	p.findSources()
	for _, path := range p.sources {
		text := p.source(path)
		if slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(text, piece) }) {
			return present
		}
	}
	if p.partial || len(p.sources) <= len(p.manifests) {
		return unsure
	}
	return absent
}

// mayMention is false only if all of the source was searched in vain.
func (p *project) mayMention(pieces ...string) bool {
	p.findSources()
	return p.partial || p.mentions(pieces...) != absent
}

// foreignFolders hold nothing that the project's code loads.
const foreignFolders wordset.Set = `node_modules vendor venv env deps _build target build dist out obj coverage __pycache__ site-packages
	docs doc examples example samples public static assets templates locale locales tmp log logs fixtures testdata migrations
	deploy deployment deployments k8s kubernetes helm charts terraform ansible infra docker scripts`

func isForeign(name string) bool { return name[0] == '.' || foreignFolders.Has(name) }

// findSources goes breadth first, since what loads settings lies near the top.
func (p *project) findSources() {
	const maxSources, maxFolders = 200, 100
	if p.searched {
		return
	}
	p.searched = true
	p.sources = slices.Clone(p.manifests)
	if p.entry != "" {
		p.sources = append(p.sources, p.entry)
	}
	queue := slices.Compact([]string{p.start, p.root})
	for i := 0; i < len(queue); i++ {
		if p.partial = i >= maxFolders || len(p.sources) >= maxSources; p.partial {
			p.sources = p.sources[:min(len(p.sources), maxSources)]
			return
		}
		for _, file := range p.list(queue[i]) {
			name := file.Name()
			if language, isSource := LanguageOf(name); file.IsDir() && !isForeign(name) && filepath.Join(queue[i], name) != p.start {
				queue = append(queue, filepath.Join(queue[i], name))
			} else if isSource && (p.language == Any || language == p.language) || name == "schema.prisma" {
				p.sources = append(p.sources, filepath.Join(queue[i], name))
			}
		}
	}
}
