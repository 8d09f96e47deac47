package runner

import (
	"cmp"
	"maps"
	"path/filepath"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect/shellword"
)

var task = tool.Tool{
	Names: "task go-task", About: "runs a Taskfile's tasks and their dependencies, with its variables",
	Flags: tool.Flags{Values: "-t --taskfile -d --dir -o --output -C --concurrency -I --interval"},
	Judge: judgeTask,
	Examples: tool.Examples{
		Read:    given("Taskfile.yml", sampleTaskfile, "task", "task --dry wipe CONTEXT=prod", "task -l"),
		NonProd: given("Taskfile.yml", sampleTaskfile, "task wipe"),
		Destructive: given("Taskfile.yml", sampleTaskfile,
			"task wipe CONTEXT=prod", "CONTEXT=prod task w", "task finale", "task k -- --context prod delete ns store", "task bucket",
			"task each", "task empty", "task wipe:prod", "task again", "task listed", "task chosen"),
		Write: given("Taskfile.yml", sampleTaskfile, "task absent CONTEXT=prod"),
	},
}

const sampleTaskfile = `version: '3'
dotenv: ['.env.main']
vars:
  SPACE: {sh: echo store}
tasks:
  default: kubectl get pods
  wipe:
    aliases: [w]
    cmds:
      - kubectl --context {{.CONTEXT | default "staging"}} delete ns {{.SPACE}}
  finale:
    deps: [{task: wipe, vars: {CONTEXT: prod}}]
  k: ['kubectl {{.CLI_ARGS}}']
  wipe:*: kubectl --context {{index .MATCH 0}} delete ns store
  again: [{task: again}, {task: ':finale'}]
  bucket:
    env: {AWS_PROFILE: prod}
    cmd: aws s3 rb s3://carts
  each:
    cmds: [{for: [staging, prod], cmd: 'kubectl --context {{.ITEM}} delete ns store'}]
  listed:
    vars: {ALL: [staging, prod]}
    cmds: [{for: {var: ALL}, cmd: 'kubectl --context {{.ITEM | quote}} delete ns store'}]
  chosen:
    vars: {K: {sh: 'if pgrep k3s; then echo kubectl; else echo oc; fi'}}
    cmd: '{{.K}} --context prod delete ns store'
  empty: psql "$DATABASE_URL" -c 'TRUNCATE carts'`

func judgeTask(c *tool.Call) {
	if c.Has("-n", "--dry", "-l", "--list", "-a", "--list-all", "--summary", "--status", "-i", "--init") {
		c.Report(tool.Read, "")
		return
	}
	assigned := map[string]string{"CLI_ARGS": shellword.Quote(c.Rest...), "USER_WORKING_DIR": c.View.Dir()}
	var names []string
	for _, operand := range ownOperands(c) {
		if name, value, ok := strings.Cut(operand, "="); ok {
			assigned[name] = value
		} else {
			names = append(names, operand)
		}
	}
	if len(names) == 0 {
		names = []string{"default"}
	}
	v := undoUnreadEdit(c, c.View.Chdir(cmp.Or(c.Value("-d", "--dir"), ".")), taskfileNames...)
	scope := taskScope{call: c, view: v, vars: map[string]string{}}
	for _, name := range v.Names() {
		scope.vars[name] = v.Getenv(name)
	}
	maps.Copy(scope.vars, assigned)
	scope, err := scope.open(cmp.Or(c.Value("-t", "--taskfile"), v.FindUp(taskfileNames...)))
	if err == nil {
		maps.Copy(scope.vars, assigned) // they win over the file's own too
		scope.view, scope.main = scope.view.Chdir(filepath.Dir(scope.path)), &scope
		for _, name := range names {
			if !scope.run(name, nil) { // it may be in a file that was not found
				c.Opaque()
			}
		}
	}
	finish(c, c.View, err)
}
