package script

import (
	"path"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/listing"
)

// changingWords are in the source of any program whose listings are worth working out.
// One that only reads is spared a walk over the disk.
var changingWords = []string{"remove", "unlink", "rm", "rename", "move", "write", "exec", "spawn", "subprocess", "system", "post", "create", "query", "delete"}

var deletingWords = []string{"remove(", "unlink", "rmtree", "rmSync", "rm("}

func (s *session) mentions(words []string) bool {
	s.charge(len(s.unit.Source) / 1024)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(s.unit.Source, word) })
}

func (s *session) glob(pattern string, hidden bool) []string {
	if !s.mentions(changingWords) {
		pattern = unknown + pattern
	}
	matches := listing.Glob(s.view, pattern, hidden)
	s.walk.Spend(len(matches))
	if len(matches) > maxItems {
		return []string{strings.ReplaceAll(pattern, "*", unknown)}
	}
	return matches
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

func (s *session) entriesOf(folder string) *list {
	return listed(s.glob(joinPath(folder, "*"), true), asPath)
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

// OnRecursion lets a program that deletes recurse into the folder that is its first
// argument. In a large tree, one call on an unknown path stands for all below it.
func (s *session) OnRecursion(args *arguments) (given *arguments, folder string) {
	const walkBudget = 20_000
	folder = textOf(args.arg(0))
	if folder == "" || !s.mentions(deletingWords) || !s.view.IsDir(folder) {
		return args, ""
	}
	if s.work() > walkBudget {
		folder = joinPath(folder, unknown)
		args = &arguments{append([]value{filePath(folder)}, args.positional[1:]...), args.named}
	}
	return args, folder
}
