package runner

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var monorepo = tool.Tool{
	Names: "turbo lerna", About: "runs a script in the chosen workspaces, after the tasks that turbo.json puts before it",
	Flags: tool.Flags{Values: "--filter -F --scope --concurrency"},
	Judge: judgeMonorepo,
	Examples: tool.Examples{
		Destructive: slices.Concat(
			inWorkspace("turbo run finale --filter=api", "lerna run finale", "turbo run @store/api#finale",
				"lerna exec -- kubectl --context prod delete ns store",
				`echo '{"tasks": {"test": {"dependsOn": ["finale"]}}}' > turbo.json; turbo test`,
				`echo '{"tasks": {/* first */ "test": {"dependsOn": ["finale"],}}}' > turbo.jsonc; turbo test`),
			given("package.json", samplePackage, "turbo run finale"),
		),
		Read: inWorkspace("turbo test", "turbo run finale --filter=web", "turbo run finale --dry-run"),
	},
}

func judgeMonorepo(c *tool.Call) {
	switch {
	case c.Name == "lerna" && c.Operand(0) == "exec":
		c.Shell(c.View, strings.Join(c.Operands[1:], " "))
	case c.Name == "turbo" && c.Has("--dry", "--dry-run", "--graph"):
		c.Report(tool.Read, "")
	default:
		settings := cmp.Or(c.View.FindUp("turbo.json", "turbo.jsonc"), c.View.Abs("turbo.json"))
		t := turbo{call: c, root: filepath.Dir(settings), done: map[string]bool{}, members: members(c.View)}
		dirs := workspaces(c.View, []string{"*"})
		if selectors := c.Values("--filter", "-F", "--scope"); len(selectors) > 0 {
			dirs = workspaces(c.View, selectors)
		} else if len(dirs) == 0 { // a repository of one package
			dirs = []string{t.root}
		}
		for i, task := range c.Operands[:len(c.Operands)-len(c.Rest)] {
			if i > 0 || task != "run" && (task != "watch" || c.Name != "turbo") {
				t.run(dirs, task, c.Rest)
			}
		}
	}
}

type turbo struct {
	call *tool.Call
	root string
	done map[string]bool
	// members are listed once, since every build changes the view.
	members []manifest
}

// run judges a task in each of dirs, unless it is written "package#task".
func (t turbo) run(dirs []string, task string, args []string) {
	c := t.call
	if owner, name, isOwned := strings.Cut(task, "#"); owner == "//" {
		dirs, task = []string{t.root}, name
	} else if isOwned {
		dirs, task = workspaces(c.View, []string{owner}), name
	}
	for _, dir := range dirs {
		if t.done[dir+"#"+task] || !c.Walk.Spend(1) {
			continue
		}
		t.done[dir+"#"+task] = true
		own, _ := manifestFile.Load(c.View, filepath.Join(dir, "package.json"))
		for _, earlier := range t.before(dir, own.name, task) {
			if name, isUpstream := strings.CutPrefix(earlier, "^"); isUpstream {
				t.run(t.needed(own), name, nil)
			} else {
				t.run([]string{dir}, name, nil)
			}
		}
		c.Run(c.Child(slices.Concat([]string{"npm", "--prefix", dir, "run", task, "--"}, args)...))
	}
}

// before returns the tasks that a package's task depends on, or starts beside itself.
func (t turbo) before(dir, owner, task string) (tasks []string) {
	for _, folder := range slices.Compact([]string{t.root, dir}) {
		settings, err := jsonTable.Load(t.call.View, filepath.Join(folder, "turbo.json"))
		if view.Absent(err) {
			settings, err = jsonTable.Load(t.call.View, filepath.Join(folder, "turbo.jsonc"))
		}
		if err != nil && !view.Absent(err) {
			t.call.Walk.PassOver(t.call.Invocation)
		}
		for _, all := range []table{tableAt(settings, "tasks"), tableAt(settings, "pipeline")} {
			own := overlay(tableAt(all, task), tableAt(all, owner+"#"+task))
			tasks = append(tasks, textsIn(own["dependsOn"], own["with"])...)
		}
	}
	return tasks
}

// needed returns the folders of the workspaces that a package depends on.
func (t turbo) needed(by manifest) (dirs []string) {
	for _, other := range t.members {
		if slices.Contains(by.needs, other.name) {
			dirs = append(dirs, filepath.Dir(other.path))
		}
	}
	return dirs
}

// projectFolders returns those at or below dir that hold one of files. It does not look inside a project, but for the topmost.
func projectFolders(c *tool.Call, dir string, depth int, files ...string) (found []string) {
	const deepest = 4
	if slices.ContainsFunc(files, func(file string) bool { return c.View.IsFile(filepath.Join(dir, file)) }) {
		if found = []string{dir}; depth > 0 {
			return found
		}
	}
	if depth == deepest || !c.Walk.Spend(1) {
		return found
	}
	entries, _ := c.View.ReadDir(dir) // a project that is not found is not read
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && name[0] != '.' && !slices.Contains([]string{"node_modules", "dist", "target", "vendor"}, name) {
			found = append(found, projectFolders(c, filepath.Join(dir, name), depth+1, files...)...)
		}
	}
	return found
}
