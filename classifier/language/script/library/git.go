package library

import (
	"cmp"
	"strings"

	"prodgate/classifier/language/script"
)

// gitPython evaluates repo.git.verb(…), whose keyword arguments are options.
func gitPython(c *Call) value {
	if c.Callee.Parent == nil || !strings.HasSuffix(c.Callee.Parent.Name, "().git") {
		return c.unreadLibrary()
	}
	words := []string{"git", "-C", cmp.Or(c.client().Text(0, "path"), "."), Kebab(c.method())}
	for name, given := range c.Named.Entries {
		flag := "--" + Kebab(name)
		if len(name) == 1 {
			flag = "-" + name
		}
		if !script.Is[bool](given) {
			words = append(words, flag+"="+script.Text(given))
		} else if given == true {
			words = append(words, flag)
		}
	}
	return c.runs(append(words, c.Texts()...)...)
}
