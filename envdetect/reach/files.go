package reach

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
	"prodgate/envdetect/wordset"
)

// A rank is the strength of a layer of settings, which overrides those of lower rank.
type rank uint8

const (
	common rank = iota
	forStage
	personal
	// chosen is a file that an argument or a variable names.
	chosen
	// forRun is the file that is run, and what sets up the tests.
	forRun
)

// A layer is an active file of settings or of variables.
type layer struct {
	path string
	rank rank
	// doubtful says that it may not be loaded, so that it overrides nothing.
	doubtful bool
	// about holds what its path says of its entries: "database", in config/database.yml.
	about []string
	// namedBy, for a file whose name does not show it to be settings, holds the ways for code to load it.
	namedBy []string
	// isTest marks a test's own source, of which only the connection strings count.
	isTest bool
}

const (
	settingsFolders wordset.Set = "config configs conf configuration settings environments envs initializers instance etc properties"
	// loadedFolders lie among settings, and a framework loads every file in them.
	loadedFolders wordset.Set = "initializers packages autoload"
	// wayFolders lead to settings, and partFolders to the parts of a monorepo.
	wayFolders  wordset.Set = "src main resources app core server lib db database internal pkg common shared utils setup support sites default"
	partFolders wordset.Set = "apps packages services crates modules libs src tests test"

	coreWords wordset.Set = `config configuration conf settings appsettings application secrets env environment parameters
		database databases db datasource dbconfig knexfile ormconfig persistence hibernate launchsettings rocket`
	plainWords wordset.Set = `app base common default defaults main runtime index init wp web data source cfg cable storage packages doctrine
		keys client pool session engine server mongoose sequelize knex prisma loader`
	personalWords wordset.Set = "local override overrides user secret secrets private custom"
	setupWords    wordset.Set = "conftest pytest phpunit setup helper bootstrap jest vitest global env pyproject tox"
	// idleWords name what no run loads: samples, old copies, and the files of other tools.
	idleWords wordset.Set = `example sample template dist bak backup old compose docker lock package tsconfig composer pom pyproject cargo
		openapi swagger schema deploy taskfile mkdocs`
	dataFormats wordset.Set = ".yml .yaml .toml .json .jsonc .json5 .ini .cfg .conf .properties .xml .config .edn"
)

// settingsFiles returns the active settings files, strongest first, and the parts that lie inside the project.
func (p *project) settingsFiles(run Run, active stages) (layers []layer, parts []string) {
	key := fmt.Sprint(p.key(), []string{run.Program}, run.Tests, active)
	found := surveys.Get(p.v.ClearEnv(), key, func() survey { return p.survey(run, active) })
	layers = slices.DeleteFunc(slices.Concat(found.layers, p.filesOutside()), func(l layer) bool { return p.liesIdle(l, found.layers) })
	for _, path := range run.TestFiles {
		path = p.v.Abs(path)
		if containsAny(p.source(path), "connect create_engine client( pool( .open( from_url") { // and does not only parse them
			layers = append(layers, layer{path: path, doubtful: true, isTest: true})
		}
	}
	for _, path := range p.chosenFiles(run) {
		layers = append(layers, layer{path: path, rank: chosen})
	}
	if _, isSource := LanguageOf(p.entry); isSource {
		layers = append(layers, layer{path: p.entry, rank: forRun})
	}
	slices.SortStableFunc(layers, func(a, b layer) int { return cmp.Compare(b.rank, a.rank) })
	return layers, found.parts
}

// A survey is what the names of a project's files show.
type survey struct {
	layers []layer
	parts  []string
}

var surveys view.Memo[survey]

func (p *project) survey(run Run, active stages) survey {
	const maxFolders, maxStrays = 64, 32
	var layers, strays []layer
	var parts []string
	type folder struct {
		path       string
		depth      int
		rank       rank
		isSettings bool
		// about is the store that it is named after, if any.
		about []string
		// doubtful marks a stage's folder outside the settings, such as dev/, which may be for a container.
		doubtful bool
	}
	queue := []folder{{path: p.root}}
	if p.start != p.root && p.start == p.v.Dir() && isForeign(filepath.Base(p.start)) {
		queue = append(queue, folder{path: p.start})
	}
	for i := 0; i < len(queue) && i < maxFolders; i++ {
		dir := queue[i]
		if i > 0 && !dir.isSettings && len(p.manifestsIn(dir.path)) > 0 {
			parts = append(parts, dir.path)
			continue
		}
		holdsParts := dir.depth == 1 && partFolders.Has(strings.ToLower(filepath.Base(dir.path)))
		for _, file := range p.list(dir.path) {
			name := file.Name()
			if !file.IsDir() {
				if i > 0 && isEnvFileFor(name, active) {
					layers = append(layers, layer{path: filepath.Join(dir.path, name)})
				}
				if l, ok := p.layerOf(name, dir.isSettings || dir.about != nil, run, active); ok {
					l.path, l.rank, l.about = filepath.Join(dir.path, name), max(l.rank, dir.rank), append(l.about, dir.about...)
					l.doubtful = l.doubtful || dir.doubtful
					layers = append(layers, l)
				} else if (i == 0 || dir.isSettings) && len(strays) < maxStrays {
					strays = append(strays, p.strayLayer(filepath.Join(dir.path, name), dir.isSettings)...)
				}
				continue
			}
			lower := strings.ToLower(name)
			isSettings := settingsFolders.Has(lower) || dir.isSettings && loadedFolders.Has(lower) ||
				name == "env" && !p.holds(filepath.Join(dir.path, name), "pyvenv.cfg")
			next := folder{filepath.Join(dir.path, name), dir.depth + 1, dir.rank, isSettings, nil, dir.doubtful}
			if lower == "db" || lower == "database" {
				next.about = []string{lower}
			}
			if stage := stageOf(lower); stage != "" || lower == "spec" {
				if active.has(cmp.Or(stage, testStage)) {
					next.rank, next.isSettings = forStage, dir.isSettings
					next.doubtful = dir.doubtful || !dir.isSettings && cmp.Or(stage, testStage) != testStage
					queue = append(queue, next)
				}
			} else if next.isSettings { // first, so that many other folders do not crowd it out
				queue = slices.Insert(queue, i+1, next)
			} else if !isForeign(name) && (dir.depth == 0 || wayFolders.Has(lower) || holdsParts) {
				queue = append(queue, next)
			}
		}
	}
	return survey{append(layers, strays...), parts}
}

// isEnvFileFor reports .env itself, and a file such as dev.env for one of the stages.
func isEnvFileFor(name string, active stages) bool {
	isOther := func(word string) bool { return word != "env" && !active.has(stageOf(word)) }
	return IsEnvFile(name) && !slices.ContainsFunc(target.Words(name), isOther)
}

// strayLayer returns the layer that a file of no usual name may be: config/billing.yml, shop.toml.
func (p *project) strayLayer(path string, inSettings bool) []layer {
	name, folder := strings.ToLower(filepath.Base(path)), filepath.Base(filepath.Dir(path))
	language, isSource := LanguageOf(name)
	isIdle := func(word string) bool { return idleWords.Has(word) || stageOf(word) != "" }
	isSettings := dataFormats.Has(filepath.Ext(name)) || inSettings && isSource && (p.language == language || p.language == Any)
	if !isSettings || name[0] == '.' || slices.ContainsFunc(target.Words(name), isIdle) {
		return nil
	}
	l, stem := layer{path: path, doubtful: true}, strings.TrimSuffix(name, filepath.Ext(name))
	if !inSettings || !loadedFolders.Has(folder) && (language != PHP || folder != "config") { // Laravel loads all of that
		l.namedBy = []string{name, "config_for(:" + stem, `setconfigname("` + stem + `"`, `with_name("` + stem + `"`}
	}
	if l.namedBy != nil && inSettings {
		l.namedBy = append(l.namedBy, folder+"/"+stem+`"`, folder+"/"+stem+"'", folder+"."+stem+" import")
	}
	return []layer{l}
}

// liesIdle reports a stray file that names no server, or that neither other settings nor the code name. Only the last needs a search.
func (p *project) liesIdle(l layer, all []layer) bool {
	if l.namedBy == nil {
		return false
	}
	namesServer := func(e entry) bool {
		isAddressed := addressWords.Has(e.last) && hasStoreWord(e.words...)
		return isAddressed || database.IsConnectionString(e.value) || schemeByPort(e.value) != "" || isLiveKey(e.value)
	}
	includesIt := func(other layer) bool {
		return other.namedBy == nil && strings.Contains(p.source(other.path), l.namedBy[0])
	}
	entries, _ := settingsFile.Load(p.v, l.path)
	return !slices.ContainsFunc(entries, namesServer) || !slices.ContainsFunc(all, includesIt) && p.mentions(l.namedBy...) != present
}

// layerOf reports whether a file's name is that of settings which this run would load.
// Every word must be accounted for: config.example.yml and application-blue.yml merely lie there.
func (p *project) layerOf(name string, inSettings bool, run Run, active stages) (l layer, ok bool) {
	if run.Tests && name == "phpunit.xml.dist" && !p.holds(p.root, "phpunit.xml") {
		name = "phpunit.xml"
	}
	extension := filepath.Ext(name)
	language, isSource := LanguageOf(name)
	if !dataFormats.Has(extension) && (!isSource || language != p.language && p.language != Any) {
		return l, false
	}
	ok = inSettings || strings.HasPrefix(name, "data-source.")
	namesProgram := run.Program != "" && strings.HasPrefix(name, run.Program)
	stem := strings.ToLower(name[:len(name)-len(extension)])
	for word := range strings.FieldsFuncSeq(stem, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		switch stage := cmp.Or(stageOf(word), word); {
		case namesProgram && slices.Contains(target.Words(run.Program), word), word == run.Program,
			run.Tests && setupWords.Has(word) && word != "env" && word != "bootstrap":
			l.rank, ok = forRun, true
		case word == "launchsettings" && run.Tests, stageOf(word) == testStage && extension == ".go":
			return l, false
		case personalWords.Has(word) && (p.language != JVM || active.has(word)):
			l.rank, ok = max(l.rank, personal), ok || coreWords.Has(word) && dataFormats.Has(extension)
		case active.has(stage):
			l.rank = max(l.rank, forStage)
			l.doubtful = active.areDisputed() || p.language == JVM && !slices.Contains(active.chosen, stage)
		case hasStoreWord(word):
			if ok && !inSettings && !coreWords.Has(word) || strings.HasPrefix(name, "app") { // a variant, as application-mysql.yml is
				return l, false
			}
			l.about, ok = append(l.about, word), ok || coreWords.Has(word) || dataFormats.Has(extension)
		case coreWords.Has(word):
			ok = true
		case word == "app" && dataFormats.Has(extension) && extension != ".json" && !strings.HasSuffix(extension, "ml"):
			ok = true
		case !plainWords.Has(word) && !slices.Contains(target.Words(filepath.Base(p.root)), word) && (!run.Tests || word != "spec"):
			return l, false
		}
	}
	return l, ok
}

// chosenFiles returns the settings that the line's arguments name, or variables such as APP_CONFIG.
func (p *project) chosenFiles(run Run) (paths []string) {
	candidates := slices.Clone(run.Arguments)
	for _, name := range p.v.Names() {
		if containsAny(name, "CONFIG SETTINGS ENV_FILE") && !containsAny(name, "AWS_ KUBE XDG_ GIT_") {
			candidates = append(candidates, p.v.Getenv(name))
		}
	}
	for _, path := range candidates {
		path = path[strings.LastIndexByte(path, '=')+1:]
		if (dataFormats.Has(filepath.Ext(path)) || IsEnvFile(path)) && p.v.IsFile(path) {
			paths = append(paths, p.v.Abs(path))
		}
	}
	return paths
}

// filesOutside returns the settings that a language's tools keep in a hidden folder, or outside the project.
func (p *project) filesOutside() (layers []layer) {
	switch p.language {
	case Rust:
		if path := p.v.Chdir(p.root).FindUp(".cargo/config.toml"); path != "" {
			layers = append(layers, layer{path: path, doubtful: true})
		}
	case Python:
		if p.holds(p.root, ".streamlit") {
			layers = append(layers, layer{path: filepath.Join(p.root, ".streamlit", "secrets.toml"), rank: personal})
		}
	case DotNet:
		for _, path := range p.manifests {
			text, _ := p.v.ReadFile(path)
			_, id, _ := strings.Cut(text, "<UserSecretsId>")
			if id, _, _ = strings.Cut(id, "<"); id == "" {
				continue
			}
			for _, folder := range []string{p.v.Home(".microsoft", "usersecrets"), p.v.Home("AppData", "Roaming", "Microsoft", "UserSecrets")} {
				layers = append(layers, layer{path: filepath.Join(folder, id, "secrets.json"), rank: personal})
			}
		}
	}
	return layers
}
