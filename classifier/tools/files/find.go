package files

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var find = &tool.Tool{
	Names:    "find gfind",
	About:    "Searches the real tree, so that what it deletes, runs or pipes is judged file by file.",
	Flags:    tool.Flags{Raw: true},
	Harmless: true,
	Judge:    judgeFind,
	Examples: tool.Examples{
		Allow: []string{
			"find . -name '*.txt'", "find . -name '*.pyc' -delete", "find . -type d -empty -delete", "find drafts -size +1M -delete",
			`find . -path ./drafts -prune -o -name '*.txt' -exec rm {} \;`, "find drafts -mtime +3650 -delete",
			"find . -name '*.bak' | xargs rm", `find . -type f -exec grep -l idea {} +`, "find drafts ! -name 'idea*' -type f -delete",
			"ssh app1 find /srv -name '*.log' -exec wc -l {} +",
		},
		Ask: []string{
			"find drafts -delete", "find . -iname 'IDEA.*' -delete", `find drafts -type f -execdir rm {} \;`,
			"find drafts -type f -print0 | xargs -0 rm", `find . \( -name '*.md' -o -name '*.txt' \) -exec sh -c 'rm "$1"' _ {} \;`,
			"find drafts -delete -name '*.pyc'", "find drafts -user engineer -delete", `find "$(pick)" -name '*.txt' -delete`,
		},
		Deny:        []string{"find / -delete", "find /etc -type f -exec rm -f {} +"},
		Write:       []string{"ssh app1 \"find /var/log/store -name '*.log' -mtime +30 -delete\""},
		Destructive: []string{"ssh app1 find /srv/uploads -type f -delete", "ssh app1 find /srv/uploads -mtime +9 -exec rm {} +"},
	},
}

func judgeFind(c *tool.Call) {
	acts := slices.ContainsFunc(c.Operands, func(arg string) bool {
		return arg == "-delete" || strings.HasPrefix(arg, "-exec") || strings.HasPrefix(arg, "-ok") || strings.HasPrefix(arg, "-f")
	})
	if !acts && !c.NeedsStdout() {
		return
	}
	q := parseFind(c)
	if q.tooDeep {
		c.Emit(effect.Effect{Kind: effect.Unread, Impact: effect.CannotTell, Does: "nests find's brackets deeper than the limit"})
		return
	}
	limit := 0
	for _, a := range q.actions {
		if a.deletes && q.selective || a.command.dependsOnFiles() {
			limit = maxSearchedForAction
		} else if a.end != "" && c.NeedsStdout() {
			limit = max(limit, maxSearchedForOutput)
		}
	}
	for _, root := range q.roots {
		if limit == 0 || !search(c, root, limit, q.visit) {
			for _, a := range q.actions {
				a.paths = append(a.paths, standIn(c, root, q.name()))
			}
		}
	}
	for _, a := range q.actions {
		a.judge(c, q)
	}
	if len(q.actions) == 1 && q.actions[0].end != "" {
		c.Stdout = printed(q.actions[0].paths, q.actions[0].end)
	}
}

// An action is something that find does with the paths that reach it.
type action struct {
	paths []string
	// end follows each path that is printed as it is.
	end     string
	deletes bool
	command command
	// output is a file that is written.
	output string
}

func (a *action) judge(c *tool.Call, q *query) {
	switch disk := local.Of(c); {
	case a.output != "":
		disk.Write(a.output, view.Unknown)
	case a.deletes && !q.selective && (c.View.Remote() == nil || c.View.IsDir(q.roots[0])):
		disk.Delete(true, everythingIn(c, q.roots)...)
	case a.deletes:
		disk.Delete(false, a.paths...)
	case len(a.paths) == 0:
		// An earlier program may yet make a match, so the command is judged on a file that is not there.
		a.command.run(c, []string{q.roots[0] + "/" + q.name()})
	default:
		a.command.run(c, a.paths)
	}
}

func everythingIn(c *tool.Call, roots []string) []string {
	var paths []string
	for _, root := range roots {
		entries, err := c.View.ReadDir(root)
		if err != nil {
			paths = append(paths, root)
		}
		for _, inside := range entries {
			paths = append(paths, root+"/"+inside.Name())
		}
	}
	return paths
}
