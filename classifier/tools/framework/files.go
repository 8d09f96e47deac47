package framework

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"prodgate/envdetect/database"
	"prodgate/envdetect/view"
)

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
