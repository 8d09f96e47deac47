package runner

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
)

var nx = tool.Tool{
	Names: "nx", About: "runs the commands and scripts of the chosen projects' targets, after those that they depend on",
	Flags: tool.Flags{Values: "-p --projects --project -t --target --targets -c --configuration --args --exclude --base --head"},
	Judge: judgeNx,
	Examples: tool.Examples{
		Read:    given("project.json", sampleNxProject, "nx show projects", "nx run api:look"),
		NonProd: given("project.json", sampleNxProject, "nx run api:wipe"),
		Destructive: slices.Concat(
			given("project.json", sampleNxProject, "nx run api:wipe:live", "nx wipe api -c live", "nx run api:wipe --where=prod",
				"nx run-many -t look finale", "nx run api:short --context prod", "nx finale"),
			inWorkspace("nx run api:finale", "nx exec -- kubectl --context prod delete ns store"),
		),
		Write: given("project.json", sampleNxProject, "AWS_PROFILE=prod nx run api:other"),
	},
}

const sampleNxProject = `{"name": "api", "targets": {
  "look": {"command": "kubectl get pods"}, "short": {"command": "kubectl delete ns store"}, "other": {"executor": "@corp/tools:other"},
  "wipe": {"executor": "nx:run-commands", "configurations": {"live": {"where": "prod"}},
    "options": {"where": "staging", "commands": [{"command": "kubectl --context {args.where} delete ns store"}]}},
  "bucket": {"executor": "nx:run-commands", "options": {"command": "aws s3 rb s3://carts", "env": {"AWS_PROFILE": "prod"}}},
  "finale": {"executor": "nx:noop", "dependsOn": ["bucket"]}}}`

const (
	// nxCommands are those of its own, which run no target.
	nxCommands lexicon.Set = `add connect daemon format format:check format:write g generate graph import init list login logout migrate
		repair report reset show sync sync:check view-logs help`
	// nxFlags are not handed on to a target's commands.
	nxFlags lexicon.Set = `-p --projects --project -t --target --targets -c --configuration --prod --args --exclude --base --head --all
		--parallel --verbose --skip-nx-cache --skipNxCache --output-style --nx-bail`
)

type nxProject struct {
	name, dir, file string
	targets         table
	scripts         manifest
}

type nxRun struct {
	*tool.Call
	root, configuration string
	defaults            table
	projects            []nxProject
	done                map[string]bool
}

func judgeNx(c *tool.Call) {
	verb := c.Operand(0)
	if verb == "exec" {
		c.Shell(c.View, strings.Join(c.Operands[1:], " "))
		return
	} else if verb == "" || nxCommands.Has(verb) {
		return
	}
	n := openNx(c)
	selectors, targets := c.Values("-p", "--projects", "--project"), c.Values("-t", "--target", "--targets")
	switch named := c.Operand(1); {
	case verb == "run-many" || verb == "affected": // either flag takes several words
		words := c.Operands[1:max(len(c.Operands)-len(c.Rest), 1)]
		if targets = append(targets, words...); len(selectors) > 0 {
			selectors = append(selectors, words...)
		}
	case verb == "run" && strings.Contains(named, ":"):
		project, target, _ := strings.Cut(named, ":")
		selectors, targets = []string{project}, []string{target}
	case verb == "run":
		targets = []string{named}
	default:
		if targets = []string{verb}; named != "" {
			selectors = []string{named}
		}
	}
	chosen := n.chosen(selectors)
	if len(chosen) == 0 {
		c.Opaque()
	}
	for _, p := range chosen {
		for target := range strings.SplitSeq(strings.Join(targets, ","), ",") {
			if !n.run(p, target, forwardedByNx(c)) { // a plugin may infer it
				unreadTask(c, p.dir, target)
			}
		}
	}
}

func openNx(c *tool.Call) nxRun {
	file := cmp.Or(c.View.FindUp("nx.json"), c.View.Abs("nx.json"))
	settings, _ := jsonTable.Load(c.View, file)
	n := nxRun{
		Call: c, root: filepath.Dir(file), configuration: c.Value("-c", "--configuration"),
		defaults: tableAt(settings, "targetDefaults"), done: map[string]bool{},
	}
	if c.Has("--prod") {
		n.configuration = "production"
	}
	for _, dir := range projectFolders(c.View, c.Walk.Spend, n.root, 0, "project.json", "package.json") {
		p := nxProject{dir: dir, file: filepath.Join(dir, "project.json")}
		own, _ := jsonTable.Load(c.View, p.file)
		inPackage, _ := jsonTable.Load(c.View, filepath.Join(dir, "package.json"))
		if own == nil {
			p.file = filepath.Join(dir, "package.json")
		}
		if dir == n.root && own == nil && inPackage["nx"] == nil { // its scripts only call nx
			continue
		}
		p.scripts, _ = manifestIn(c.View, dir)
		p.name = cmp.Or(textAt(own, "name"), p.scripts.name, filepath.Base(dir))
		p.targets = overlay(tableAt(inPackage, "nx", "targets"), tableAt(own, "targets"))
		n.projects = append(n.projects, p)
	}
	return n
}

// chosen takes no selector, or one by tag, to pick every project.
func (n nxRun) chosen(selectors []string) []nxProject {
	selectors = strings.Split(cmp.Or(strings.Join(selectors, ","), "*"), ",")
	return slices.DeleteFunc(slices.Clone(n.projects), func(p nxProject) bool {
		named := manifest{name: p.name, path: p.file}
		return !slices.ContainsFunc(selectors, func(s string) bool { return strings.HasPrefix(s, "tag:") || named.isPickedBy(n.View, s) })
	})
}

// forwardedByNx returns the arguments that a target's commands get.
func forwardedByNx(c *tool.Call) []string {
	args, forwards := strings.Fields(c.Value("--args")), false
	for _, arg := range c.Args[1:] {
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(arg, "-") {
			forwards = !nxFlags.Has(name)
		}
		if forwards && arg != "--" {
			args = append(args, arg)
		}
	}
	return args
}

// run judges "target" or "target:configuration", and reports whether the project has it.
func (n nxRun) run(p nxProject, name string, args []string) bool {
	has := func(name string) bool { return p.targets[name] != nil || p.scripts.scripts[name].Text != "" }
	if at := strings.LastIndexByte(name, ':'); at >= 0 && !has(name) {
		name, n.configuration = name[:at], name[at+1:]
	}
	if !has(name) || n.done[p.name+":"+name] {
		return has(name)
	}
	n.done[p.name+":"+name] = true
	own := tableAt(p.targets, name)
	shared := overlay(tableAt(n.defaults, name), tableAt(n.defaults, textAt(own, "executor")))
	target := overlay(shared, own)
	n.runEarlier(p, target["dependsOn"])
	configured := tableAt(target, "configurations", cmp.Or(n.configuration, textAt(target, "defaultConfiguration")))
	options := overlay(table{"command": target["command"]}, tableAt(shared, "options"), tableAt(own, "options"), configured)
	switch executor := textAt(target, "executor"); {
	case strings.HasSuffix(executor, ":run-commands") || target["command"] != nil:
		n.runCommands(p, options, args)
	case executor == "nx:run-script" || executor == "" && p.scripts.scripts[name].Text != "":
		runInPackage(n.Call, p.dir, cmp.Or(textAt(options, "script"), name), args)
	case executor != "nx:noop":
		unreadTask(n.Call, p.dir, name)
	}
	return true
}

// runEarlier judges a target's dependsOn. Which projects lie upstream is found only in their source, so those are passed over.
func (n nxRun) runEarlier(p nxProject, dependsOn any) {
	all, _ := dependsOn.([]any)
	for _, earlier := range all {
		detailed, _ := earlier.(table)
		name, _ := earlier.(string)
		name = cmp.Or(name, textAt(detailed, "target"))
		selectors := textsIn(detailed["projects"])
		switch project, target, _ := strings.Cut(name, ":"); {
		case strings.HasPrefix(name, "^") || detailed["dependencies"] == true || slices.Contains(selectors, "dependencies"):
			n.Walk.PassOver(n.Invocation)
			continue
		case len(selectors) > 0 && selectors[0] != "self":
		case n.run(p, name, nil) || target == "":
			continue
		default:
			selectors, name = []string{project}, target
		}
		for _, other := range n.chosen(selectors) {
			n.run(other, name, nil)
		}
	}
}

var nxArgument = lazy.Regexp(`\{args\.[\w-]+\}`)

func (n nxRun) runCommands(p nxProject, options table, args []string) {
	args = append(strings.Fields(strings.Join(textsIn(options["args"]), " ")), args...)
	from, _ := filepath.Rel(n.root, p.dir) // it was found below the root
	quoted := shellword.Quote(args...)
	fill := strings.NewReplacer("{projectRoot}", from, "{workspaceRoot}", n.root, "{projectName}", p.name, "{args}", quoted)
	v := withSettings(n.View.Chdir(n.root), table{
		"env": options["env"], "cwd": fill.Replace(cmp.Or(textAt(options, "cwd"), ".")),
		"env_file": []any{options["envFile"], p.dir + "/.env.local", p.dir + "/.env", ".env.local", ".env"},
	})
	commands, _ := options["commands"].([]any)
	for _, command := range append([]any{options["command"]}, commands...) {
		settings, _ := command.(table)
		line, forwarded := strings.Join(textsIn(command, settings["command"]), " "), quoted
		if strings.Contains(line, "{args") || overlay(options, settings)["forwardAllArgs"] == false {
			forwarded = ""
		}
		line = nxArgument().ReplaceAllStringFunc(line, func(hole string) string {
			return argumentOf(hole[len("{args."):len(hole)-1], args, options)
		})
		if line != "" {
			scripts{call: n.Call, path: p.file}.step(v, fill.Replace(line), forwarded, false)
		}
	}
}

// argumentOf returns the value of the last flag of that name, or else of the option.
func argumentOf(name string, args []string, options table) string {
	for i, arg := range slices.Backward(args) {
		if value, isJoined := strings.CutPrefix(arg, "--"+name+"="); isJoined {
			return value
		} else if arg == "--"+name && i+1 < len(args) {
			return args[i+1]
		}
	}
	if options[name] == nil {
		return view.Unknown
	}
	return fmt.Sprint(options[name])
}
