package mcp

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
)

// judgeCommand judges a command line that the call hands its server.
func (c *call) judgeCommand() bool {
	lines := c.texts("command", "cli_command", "cmd", "commands")
	if len(lines) == 0 || !lexicon.Set("command commands exec execute run shell bash terminal process call cli kubectl").HasAny(c.words...) {
		return false
	}
	text := strings.Join(lines, "\n")
	if c.arguments["command"].IsArray() && !slices.Contains(c.words, "commands") { // one command, by its arguments
		text = shellword.Quote(lines...)
	}
	for program := range strings.FieldsSeq("terraform terragrunt tofu pulumi aws gcloud az git") {
		if slices.Contains(c.words, program) && !slices.Contains(strings.Fields(text), program) { // the tool's name supplies it
			text = program + " " + text
			break
		}
	}
	switch {
	case c.family == remoteShell:
		host := c.setting("host", "hostname", "host_alias", "server", "connection_name").Or(c.variable("SSH_HOST"))
		c.run("ssh", host.Or(c.configured(view.Unknown)).Value, text)
		return true
	case c.family == kubernetes && lexicon.Set("pod pods").HasAny(c.words...):
		c.enterTarget()
	case c.family == kubernetes:
		text = c.aimAtCluster(text)
	case c.isRedis():
		c.enterTarget()
		text = "redis-cli " + text
	case c.family == dataStore:
		return false
	case c.family == amazon:
		c.useAWSProfile()
	}
	c.inv.View = c.inv.View.Chdir(c.text("cwd", "working_directory", "workdir"))
	c.walk.Shell(effect.Script{Text: text}, c.inv)
	return true
}

// enterTarget moves the call to the server's target, where a client needs no address.
func (c *call) enterTarget() {
	outside := *c
	c.inv.View = c.inv.View.On(&view.Remote{Locate: outside.locate})
}

// aimAtCluster gives a line of helm or kubectl, whose name may be left out, the call's cluster.
func (c *call) aimAtCluster(line string) string {
	program := "kubectl"
	if strings.HasPrefix(line, "helm ") {
		program = "helm"
	}
	return shellword.Quote(c.onCluster(program)...) + " " + strings.TrimPrefix(line, program+" ")
}
