// Package reach finds the servers and identities that a project's active configuration names: what its
// tests, servers and scripts can reach, though their code is not read.
package reach

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Run says what of a project runs.
type Run struct {
	Language Language
	// Program is the tool that runs it, whose own settings count: playwright.config.ts for "playwright".
	Program string
	// Entry is the file or the folder that is run, if the command names one.
	Entry string
	// Arguments are those that may name a settings file.
	Arguments []string
	Tests     bool
	// TestFiles are the tests that the command names.
	TestFiles []string
	// Browses marks tests that drive a browser, and so reach the site at their base URL.
	Browses bool
	// Stage, if set, replaces variables such as NODE_ENV.
	Stage envdetect.Setting
	// Choice is a selector among several databases: the value of --database.
	Choice string
	// EnvFiles, if not nil, are exactly the .env files that are loaded, strongest first.
	EnvFiles []string
}

// A Reach is what a run's configuration names.
type Reach struct {
	Servers    []Server
	Identities []Identity
	// Root is the project's folder, if a manifest was found, so that there is a configuration to be followed.
	Root string
	// HasUnread reports a database's setting whose value cannot be worked out.
	HasUnread bool
}

// Of returns the servers that a run reaches.
func Of(scene envdetect.Scene, run Run) Reach {
	return read(scene, run, func(r *Reach) bool {
		return slices.ContainsFunc(r.Servers, func(s Server) bool { return s.Target(scene).Local == "" })
	})
}

// Warm reads the settings and the source that a run in the working folder would.
func Warm(scene envdetect.Scene) {
	for _, tests := range []bool{false, true} {
		readOnce(scene, Run{Tests: tests}, false)
	}
	p := findProject(scene, Run{})
	for _, path := range p.sources().files {
		p.source(path)
	}
}

// inLikelyFolder takes a folder of which nothing is known for the one that the line began in:
// as a rule, a script has gone to the top of its own project.
func inLikelyFolder(v view.View) view.View {
	if filepath.ToSlash(v.Dir()) != "/"+view.Unknown || v.Remote() != nil {
		return v
	}
	return v.Chdir(v.Original().Dir())
}

// FromLikelyFolder returns what locate finds there. Production is then only a guess.
func FromLikelyFolder(scene envdetect.Scene, locate func(envdetect.Scene) target.Target) target.Target {
	likely := scene.In(inLikelyFolder(scene.View))
	t := locate(likely)
	if likely.View.Dir() != scene.View.Dir() && scene.Place(t).Tier == target.Production {
		t.Doubt = unknownFolder
	}
	return t
}

// HasManifest reports whether a folder is that of a project, in any language.
func HasManifest(v view.View, dir string) bool {
	return v.IsDir(dir) && len((&project{v: v}).manifestsIn(dir)) > 0
}

// Variables returns the view with all the run's variables exported.
func Variables(scene envdetect.Scene, run Run) view.View {
	return readOnce(scene, run, false).load(scene.View)
}

// Stopping returns what a run reaches on the tier least or above, or where the map stops writes.
func Stopping(scene envdetect.Scene, run Run, least target.Tier) Reach {
	isHarmless := func(t target.Target) bool {
		place := scene.Place(t)
		environment := scene.Map.Environment(place.Name())
		return place.Tier < least && (environment == nil || environment.Write == "") && (len(scene.Map.Problems) == 0 || place.Local)
	}
	return read(scene, run, func(r *Reach) bool {
		r.Servers = slices.DeleteFunc(r.Servers, func(s Server) bool { return isHarmless(s.Target(scene)) })
		r.Identities = slices.DeleteFunc(r.Identities, func(i Identity) bool { return isHarmless(i.Locate()) })
		return len(r.Servers)+len(r.Identities) > 0
	})
}

// A setting is an entry in its place.
type setting struct {
	entry
	// source is what a stop shows: "DB_HOST in .env:3".
	source     string
	isVariable bool
	layer      layer
}

// A reading is one pass over a project's configuration.
type reading struct {
	*project
	scene  envdetect.Scene
	run    Run
	stages stages
	// thorough asks for the source to be searched. Without it, whatever may be active counts.
	thorough bool

	// loaded has every variable that may be set, and certain those that certainly are.
	loaded, certain view.View
	variables       []setting
	// set are the variables that loaded adds to the caller's view.
	set []variable
	// referred holds the variables that settings refer to: true if one of those settings is in force.
	referred         map[string]bool
	namesOwnDatabase bool
}

// read returns what the project and its parts reach. It searches a part's source
// only if something matters among all that may be active. matters may drop the rest.
func read(scene envdetect.Scene, run Run, matters func(*Reach) bool) Reach {
	const maxParts = 16
	readPart := func(run Run) pass {
		p := readOnce(scene, run, false)
		if matters(&p.Reach) {
			p = readOnce(scene, run, true)
			matters(&p.Reach)
		}
		return p
	}
	whole := readPart(run)
	for _, run.Entry = range whole.parts[:min(len(whole.parts), maxParts)] {
		part := readPart(run)
		whole.Servers, whole.Identities = append(whole.Servers, part.Servers...), append(whole.Identities, part.Identities...)
	}
	return whole.Reach
}

// A pass is what one part reaches, and the other parts that run with it.
type pass struct {
	Reach
	parts []string
	// clients are the providers whose identity counts, and named what the configuration itself hands to a client.
	clients trait
	named   []Identity
	// loaded are the variables that its configuration sets.
	loaded []variable
}

type variable struct{ name, value, source string }

func (p pass) load(v view.View) view.View {
	for _, own := range p.loaded {
		v = v.SetenvFrom(own.name, own.value, own.source)
	}
	return v
}

var passes view.Memo[pass]

func readOnce(scene envdetect.Scene, run Run, thorough bool) pass {
	scene = scene.In(inLikelyFolder(scene.View))
	p := envdetect.Recall(scene, &passes, []any{run, thorough}, func() pass {
		return (&reading{project: findProject(scene, run), scene: scene, run: run, thorough: thorough, loaded: scene.View}).read()
	})
	p.Servers, p.Identities = slices.Clone(p.Servers), p.identities(scene)
	return p
}

// spansParts reports a run at the top of a workspace.
func (r *reading) spansParts() bool {
	if len(r.manifests) == 0 {
		return r.run.Tests
	}
	isWorkspace := r.traits&workspace != 0 || r.language == Rust || r.language == Elixir
	return isWorkspace && r.entry == "" || r.language == DotNet || r.language == JVM
}

func (r *reading) read() pass {
	r.stages = r.stagesOf(r.v)
	layers, parts := r.settingsFiles(r.run, r.stages)
	all := r.load(layers)
	chosen := r.stagesChosenBy(all)
	if !slices.Equal(chosen.chosen, r.stages.chosen) || !slices.Equal(chosen.assumed, r.stages.assumed) {
		r.stages, r.variables = chosen, nil
		layers, _ = r.settingsFiles(r.run, r.stages)
		all = r.load(layers)
	}
	inForce := r.inForce(all)
	p := pass{clients: r.clients(), named: append(r.mappedResources(r.scene), r.liveKeys(inForce)...), loaded: r.set}
	if len(r.manifests) > 0 {
		p.Root = r.root
	}
	if r.run.Browses || r.mayHaveClient() {
		p.Servers, p.HasUnread = r.servers(inForce)
	}
	if r.spansParts() {
		p.parts = parts
	}
	return p
}

// load reads the layers and the variables. It returns the settings, strongest first.
func (r *reading) load(layers []layer) (all []setting) {
	var set []setting
	var named []string
	for _, l := range layers {
		if IsEnvFile(l.path) {
			named = append(named, l.path)
			continue
		}
		entries, _ := settingsFile.Load(r.v, l.path)
		short := r.v.Short(l.path)
		isFigaros := filepath.Base(l.path) == "application.yml" && r.language == Ruby && r.mentionsInManifest("figaro")
		for _, e := range entries {
			s := setting{entry: e, source: short + ":" + strconv.Itoa(e.line), layer: l}
			if l.rank == forRun { // all of it runs, whatever it is called
				s.guards = slices.DeleteFunc(slices.Clone(s.guards), func(guard []string) bool { return slices.Contains(guard, testStage) })
			}
			switch {
			case l.isTest && !database.IsConnectionString(e.value):
			case IsEnvFile(e.value):
				if l.path == r.entry || r.stages.admit(slices.Concat(s.guards, newEntry(nil, filepath.Base(e.value), "", 0).guards)) {
					named = append(named, r.findNamed(l.path, e.value)...)
				}
			case l.rank == forRun && l.path != r.entry && isVariableName(e.key) && r.stages.admit(s.guards):
				set = append(set, s)
			case isFigaros && isVariableName(e.key) && r.stages.admit(s.guards):
				if s.yields = true; len(s.guards) > 0 { // a stage's section outranks the top of the file
					set = slices.Insert(set, 0, s)
				} else {
					set = append(set, s)
				}
			default:
				all = append(all, s)
			}
		}
	}
	r.loadVariables(set, r.envFiles(named))
	return all
}

// findNamed returns the file that settings name, from the first folder that has it.
func (r *reading) findNamed(settings, name string) []string {
	folder := filepath.Dir(settings)
	for _, dir := range []string{r.v.Dir(), r.root, folder, filepath.Dir(folder), filepath.Dir(filepath.Dir(folder))} {
		if path := r.v.Chdir(dir).Abs(name); r.v.IsFile(path) && !containsAny(name, "example sample template dist") {
			return []string{path}
		}
	}
	return nil
}

// inForce returns the variables, and then the settings that nothing overrides, with their references filled in.
func (r *reading) inForce(all []setting) []setting {
	r.referred = map[string]bool{}
	inForce := r.variablesInForce()
	for i := range all {
		s := all[i]
		value, variables := expand(r.loaded, s.value)
		isActive := r.stages.admit(s.guards) && !r.isOverridden(all, &s)
		for _, name := range variables {
			r.referred[name] = r.referred[name] || isActive
		}
		if !isActive {
			continue
		}
		s.source, s.words = describe(s.key, s.source), slices.Concat(s.words, s.layer.about)
		if s.value, _ = expand(r.certain, s.value); s.value != value && s.value != "" { // its fallback may hold
			inForce = append(inForce, s)
		}
		s.value = value
		if from := slices.IndexFunc(variables, func(name string) bool { return r.loaded.Getenv(name) != "" }); from >= 0 {
			s.source = describe(variables[from], r.loaded.Source(variables[from]))
		}
		if server, ok := r.serverOf(nil, &s); ok && server.IsDatabase && view.Known(value) {
			r.namesOwnDatabase = true
		}
		inForce = append(inForce, s)
	}
	return inForce
}

// variablesInForce lets TEST_DATABASE_URL take the place of DATABASE_URL in tests, if the project reads it.
func (r *reading) variablesInForce() (inForce []setting) {
	for _, s := range r.variables {
		replaces := func(other setting) bool {
			return len(other.guards) > 0 && other.guards[0][0] == testStage && other.value != "" && slices.Equal(other.words, s.words) &&
				(r.mentions(strings.ToLower(other.key)) == present || len(r.manifests) == 0)
		}
		s.isVariable = true
		if !r.thorough || !r.run.Tests || len(s.guards) > 0 || !slices.ContainsFunc(r.variables, replaces) {
			inForce = append(inForce, s)
		}
	}
	return inForce
}

// isOverridden reports whether something stronger certainly takes a setting's place.
func (r *reading) isOverridden(all []setting, s *setting) bool {
	if s.key == "" {
		return false
	}
	byVariable := func(variable setting) bool {
		return bindsItself(variable.key) &&
			!slices.ContainsFunc(s.words, func(word string) bool { return !slices.Contains(variable.words, word) })
	}
	return slices.ContainsFunc(r.variables, byVariable) || slices.ContainsFunc(all, func(other setting) bool {
		isStronger := other.layer.rank > s.layer.rank || other.layer.path == s.layer.path && len(other.guards) > len(s.guards)
		if !isStronger || other.layer.doubtful || !slices.Equal(other.words, s.words) || !slices.Equal(other.layer.about, s.layer.about) {
			return false
		}
		value, _ := expand(r.certain, other.value)
		return value != "" && r.stages.admit(other.guards)
	})
}
