package local

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"prodgate/classifier/agentdir"
	"prodgate/envdetect/view"
)

// A registration is a file in which an agent's hooks are set or switched off.
type registration struct {
	extension string
	// shared marks the user's or the machine's, as opposed to a project's.
	shared bool
}

// registrationAt returns the kind of settings file that an absolute path is, or nil.
func (d *Disk) registrationAt(path string) *registration {
	for _, name := range d.usualNames(path) {
		if role, shared := agentdir.At(d.inv.View.Original(), name); role == agentdir.Settings {
			return &registration{strings.ToLower(filepath.Ext(name)), shared}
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
		return true, []string{"it is not plain " + strings.ToUpper(r.extension[1:]) + ", so what changes cannot be told"}
	}
	// Clearing all of the user's settings is never routine, whatever they hold now.
	return r.shared && len(updated) == 0 || !reflect.DeepEqual(hookSettings(old), hookSettings(updated)), nil
}

func (r *registration) parse(text string) (settings map[string]any, err error) {
	switch {
	case strings.TrimSpace(text) == "":
	case r.extension == ".toml":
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
		table, isTable := value.(map[string]any)
		// Some agents switch a plugin off by listing it.
		listsPlugins := strings.Contains(strings.ToLower(key), "plugin") || key == "extensions"
		if bearsOnGate(key) || !isTable && listsPlugins && strings.Contains(fmt.Sprint(value), "prodgate") {
			found[key] = value
		} else if inner := hookSettings(table); len(inner) > 0 {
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
		d.Keep(d.followed(path))
	}
}
