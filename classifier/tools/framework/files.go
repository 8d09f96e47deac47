package framework

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/inifile"
	"prodgate/envdetect/view"
)

// firstFile returns the first of paths that is a file, or "".
func firstFile(v view.View, paths ...string) string {
	for _, path := range paths {
		if path != "" && v.IsFile(path) {
			return path
		}
	}
	return ""
}

// mentions reports whether a file holds any of the words.
func mentions(v view.View, path string, words ...string) bool {
	text, _ := v.ReadFile(path)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// stageFiles is the order of Next and of Ruby's dotenv, which skip .env.local in tests.
func stageFiles(stage string) []string {
	if stage == "test" {
		return []string{".env.test.local", ".env.test", ".env"}
	}
	return []string{".env." + stage + ".local", ".env.local", ".env." + stage, ".env"}
}

// fromRoot returns the view from the nearest folder that holds one of the marks,
// where a framework looks for its files.
func fromRoot(v view.View, marks ...string) view.View {
	if mark := v.FindUp(marks...); mark != "" {
		return v.Chdir(filepath.Dir(mark))
	}
	return v
}

// property returns the value that a Java properties file gives to the first of names that it has.
func property(v view.View, path string, names ...string) envdetect.Setting {
	file, _ := inifile.Load(v, path)
	for _, name := range names {
		if value := file.Get("DEFAULT", name); value != "" {
			return envdetect.Setting{Value: expandPlaceholders(v, strings.ReplaceAll(value, `\:`, ":")), Source: v.Short(v.Abs(path))}
		}
	}
	return envdetect.Setting{}
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(?:env\.)?([^:}]*):?([^}]*)\}`) })

// expandPlaceholders fills in ${NAME}, ${env.NAME} and ${NAME:fallback}. One with no value is unknown.
func expandPlaceholders(v view.View, text string) string {
	return placeholder().ReplaceAllStringFunc(text, func(reference string) string {
		match := placeholder().FindStringSubmatch(reference)
		if strings.Contains(match[2], "${") {
			match[2] = ""
		}
		return cmp.Or(v.Getenv(match[1]), match[2], view.Unknown)
	})
}

// pinpointed returns a connection whose source, if that is a whole file, is the line or the variable there that gives its host.
func pinpointed(v view.View, c database.Connection) database.Connection {
	if len(c.Servers) == 0 || !strings.Contains(c.Servers[0].Host, ".") || !v.IsFile(c.Source) {
		return c
	}
	host, text := c.Servers[0].Host, v.Text(c.Source)
	for _, name := range v.Names() {
		if strings.Contains(v.Getenv(name), host) && strings.Contains(text, name) {
			c.Source = database.Variables{View: v}.Get(name).Source
			return c
		}
	}
	if before, _, ok := strings.Cut(text, host); ok {
		c.Source += ":" + strconv.Itoa(1+strings.Count(before, "\n"))
	}
	return c
}
