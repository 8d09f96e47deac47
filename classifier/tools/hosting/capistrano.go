package hosting

import (
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var capistrano = &tool.Tool{
	Names: "cap",
	About: "The stage, and the servers in config/deploy/STAGE.rb. Capacitor's commands of the same name have no effect.",
	Flags: tool.Flags{Values: "-r --roles -z --hosts"},
	Target: func(c *tool.Call) target.Target {
		path := "config/deploy/" + c.Operand(0) + ".rb"
		hosts, _ := stageFile.Load(c.View, path)
		return onServers(c, envdetect.Setting{Value: c.Operand(0), Source: "cap's stage"}, hosts, path)
	},
	DryRun: tool.Flag("-n", "--dry-run"),
	Judge:  judgeEachTask,
	Rules: []tool.Rule{
		{Verbs: "install|add|build|copy|doctor|init|ls|migrate|open|run|sync|update|telemetry", Impact: tool.Read},
		{Verbs: "* doctor|doctor:*|*:status|*:logs|logs:*|git:check|deploy:pending", Impact: tool.Read},
		{Verbs: "* *db:reset|*db:drop|db:push|db:remote:sync", Impact: tool.Destructive, Does: "replaces the database"},
		{Verbs: "* deploy|deploy:*|*:restart|*:start|*:stop|*:reload|maintenance:*", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read:    []string{"cap production deploy --dry-run", "cap production doctor git:check BRANCH=next", "cap sync ios", "cap -T"},
		NonProd: []string{"cap staging deploy"},
		Write: []string{
			"cap production deploy:rollback",
			`mkdir -p config/deploy; echo 'server "10.50.0.4", roles: %w[web]' > config/deploy/eu.rb; cap eu deploy`,
		},
		Destructive: []string{"cap production deploy db:drop", "cap production 'db:reset[all]' deploy"},
	},
}

// judgeEachTask applies the rules to the stage with one task at a time, less its arguments in brackets.
func judgeEachTask(c *tool.Call) {
	var words []string
	for _, operand := range c.Operands {
		if word, _, _ := strings.Cut(operand, "["); !strings.Contains(word, "=") {
			words = append(words, word)
		}
	}
	if len(words) < 2 {
		c.ApplyRules()
		return
	}
	for _, task := range words[1:] {
		c.Operands = []string{words[0], task}
		c.ApplyRules()
	}
}

var serverLine = lazy.Regexp(`(?m)^\s*(?:server[ (]+["']|role[ (]+:\w+, *(?:%w[\[{(]|\[?["']))([\w@.-]+)`)

var stageFile = view.Format[[]string]{Parse: func(_, text string) (hosts []string, _ error) {
	for _, match := range serverLine().FindAllStringSubmatch(text, -1) {
		hosts = append(hosts, match[1])
	}
	return hosts, nil
}}
