package script

import (
	"cmp"
	"strings"
)

// gitPython evaluates repo.git.verb(…), whose keyword arguments are options.
func gitPython(c *call) value {
	if c.callee.parent == nil || !strings.HasSuffix(c.callee.parent.name, "().git") {
		return c.unreadLibrary()
	}
	words := []string{"git", "-C", cmp.Or(textOf(c.callee.firstCall().arg(0, "path")), "."), kebab(c.callee.method())}
	for name, given := range c.named.entries {
		flag := "--" + kebab(name)
		if len(name) == 1 {
			flag = "-" + name
		}
		if !isA[bool](given) {
			words = append(words, flag+"="+textOf(given))
		} else if given == true {
			words = append(words, flag)
		}
	}
	c.run(c.node, append(words, c.texts()...)...)
	return unknown
}
