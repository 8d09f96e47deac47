package reach

import (
	"path/filepath"
	"slices"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
	"prodgate/envdetect/wordset"
)

const (
	variablesWords wordset.Set = "env envs dotenv environ environment vars variables secrets credentials"
	// loaderPieces are found in source that loads a file of variables.
	loaderPieces = "dotenv gotenv read_env loadenv load_env env_file envfile"
)

var unusualFiles view.Memo[[]string]

// UnusualEnvFiles gives a framework that looks its database up by itself the files of variables that no convention names.
func UnusualEnvFiles(scene envdetect.Scene, language Language, stage string) []string {
	return slices.Clone(envdetect.Recall(scene, &unusualFiles, []any{language, stage}, func() []string {
		r := reading{project: findProject(scene, Run{Language: language}), scene: scene, loaded: scene.View}
		r.stages.chosen = stagesIn(stage)
		return r.unusualEnvFiles()
	}))
}

// unusualEnvFiles returns the files of variables that follow no convention, but may name production and are handed
// to a loader: environment, conf/vars, .env.blue. A variable such as DOTENV_CONFIG_PATH may do that, or
// else the source, which is searched only once such a file is found.
func (r *reading) unusualEnvFiles() (paths []string) {
	for _, name := range r.v.Names() {
		if path := r.v.Getenv(name); containsAny(name, "DOTENV ENV_FILE ENVFILE") && r.v.IsFile(path) && r.mayNameProduction(path) {
			paths = append(paths, r.v.Abs(path))
		}
	}
	folders := slices.Clone(r.above)
	for _, file := range r.list(r.root) {
		if file.IsDir() && (settingsFolders.Has(file.Name()) || variablesWords.Has(strings.TrimPrefix(file.Name(), "."))) {
			folders = append(folders, filepath.Join(r.root, file.Name()))
		}
	}
	for _, dir := range folders {
		for _, file := range r.list(dir) {
			if file.IsDir() || !r.mayHoldVariables(file.Name()) {
				continue
			}
			if path := filepath.Join(dir, file.Name()); r.mayNameProduction(path) && r.isHandedToLoader(file.Name()) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// mayHoldVariables leaves out samples, files for other stages, and those that envFiles finds by convention.
func (r *reading) mayHoldVariables(name string) bool {
	if !containsAny(name, "env var secrets credentials") || dataFormats.Has(filepath.Ext(name)) {
		return false
	}
	words := target.Words(name)
	isConventional := IsEnvFile(name) && !slices.ContainsFunc(words, func(word string) bool {
		return word != "env" && word != "local" && stageOf(word) == ""
	})
	_, isSource := LanguageOf(name)
	return variablesWords.HasAny(words...) && !isSource && !isConventional && !idleWords.HasAny(words...) &&
		r.stages.admit(newEntry(nil, name, "", 0).guards)
}

// mayNameProduction reports a file with a live key, or with a server that nothing shows to be harmless.
func (r *reading) mayNameProduction(path string) bool {
	variables, _ := dotenv.Read(r.v, path) // the view notes a failure
	return slices.ContainsFunc(variables, func(variable dotenv.Variable) bool {
		if !mayMatter(variable.Name, variable.Value) {
			return false
		}
		server, isServer := r.serverOf(nil, &setting{entry: newEntry(nil, variable.Name, variable.Value, 0)})
		return isServer && r.scene.Place(server.Target(r.scene)).Tier != target.NonProduction || isLiveKey(variable.Value)
	})
}

func (r *reading) isHandedToLoader(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(append([]string{r.entry}, r.sources().files...), func(path string) bool {
		_, isSource := LanguageOf(path)
		text := r.source(path)
		return isSource && containsAny(text, loaderPieces) && containsAny(text, `"`+name+`" '`+name+`' /`+name+`" /`+name+`'`)
	})
}
