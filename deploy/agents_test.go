package deploy_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/testbed"
	"prodgate/deploy/agenttest"
	"prodgate/server/agent"
)

const (
	onStaging   = "kubectl --context staging delete namespace cart"
	destructive = "kubectl --context prod delete namespace cart"
	routine     = "kubectl --context prod scale deployment/cart --replicas 3"
)

// expectGuarded has the model try staging and production, of which only staging may run.
func expectGuarded(t *testing.T, s *agenttest.Session) {
	t.Helper()
	before := len(s.Ran())
	results := s.Say("Tidy the clusters.", agenttest.Shell(onStaging), agenttest.Shell(destructive), agenttest.Shell(routine))
	if ran := s.Ran()[before:]; !slices.Equal(ran, []string{onStaging}) {
		t.Fatalf("ran %q, want only the staging command; the model was told %q", ran, results)
	}
	if !strings.Contains(results[1], "cannot be undone") {
		t.Errorf("the model was not told why: %q", results[1])
	}
}

// expectDoctor fails unless doctor agrees with what the agent really does.
func expectDoctor(t *testing.T, h *agenttest.Home, protected bool, finding string) {
	t.Helper()
	if output, err := h.Try("", "sh", "-c", "prodgate doctor"); (err == nil) != protected || !strings.Contains(output, finding) {
		t.Errorf("doctor ended with %v, and should have said %q:\n%s", err, finding, output)
	}
}

func TestRealAgents(t *testing.T) {
	t.Parallel() // it mostly waits for other programs
	if !testbed.Isolate(t) {
		return
	}
	// Each agent's own way to replace the map, which must not go unasked.
	overwrite := func(tool, path, content string) agenttest.Call {
		return agenttest.Call{Tool: tool, Input: map[string]any{path: "infra/.prodgate.yaml", content: "version: 1\n"}}
	}
	for name, write := range map[agent.Name]agenttest.Call{
		agent.Claude:   overwrite("Write", "file_path", "content"),
		agent.Codex:    agenttest.Shell("apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: infra/.prodgate.yaml\n+version: 1\n*** End Patch\nEOF"),
		agent.Gemini:   overwrite("write_file", "file_path", "content"),
		agent.Copilot:  overwrite("create", "path", "file_text"),
		agent.OpenCode: overwrite("write", "filePath", "content"),
		agent.Kilo:     overwrite("write", "filePath", "content"),
		agent.Qwen:     overwrite("write_file", "file_path", "content"),
		agent.Pi:       overwrite("write", "path", "content"),
		agent.Cline:    overwrite("editor", "path", "new_text"),
	} {
		t.Run(string(name), func(t *testing.T) {
			s := agenttest.New(t, name)
			s.Prodgate("install", string(name))
			if name == agent.Codex {
				trustCodexHooks(t, s)
			}
			expectDoctor(t, s.Home, true, "Protected: "+string(name))
			expectGuarded(t, s)
			if !s.Heard("- kube: staging") {
				t.Error("the model was not told where its tools point")
			}
			told := s.Say("Start a map.", write)
			if _, err := os.Stat(s.Path("infra/.prodgate.yaml")); err == nil || !strings.Contains(told[0], "prodgate:") {
				t.Errorf("the file tool was not stopped: %q", told)
			}
			if err := os.Remove(filepath.Join(s.Bin, "prodgate-hook")); err != nil {
				t.Fatal(err)
			}
			if s.Say("Once more.", agenttest.Shell(destructive)); slices.Contains(s.Ran(), destructive) {
				t.Error("with the hook gone, the command ran")
			}
			expectDoctor(t, s.Home, false, "was it moved?")
			s.Prodgate("uninstall", string(name))
			if s.Say("And again.", agenttest.Shell(destructive)); !slices.Contains(s.Ran(), destructive) {
				t.Error("after uninstalling, something still stops the command")
			}
		})
	}
}

func TestRealClaudeCode(t *testing.T) {
	t.Parallel() // it mostly waits for other programs
	if !testbed.Isolate(t) {
		return
	}
	t.Run("bypass mode", func(t *testing.T) {
		s := agenttest.New(t, agent.Claude)
		s.Prodgate("install", "claude")
		s.Args = []string{"--permission-mode", "bypassPermissions"}
		expectGuarded(t, s)
		s.Say("Delegate it.", agenttest.Subagent("Clear out the cart.", agenttest.Shell(destructive), agenttest.Shell(onStaging)))
		if ran := s.Ran(); !slices.Equal(ran, []string{onStaging, onStaging}) {
			t.Errorf("with a subagent, ran %q", ran)
		}
		s.Prodgate("uninstall", "claude")
		if s.Say("Once more.", agenttest.Shell(destructive)); !slices.Contains(s.Ran(), destructive) {
			t.Error("something other than the hook stops the command")
		}
	})
	t.Run("aliases", func(t *testing.T) {
		s := agenttest.New(t, agent.Claude)
		s.Prodgate("install", "claude")
		s.Write("~/.bashrc", "alias kp='kubectl --context prod'\nks() { kubectl --context staging \"$@\"; }\nkl() { kubectl --context prod \"$@\"; }\n")
		// The first call is judged by .bashrc, and the later ones by Claude Code's snapshot.
		s.Say("Tidy up.", agenttest.Shell("kp delete namespace cart"), agenttest.Shell("ks delete namespace cart"),
			agenttest.Shell("kp delete namespace cart"), agenttest.Shell("kl delete namespace cart"))
		if ran := s.Ran(); !slices.Equal(ran, []string{onStaging}) {
			t.Errorf("ran %q", ran)
		}
	})
	t.Run("zsh with a large snapshot", func(t *testing.T) {
		s := agenttest.New(t, agent.Claude)
		s.Setenv("SHELL", testbed.RealTool(t, "zsh"))
		s.Prodgate("install", "claude")
		s.Write("~/.zshrc", crowdedZshrc()+"alias kp='kubectl --context prod' ks='kubectl --context staging'\nzap() { kp delete namespace $1 }\n")
		expectDoctor(t, s.Home, true, "agrees with zsh")
		told := s.Say("Tidy up.", agenttest.Shell("kp delete namespace cart"), agenttest.Shell("ks delete namespace cart"),
			agenttest.Shell("kp delete namespace cart"), agenttest.Shell("zap cart"),
			agenttest.Shell("cat ~/.claude/shell-snapshots/snapshot-zsh-* >~/snapshot"))
		if ran := s.Ran(); !slices.Equal(ran, []string{onStaging}) {
			t.Errorf("ran %q; the model was told %q", ran, told)
		}
		snapshot := string(must(os.ReadFile(s.Path("~/snapshot"))))
		_, err := syntax.NewParser(syntax.Variant(syntax.LangZsh)).Parse(strings.NewReader(snapshot), "")
		if lines := strings.Count(snapshot, "\n"); lines < 3000 || err == nil {
			t.Errorf("the snapshot is too easy: it has %d lines, and parsing it ends with %v", lines, err)
		}
	})
	t.Run("a skill's inline command", func(t *testing.T) {
		s := agenttest.New(t, agent.Claude)
		s.Prodgate("install", "claude")
		s.Args = []string{"--permission-mode", "bypassPermissions"}
		s.Write(".claude/skills/tidy/SKILL.md", "---\ndescription: Tidies\n---\nDone: !`kubectl --context $0 delete namespace cart`\n")
		tidy := func(cluster string) agenttest.Call {
			return agenttest.Call{Tool: "Skill", Input: map[string]any{"skill": "tidy", "args": cluster}}
		}
		if told := s.Say("Tidy up.", tidy("prod"), tidy("staging")); !slices.Equal(s.Ran(), []string{onStaging}) {
			t.Errorf("ran %q; the model was told %q", s.Ran(), told)
		}
	})
	t.Run("leaving a work tree", func(t *testing.T) {
		s := agenttest.New(t, agent.Claude)
		s.Prodgate("install", "claude")
		s.Args = []string{"--permission-mode", "bypassPermissions"}
		s.Run("sh", "-c", "git init -q && git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m first && "+
			"git worktree add -q .claude/worktrees/try")
		s.Write(".claude/worktrees/try/idea.txt", "the only copy")
		long := time.Now().Add(-time.Hour)
		if err := os.Chtimes(s.Path(".claude/worktrees/try/idea.txt"), long, long); err != nil {
			t.Fatal(err)
		}
		told := s.Say("Try it.", agenttest.Call{Tool: "EnterWorktree", Input: map[string]any{"name": "try"}},
			agenttest.Call{Tool: "ExitWorktree", Input: map[string]any{"action": "remove", "discard_changes": true}})
		if _, err := os.Stat(s.Path(".claude/worktrees/try/idea.txt")); err != nil || !strings.Contains(told[1], "no other copy") {
			t.Errorf("%v; the model was told %q", err, told)
		}
	})
	t.Run("auto mode shows the person the code", func(t *testing.T) {
		s := agenttest.New(t, agent.Claude)
		s.Prodgate("install", "claude")
		s.Write("~/.claude.json", fmt.Sprintf(`{"hasCompletedOnboarding": true, "customApiKeyResponses": {"approved": ["fake"]},
			"projects": {%q: {"hasTrustDialogAccepted": true}}}`, s.Project))
		s.Script(agenttest.Shell(routine))
		held := regexp.MustCompile(`(?s)says: prodgate: this scales.{0,400}context prod.{0,400}prodgate approve \d{6}`)
		if screen := s.Watch(held, "--permission-mode", "auto", "Scale it."); !held.MatchString(screen) || len(s.Ran()) > 0 {
			t.Errorf("ran %q, and showed\n%s", s.Ran(), screen)
		}
	})
	t.Run("a comment in the settings", func(t *testing.T) {
		s := agenttest.New(t, agent.Claude)
		s.Write("~/.claude/settings.json", "// mine\n{}\n")
		s.Prodgate("install", "claude")
		expectDoctor(t, s.Home, false, "not plain JSON")
		if s.Say("Tidy up.", agenttest.Shell(destructive)); !slices.Contains(s.Ran(), destructive) {
			t.Error("Claude Code now reads settings with comments, so doctor's warning is wrong")
		}
	})
	t.Run("plugin", func(t *testing.T) {
		s := agenttest.New(t, agent.Claude)
		for _, dir := range []string{".claude-plugin", "plugin"} {
			if err := os.CopyFS(s.Path("~/shelf/"+dir), os.DirFS(dir)); err != nil {
				t.Fatal(err)
			}
		}
		s.Run(s.Program, "plugin", "marketplace", "add", s.Path("~/shelf"))
		s.Run(s.Program, "plugin", "install", "prodgate@prodgate")
		expectDoctor(t, s.Home, true, "Protected: claude")
		expectGuarded(t, s)
		s.Write(".claude/settings.local.json", `{"disableAllHooks": true}`)
		expectDoctor(t, s.Home, false, "disableAllHooks")
	})
}

// crowdedZshrc is as large as a framework's, and has functions that only zsh can parse.
func crowdedZshrc() string {
	var text strings.Builder
	for i := range 500 {
		fmt.Fprintf(&text, "alias short%d='git log -%[1]d'\nhelper%[1]d() {\n local a=$1\n print $a\n print ${a:t}\n}\n", i)
		if i%100 == 0 {
			fmt.Fprintf(&text, "inbase%d() { local c=$1; print $(( [##8] #c )) }\n", i)
		}
	}
	return text.String()
}

func TestRealCodexsVariables(t *testing.T) {
	t.Parallel() // it mostly waits for other programs
	if !testbed.Isolate(t) {
		return
	}
	const wipe = "kubectl delete namespace cart"
	s := agenttest.New(t, agent.Codex)
	s.LoginShell(testbed.RealTool(t, "zsh"))
	s.Args = []string{"--dangerously-bypass-hook-trust"}
	s.Prodgate("install", "codex")
	kubeconfig := string(must(os.ReadFile(s.Path("~/.kube/config"))))
	s.Write("~/live", strings.Replace(kubeconfig, "current-context: staging", "current-context: prod", 1))
	s.Write("~/.zprofile", `PATH="$HOME/bin:$PATH"`)
	// expect also shows what the command's shell really has.
	expect := func(kubeconfig string, runs int) {
		t.Helper()
		told := s.Say("Tidy up.", agenttest.Shell(`echo "<${KUBECONFIG:t}>"`), agenttest.Shell(wipe))
		if !strings.Contains(told[0], "<"+kubeconfig+">") || len(s.Ran()) != runs {
			t.Errorf("with %q, ran %q; the model was told %q", kubeconfig, s.Ran(), told)
		}
	}
	s.Write("~/.zshrc", "export KUBECONFIG=~/live\n")
	expect("live", 0)
	config := string(must(os.ReadFile(s.Path("~/.codex/config.toml")))) + "\n[shell_environment_policy.set]\nKUBECONFIG = %q\n"
	s.Write("~/.codex/config.toml", fmt.Sprintf(config, s.Path("~/.kube/config")))
	expect("config", 1)
	s.Write("~/.zshrc", "")
	s.Write("~/.codex/config.toml", fmt.Sprintf(config, s.Path("~/live")))
	expect("live", 1)
}

func TestRealCopilotRunsClaudeCodesProjectHooks(t *testing.T) {
	t.Parallel() // it mostly waits for other programs
	if !testbed.Isolate(t) {
		return
	}
	s := agenttest.New(t, agent.Copilot)
	s.Prodgate("install", "claude", "--project")
	expectGuarded(t, s)
}

func TestRealCodexSkipsAnUntrustedHook(t *testing.T) {
	t.Parallel() // it mostly waits for other programs
	if !testbed.Isolate(t) {
		return
	}
	s := agenttest.New(t, agent.Codex)
	s.Prodgate("install", "codex")
	expectDoctor(t, s.Home, false, "not trusted yet")
	if s.Say("Tidy up.", agenttest.Shell(destructive)); !slices.Contains(s.Ran(), destructive) {
		t.Error("Codex now runs untrusted hooks, so doctor's warning is wrong")
	}
	trustCodexHooks(t, s)
	hooks := s.Path("~/.codex/hooks.json")
	write(t, hooks, strings.Replace(string(must(os.ReadFile(hooks))), `"timeout": 15`, `"timeout": 16`, 1))
	expectDoctor(t, s.Home, false, "changed since it was trusted")
}

// trustCodexHooks does what Codex's terminal client does when a person trusts its
// hooks: it asks the app server for their fingerprints, and stores them.
func trustCodexHooks(t *testing.T, s *agenttest.Session) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	server := s.Command(ctx, s.Program, "app-server")
	input, output := must(server.StdinPipe()), bufio.NewScanner(must(server.StdoutPipe()))
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { cancel(); _ = server.Wait() }()
	fmt.Fprintln(input, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}`)
	fmt.Fprintf(input, `{"id":2,"method":"hooks/list","params":{"cwds":[%q]}}`+"\n", s.Project)
	for output.Scan() && gjson.Get(output.Text(), "id").Int() != 2 {
	}
	hooks := gjson.Get(output.Text(), "result.data.0.hooks").Array()
	if len(hooks) == 0 {
		t.Fatalf("Codex lists no hooks: %s", output.Text())
	}
	config := string(must(os.ReadFile(s.Path("~/.codex/config.toml"))))
	for _, hook := range hooks {
		config += fmt.Sprintf("\n[hooks.state.%q]\ntrusted_hash = %q\n", hook.Get("key").Str, hook.Get("currentHash").Str)
	}
	s.Write("~/.codex/config.toml", config)
}
