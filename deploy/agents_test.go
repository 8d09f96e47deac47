package deploy_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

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

func TestRealCopilotRunsClaudeCodesProjectHooks(t *testing.T) {
	if !testbed.Isolate(t) {
		return
	}
	s := agenttest.New(t, agent.Copilot)
	s.Prodgate("install", "claude", "--project")
	expectGuarded(t, s)
}

func TestRealCodexSkipsAnUntrustedHook(t *testing.T) {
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
