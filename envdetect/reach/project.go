package reach

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"prodgate/envdetect"
	"prodgate/envdetect/lazy"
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
	// sources lists the source once.
	sources func() sources
}

func findProject(scene envdetect.Scene, run Run) *project {
	v := scene.View
	p := &project{v: v, language: run.Language}
	p.sources = sync.OnceValue(p.findSources)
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
	var backEnds []Language
	for _, path := range p.manifests {
		own, _ := manifestFile.Load(v, path)
		p.traits |= own.traits
		if language, _ := manifestLanguage(filepath.Base(path)); language != Node && !slices.Contains(backEnds, language) {
			backEnds = append(backEnds, language) // a package.json beside it is the front end's
		}
	}
	if run.Language == Any && len(backEnds) > 0 {
		if p.traits &^= listsDependencies; len(backEnds) == 1 {
			p.language = backEnds[0]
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
	entries, _ := p.v.ReadDir(dir) // the view notes a failure
	return entries
}

func (p *project) holds(dir, name string) bool {
	_, found := slices.BinarySearchFunc(p.list(dir), name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
	return found
}

// manifestsIn returns the manifests of the project's language in a folder.
func (p *project) manifestsIn(dir string) (paths []string) {
	for _, file := range p.list(dir) {
		if language, ok := manifestLanguage(file.Name()); ok && (p.language == Any || p.language == language) {
			paths = append(paths, filepath.Join(dir, file.Name()))
		}
	}
	return paths
}

// key tells the project from any other, for what is kept between requests.
func (p *project) key() string {
	return p.root + "\x00" + p.start + "\x00" + strconv.Itoa(int(p.language)) + "\x00"
}

// has reports whether the manifests or the file that is run show a trait.
func (p *project) has(wanted trait) bool {
	return p.traits&wanted != 0 || p.entry != "" && traitsIn(p.source(p.entry))&wanted != 0
}

// mayHaveClient is false only for a project that lists its dependencies in full, and no client among them.
func (p *project) mayHaveClient() bool {
	return p.traits&listsDependencies == 0 || p.has(storeClient|workspace)
}

var importedModule = lazy.Regexp(`\b(?:from|import|require)[\s(]*['"\x60]([^'"\x60]*)`)

// ServesOnlyPages reports a run of Vite that hands all the project's code to a browser, which has no client there.
// Any plugin that is not known to be a mere compiler may run code in the server, as SvelteKit's does.
func ServesOnlyPages(scene envdetect.Scene, args []string) bool {
	const compilers wordset.Set = `vite vitest/config @vitejs/plugin-react @vitejs/plugin-react-swc @vitejs/plugin-vue @vitejs/plugin-vue-jsx
		@vitejs/plugin-legacy @sveltejs/vite-plugin-svelte @preact/preset-vite @tailwindcss/vite @sentry/vite-plugin vite-tsconfig-paths
		vite-plugin-svgr vite-plugin-pwa vite-plugin-checker tailwindcss autoprefixer glob path url fs`
	v := scene.View
	choosesOther := func(arg string) bool {
		return strings.HasPrefix(arg, "-c") || strings.HasPrefix(arg, "--config") || v.IsDir(arg)
	}
	if filepath.Base(args[0]) != "vite" || slices.ContainsFunc(args[1:], choosesOther) {
		return false
	}
	configs := v.Glob("vite.config.*")
	if len(configs) != 1 || findProject(scene, Run{Language: Node}).has(pageClient) {
		return false
	}
	text := v.Text(configs[0])
	isOther := func(match []string) bool { return !compilers.Has(strings.TrimPrefix(match[1], "node:")) }
	return view.Known(text) && !strings.Contains(text, "configure") &&
		!slices.ContainsFunc(importedModule().FindAllStringSubmatch(text, -1), isOther)
}

var manifestLists view.Memo[[]string]

// nearestManifests looks on disk first, which gives one answer however many files a long build writes.
func nearestManifests(scene envdetect.Scene) []string {
	in := func(v view.View) []string {
		return manifestLists.Get(v, scene.Project, func() []string { return findProject(scene.In(v), Run{}).manifests })
	}
	if scene.View.Remote() == nil {
		if found := in(scene.View.Original().Chdir(scene.View.Dir())); found != nil {
			return found
		}
	}
	return in(scene.View.ClearEnv())
}

// Lists reports whether the nearest project has a program of that name as its own, or if orDependency, as a dependency.
func Lists(scene envdetect.Scene, program string, orDependency bool) (Language, bool) {
	isBoundary := func(r rune) bool { return r > 0x7f || !isWordByte(byte(r)) && r != '-' }
	for _, path := range nearestManifests(scene) {
		own, _ := manifestFile.Load(scene.View, path)
		isListed := slices.Contains(own.programs, program)
		if !isListed && orDependency && strings.Contains(own.text, program) {
			words := strings.FieldsFunc(own.text, isBoundary)
			isListed = slices.ContainsFunc(words, func(word string) bool {
				return word == program || word == program+"js" || strings.HasSuffix(word, "-"+program)
			})
		}
		scoped := `"@` + strings.Replace(program, "-", "/", 1) + `"` // @vue/cli-service installs vue-cli-service
		if isListed || orDependency && strings.Contains(own.text, scoped) {
			return manifestLanguage(filepath.Base(path))
		}
	}
	return Any, false
}

// SetsUp reports whether the nearest project has settings that are named after a program, and that speak of a database's address.
func SetsUp(scene envdetect.Scene, program string) bool {
	manifests := nearestManifests(scene)
	if len(manifests) == 0 {
		return false
	}
	root := filepath.Dir(manifests[0])
	entries, _ := scene.View.ReadDir(root) // the view notes a failure
	return slices.ContainsFunc(entries, func(file fs.DirEntry) bool {
		rest, isNamed := strings.CutPrefix(strings.TrimPrefix(file.Name(), "."), program)
		if !isNamed || !containsAny(rest, "settings config rc .toml .yml .yaml .ini .cfg") {
			return false
		}
		text, _ := sourceFile.Load(scene.View, filepath.Join(root, file.Name()))
		return containsAny(text, "database_url database_uri db_url db_host connectionstring connection_string")
	})
}

// Installs reports whether the nearest project's build fetches a Go program of that name from another module.
func Installs(scene envdetect.Scene, program string) bool {
	v := scene.View
	module := v.FindUp("go.mod")
	if module == "" {
		return false
	}
	text, _ := sourceFile.Load(v, module)
	_, own, _ := strings.Cut(text, "module ")
	own, _, _ = strings.Cut(own, "\n")
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\n,()\"'", r) }
	isIt := func(word string) bool {
		word, _, _ = strings.Cut(word, "@")
		host, _, _ := strings.Cut(word, "/")
		isForeign := strings.Index(host, ".") > 0 && !within(word, strings.TrimSpace(own))
		return isForeign && strings.Contains(word+"/", "/"+program+"/")
	}
	for _, name := range []string{"Makefile", "Taskfile.yml", "justfile", "go.mod"} {
		text, _ := sourceFile.Load(v, filepath.Join(filepath.Dir(module), name))
		for line := range strings.Lines(text) {
			installs := strings.Contains(line, program) && (containsAny(line, "install go-get") || strings.HasPrefix(line, "tool "))
			if installs && slices.ContainsFunc(strings.FieldsFunc(line, isSeparator), isIt) {
				return true
			}
		}
	}
	return false
}

var sourceFile = view.Format[string]{MaxSize: 64 << 10, Head: true, Describes: true, Parse: func(_, text string) (string, error) {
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

var (
	searches  view.Memo[finding]
	oversized view.Memo[bool]
)

// mentions searches the project's source for any of pieces, which are in lower case.
func (p *project) mentions(pieces ...string) finding {
	holdsAny := func(path string) bool {
		text := p.source(path)
		return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(text, piece) })
	}
	if holdsAny(p.entry) {
		return present
	}
	return searches.Watching(p.v.ClearEnv(), p.key()+strings.Join(pieces, "\x00"), func() (finding, []string) {
		s := p.sources()
		if at := slices.IndexFunc(s.files, holdsAny); at >= 0 {
			return present, s.files[at : at+1]
		}
		if s.partial || len(s.files) == len(p.manifests) {
			return unsure, slices.Concat(s.folders, s.files)
		}
		return absent, slices.Concat(s.folders, s.files)
	})
}

// mayMention is false only if all of the source was searched in vain.
func (p *project) mayMention(pieces ...string) bool {
	// A project that has shrunk below the limit is taken for large until its top folder changes, which only counts more.
	isLarge := oversized.Watching(p.v.ClearEnv(), p.key(), func() (bool, []string) { return p.sources().partial, []string{p.root} })
	return isLarge || p.mentions(pieces...) != absent
}

// foreignFolders hold nothing that the project's code loads.
const foreignFolders wordset.Set = `node_modules vendor venv env deps _build target build dist out obj coverage __pycache__ site-packages
	docs doc examples example samples public static assets templates locale locales tmp log logs fixtures testdata migrations
	deploy deployment deployments k8s kubernetes helm charts terraform ansible infra docker scripts`

func isForeign(name string) bool { return name[0] == '.' || foreignFolders.Has(name) }

// sources are the files that are searched, with the folders that hold them.
type sources struct {
	files, folders []string
	partial        bool
}

// findSources goes breadth first, since what loads settings lies near the top.
func (p *project) findSources() sources {
	const maxFiles, maxFolders = 200, 100
	files, folders := slices.Clone(p.manifests), slices.Compact([]string{p.start, p.root})
	for i := 0; i < len(folders); i++ {
		if i >= maxFolders || len(files) >= maxFiles {
			return sources{files[:min(len(files), maxFiles)], folders[:i], true}
		}
		for _, file := range p.list(folders[i]) {
			name := file.Name()
			language, isSource := LanguageOf(name)
			if path := filepath.Join(folders[i], name); file.IsDir() && !isForeign(name) && path != p.start {
				folders = append(folders, path)
			} else if isSource && (p.language == Any || language == p.language) || name == "schema.prisma" {
				files = append(files, path)
			}
		}
	}
	return sources{files, folders, false}
}
