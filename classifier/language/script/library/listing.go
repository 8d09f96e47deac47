package library

import (
	"path"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/listing"
	"prodgate/classifier/language/script"
)

// changingWords are in the source of any program whose listings are worth working out.
// One that only reads is spared a walk over the disk.
const changingWords = "unlink rm rename move write exec spawn subprocess system post create query delete"

const deletingWords = "remove( unlink rmtree rmSync rm("

func (s *Session) mentions(words string) bool {
	s.Charge(len(s.Unit.Source) / 1024)
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(s.Unit.Source, word) })
}

func (s *Session) glob(pattern string, hidden bool) []string {
	if !s.mentions(changingWords) {
		pattern = unknown + pattern
	}
	matches := listing.Glob(s.View, pattern, hidden)
	s.Walk.Spend(len(matches))
	if len(matches) > script.MaxItems {
		return []string{strings.ReplaceAll(pattern, "*", unknown)}
	}
	return matches
}

func listNames(c *Call) value {
	folder, wildcard := Tidy(c.Text(0)), "*"
	if script.MayHold(c.Option("recursive")) {
		wildcard = "**/*"
	}
	names := script.Listed(c.glob(JoinPath(folder, wildcard), true), func(name string) value {
		if script.MayHold(c.Option("withFileTypes")) {
			return script.Path(name)
		}
		return strings.TrimPrefix(name, strings.TrimSuffix(folder, "/")+"/")
	})
	if done := c.Arg(len(c.Positional) - 1); script.Is[*function](done) {
		c.apply(done, null{}, names)
	}
	return names
}

func asText(name string) value { return name }

func AsPath(name string) value { return script.Path(name) }

func (s *Session) entriesOf(folder string) *list {
	return script.Listed(s.glob(JoinPath(folder, "*"), true), AsPath)
}

// walkFolders evaluates os.walk and Path.walk; wrap gives a folder's name its type.
func (c *Call) walkFolders(top string, wrap func(string) value) value {
	top = Tidy(top)
	if !c.mentions(changingWords) {
		return unknown
	}
	entries, whole := listing.Below(c.View, top, -1)
	if !whole || len(entries) > script.MaxItems {
		return &list{Items: []value{&list{Items: []value{wrap(JoinPath(top, unknown)), unknown, unknown}}}, Repeats: effect.Unbounded}
	}
	folders, contents := &list{}, map[string][2]*list{}
	open := func(name string) {
		contents[name] = [2]*list{{}, {}}
		folders.Items = append(folders.Items, &list{Items: []value{wrap(name), contents[name][0], contents[name][1]}})
	}
	open(top)
	for _, entry := range entries {
		siblings := contents[path.Dir(entry.Path)][1]
		if entry.IsDir {
			siblings = contents[path.Dir(entry.Path)][0]
			open(entry.Path)
		}
		siblings.Items = append(siblings.Items, path.Base(entry.Path))
	}
	return folders
}

// OnRecursion lets a program that deletes recurse into the folder that is its first
// argument. In a large tree, one call on an unknown path stands for all below it.
func (s *Session) OnRecursion(args *arguments) (given *arguments, folder string) {
	const walkBudget = 20_000
	folder = args.Text(0)
	if folder == "" || !s.mentions(deletingWords) || !s.View.IsDir(folder) {
		return args, ""
	}
	if s.Work() > walkBudget {
		folder = JoinPath(folder, unknown)
		args = &arguments{Positional: append([]value{script.Path(folder)}, args.Positional[1:]...), Named: args.Named}
	}
	return args, folder
}
