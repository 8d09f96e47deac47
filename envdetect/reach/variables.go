package reach

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/view"
	"prodgate/envdetect/wordset"
)

// otherSpellings are the second ways to write a stage in a file's name.
var otherSpellings = map[string][]string{development: {"dev"}, testStage: {"testing"}, "production": {"prod"}}

// envFiles returns the .env files that the run may load, strongest first. named are those that its settings name.
func (r *reading) envFiles(named []string) (files []layer) {
	if r.run.EnvFiles != nil {
		for _, path := range r.run.EnvFiles {
			files = append(files, layer{path: path})
		}
		return files
	}
	var local, staged []string
	for _, stage := range slices.Concat(r.stages.chosen, r.stages.assumed) {
		for _, name := range append([]string{stage}, otherSpellings[stage]...) {
			local, staged = append(local, ".env."+name+".local"), append(staged, ".env."+name, name+".env")
		}
	}
	// Next, Symfony and Ruby's dotenv leave .env.local out of tests. Vite does not.
	if !r.run.Tests || r.run.Program == "vitest" {
		local = append(local, ".env.local")
	} else if !slices.Contains([]Language{Node, Ruby, PHP}, r.language) {
		staged = append(staged, ".env.local")
	}
	if r.language == PHP && !r.run.Tests {
		local = slices.Insert(local, 0, dotenv.Dumped)
	}
	for _, dir := range slices.Compact(append([]string{r.v.Dir()}, r.above...)) {
		for _, name := range slices.Concat(local, staged, []string{".env", ".flaskenv", "app.env"}) {
			if !r.holds(dir, name) {
				continue
			}
			if loaded := r.loads(name, slices.Contains(staged, name) && name != ".env.local"); loaded != absent {
				files = append(files, layer{path: filepath.Join(dir, name), doubtful: loaded == unsure})
			}
		}
	}
	for _, path := range slices.Concat(named, r.unusualEnvFiles()) {
		if !slices.ContainsFunc(files, func(file layer) bool { return file.path == path }) {
			files = slices.Insert(files, 0, layer{path: path, doubtful: true})
		}
	}
	return files
}

// loads reports whether the project loads a .env file of that name.
func (r *reading) loads(name string, isForStage bool) finding {
	var found finding
	switch {
	case r.traits&cascades != 0 && (r.language != Ruby || r.mentionsInManifest("dotenv")):
		return present
	case slices.Contains([]Language{JVM, DotNet, Elixir}, r.language) && !r.has(loadsDotenv): // few of these load any
		return absent
	case len(r.manifests) == 0 && r.entry == "": // nothing says otherwise, so the convention holds
		return present
	case !r.thorough:
		return unsure
	case name == ".env" || name == ".flaskenv" || name == "app.env":
		found = r.mentions(`".env"`, "'.env'", "/.env'", `/.env"`, "dotenv()", "dotenv.config()", "').config()", "dotenv/config", "dotenv/load",
			"dotenv.load()", "dotenv/autoload", "configmodule.forroot(")
		isListed := r.language != Python || slices.ContainsFunc(r.manifests, func(path string) bool { return filepath.Ext(path) != ".py" })
		if found == absent && (!isListed || r.has(loadsDotenv) && r.language != Ruby ||
			r.mentions("dotenv", "loadenvfile", "sqlx::test") == present) {
			return unsure // it may have the means
		}
	default:
		found = r.mentions(name+`"`, name+"'", name+"`", name+" ", ".env.${process.env.node_env")
		if found != present && r.mentions(".env.$", ".env.{", ".env.#", ".env.%", `".env." +`, "'.env.' +") == present {
			found = unsure // by some other switch
		}
	}
	if r.holds(r.root, "bun.lock") || r.holds(r.root, "bun.lockb") { // Bun loads them unasked
		found = max(found, unsure)
	}
	if isForStage && r.stages.areDisputed() {
		return unsure
	} else if isForStage {
		return max(found, unsure) // a file made for this very stage is there to be loaded
	}
	return found
}

func (p *project) mentionsInManifest(piece string) bool {
	return slices.ContainsFunc(p.manifests, func(path string) bool { return strings.Contains(p.source(path), piece) })
}

// loadVariables gathers the variables, strongest first, and leaves them all exported in r.loaded.
func (r *reading) loadVariables(set []setting, files []layer) {
	r.loaded, r.certain, r.set = r.v, r.v, nil
	decided, given := map[string]bool{}, map[string]bool{}
	add := func(name, value, source string, overrides bool) {
		if decided[name] {
			return
		}
		if !given[name] && r.loaded.Getenv(name) != value {
			r.loaded, r.set = r.loaded.SetenvFrom(name, value, source), append(r.set, variable{name, value, source})
		}
		if overrides && r.certain.Getenv(name) != value {
			r.certain = r.certain.Setenv(name, value)
		}
		decided[name], given[name] = overrides, true
		if mayMatter(name, value) {
			r.variables = append(r.variables, setting{entry: newEntry(nil, name, value, 0), source: describe(name, source)})
		}
	}
	addSet := func(yielding bool) {
		for _, s := range set {
			value, variables := expand(r.v, s.value)
			isChosen := view.Known(value) || r.traits&mocksCloud != 0 // as the address of a container that the tests start
			if s.yields == yielding && value != "" && isChosen && !slices.Contains(variables, s.key) {
				add(s.key, value, s.source, true)
			}
		}
	}
	addSet(false)
	isInFile := func(name string) bool {
		return slices.ContainsFunc(files, func(file layer) bool {
			variables, _ := dotenv.Read(r.v, file.path)
			return slices.ContainsFunc(variables, func(own dotenv.Variable) bool { return own.Name == name && own.Value != r.v.Getenv(name) })
		})
	}
	for _, name := range r.v.Names() {
		value := r.v.Getenv(name)
		mayYield := mayMatter(name, value) && isInFile(name) &&
			(!r.thorough || r.mentions("override=true", "override: true", "overload(", "overwrite: true") == present)
		add(name, value, r.v.Source(name), !mayYield && !slices.Contains(r.v.Choices(name), "")) // a branch may leave it unset
	}
	addSet(true)
	for _, file := range files {
		variables, _ := dotenv.Read(r.loaded, file.path)
		short := r.v.Short(r.v.Abs(file.path))
		for i, variable := range variables {
			if !slices.ContainsFunc(variables[i+1:], func(later dotenv.Variable) bool { return later.Name == variable.Name }) {
				add(variable.Name, variable.Value, short+":"+strconv.Itoa(variable.Line), !file.doubtful)
			}
		}
		if text, _ := r.v.ReadFile(file.path); strings.HasPrefix(text, view.Unknown) { // the line fills it from a program's output
			add("DATABASE_URL", view.Unknown, short, false)
		}
	}
}

func describe(name, file string) string {
	if name == "" || file == "" {
		return name + file
	}
	return name + " in " + file
}

// bindsItself reports a variable that frameworks apply to the setting of the same name, with no code to say so.
func bindsItself(name string) bool {
	prefix, _, _ := strings.Cut(name, "_")
	return strings.Contains(name, "__") || wordset.Set("SPRING QUARKUS MICRONAUT DATASOURCES DYNACONF ROCKET").Has(prefix)
}

// isRead reports whether the project's code may read a variable.
func (r *reading) isRead(s *setting) bool {
	name := strings.ToLower(s.key)
	switch used, isReferred := r.referred[s.key]; {
	case !r.stages.admit(s.guards):
		return used || strings.Contains(r.source(r.entry), name)
	case !r.thorough, used, bindsItself(s.key):
		return true
	case isReferred && r.namesOwnDatabase:
		return false // only by settings that are overridden, or for another stage
	}
	// Settings classes add a prefix of their own.
	_, unprefixed, _ := strings.Cut(name, "_")
	return r.isConventional(s) || r.mayMention(name) ||
		strings.Contains(unprefixed, "_") && r.mentions("env_prefix", "envprefix", "envconfig") == present
}

// isConventional reports a name that is made of the usual words, and perhaps the project's own: SHOP_DATABASE_URL.
func (r *reading) isConventional(s *setting) bool {
	return hasStoreWord(s.words...) && !slices.ContainsFunc(s.words, func(word string) bool {
		return !hasStoreWord(word) && !addressWords.Has(word) && !nameWords.Has(word) && !r.mentionsInManifest(":"+word+",") &&
			word != "default" && word != strings.ToLower(filepath.Base(r.root))
	}) || strings.HasPrefix(s.key, "PG")
}
