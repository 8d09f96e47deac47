package reach

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
	"prodgate/envdetect/wordset"
)

const (
	development = "development"
	testStage   = "test"
)

// stageOf returns the stage that a word in lower case names, or "".
func stageOf(word string) string {
	switch word {
	case "dev", "devel", "development":
		return development
	case "test", "tests", "testing":
		return testStage
	case "prod", "production", "prd", "live", "release":
		return "production"
	case "staging", "stg":
		return "staging"
	case "qa", "uat", "preview", "preprod", "sandbox":
		return word
	}
	return ""
}

// stagesIn returns the stages in a switch's value: "Production", "cloud,blue", "site.settings.dev".
func stagesIn(value string) (stages []string) {
	for name := range strings.FieldsFuncSeq(strings.ToLower(value), func(r rune) bool { return r == ',' || r == ' ' || r == '|' }) {
		name = strings.TrimSuffix(name[strings.LastIndexByte(name, '.')+1:], "config")
		if name == "local" {
			stages = append(stages, development)
		}
		stages = append(stages, cmp.Or(stageOf(name), name))
	}
	return stages
}

const otherSwitches wordset.Set = `SPRING_PROFILES_ACTIVE QUARKUS_PROFILE MICRONAUT_ENVIRONMENTS DJANGO_SETTINGS_MODULE
	FLASK_CONFIG APP_SETTINGS RUN_MODE`

// isSwitch reports a variable that chooses an application's stage.
func isSwitch(name, value string) bool {
	if value == "" || strings.Contains(value, "/") || !view.Known(value) {
		return false
	}
	last := name[strings.LastIndexByte(name, '_')+1:]
	return wordset.Set("ENV ENVIRONMENT STAGE").Has(last) && !strings.HasPrefix(name, "CONDA") || otherSwitches.Has(name)
}

// namesStage reports a setting that holds an application's stage: app_env, NODE_ENV, Environment.
func namesStage(key string) bool {
	key = strings.ToLower(key)
	for _, last := range []string{"env", "environment", "stage"} {
		if owner, ok := strings.CutSuffix(key, last); ok {
			return owner == "" || wordset.Set("app application node flask run runtime").Has(strings.TrimSuffix(owner, "_"))
		}
	}
	return false
}

// stagesChosenBy returns the stages once the configuration, which may itself choose them, has been read.
func (r *reading) stagesChosenBy(all []setting) stages {
	if r.stages.chosen != nil {
		return r.stages
	}
	v := r.loaded
	if r.run.Tests { // the runner's own stage comes before that in .env
		v = r.v
	}
	var defaults []string
	for _, s := range slices.Backward(all) {
		switch {
		case !r.stages.admit(s.guards):
		case s.last == "active" && s.id() == "active profiles spring":
			value, _ := expand(v, s.value)
			v = v.Setenv("SPRING_PROFILES_ACTIVE", value)
		case namesStage(s.key) && !slices.Contains(s.words, "sentry"):
			value, _ := expand(v, s.value)
			if stage := stageOf(strings.ToLower(value)); stage != "" {
				defaults = append(defaults, stage)
			}
		}
	}
	found := r.stagesOf(v)
	if found.chosen == nil && !r.run.Tests && r.traits&cascades == 0 { // such a loader has a default of its own
		found.assumed = slices.Compact(append(found.assumed, defaults...))
	}
	return found
}

// stages are those that a run is in.
type stages struct {
	// chosen are named by a flag or a variable, and assumed are the defaults.
	chosen, assumed []string
}

func (s stages) has(stage string) bool {
	return slices.Contains(s.chosen, stage) || slices.Contains(s.assumed, stage)
}

// areDisputed reports tests for which a variable names another stage, so that either may hold.
func (s stages) areDisputed() bool {
	return slices.Contains(s.assumed, testStage) && len(s.chosen) > 0 && !slices.Contains(s.chosen, testStage)
}

func (s stages) admit(guards [][]string) bool {
	return !slices.ContainsFunc(guards, func(guard []string) bool { return !slices.ContainsFunc(guard, s.has) })
}

// stagesOf reads the switches among v's variables, unless the run names its stage.
func (r *reading) stagesOf(v view.View) (s stages) {
	run := r.run
	if s.chosen = stagesIn(run.Stage.Value); s.chosen == nil {
		for _, name := range v.Names() {
			if value := v.Getenv(name); isSwitch(name, value) {
				s.chosen = append(s.chosen, stagesIn(value)...)
			}
		}
	}
	if run.Tests {
		s.assumed = []string{testStage}
	} else if s.chosen == nil {
		s.assumed = r.stagesOfBuild()
	}
	for _, word := range target.Words(run.Choice) {
		s.assumed = append(s.assumed, cmp.Or(stageOf(word), word))
	}
	// Spring has no profile unless the build sets one, and most of these languages' test runners leave development.
	named := slices.ContainsFunc(s.chosen, func(stage string) bool { return stageOf(stage) != "" }) || run.Stage.Value != ""
	leavesDevelopment := run.Tests && slices.Contains([]Language{Node, Ruby, PHP, Elixir}, run.Language) &&
		!wordset.Set("mocha jasmine uvu node:test").Has(run.Program)
	if !named && (run.Language != JVM || r.traits&setsProfile != 0) && !leavesDevelopment {
		s.assumed = append(s.assumed, development)
	}
	return s
}

// stagesOfBuild returns the stage that a built program is in when nothing chooses one. A release of Mix or
// Rebar has it in its path. .NET, Quarkus and Rocket are in production, unless their tools for development start them.
func (r *reading) stagesOfBuild() []string {
	for _, path := range append([]string{r.run.Entry}, r.run.Arguments...) {
		path = "/" + filepath.ToSlash(path)
		if _, rest, ok := strings.Cut(path, "/_build/"); ok {
			stage, _, _ := strings.Cut(rest, "/")
			return stagesIn(stage)
		}
		isDotNet := r.language == DotNet && containsAny(path, "/bin/Debug/ /bin/Release/ /publish/ .dll --no-launch-profile")
		isRocket := strings.Contains(path, "/target/release/") && r.holds(r.root, "Rocket.toml")
		if isDotNet || isRocket || containsAny(path, "quarkus-run.jar -runner.jar") {
			return []string{"production"}
		}
	}
	return nil
}

// ProductionStage returns the value of an application's switch if it is production, or may be.
func ProductionStage(scene envdetect.Scene, stage string) string {
	if stage == "" {
		return ""
	}
	if here := scene.Place(scene.Here()); here.Tier == target.NonProduction && !here.Local {
		return "" // a staging server runs in production mode too
	}
	if !view.Known(stage) || scene.Place(target.Of(target.Stage, stage, "")).Tier == target.Production {
		return stage
	}
	return ""
}
