package runner

import (
	"cmp"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/tool"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
)

var moon = tool.Tool{
	Names: "moon", About: "runs the tasks that a project's moon.yml spells out, after those that they depend on",
	Flags: tool.Flags{Values: "--query --log -c --concurrency"},
	Judge: judgeMoon,
	Examples: tool.Examples{
		NonProd:     given("moon.yml", sampleMoonProject, "moon run api:wipe"),
		Destructive: given("moon.yml", sampleMoonProject, "moon run api:wipe -- --context prod", "moon run :finale", "moon api:bucket"),
		Write:       given("moon.yml", sampleMoonProject, "AWS_PROFILE=prod moon run api:inherited"),
	},
}

const sampleMoonProject = `id: api
tasks:
  wipe: {command: kubectl, args: [delete, ns, store]}
  bucket: {script: 'aws s3 rb s3://carts', env: {AWS_PROFILE: prod}}
  finale: {command: 'echo done', deps: ['~:bucket']}`

var yamlTable = view.Decoded[table](yaml.Unmarshal)

type moonRun struct {
	*tool.Call
	root    string
	folders []string
	done    map[string]bool
}

// judgeMoon never counts a run as read, since tasks inherit from the workspace's, which are not followed.
func judgeMoon(c *tool.Call) {
	c.Opaque()
	if verb := c.Operand(0); verb != "run" && verb != "exec" && verb != "ci" && !strings.Contains(verb, ":") {
		return
	}
	root := filepath.Dir(filepath.Dir(cmp.Or(c.View.FindUp(".moon/workspace.yml"), c.View.Abs(".moon/workspace.yml"))))
	m := moonRun{Call: c, root: root, folders: projectFolders(c.View, c.Walk.Spend, root, 0, "moon.yml"), done: map[string]bool{}}
	if !strings.Contains(c.Operand(0), ":") {
		c.Operands = c.Operands[1:]
	}
	for _, target := range ownOperands(c) {
		m.run(filepath.Dir(c.View.FindUp("moon.yml")), target, shellword.Quote(c.Rest...))
		if len(m.done) == 0 { // a project need have no file of its own
			unreadTask(c, root, target)
		}
	}
}

// run judges "project:task", ":task" for every project, or "~:task" and "task" for the one in here.
func (m moonRun) run(here, target, args string) {
	project, name, isScoped := strings.Cut(target, ":")
	if !isScoped {
		project, name = "~", target
	}
	for _, dir := range m.folders {
		path := filepath.Join(dir, "moon.yml")
		settings, _ := yamlTable.Load(m.View, path)
		task := tableAt(settings, "tasks", name)
		id := cmp.Or(textAt(settings, "id"), filepath.Base(dir))
		isChosen := project == "" || project[0] == '#' || project == "~" && dir == here || project == id
		if !isChosen || m.done[dir+":"+name] {
			continue
		}
		m.done[dir+":"+name] = true
		earlier, _ := task["deps"].([]any)
		for _, dependency := range earlier {
			detailed, _ := dependency.(table)
			m.run(dir, strings.Join(textsIn(dependency, detailed["target"]), ""), moonWords(detailed["args"]))
		}
		v := withSettings(m.View.Chdir(dir), table{"env": overlay(tableAt(settings, "env"), tableAt(task, "env"))})
		if tableAt(task, "options")["runFromWorkspaceRoot"] == true {
			v = v.Chdir(m.root)
		}
		if line := cmp.Or(textAt(task, "script"), moonWords(task["command"])); line != "" {
			line = strings.NewReplacer("$projectRoot", dir, "$workspaceRoot", m.root).Replace(line + " " + moonWords(task["args"]))
			scripts{call: m.Call, path: path}.step(v, line, args, false)
		} else {
			unreadTask(m.Call, dir, name)
		}
	}
}

// moonWords returns a line, or a list of words, as a line.
func moonWords(words any) string {
	if line, isLine := words.(string); isLine {
		return line
	}
	return shellword.Quote(textsIn(words)...)
}
