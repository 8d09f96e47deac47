package deploy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"prodgate/server/agent"
	"prodgate/server/agent/settings"
)

const (
	// managedPlugin is how a managed configuration names the file beside it.
	managedPlugin = "./prodgate.js"
	// hookConstant starts the line of the plugin that names the hook.
	hookConstant = "\nconst hook = "
)

// A plugin is a script that runs the hook, for an agent that has no command hooks.
type plugin struct{ Agent }

func (p plugin) render(hook string) []byte {
	quoted, _ := json.Marshal(hook) // a string always encodes
	return []byte(strings.Replace(p.Plugin(), hookConstant+`"`+hookName+`"`, hookConstant+string(quoted), 1))
}

// pluginHook returns the hook that a script runs, if the script is prodgate's.
func pluginHook(script []byte) (hook string, ok bool) {
	_, rest, _ := bytes.Cut(script, []byte(hookConstant))
	err := json.NewDecoder(bytes.NewReader(rest)).Decode(&hook)
	return hook, err == nil && isHook(hook)
}

func (p plugin) open(m Machine, scope Scope) (*edit, error) {
	e, err := m.open(p.Settings(m, scope), scope)
	if err != nil || e.Before == nil {
		return e, err
	}
	if _, ours := pluginHook(e.Before); !ours {
		return nil, fmt.Errorf("%s is not prodgate's plugin, so it is left untouched; move it away and run this again", e.Path)
	}
	return e, nil
}

func (p plugin) install(m Machine, scope Scope) ([]Change, error) {
	e, err := p.open(m, scope)
	if err != nil {
		return nil, err
	}
	if e.Before == nil {
		e.begin()
	}
	all := e.installed(p.render(m.Hook))
	if scope != settings.Managed {
		return all, nil
	}
	// The managed folder has no plugins folder: its configuration must name the file.
	config, err := m.openJSON(m.File(p.Layout, scope, p.Hooks.ManagedList), scope)
	if err != nil {
		return nil, err
	}
	list, err := config.container(config.document.Root(), "plugin", []any{})
	if err != nil {
		return nil, err
	}
	if list.Find(managedPlugin) < 0 {
		list.Add("", managedPlugin)
	}
	return append(all, config.installed(config.document.Bytes())...), nil
}

func (p plugin) uninstall(m Machine, scope Scope) ([]Change, error) {
	e, err := p.open(m, scope)
	if err != nil {
		return nil, err
	}
	if scope != settings.Managed {
		return e.uninstalled(), nil
	}
	config, err := m.openJSON(m.File(p.Layout, scope, p.Hooks.ManagedList), scope)
	if err != nil {
		return nil, err
	}
	root := config.document.Root()
	list, ok := root.Get("plugin")
	if !ok || list.Find(managedPlugin) < 0 {
		return e.uninstalled(), nil
	}
	list.Remove(list.Find(managedPlugin))
	config.prune(root, root.Index("plugin"))
	return append(config.uninstalled(), e.uninstalled()...), nil
}

func (p plugin) find(_ Machine, _ string, script []byte) ([]settings.Registration, error) {
	hook, ours := pluginHook(script)
	if !ours {
		return nil, nil
	}
	return []settings.Registration{{
		Event: agent.PluginEvent, Program: hook, Args: []string{string(p.Name), agent.PluginEvent},
		FailsClosed: true, Outdated: !bytes.Equal(script, p.render(hook)),
	}}, nil
}
