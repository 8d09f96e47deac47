package framework

import (
	"cmp"
	"strings"

	"prodgate/classifier/language/script/library"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/view"
)

// settings are those of a file in Python, JavaScript or JSON.
type settings struct {
	library.Setting
	variables database.Variables
}

// loadSettings evaluates a file from v. variables stand in for those that it does not load itself.
func loadSettings(c *tool.Call, v view.View, variables database.Variables, path string) settings {
	return settings{library.ReadSettings(c.Walk, v, variables, path), variables}
}

// connectionsFor returns the databases of a JavaScript tool's file: those under the stage's name, or else the only ones.
func (s settings) connectionsFor(stage string) []database.Connection {
	exported := s.Exported(stage, "connection", "dbCredentials", "datasource", "url", "host", "database")
	var all []database.Connection
	for _, candidate := range exported.Candidates() {
		if candidate.Has(stage) {
			candidate = candidate.Get(stage)
		}
		all = append(all, s.connections(candidate, "", 0)...)
	}
	return all
}

// connections returns each database that an entry may stand for: a string, or a table of settings.
func (s settings) connections(entry library.Setting, driver string, depth int) (all []database.Connection) {
	const deepest = 3 // a table may hold itself
	for _, entry := range entry.Candidates() {
		if !entry.IsTable() || depth == deepest {
			all = append(all, given(s.variables.View, s.text(entry))...)
			continue
		}
		driver := cmp.Or(entry.Get("engine", "dialect", "client", "type").Text().Value, driver)
		if nested := []string{"connection", "dbCredentials", "datasource"}; entry.Has(nested...) {
			all = append(all, s.connections(entry.Get(nested...), driver, depth+1)...)
		} else if url := s.variables.Get(entry.Get("use_env_variable").Text().Value); url.Value != "" {
			all = append(all, given(s.variables.View, url)...)
		} else {
			all = append(all, s.servers(entry, driver)...)
		}
	}
	return all
}

func (s settings) servers(entry library.Setting, driver string) (all []database.Connection) {
	urlKeys := []string{"directUrl", "url", "connectionString", "uri"}
	for _, url := range entry.Get(urlKeys...).Candidates() {
		if text := s.text(url); text.Value != "" && (entry.Has(urlKeys...) || !entry.Has("host")) {
			all = append(all, given(s.variables.View, text)...)
			continue
		}
		port := strings.Trim(entry.Get("port").Text().Value, view.Unknown)
		for _, host := range entry.Get("host", "server").Candidates() {
			for _, name := range entry.Get("filename", "storage", "database", "name").Candidates() {
				all = append(all, fromParts(driver, s.text(host), port, name.Text().Value)...)
			}
		}
	}
	return all
}

// text names the file of a variable that was loaded on the settings' behalf.
func (s settings) text(setting library.Setting) envdetect.Setting {
	text := setting.Text()
	text.Source = cmp.Or(s.variables.Get(text.Source).Source, text.Source)
	return text
}

// fromParts returns the connection that separate settings give, unless they are all empty.
func fromParts(driver string, host envdetect.Setting, port, name string) []database.Connection {
	scheme := database.Scheme(driver[strings.LastIndexByte(driver, '.')+1:])
	if scheme == "sqlite" {
		return found(database.Connection{Scheme: scheme, File: name, Source: host.Source}, name != "")
	}
	return found(database.At(cmp.Or(scheme, "postgres"), host, port, name), host.Value != "" || name != "")
}
