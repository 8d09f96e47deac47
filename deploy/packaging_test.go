package deploy_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"prodgate/classifier/testbed"
	"prodgate/deploy/agenttest"
	"prodgate/server/agent"
)

func run(t *testing.T, dir string, environ []string, program string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testbed.RealTool(t, program), args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), environ...)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
}

// repository returns the checkout, which packaging needs to be under git.
func repository(t *testing.T) string {
	checkout := agenttest.Checkout(t)
	if _, err := os.Stat(filepath.Join(checkout, ".git")); err != nil {
		t.Skip("the source is not a git repository")
	}
	return checkout
}

// decision runs a hook on Claude Code's event for a command, and returns its answer.
func decision(t *testing.T, h *agenttest.Home, hook, command string) string {
	event := `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"` + command + `"}}`
	output, err := h.Try(event, hook, string(agent.Claude), "PreToolUse")
	if err != nil {
		t.Errorf("%v: %s", err, output)
	}
	return gjson.Get(output, "hookSpecificOutput.permissionDecision").Str
}

// expectUsable tries the programs in a folder as a new user would, outside the checkout.
func expectUsable(t *testing.T, h *agenttest.Home, dir string) {
	t.Helper()
	h.Setenv("PATH", dir+":/usr/bin:/bin")
	h.Run(filepath.Join(dir, "prodgate"), "install", "claude")
	expectDoctor(t, h, true, "Protected: claude")
	hook := gjson.GetBytes(must(os.ReadFile(h.Path("~/.claude/settings.json"))), "hooks.PreToolUse.0.hooks.0.command").Str
	if got := decision(t, h, hook, destructive); filepath.Dir(hook) != dir || got != "deny" {
		t.Errorf("%s answers %q", hook, got)
	}
}

func TestRelease(t *testing.T) {
	if !testbed.Isolate(t) {
		return
	}
	var config map[string]any
	if err := yaml.Unmarshal(must(os.ReadFile("goreleaser.yaml")), &config); err != nil {
		t.Fatal(err)
	}
	// Another target, or -trimpath, would compile every dependency again.
	for _, build := range config["builds"].([]any) {
		build := build.(map[string]any)
		build["goos"], build["goarch"], build["flags"] = []string{runtime.GOOS}, []string{runtime.GOARCH}, nil
	}
	dist, file := t.TempDir(), filepath.Join(t.TempDir(), "goreleaser.yaml")
	config["dist"] = dist
	write(t, file, string(must(yaml.Marshal(config))))
	run(t, repository(t), nil, "goreleaser", "release", "--snapshot", "--config", file)

	t.Run("deb", func(t *testing.T) {
		h := agenttest.NewHome(t)
		run(t, h.Home, nil, "dpkg-deb", "--extract", must(filepath.Glob(filepath.Join(dist, "*.deb")))[0], "root")
		expectUsable(t, h, h.Path("~/root/usr/bin"))
		if version := h.Run(h.Path("~/root/usr/bin/prodgate"), "version"); !strings.Contains(version, "SNAPSHOT") {
			t.Errorf("the release does not know its version: %s", version)
		}
		for _, path := range []string{"README.md", "docs/map.md", "deploy/map.schema.json"} {
			if _, err := os.Stat(h.Path("~/root/usr/share/doc/prodgate/" + path)); err != nil {
				t.Error(err)
			}
		}
		// The unit names /usr/bin/prodgate, which systemd wants to find.
		unit := h.Path("~/root/usr/lib/systemd/user/prodgate.service")
		write(t, unit, strings.Replace(string(must(os.ReadFile(unit))), "/usr/bin/prodgate", `"`+h.Path("~/root/usr/bin/prodgate")+`"`, 1))
		verifyUnit(t, unit)
	})
	t.Run("archive", func(t *testing.T) {
		h := agenttest.NewHome(t)
		run(t, h.Bin, nil, "tar", "-xzf", must(filepath.Glob(filepath.Join(dist, "*.tar.gz")))[0])
		expectUsable(t, h, h.Bin)
		for _, path := range []string{
			"docs/agents.md", "deploy/map.schema.json", "deploy/.claude-plugin/marketplace.json",
			"deploy/plugin/.claude-plugin/plugin.json", "deploy/plugin/hooks/hooks.json",
		} {
			if _, err := os.Stat(filepath.Join(h.Bin, path)); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestGoInstallFromAClone(t *testing.T) {
	if !testbed.Isolate(t) {
		return
	}
	h, clone := agenttest.NewHome(t), t.TempDir()
	run(t, clone, nil, "git", "clone", "--quiet", "--depth=1", "file://"+repository(t), ".")
	run(t, clone, []string{"GOBIN=" + h.Bin}, "go", "install", "./cmd/...")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	expectUsable(t, h, h.Bin)
}

func TestUpgradeUnderLoad(t *testing.T) {
	if !testbed.Isolate(t) {
		return
	}
	h := agenttest.NewHome(t)
	agenttest.Build(t, h.Bin)
	next, hook := h.Path("~/next"), filepath.Join(h.Bin, "prodgate-hook")
	run(t, agenttest.Checkout(t), nil, "go", "build", "-ldflags=-s -w -X prodgate/server.version=next", "-o", next+"/", "./cmd/...")
	daemon := func() string { return gjson.Get(h.Prodgate("daemon", "status", "--json"), "version").Str }
	if got := decision(t, h, hook, destructive); got != "deny" || daemon() == "next" {
		t.Fatalf("before the upgrade, build %s answers %q", daemon(), got)
	}

	var callers sync.WaitGroup
	underWay := make(chan struct{}, 4)
	for range cap(underWay) {
		callers.Go(func() {
			for i := range 25 {
				if got := decision(t, h, hook, destructive); got != "deny" {
					t.Errorf("during the upgrade, the answer was %q", got)
				}
				if i == 3 {
					underWay <- struct{}{}
				}
			}
		})
	}
	<-underWay
	for _, name := range []string{"prodgate-hook", "prodgate"} {
		if err := os.Rename(filepath.Join(next, name), filepath.Join(h.Bin, name)); err != nil {
			t.Error(err)
		}
	}
	callers.Wait()
	if got := decision(t, h, hook, onStaging); got != "" || daemon() != "next" {
		t.Errorf("after the upgrade, build %s answers %q", daemon(), got)
	}
}
