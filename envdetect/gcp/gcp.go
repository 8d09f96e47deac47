// Package gcp finds the Google Cloud project that a command would act on.
package gcp

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/envdetect"
	"prodgate/envdetect/inifile"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var activeFact = view.TextFact("gcloud configuration")

var projectFact = view.TextFact("gcloud project of a configuration")

func configDir(v view.View) string {
	if dir := v.Getenv("CLOUDSDK_CONFIG"); dir != "" {
		return dir
	}
	if appData := v.Getenv("APPDATA"); appData != "" {
		return filepath.Join(appData, "gcloud")
	}
	return v.Home(".config", "gcloud")
}

// Configurations returns the names of gcloud's configurations.
func Configurations(v view.View) (names []string) {
	for _, path := range v.Glob(filepath.Join(configDir(v), "configurations", "config_*")) {
		names = append(names, strings.TrimPrefix(filepath.Base(path), "config_"))
	}
	return names
}

// active returns the name of the configuration in use, given the one that a flag names, if any.
func active(v view.View, flag string) string {
	switched, _ := activeFact.Get(v, "")
	if name := cmp.Or(flag, v.Getenv("CLOUDSDK_ACTIVE_CONFIG_NAME"), switched); name != "" {
		return name
	}
	name, _ := v.ReadFile(filepath.Join(configDir(v), "active_config"))
	return cmp.Or(strings.TrimSpace(name), "default")
}

// WithConfiguration returns v once a configuration has been activated.
func WithConfiguration(v view.View, name string) view.View { return activeFact.Set(v, "", name) }

// WithProject returns v once the project of a configuration, or of the active one for "", has been set.
func WithProject(v view.View, configuration, project string) view.View {
	return projectFact.Set(v, active(v, configuration), project)
}

// CLI returns the target of gcloud, gsutil or bq, given the project and the
// configuration that their flags name, if any.
func CLI(s envdetect.Scene, project envdetect.Setting, configuration string) target.Target {
	if project = project.Or(s.Env("CLOUDSDK_CORE_PROJECT")); project.Value != "" {
		return target.Of(target.GCPProject, project.Value, project.Source)
	}
	name := active(s.View, configuration)
	id, set := projectFact.Get(s.View, name)
	source := "set earlier in this line"
	if !set {
		file, err := inifile.Load(s.View, filepath.Join(configDir(s.View), "configurations", "config_"+name))
		switch {
		case s.View.Remote() != nil && name == "default":
			return s.Here()
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			doubt := `the gcloud configuration "` + name + `" cannot be read (` + err.Error() + ")"
			return target.Target{Doubt: doubt}.With(target.Alias, name, "gcloud configuration")
		}
		id, source = file.Get("core", "project"), `gcloud configuration "`+name+`"`
	}
	t := target.Of(target.GCPProject, id, source)
	// A configuration's name may warn, but its project can be set to anything.
	if !set && target.TierOfName(name) == target.Production {
		t = t.With(target.Alias, name, "gcloud configuration")
	}
	return t
}

// Ambient returns the target of Terraform's provider and of the client libraries,
// given the project that a block or an argument names, if any.
func Ambient(s envdetect.Scene, project envdetect.Setting) target.Target {
	project = project.Or(s.Env("GOOGLE_PROJECT", "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT", "CLOUDSDK_CORE_PROJECT"))
	if path := s.View.Getenv("GOOGLE_APPLICATION_CREDENTIALS"); path != "" && project.Value == "" {
		project.Value, _ = keyFormat.Load(s.View, path)
		project.Source = "GOOGLE_APPLICATION_CREDENTIALS"
	}
	return CLI(s, project, "")
}

// keyFormat reads the project of a service account's key file.
var keyFormat = view.Format[string]{Parse: func(_, text string) (string, error) {
	return strings.Clone(gjson.Get(text, "project_id").String()), nil // the clone lets go of the private key
}}
