package framework

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/view"
)

var dotenvName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`['"]([\w./-]*\.env[\w.-]*)['"]`) })

// dotenvFilesOf returns the .env files that a program loads: those that it
// names, or .env if it only uses a loader.
func dotenvFilesOf(v view.View, path string) []string {
	text, _ := v.ReadFile(path)
	var files []string
	for _, match := range dotenvName().FindAllStringSubmatch(text, -1) {
		files = append(files, match[1])
	}
	switch {
	case strings.Contains(text, "loadEnvConfig"):
		return stageFiles("development")
	case strings.Contains(text, "dotenv/config"), len(files) == 0 && mentions(v, path, "dotenv", "loadEnvFile"):
		return slices.Insert(files, 0, cmp.Or(v.Getenv("DOTENV_CONFIG_PATH"), ".env"))
	}
	return files
}

// nodeSetup reads a JavaScript tool's config file: the one chosen, or the first with one of the stems.
func nodeSetup(c *tool.Call, stage envdetect.Setting, chosen string, stems ...string) setup {
	if url := c.Setting("--url", "--connection"); url.Value != "" {
		return setup{connections: given(c.View, url)}
	}
	candidates := []string{chosen}
	for _, stem := range stems {
		candidates = append(candidates, stem+".ts", stem+".js", stem+".json", stem+".cjs", stem+".mjs")
	}
	path := firstFile(c.View, candidates...)
	variables := database.LoadVariables(c.View, append(dotenvFilesOf(c.View, path), ".env")...)
	configured := loadSettings(c, c.View, variables, path).connectionsFor(cmp.Or(stage.Value, "development"))
	return setup{connections: orApplication(configured, variables), stage: stage, run: reach.Run{Language: reach.Node}}
}
