package files

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/git"
	"prodgate/envdetect/view"
)

var fd = &tool.Tool{
	Names: "fd fdfind",
	About: "Searches the real tree, as find does.",
	Flags: tool.Flags{
		Values: `-e --extension -t --type -E --exclude -d --max-depth --min-depth -S --size -c --color -j --threads --changed-within
			--changed-before --search-path`,
	},
	Harmless: true,
	Judge:    judgeFd,
	Examples: tool.Examples{
		Allow: []string{"fd idea", "fd -e pyc -X rm", "fd env -x rm", "fd -e txt -E drafts -x rm {}", "fd -e txt -x wc -l"},
		Ask:   []string{"fd -e txt -x rm", "fd -H '^.env$' --exec-batch rm -f", "fd -0 . drafts | xargs -0 rm"},
	},
}

func judgeFd(c *tool.Call) {
	var m command
	limit := maxSearchedForOutput
	if at := slices.IndexFunc(c.Args, lexicon.Set("-x --exec -X --exec-batch").Has); at > 0 {
		m = fdCommand(c.Args[at], c.Args[at+1:])
		c.Parse(c.Args[1:at])
		if limit = maxSearchedForAction; !m.dependsOnFiles() {
			limit = 0
		}
	} else if !c.NeedsStdout() {
		return
	}
	roots := slices.Concat(c.Operands[min(1, len(c.Operands)):], c.Values("--search-path"))
	if len(roots) == 0 {
		roots = []string{"."}
	}
	var found []string
	visit := fdVisitor(c, func(e entry) { found = append(found, e.path) })
	for _, root := range roots {
		if !search(c, root, limit, visit) {
			found = append(found, standIn(c, root, "*"))
		}
	}
	switch {
	case len(m.args) == 0 && c.Has("-0", "--print0"):
		c.Stdout = printed(found, "\x00")
	case len(m.args) == 0:
		c.Stdout = printed(found, "\n")
	case len(found) > 0:
		m.run(c, found)
	}
}

func fdCommand(flag string, args []string) command {
	m := command{together: flag == "-X" || flag == "--exec-batch"}
	parts := strings.NewReplacer("{/}", view.Unknown, "{//}", view.Unknown, "{.}", view.Unknown, "{/.}", view.Unknown)
	named := false
	for _, arg := range args[:slices.Index(append(slices.Clip(args), ";"), ";")] {
		m.args = append(m.args, parts.Replace(arg))
		named = named || strings.Contains(arg, "{")
	}
	if !named && len(m.args) > 0 {
		m.args = append(m.args, "{}")
	}
	return m
}

// fdVisitor returns a visitor that calls match for each entry that fd may list.
func fdVisitor(c *tool.Call, match func(entry)) func(entry) bool {
	var repo *git.Repo
	if !c.Has("-I", "--no-ignore", "--no-ignore-vcs", "-u", "--unrestricted") {
		repo = git.Find(c.View)
	}
	var excluded []*regexp.Regexp
	for _, glob := range c.Values("-E", "--exclude") {
		excluded = append(excluded, compileGlob(glob, false))
	}
	wanted, extensions, kinds := fdPattern(c), c.Values("-e", "--extension"), c.Values("-t", "--type")
	maxDepth, _ := strconv.Atoi(c.Value("-d", "--max-depth"))
	hidden := c.Has("-H", "--hidden", "-u", "--unrestricted")
	return func(e entry) bool {
		name := path.Base(e.path)
		if e.depth == 0 {
			return true
		}
		excludes := func(glob *regexp.Regexp) bool { return glob != nil && glob.MatchString(name) }
		if !hidden && name[0] == '.' || slices.ContainsFunc(excluded, excludes) {
			return false
		}
		if repo != nil {
			if rel, inside := repo.Rel(c.View.Abs(e.path)); inside && repo.Ignored(rel, e.kind.IsDir()) {
				return false
			}
		}
		endsIn := func(ending string) bool { return strings.HasSuffix(name, "."+strings.TrimPrefix(ending, ".")) }
		isOfKind := len(kinds) != 1 || !lexicon.Set("f file d dir directory").Has(kinds[0]) || kinds[0][:1] == kindLetter(e.kind)
		if isOfKind && (wanted == nil || wanted.MatchString(name)) && (extensions == nil || slices.ContainsFunc(extensions, endsIn)) {
			match(e)
		}
		return e.depth != maxDepth
	}
}

// fdPattern returns what a name must match, or nil if any may.
func fdPattern(c *tool.Call) *regexp.Regexp {
	switch text := c.Operand(0); {
	case text == "" || c.Has("-p", "--full-path"):
		return nil
	case c.Has("-g", "--glob"):
		return compileGlob(text, true)
	case c.Has("-F", "--fixed-strings"):
		return compileRegexp("(?i)" + regexp.QuoteMeta(text))
	default:
		return compileRegexp("(?i)" + text)
	}
}
