package aws

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
	"prodgate/envdetect/wordset"
)

// A Selection is the credentials that are to be kept from a program.
type Selection struct {
	Profiles []string
	// Variables says that the shell's variables hold such credentials.
	Variables bool
}

// Select returns the caller's credentials for which chosen holds. It is told if STS could not say whose keys they are.
func Select(s envdetect.Scene, chosen func(t target.Target, unanswered bool) bool) (selection Selection) {
	f, current := loadFiles(s.View, CLI), SelectedProfile(s.View, envdetect.Setting{}).Value
	Warm(s)
	keys := map[string]bool{}
	// An endpoint does not make an account's keys any weaker, so it counts only where it adds to the choice.
	choose := func(id identity, q Query) bool {
		isAWS := strings.HasPrefix(id.keys.ID, "AKIA") || strings.HasPrefix(id.keys.ID, "ASIA")
		endpoint := f.endpoint(f.profile(SelectedProfile(s.View, q.Profile).Value), "").Value
		t := id.target(s, isAWS || endpoint == "")
		picked := chosen(t, isAWS && t.Doubt != "" && accountMatters(s, id.profile.Value)) || endpoint != "" && chosen(Target(s, q), false)
		if picked && id.keys.ID != "" {
			keys[id.keys.ID] = true
		}
		return picked
	}
	exported := f.fromEnvironment(f.profile(current))
	if exported.keys.ID+exported.account != "" {
		selection.Variables = choose(f.identity(Query{}), Query{})
	}
	names := f.names()
	if !slices.Contains(names, current) && current != "default" {
		names = append(names, current)
	}
	picked := map[string]bool{}
	for _, name := range names {
		q := Query{Profile: envdetect.Setting{Value: name, Source: "a profile"}}
		picked[name] = choose(f.identity(q), q)
	}
	// The same keys may go by another name.
	selection.Variables = selection.Variables || keys[exported.keys.ID]
	selection.Profiles = slices.DeleteFunc(names, func(name string) bool { return !picked[name] && !keys[f.profile(name).get(keyID)] })
	return selection
}

// Paths returns where the config and the credentials file are.
func Paths(v view.View) (config, credentials string) {
	f := loadFiles(v, CLI)
	return f.configPath, f.credentialsPath
}

// Without returns the config and the credentials file, in which each selected profile has decoy's command as its only
// source of keys. A role that is assumed from one of them has relay's.
func (s Selection) Without(v view.View, decoy, relay func(profile string) string) (config, credentials string, err error) {
	f := loadFiles(v, CLI)
	if f.doubt != "" {
		return "", "", errors.New(f.doubt)
	}
	processes := map[string]string{}
	for _, name := range f.names() {
		if slices.Contains(s.Profiles, f.profile(name).get("source_profile")) {
			processes[name] = relay(name)
		}
	}
	for _, name := range s.Profiles {
		processes[name] = decoy(name)
	}
	config, credentials = f.rewrite(f.configPath, true, processes), f.rewrite(f.credentialsPath, false, processes)
	for _, name := range s.Profiles {
		if p := f.profile(name); p.config == nil && p.credentials == nil {
			credentials += "[" + name + "]\n" + keyProcess + " = " + processes[name] + "\n"
		}
	}
	return config, credentials, nil
}

// plainSettings are all that is kept of a profile whose keys come from elsewhere.
const plainSettings wordset.Set = `region output endpoint_url services ca_bundle retry_mode max_attempts defaults_mode
	use_fips_endpoint use_dualstack_endpoint ignore_configured_endpoint_urls`

// rewrite leaves out the comments too, where old keys are often kept.
func (f *files) rewrite(path string, isConfig bool, processes map[string]string) string {
	text, _ := f.view.ReadFile(path) // it has been read, or is absent
	var out strings.Builder
	replaced := false
	for line := range strings.Lines(text) {
		switch content := strings.TrimSpace(line); {
		case content == "" || content[0] == '#' || content[0] == ';':
		case content[0] == '[':
			out.WriteString(content[:strings.LastIndexByte(content, ']')+1] + "\n")
			section, _ := parseShared(content+"\nkey = value\n", isConfig) // the whole file has parsed
			replaced = false
			for name := range section.profiles {
				if replaced = processes[name] != ""; replaced {
					out.WriteString(keyProcess + " = " + processes[name] + "\n" + plainPart(f.profile(name), isConfig))
				}
			}
		case !replaced:
			out.WriteString(strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return out.String()
}

func plainPart(p profile, isConfig bool) (text string) {
	own := p.credentials
	if isConfig {
		own = p.config
	}
	for _, key := range slices.Sorted(maps.Keys(own)) {
		if plainSettings.Has(key) {
			text += key + " = " + own[key] + "\n"
		}
	}
	return text
}
