package deploy_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"prodgate/classifier/testbed"
	"prodgate/deploy/agenttest"
)

// expectAnswers sends Claude Code's events to a hook that argv starts.
func expectAnswers(t *testing.T, h *agenttest.Home, want map[[2]string]string, argv ...string) {
	t.Helper()
	for call, decision := range want {
		event := must(json.Marshal(map[string]any{"tool_name": call[0], "tool_input": map[string]string{"command": call[1]}}))
		output, err := h.Try(string(event), argv[0], append(argv[1:], "claude", "PreToolUse")...)
		if got := gjson.Get(output, "hookSpecificOutput.permissionDecision").Str; err != nil || got != decision {
			t.Errorf("%s: got %q (%v), want %q\n%s", call, got, err, decision, output)
		}
	}
}

func expectLines(t *testing.T, output string, starts ...string) {
	t.Helper()
	for _, start := range starts {
		if !strings.Contains(" "+strings.Join(strings.Fields(output), " "), " "+start) {
			t.Errorf("no line starts with %q in\n%s", start, output)
		}
	}
}

// This wine has no Unix sockets, so every call is answered by the stand-in, and the daemon is not tried.
func TestWindowsBuildUnderWine(t *testing.T) {
	t.Parallel() // it mostly waits for other programs
	if !testbed.Isolate(t) {
		return
	}
	wine, server := testbed.RealTool(t, "wine64"), testbed.RealTool(t, "wineserver")
	h := agenttest.NewHome(t)
	agenttest.Compile(t, h.Bin, []string{"GOOS=windows", "GOARCH=amd64"}, "./cmd/...")
	h.Setenv("WINEDEBUG", "-all")
	h.Setenv("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=")
	h.Setenv("PRODGATE_SOCKET", "")
	h.Setenv("SHELL", "")
	t.Cleanup(func() { _, _ = h.Try("", server, "--kill") }) // it ends only this home's
	h.Write("~/.wine/.keep", "")
	h.Run(server, "--persistent")
	h.Run(wine, "wineboot", "--init")
	// Go takes its random numbers from a library that this wine lacks.
	h.Write("~/forward.def", "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
	run(t, h.Path("~/.wine/drive_c/windows/system32"), nil,
		"x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", "bcryptprimitives.dll", h.Path("~/forward.def"))

	profile := filepath.Dir(must(filepath.Glob(h.Path("~/.wine/drive_c/users/*/AppData")))[0])
	if err := os.CopyFS(filepath.Join(profile, ".kube"), os.DirFS(h.Path("~/.kube"))); err != nil {
		t.Fatal(err)
	}
	program, hook := filepath.Join(h.Bin, "prodgate.exe"), filepath.Join(h.Bin, "prodgate-hook.exe")
	h.Run(wine, program, "install", "claude")
	settings := filepath.Join(profile, ".claude", "settings.json")
	registered := gjson.GetBytes(must(os.ReadFile(settings)), "hooks.PreToolUse.0.hooks.0.command").Str
	if !strings.HasSuffix(registered, `\bin\prodgate-hook.exe`) {
		t.Errorf("it registered %q", registered)
	}
	expectLines(t, h.Run(wine, program, "doctor"), "ok claude", "ok tunnel", "ok files", "ok backups", "Protected: claude")
	expectAnswers(t, h, map[[2]string]string{
		{"Bash", destructive}: "deny", {"Bash", onStaging}: "", {"PowerShell", destructive}: "deny", {"PowerShell", "Get-ChildItem"}: "",
	}, wine, hook)
	h.Run(wine, program, "uninstall")
	if _, err := os.Stat(settings); err == nil {
		t.Error("uninstalling left the settings behind")
	}
}

func TestArm64BuildUnderQemu(t *testing.T) {
	t.Parallel() // it mostly waits for other programs
	if !testbed.Isolate(t) {
		return
	}
	qemu, h := testbed.RealTool(t, "qemu-aarch64"), agenttest.NewHome(t)
	// The kernel cannot start an arm64 program, so prodgate finds a script beside it in place of the hook. The
	// real hook lies by itself, where it can start nothing: only the daemon that this test starts can answer.
	program, hook := h.Path("~/arm/prodgate"), h.Path("~/arm/prodgate-hook")
	agenttest.Compile(t, h.Path("~/arm"), []string{"GOARCH=arm64"}, "./cmd/prodgate")
	agenttest.Compile(t, h.Path("~/alone"), []string{"GOARCH=arm64"}, "./cmd/prodgate-hook")
	h.Write("~/arm/prodgate-hook", "#!/bin/sh\nexec "+qemu+` "$HOME/alone/prodgate-hook" "$@"`)
	daemon := h.Command(t.Context(), qemu, program, "daemon", "run")
	if err := daemon.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = daemon.Wait() }) // the context has ended it by then
	h.Run(qemu, program, "install", "claude")
	h.Run("sh", "-c", `until [ -S "$PRODGATE_SOCKET" ]; do sleep 0.1; done`)

	expectAnswers(t, h, map[[2]string]string{{"Bash", destructive}: "deny", {"Bash", onStaging}: ""}, hook)
	report, _ := h.Try("", qemu, program, "doctor") // it cannot start its own tunnel either, and says so
	expectLines(t, report, "ok claude", "ok files", "ok backups", "problem tunnel cannot start")
}
