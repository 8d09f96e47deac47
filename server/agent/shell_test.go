package agent_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
	"prodgate/server/agent"
)

const (
	// dropBucket is denied only if the shell has the production profile.
	dropBucket = "aws s3 rb s3://carts"
	toProd     = "export AWS_PROFILE=prod\n"
	wipeAlias  = "alias wipe='kubectl --context prod delete ns store'\n"
)

// A caller sends one machine's events to one decoder.
type caller struct {
	*testbed.Machine
	t       *testing.T
	decoder *agent.Decoder
}

func newCaller(t *testing.T) caller {
	c := caller{testbed.New(t), t, agent.NewDecoder()}
	c.Setenv("AWS_PROFILE", "staging")
	return c
}

func (c caller) decode(name agent.Name, payload any) *agent.Event {
	c.t.Helper()
	input, _ := json.Marshal(payload)
	e, err := c.decoder.Decode(agent.Hook{Args: []string{string(name)}, Environ: c.Environ, Dir: c.Dir, Input: input})
	if err != nil {
		c.t.Fatal(err)
	}
	return e
}

func (c caller) command(name agent.Name, command string) *agent.Event {
	a := agent.Named(name)
	call := agent.ProbeCall{Conversation: "talk", Command: command, Dir: c.Dir}
	if len(a.Hooks.Events) > 0 {
		call.Event = a.Hooks.Events[0].Name
	}
	return c.decode(name, a.Probe.Payload(call))
}

func (c caller) expect(want effect.Verdict, e *agent.Event) {
	c.t.Helper()
	var got classifier.Judgement
	if e.Request.Action != nil {
		got = c.Classifier.Judge(c.t.Context(), e.Request)
	}
	if got.Verdict != want {
		c.t.Errorf("%s, %+v: got %v, want %v, with %+v\n%s",
			e.Agent, e.Request.Action, got.Verdict, want, e.Request.Shell, classifier.Explain(got.Stops()))
	}
}

func TestEachAgentPicksItsShell(t *testing.T) {
	for _, test := range []struct {
		agent        agent.Name
		environ, has string
		want         string
	}{
		{agent.Claude, "SHELL=/bin/zsh", "", "zsh"},
		{agent.Claude, "SHELL=/bin/bash CLAUDE_CODE_SHELL=/opt/zsh-5.9", "", "zsh"},
		{agent.Claude, "SHELL=/bin/bash CLAUDE_CODE_SHELL=/bin/fish", "", "bash"},
		{agent.Claude, "SHELL=/bin/fish", "~/.claude/shell-snapshots/snapshot-bash-1-a.sh", "bash"},
		{agent.Claude, "SHELL=/bin/fish", "~/.claude/shell-snapshots/snapshot-zsh-1-a.sh", "zsh"},
		{agent.Claude, "SHELL=/bin/fish PATH=~/bin", "~/bin/zsh", "zsh"},
		{agent.Cursor, "SHELL=/bin/zsh", "", "zsh"},
		{agent.Kilo, "SHELL=/bin/zsh", "", "zsh"},
		{agent.Gemini, "SHELL=/bin/zsh", "", "bash"},
		{agent.Copilot, "SHELL=/bin/zsh", "", "bash"},
		{agent.Qwen, "SHELL=/bin/zsh", "", "bash"},
		{agent.Pi, "SHELL=/bin/zsh", "", "bash"},
		{agent.Cline, "SHELL=/bin/zsh", "", "bash"},
	} {
		c := newCaller(t)
		for _, pair := range strings.Fields(test.environ) {
			name, value, _ := strings.Cut(pair, "=")
			c.Setenv(name, strings.Replace(value, "~", c.Home, 1))
		}
		if test.has != "" {
			c.Write(test.has, "")
		}
		if got := c.command(test.agent, "ls").Request.Shell.Program; got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestClaudeCodesShell(t *testing.T) {
	const snapshots = "~/.claude/shell-snapshots/"
	c := newCaller(t)
	c.Write("~/.bashrc", toProd+wipeAlias)
	c.expect(effect.Deny, c.command(agent.Claude, "wipe"))
	c.expect(effect.Allow, c.command(agent.Claude, dropBucket))

	c.Write(snapshots+"snapshot-bash-1700000000000-zz.sh", "")
	longAgo := time.Now().Add(-time.Hour) // so that the listing is kept
	if err := os.Chtimes(c.Path(snapshots), longAgo, longAgo); err != nil {
		t.Fatal(err)
	}
	c.expect(effect.Allow, c.command(agent.Claude, "wipe"))
	c.Write(snapshots+"snapshot-bash-1700000000001-aa.sh", wipeAlias)
	c.expect(effect.Deny, c.command(agent.Claude, "wipe"))

	c.Write("~/.claude/session-env/talk/cwdchanged-hook-0.sh", toProd)
	c.Write("~/.claude/session-env/talk/sessionstart-hook-0.sh", "export AWS_PROFILE=staging")
	c.expect(effect.Deny, c.command(agent.Claude, dropBucket))
}

func TestCodexGetsExportsButNoDefinitions(t *testing.T) {
	c := newCaller(t)
	for _, rc := range []string{"~/.bashrc", "~/.zshrc"} { // the account's shell is this machine's
		c.Write(rc, toProd+"aws() { :; }\nalias aws=true\ncd /\n")
	}
	c.expect(effect.Deny, c.command(agent.Codex, dropBucket))
	c.Write("~/.codex/config.toml", "[shell_environment_policy.set]\nAWS_PROFILE = 'staging'\n")
	c.Write(".codex/config.toml", "shell_environment_policy = {set = {AWS_PROFILE = 'prod'}}\n")
	c.expect(effect.Allow, c.command(agent.Codex, dropBucket))
	c.Write("~/.codex/config.toml", "shell_environment_policy.set.AWS_PROFILE = 'staging'\n[projects.'"+c.Project+"']\ntrust_level = 'trusted'\n")
	c.expect(effect.Deny, c.command(agent.Codex, dropBucket))
}

func TestWhatComesBeforeEachCommand(t *testing.T) {
	c := newCaller(t)
	c.Write("~/before.sh", toProd)
	c.Write("~/.pi/agent/settings.json", `{"shellCommandPrefix": "source ~/before.sh"}`)
	c.expect(effect.Deny, c.command(agent.Pi, dropBucket))
	c.expect(effect.Allow, c.command(agent.Gemini, dropBucket))
	c.Setenv("BASH_ENV", c.Path("~/before.sh"))
	c.expect(effect.Deny, c.command(agent.Gemini, dropBucket))
}

func TestCursorKeepsItsShell(t *testing.T) {
	c := newCaller(t)
	remember := func(e *agent.Event) {
		if err := e.Remember(); err != nil {
			t.Fatal(err)
		}
	}
	run := func(command string) {
		remember(c.command(agent.Cursor, command))
		remember(c.decode(agent.Cursor, map[string]any{"hook_event_name": "afterShellExecution", "conversation_id": "talk", "command": command}))
	}
	remember(c.command(agent.Cursor, toProd)) // it was stopped
	c.expect(effect.Allow, c.command(agent.Cursor, dropBucket))
	c.Write("ops/live.sh", toProd)
	c.Write("~/.bashrc", "profile() { export AWS_PROFILE=$1; }\n")
	for _, command := range []string{toProd, "cd ops && . ./live.sh; ls", "AWS_PROFILE=prod", "profile prod"} {
		run(command)
		c.expect(effect.Deny, c.command(agent.Cursor, dropBucket))
		c.expect(effect.Allow, c.command(agent.Gemini, dropBucket))
		run("export AWS_PROFILE=staging")
		run("(" + toProd + "); AWS_PROFILE=prod ls")
		c.expect(effect.Allow, c.command(agent.Cursor, dropBucket))
	}
	run("export AWS_PROFILE=$(pick-one) API_TOKEN=hunter2hunter2; ls unrelated")
	c.expect(effect.Ask, c.command(agent.Cursor, dropBucket))
	kept := strings.Join(c.command(agent.Cursor, "ls").Request.Shell.Prelude, "\n")
	if strings.Contains(kept, "hunter2") || strings.Contains(kept, "unrelated") {
		t.Errorf("it keeps more than it needs:\n%s", kept)
	}
}

func (c caller) claudeTool(tool string, input map[string]any) *agent.Event {
	return c.decode(agent.Claude, map[string]any{"hook_event_name": "PreToolUse", "cwd": c.Dir, "tool_name": tool, "tool_input": input})
}

func TestASkillsInlineCommands(t *testing.T) {
	c := newCaller(t)
	c.Write(".claude/skills/tidy/SKILL.md", "---\r\narguments: [cluster]\r\n---\r\nFirst: !`kubectl --context $cluster delete ns $1`\r\n")
	c.Write("~/.claude/commands/ops/reset.md", "```!\nls\nkubectl --context $ARGUMENTS delete ns store\n```\n")
	c.Write(".claude/skills/folder/SKILL.md", "---\nname: purge\n---\n!`sh ${CLAUDE_SKILL_DIR}/run.sh`")
	c.Write(".claude/skills/folder/run.sh", "kubectl --context prod delete ns store")
	c.Write(".claude/skills/notes/SKILL.md", "Never run `kubectl --context prod delete ns store`!\nNow: !`date`")
	c.Write("~/.claude/settings.json", `{"enabledPlugins": {"kit@shelf": true}}`)
	c.Write("~/.claude/plugins/installed_plugins.json", `{"plugins": {"kit@shelf": [{"installPath": "`+c.Path("~/kit")+`"}]}}`)
	c.Write("~/kit/skills/drop/SKILL.md", "!`kubectl --context prod delete ns store`")
	for call, want := range map[string]effect.Verdict{
		"tidy prod store": effect.Deny, "tidy staging store": effect.Allow, "ops:reset prod": effect.Deny, "/ops:reset staging": effect.Allow,
		"purge": effect.Deny, "kit:drop": effect.Deny, "notes": effect.Allow, "built-in": effect.Allow,
	} {
		name, args, _ := strings.Cut(call, " ")
		c.expect(want, c.claudeTool("Skill", map[string]any{"skill": name, "args": args}))
	}
}

func TestLeavingAWorkTree(t *testing.T) {
	c := newCaller(t)
	c.WithRepository().Shell("git rm -q .prodgate.yaml && git commit -qm unmap && git worktree add .claude/worktrees/try")
	c.Dir = c.Path(".claude/worktrees/try")
	discard := map[string]any{"action": "remove", "discard_changes": true}
	c.expect(effect.Allow, c.claudeTool("ExitWorktree", discard))
	c.Write(".claude/worktrees/try/idea.txt", "the only copy")
	c.expect(effect.Ask, c.claudeTool("ExitWorktree", discard))
	c.expect(effect.Allow, c.claudeTool("ExitWorktree", map[string]any{"action": "remove"}))
}
