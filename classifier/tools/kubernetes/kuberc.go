package kubernetes

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// A kuberc holds a user's preferences. Its alpha version says "overrides" for
// "defaults" and "flags" for "options".
type kuberc struct{ Aliases, Defaults, Overrides []preference }

type preference struct {
	Name, Command  string
	Options, Flags []struct{ Name, Default string }
	PrependArgs    []string `yaml:"prependArgs"`
	AppendArgs     []string `yaml:"appendArgs"`
}

var kubercFormat = view.Decoded[kuberc](yaml.Unmarshal)

// options come before the typed ones, which therefore win.
func (p preference) options() (options []tool.Option) {
	for _, option := range slices.Concat(p.Options, p.Flags) {
		options = append(options, tool.Option{Name: "--" + option.Name, Value: option.Default, HasValue: true})
	}
	return options
}

// applyKuberc expands the user's alias for the verb, or adds the verb's default flags.
func applyKuberc(c *tool.Call) {
	if len(c.Operands) == 0 || c.View.Getenv("KUBERC") == "off" || c.View.Getenv("KUBECTL_KUBERC") == "false" {
		return
	}
	path := cmp.Or(c.Setting("--kuberc", "$KUBERC").Value, c.View.Home(".kube", "kuberc"))
	if !c.View.IsFile(path) {
		return
	}
	rc, err := kubercFormat.Load(c.View, path)
	if err != nil {
		c.View = c.View.WithUnreadVariables(c.View.Short(path) + " cannot be read")
		return
	}
	for _, alias := range rc.Aliases {
		if alias.Name == c.Operands[0] && !isBuiltIn(alias.Name) {
			typed, options := c.Operands[1:len(c.Operands)-len(c.Rest)], c.Options
			args := slices.Concat(strings.Fields(alias.Command), alias.PrependArgs, typed)
			if c.Rest != nil {
				args = slices.Concat(args, []string{"--"}, c.Rest)
			}
			c.Parse(append(args, alias.AppendArgs...))
			c.Options = slices.Concat(alias.options(), options, c.Options)
			return
		}
	}
	for _, entry := range slices.Concat(rc.Defaults, rc.Overrides) {
		if verb := strings.Fields(entry.Command); slices.Equal(verb, c.Operands[:min(len(verb), len(c.Operands))]) {
			c.Options = append(entry.options(), c.Options...)
		}
	}
}
