package agentdir

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"prodgate/envdetect/view"
)

func TestRoles(t *testing.T) {
	v := view.New(nil, "/w", []string{"HOME=/h", "CODEX_HOME=/elsewhere", "XDG_CONFIG_HOME=/cfg"})
	type answer struct {
		role   Role
		shared bool
	}
	for want, files := range map[answer][]string{
		{Settings, true}: {
			"/h/.claude/settings.json", "/h/.Claude/Settings.json", "/elsewhere/config.toml", "/private/etc/codex/requirements.toml",
			`C:\Program Files\ClaudeCode\managed-settings.d\a.json`, "/h/.pi/agent/settings.json", "/h/.copilot/config.json",
		},
		{Settings, false}:  {"/w/.claude/worktrees/a/.claude/settings.local.json", "/w/.github/hooks/a.json", "/w/.qwen/settings.json"},
		{Plugin, true}:     {"/cfg/kilo/plugins/prodgate.js", "/h/.claude/plugins/cache/prodgate/1/hooks/hooks.json", "/etc/opencode/prodgate.js"},
		{Transcript, true}: {"/h/.claude/projects/w/talk.jsonl", "/elsewhere/sessions/2031/a.jsonl"},
		{None, false}: {
			"/w/settings.json", "/w/.claude/worktrees/a/settings.json", "/h/.claude/projects/w/memory/prodgate.md", "/w/.github/labels.json",
			"/h/.claude/plugins/cache/other/a.json", "/w/my.claude/settings.json",
		},
	} {
		for _, file := range files {
			if role, shared := At(v, file); (answer{role, shared}) != want {
				t.Errorf("%s: got %v and %v, want %v", file, role, shared, want)
			}
		}
	}
}

func TestExisting(t *testing.T) {
	home := t.TempDir()
	want := []string{filepath.Join(home, ".claude", "settings.json"), filepath.Join(home, "shop", ".cline", "plugins", "prodgate.js")}
	for _, file := range append([]string{filepath.Join(home, ".claude", "notes.json")}, want...) {
		if os.MkdirAll(filepath.Dir(file), 0o700) != nil || os.WriteFile(file, nil, 0o600) != nil {
			t.Fatal("cannot write", file)
		}
	}
	if got := Existing(view.New(nil, home, []string{"HOME=" + home}), filepath.Join(home, "shop")); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
