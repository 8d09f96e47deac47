package script

import (
	"path"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/listing"
	"prodgate/envdetect/view"
)

// changingWords are in the source of any program whose listings are worth working out.
// One that only reads is spared a walk over the disk.
var changingWords = []string{"remove", "unlink", "rm", "rename", "move", "write", "exec", "spawn", "subprocess", "system", "post", "create", "query", "delete"}

var deletingWords = []string{"remove(", "unlink", "rmtree", "rmSync", "rm("}

func (e *evaluator) mentions(words []string) bool {
	e.charge(len(e.unit.Source) / 1024)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(e.unit.Source, word) })
}

func (e *evaluator) glob(pattern string, hidden bool) []string {
	if !e.mentions(changingWords) {
		pattern = unknown + pattern
	}
	matches := listing.Glob(e.view, pattern, hidden)
	e.walk.Spend(len(matches))
	if len(matches) > maxItems {
		return []string{strings.ReplaceAll(pattern, "*", unknown)}
	}
	return matches
}

// listed returns paths as a list, which is endless if one of them stands for many.
func listed[T any](paths []T, wrap func(T) value) *list {
	l := &list{}
	for _, name := range paths {
		l.items = append(l.items, wrap(name))
		if !view.Known(textOf(name)) {
			l.repeats = effect.Unbounded
		}
	}
	return l
}

func listNames(c *call) value {
	folder, wildcard := tidy(textOf(c.arg(0))), "*"
	if truthOf(c.option("recursive")) != no {
		wildcard = "**/*"
	}
	names := listed(c.glob(joinPath(folder, wildcard), true), func(name string) value {
		if truthOf(c.option("withFileTypes")) != no {
			return filePath(name)
		}
		return strings.TrimPrefix(name, strings.TrimSuffix(folder, "/")+"/")
	})
	if done := c.arg(len(c.positional) - 1); isA[*function](done) {
		c.call(c.node, done, positional(null{}, names))
	}
	return names
}

func asText(name string) value { return name }

func asPath(name string) value { return filePath(name) }

func (e *evaluator) entriesOf(folder string) *list {
	return listed(e.glob(joinPath(folder, "*"), true), asPath)
}

// walkFolders evaluates os.walk and Path.walk; wrap gives a folder's name its type.
func (c *call) walkFolders(top string, wrap func(string) value) value {
	top = tidy(top)
	if !c.mentions(changingWords) {
		return unknown
	}
	entries, whole := listing.Below(c.view, top, -1)
	if !whole || len(entries) > maxItems {
		return &list{items: []value{&list{items: []value{wrap(joinPath(top, unknown)), unknown, unknown}}}, repeats: effect.Unbounded}
	}
	folders, contents := &list{}, map[string][2]*list{}
	open := func(name string) {
		contents[name] = [2]*list{{}, {}}
		folders.items = append(folders.items, &list{items: []value{wrap(name), contents[name][0], contents[name][1]}})
	}
	open(top)
	for _, entry := range entries {
		siblings := contents[path.Dir(entry.Path)][1]
		if entry.IsDir {
			siblings = contents[path.Dir(entry.Path)][0]
			open(entry.Path)
		}
		siblings.items = append(siblings.items, path.Base(entry.Path))
	}
	return folders
}
