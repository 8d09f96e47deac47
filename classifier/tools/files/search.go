package files

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// How many entries a search looks at before it gives up. Output that is only
// piped is most often just read, so it gets far less.
const (
	maxSearchedForOutput = 2000
	maxSearchedForAction = 150_000
)

// An entry is a path that find or fd comes to.
type entry struct {
	// path is as the program would print it.
	path  string
	kind  fs.FileMode
	depth int
}

// search visits root and, wherever visit says so, what is inside a folder. It
// reports whether it saw everything. Folders such as node_modules count as empty.
func search(c *tool.Call, root string, limit int, visit func(entry) (descend bool)) (complete bool) {
	disk := local.Of(c)
	followsLinks := slices.ContainsFunc(c.Args, lexicon.Set("-L -follow --follow").Has)
	var walk func(entry) bool
	walk = func(e entry) bool {
		if followsLinks && e.kind&fs.ModeSymlink != 0 {
			info, _ := c.View.Stat(e.path) // a broken link holds nothing
			e.kind = info.Mode.Type()
		}
		if !visit(e) || !e.kind.IsDir() || e.depth > 0 && disk.IsGenerated(e.path) {
			return true
		}
		inside, err := c.View.ReadDir(e.path)
		if limit -= len(inside); err != nil && !view.Absent(err) || limit < 0 || !c.Walk.Spend(1) {
			return false
		}
		for _, child := range inside {
			if !walk(entry{strings.TrimSuffix(e.path, "/") + "/" + child.Name(), child.Type(), e.depth + 1}) {
				return false
			}
		}
		return true
	}
	info, err := c.View.Stat(root)
	if err != nil {
		return view.Absent(err)
	}
	return walk(entry{root, info.Mode.Type(), 0})
}

// standIn returns one path for all that a search of root for a name may find.
func standIn(c *tool.Call, root, name string) string {
	root = strings.TrimSuffix(root, "/")
	if remote := c.View.Remote(); remote != nil && remote.Outside == nil {
		return root + "/" + name
	}
	return root + "/" + view.Unknown + "/" + strings.NewReplacer("**", view.Unknown, "*", view.Unknown).Replace(name)
}

// compileGlob returns nil for a pattern that is not known or not valid.
func compileGlob(glob string, foldCase bool) *regexp.Regexp {
	mode := pattern.EntireString
	if foldCase {
		mode |= pattern.NoGlobCase
	}
	expression, err := pattern.Regexp(glob, mode)
	if err != nil {
		return nil
	}
	return compileRegexp(expression)
}

func compileRegexp(expression string) *regexp.Regexp {
	if !view.Known(expression) {
		return nil
	}
	compiled, _ := regexp.Compile(expression)
	return compiled
}

// A command is what a search runs on what it finds, with "{}" for the path.
type command struct {
	args []string
	// together runs it once for all paths, and inFolder runs it beside each.
	together, inFolder bool
}

// readersAndFormatters are judged the same whichever files they get.
const readersAndFormatters lexicon.Set = `basename cat cmp diff dirname du echo file grep head ls md5sum printf readlink realpath rg
	sha256sum shasum stat tail wc black clang-format eslint gofmt gofumpt goimports isort prettier ruff rustfmt shellcheck shfmt
	yamllint`

func (m command) dependsOnFiles() bool {
	return len(m.args) > 0 && !readersAndFormatters.Has(m.args[0])
}

func (m command) run(c *tool.Call, paths []string) {
	if len(m.args) == 0 {
		return
	}
	// One rm for all gives one prompt, with one preview.
	if at := slices.Index(m.args, "{}"); at > 0 && (m.together && !m.inFolder || m.args[0] == "rm") {
		runFound(c, c.Child(slices.Concat(m.args[:at], paths, m.args[at+1:])...))
		return
	}
	for _, found := range paths {
		child := c.Child(slices.Clone(m.args)...)
		if m.inFolder {
			child.View, found = c.View.Chdir(path.Dir(found)), "./"+path.Base(found)
		}
		for i, arg := range child.Args {
			child.Args[i] = strings.ReplaceAll(arg, "{}", found)
		}
		runFound(c, child)
		if !c.Walk.Spend(1) {
			return
		}
	}
}

func runFound(c *tool.Call, child effect.Invocation) {
	c.Run(child)
	c.Stdout, c.Status = view.Unknown, effect.Either
}

func printed(paths []string, end string) string {
	if len(paths) == 0 {
		return ""
	}
	return strings.Join(paths, end) + end
}
