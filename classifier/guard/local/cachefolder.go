package local

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// cacheQuestions are the arguments with which each program prints the folder of its cache.
var cacheQuestions = map[string][]string{
	"brew":     {"--cache"},
	"bun":      {"pm cache"},
	"composer": {"config cache-dir", "config cache-files-dir"},
	"go":       {"env GOCACHE", "env GOMODCACHE"},
	"helm":     {"env HELM_CACHE_HOME", "env HELM_REPOSITORY_CACHE"},
	"npm":      {"config get cache", "get cache"},
	"pip":      {"cache dir"},
	"pnpm":     {"store path"},
	"poetry":   {"config cache-dir"},
	"uv":       {"cache dir"},
	"yarn":     {"cache dir", "config get cacheFolder"},
}

// PrintedCache returns the output of a program that is asked where its cache is: a
// path that is known only to be a cache, so that the folders above it stay unknown.
func PrintedCache(inv effect.Invocation) (stdout string, asked bool) {
	questions := cacheQuestions[strings.TrimRight(tool.ProgramName(inv.Args[0]), "0123456789.")]
	if questions == nil || !inv.NeedsStdout() {
		return view.Unknown, false
	}
	words := slices.DeleteFunc(slices.Clone(inv.Args[1:]), func(arg string) bool { return arg == "-g" || arg == "--global" })
	if !slices.Contains(questions, strings.Join(words, " ")) {
		return view.Unknown, false
	}
	return nowhere + "/.cache\n", true
}
