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
	if c.Name == "turbo" && c.Has("--dry", "--dry-run", "--graph") {
		c.Report(tool.Read, "")
		return
	}
	settings := cmp.Or(c.View.FindUp("turbo.json", "turbo.jsonc"), c.View.Abs("turbo.json"))
	t := turbo{call: c, root: filepath.Dir(settings), done: map[string]bool{}, packages: workspaceAt(c.View)}
	selectors, dirs := c.Values("--filter", "-F", "--scope"), t.packages.pick(c.View, "*")
	if len(selectors) > 0 {
		dirs = t.packages.pick(c.View, selectors...)
	}
	isExec := c.Name == "lerna" && c.Operand(0) == "exec"
	if len(dirs) == 0 && (len(selectors) == 0 || isExec) { // a repository of one package
		dirs = []string{t.root}
	}
	if isExec {
		for _, dir := range dirs {
			c.Shell(c.View.Chdir(dir), strings.Join(c.Operands[1:], " "))
		}
		return
	}
	for i, task := range ownOperands(c) {
		if isVerb := i == 0 && (task == "run" || task == "watch" && c.Name == "turbo"); !isVerb {
			t.run(dirs, task, c.Rest)
		}
	}
}

type turbo struct {
	call *tool.Call
	root string
	done map[string]bool
	// packages are listed once, since every build changes the view.
	packages workspace
}

// run judges a task in each of dirs, unless it is written "package#task".
func (t turbo) run(dirs []string, task string, args []string) {
	c := t.call
	if owner, name, isOwned := strings.Cut(task, "#"); owner == "//" {
		dirs, task = []string{t.root}, name
	} else if isOwned {
		dirs, task = t.packages.pick(c.View, owner), name
	}
	for _, dir := range dirs {
		if t.done[dir+"#"+task] || !c.Walk.Spend(1) {
			continue
		}
		t.done[dir+"#"+task] = true
		own, _ := manifestIn(c.View, dir)
		for _, earlier := range t.before(dir, own.name, task) {
			if name, isUpstream := strings.CutPrefix(earlier, "^"); isUpstream {
				t.run(t.packages.folders(own.dependsOn), name, nil)
			} else {
				t.run([]string{dir}, name, nil)
			}
		}
		runInPackage(c, dir, task, args)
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

func runInPackage(c *tool.Call, dir, script string, args []string) {
	c.RunIn(c.View, append([]string{"npm", "--prefix", dir, "run", script, "--"}, args...)...)
}
