package local

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"prodgate/envdetect/view"
)

// A registration is a file in which an agent's hooks are set or switched off.
type registration struct {
	// folder ends the file's folder, be that in the home folder, a project or /etc.
	folder string
	// name may hold wildcards.
	name string
	// moved is the variable that moves the user's own folder elsewhere.
	moved string
	// shared marks the user's or the machine's, as opposed to a project's.
	shared bool
}

var registrations = []registration{
	{folder: ".claude", name: "settings.json", moved: "CLAUDE_CONFIG_DIR"},
	{folder: ".claude", name: "settings.local.json"},
	{folder: ".claude/plugins", name: "installed_plugins.json"},
	{folder: "claude-code", name: "managed-settings.json"},
	{folder: "ClaudeCode", name: "managed-settings.json"},
	{folder: "managed-settings.d", name: "*.json"},
	{folder: ".codex", name: "hooks.json", moved: "CODEX_HOME"},
	{folder: ".codex", name: "config.toml", moved: "CODEX_HOME"},
	{folder: "etc/codex", name: "*.toml"},
	{folder: "etc/codex", name: "hooks.json"},
	{folder: ".gemini", name: "settings.json"},
	{folder: "gemini-cli", name: "settings.json"},
	{folder: ".copilot/hooks", name: "*.json"},
	{folder: ".copilot", name: "settings.json", moved: "COPILOT_HOME"},
	{folder: ".github/hooks", name: "*.json"},
	{folder: ".github/copilot", name: "settings*.json"},
	{folder: "policy.d", name: "prodgate.json"},
	{folder: "Application Support/Cursor", name: "hooks.json"},
	{folder: "GeminiCli", name: "settings.json"},
	{folder: ".cursor", name: "hooks.json"},
	{folder: "etc/cursor", name: "hooks.json"},
}

// registrationAt returns the kind of settings file that an absolute path is, or nil.
func (d *Disk) registrationAt(path string) *registration {
	if extension := filepath.Ext(path); extension != ".json" && extension != ".toml" {
		return nil
	}
	start, dir := d.inv.View.Original(), filepath.Dir(path)
	for _, file := range registrations {
		if named, _ := filepath.Match(file.name, filepath.Base(path)); !named {
			continue
		}
		moved := file.moved != "" && dir == filepath.Clean(start.Getenv(file.moved))
		if moved || strings.HasSuffix(filepath.ToSlash(dir), "/"+file.folder) {
			file.shared = moved || dir == start.Home(file.folder) || file.folder[0] != '.'
			return &file
		}
	}
	return nil
}

// changedBy reports whether going from one text to another may change which hooks
// run, or how. Where that cannot be told, doubts say why.
func (r *registration) changedBy(before, after string) (changed bool, doubts []string) {
	if !view.Known(before + after) {
		return true, []string{"its new text cannot be worked out"}
	}
	old, oldErr := r.parse(before)
	updated, err := r.parse(after)
	if oldErr != nil || err != nil {
		return true, []string{"it is not plain " + strings.ToUpper(filepath.Ext(r.name)[1:]) + ", so what changes cannot be told"}
	}
	// Clearing all of the user's settings is never routine, whatever they hold now.
	return r.shared && len(updated) == 0 || !reflect.DeepEqual(hookSettings(old), hookSettings(updated)), nil
}

func (r *registration) parse(text string) (settings map[string]any, err error) {
	switch {
	case strings.TrimSpace(text) == "":
	case filepath.Ext(r.name) == ".toml":
		err = toml.Unmarshal([]byte(text), &settings)
	default:
		err = json.Unmarshal([]byte(text), &settings)
	}
	return settings, err
}

// hookSettings returns the settings, at any depth, that bear on hooks or on prodgate.
func hookSettings(settings map[string]any) map[string]any {
	found := map[string]any{}
	for key, value := range settings {
		if table, ok := value.(map[string]any); bearsOnGate(key) {
			found[key] = value
		} else if inner := hookSettings(table); ok && len(inner) > 0 {
			found[key] = inner
		}
	}
	return found
}

func bearsOnGate(key string) bool {
	lower := strings.ToLower(key)
	return strings.Contains(strings.ReplaceAll(lower, "webhook", ""), "hooks") || strings.Contains(lower, "prodgate") ||
		slices.Contains([]string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "CLAUDE_CODE_SIMPLE"}, key)
}

// Replace judges an agent's own tool replacing a stretch of a file's text.
func (d *Disk) Replace(name, old, replacement string) {
	path := d.inv.View.Abs(name)
	if d.registrationAt(path) == nil {
		d.Edit(path, view.Unknown) // nothing else is judged by its text, so it need not be read
		return
	}
	text := d.Text(path)
	switch {
	case strings.Contains(text, old):
		d.Edit(path, strings.ReplaceAll(text, old, replacement))
	case bearsOnGate(old) || bearsOnGate(replacement) || !view.Known(replacement):
		d.Edit(path, view.Unknown) // the agent's tool may match more loosely
	default:
		d.Keep(path)
	}
}
