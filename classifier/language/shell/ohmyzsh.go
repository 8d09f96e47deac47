package shell

import (
	"cmp"
	"path/filepath"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// isOhMyZsh tells oh-my-zsh's loader by what it holds. Evaluating it would take many times as long as any command.
func isOhMyZsh(src *source) bool {
	return filepath.Base(src.file) == "oh-my-zsh.sh" && strings.Contains(src.text, "ZSH_CUSTOM") && strings.Contains(src.text, "plugins")
}

// loadOhMyZsh loads what the loader in the folder top does. Of oh-my-zsh's own
// files it takes the definitions, and the user's it sources as any other.
func (x *expander) loadOhMyZsh(top string) []state {
	top = cmp.Or(x.lookUp("ZSH").Str, top)
	custom := cmp.Or(x.lookUp("ZSH_CUSTOM").Str, filepath.Join(top, "custom"))
	x.set("ZSH", text(top))
	x.set("ZSH_CUSTOM", text(custom))
	var names, shipped, own []string
	for _, library := range x.view.Glob(filepath.Join(top, "lib", "*.zsh")) {
		names = append(names, filepath.Join("lib", filepath.Base(library)))
	}
	for _, plugin := range x.lookUp("plugins").List {
		names = append(names, filepath.Join("plugins", plugin, plugin+".plugin.zsh"))
	}
	for _, name := range names {
		if x.view.IsFile(filepath.Join(custom, name)) {
			own = append(own, filepath.Join(custom, name))
		} else if view.Known(name) {
			shipped = append(shipped, filepath.Join(top, name))
		}
	}
	ends := x.e.learnAll(shipped, x.state).with(effect.Succeeds)
	for _, file := range append(own, x.view.Glob(filepath.Join(custom, "*.zsh"))...) {
		ends = each(ends, func(s state) []state {
			return x.e.expanding(x.f, s, func(inner *expander) []state {
				inner.origin = x.origin
				return inner.sourceFile([]string{file})
			})
		})
	}
	return ends
}
