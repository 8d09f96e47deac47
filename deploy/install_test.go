package deploy_test

import (
	"errors"
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"prodgate/classifier/agentdir"
	"prodgate/deploy"
	"prodgate/envdetect/view"
	"prodgate/server/agent/settings"
)

var update = flag.Bool("update", false, "rewrite the plugin's hooks and the managed examples")

// machine returns a machine that lies wholly in top, but for its state.
func machine(t *testing.T, goos, hook string) (m deploy.Machine, top string) {
	top = t.TempDir()
	write(t, filepath.Join(top, "project", ".git", "HEAD"), "")
	environ := []string{"HOME=" + top, "XDG_STATE_HOME=" + t.TempDir()}
	v := view.New(view.NewCache(), filepath.Join(top, "project"), environ)
	return deploy.Machine{Machine: settings.Machine{View: v, OS: goos, Hook: hook, Root: top}}, top
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func apply(t *testing.T, changes []deploy.Change) {
	t.Helper()
	for _, change := range changes {
		if err := change.Apply(); err != nil {
			t.Fatal(err)
		}
	}
}

// tree returns the content of each file below top and, with folders, their names too.
func tree(t *testing.T, top string, folders bool) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(top), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = string(must(os.ReadFile(filepath.Join(top, path))))
		} else if folders {
			files[path] = "a folder"
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestUninstallLeavesEverythingAsItWas(t *testing.T) {
	const absent, other = "absent", `{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo prodgate-hook"}]}`
	inUse := []string{
		absent,
		`{"model":"x"}`,
		"\uFEFF{\r\n\t// mine\r\n\t\"theme\": \"dark\", // really\r\n}\r\n",
		"{\n    \"version\": 1,\n    \"hooks\": {\n        \"PreToolUse\": [\n            " + other + "\n        ],\n        \"Stop\": []\n    },\n    \"z\": 1\n}",
	}
	// Only a receipt tells these from what install adds, and managed settings get none.
	empty := []string{
		"", "\n", "\uFEFF", "// later\r\n", `{"hooks": {"Stop": [{"command": "a"}]}}`, "{}\n", "{\n}", `{"hooks": { }}`,
		`{"version": 1, "hooks": {"PreToolUse": [], "preToolUse": [], "BeforeTool": []}}`,
	}
	for _, a := range deploy.Agents() {
		for _, scope := range settings.Scopes {
			originals := inUse
			if a.Hooks.Plugin != "" {
				originals = inUse[:1]
			} else if scope != settings.Managed {
				originals = append(empty, inUse...)
			}
			for _, original := range originals {
				m, top := machine(t, "linux", "/opt/Ann's tools/prodgate-hook")
				if a.Settings(m, scope) == "" {
					if _, err := a.Install(m, scope); err == nil {
						t.Errorf("%s has no %s scope, and install does not say so", a.Name, scope)
					}
					continue
				} else if original != absent {
					write(t, a.Settings(m, scope), original)
				}
				before := tree(t, top, scope != settings.Managed)
				apply(t, must(a.Install(m, scope)))
				if again := must(a.Install(m, scope)); len(again) > 0 {
					t.Errorf("%s, %s, %q: a second install changes\n%s", a.Name, scope, original, again[len(again)-1].Diff())
				}
				m.Hook = "/moved/prodgate-hook"
				apply(t, must(a.Install(m, scope)))
				found, errs := a.Registrations(m)
				if len(errs) > 0 || len(found) == 0 || len(found) > 1 && a.Name != "cursor" || found[0].Program != m.Hook || found[0].Scope != scope {
					t.Errorf("%s, %s, %q: found %+v, %v", a.Name, scope, original, found, errs)
				}
				if role, _ := agentdir.At(m.View, a.Settings(m, scope)); role == agentdir.None {
					t.Errorf("%s, %s: a change to %s would not ask", a.Name, scope, a.Settings(m, scope))
				}
				apply(t, must(a.Uninstall(m, scope)))
				if after := tree(t, top, scope != settings.Managed); !maps.Equal(before, after) {
					t.Errorf("%s, %s\n was %q\nis now %q", a.Name, scope, before, after)
				}
			}
		}
	}
}

func TestLaterEditsAndSharedGroupsSurvive(t *testing.T) {
	m, _ := machine(t, "linux", "/bin/prodgate-hook")
	claude := must(deploy.Named("claude"))
	path := claude.Settings(m, settings.User)
	write(t, path, `{"hooks":{"PreToolUse":[{"hooks":[{"command":"$HOME/go/bin/prodgate-hook"},{"command":"lint"}]}]}}`)
	apply(t, must(claude.Install(m, settings.User)))
	write(t, path, `{"later":true,`+string(must(os.ReadFile(path))[1:]))
	apply(t, must(claude.Uninstall(m, settings.User)))
	if got, want := string(must(os.ReadFile(path))), `{"later":true,"hooks":{"PreToolUse":[{"hooks":[{"command":"lint"}]}]}}`; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestAFileKeepsItsModeAndItsLink(t *testing.T) {
	m, top := machine(t, "linux", "/bin/prodgate-hook")
	claude, dotfile := must(deploy.Named("claude")), filepath.Join(top, ".claude", "dotfile")
	write(t, dotfile, "{}")
	if err := errors.Join(os.Chmod(dotfile, 0o440), os.Symlink("dotfile", claude.Settings(m, settings.User))); err != nil {
		t.Fatal(err)
	}
	for _, plan := range []func(deploy.Machine, deploy.Scope) ([]deploy.Change, error){claude.Install, claude.Uninstall} {
		apply(t, must(plan(m, settings.User)))
		if link, _ := os.Readlink(claude.Settings(m, settings.User)); link != "dotfile" || must(os.Stat(dotfile)).Mode() != 0o440 {
			t.Errorf("the link is %q, and the mode %v", link, must(os.Stat(dotfile)).Mode())
		}
	}
}

func TestAManagedHookMustBeOpenToEveryone(t *testing.T) {
	hook := filepath.Join(t.TempDir(), "prodgate-hook")
	if err := os.WriteFile(hook, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	m := deploy.Machine{Machine: settings.Machine{OS: "linux", Hook: hook}}
	if own, managed := m.CheckHook(settings.User), m.CheckHook(settings.Managed); own != nil || managed == nil {
		t.Errorf("got %v for the user, and %v for the machine", own, managed)
	}
}

func TestWindows(t *testing.T) {
	const hook = `C:\Users\Ann O'Neil\go\bin\prodgate-hook.exe`
	const line = `& 'C:/Users/Ann O''Neil/go/bin/prodgate-hook.exe' `
	for name, want := range map[string]struct{ file, member, value string }{
		"claude":   {`C:\Program Files\ClaudeCode\managed-settings.json`, "hooks.PreToolUse.0.hooks.0.command", hook},
		"codex":    {`C:\ProgramData\OpenAI\Codex\hooks.json`, "hooks.PreToolUse.0.hooks.0.command", line + "codex PreToolUse"},
		"gemini":   {`C:\ProgramData\gemini-cli\settings.json`, "hooks.BeforeTool.0.hooks.0.command", line + "gemini BeforeTool"},
		"copilot":  {`C:\ProgramData\GitHub\Copilot\policy.d\prodgate.json`, "hooks.preToolUse.0.exec", hook},
		"cursor":   {`C:\ProgramData\Cursor\hooks.json`, "hooks.beforeShellExecution.0.command", line + "cursor beforeShellExecution"},
		"opencode": {`C:\ProgramData\opencode\prodgate.js`, "", ""},
	} {
		m, _ := machine(t, "windows", hook)
		m.Root = ""
		a := must(deploy.Named(name))
		if change := must(a.Install(m, settings.Managed))[0]; change.Path != want.file || gjson.GetBytes(change.After, want.member).Str != want.value {
			t.Errorf("%s: %s", name, change.Diff())
		}
		apply(t, must(a.Install(m, settings.User)))
		if found, _ := a.Registrations(m); len(found) == 0 || strings.ReplaceAll(found[0].Program, "/", `\`) != hook {
			t.Errorf("%s: found %+v", name, found)
		}
	}
}

// The files that are handed out must be what install writes.
func TestShippedSettingsAreCurrent(t *testing.T) {
	m, top := machine(t, "linux", "/usr/bin/prodgate-hook")
	for _, a := range deploy.Agents() {
		if a.Hooks.Plugin == "" {
			apply(t, must(a.Install(m, settings.Managed)))
		}
	}
	shipped := map[string]string{}
	for path, text := range tree(t, filepath.Join(top, "etc"), false) {
		shipped[filepath.Join("managed", path)] = text
	}
	m, _ = machine(t, "linux", "prodgate-hook")
	shipped["plugin/hooks/hooks.json"] = string(must(must(deploy.Named("claude")).Install(m, settings.Managed))[0].After)
	for path, want := range shipped {
		if *update {
			write(t, path, want)
		} else if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s is out of date: go test ./deploy -run Shipped -update", path)
		}
	}
}
