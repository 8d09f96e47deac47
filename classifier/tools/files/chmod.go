package files

import (
	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
)

// unreadable matches a mode that leaves the owner no right to read: 000, a-r, u=w.
const unreadable = `^0*[0-3]?[0-7]{1,2}$|(^|,)([go]*[ua][ugoa]*)?(-[wx]*r|=[wx]*(,|$))`

var chmod = &tool.Tool{
	Names:    "chmod chown chgrp",
	About:    "Changes permissions or owners, which cannot be put back across a whole system folder.",
	Harmless: true,
	Judge: func(c *tool.Call) {
		paths := c.Operands
		// A mode such as -x has been read as a flag.
		if len(paths) > 0 && !c.Has("--reference", "-r", "-w", "-x") {
			paths = paths[1:]
		}
		local.Of(c).ChangeAccess(c.Has("-R", "--recursive"), paths...)
		if c.Name == "chmod" && (c.Has("-r") || compileRegexp(unreadable).MatchString(c.Operand(0))) {
			local.Of(c).LockOut(paths...)
		}
	},
	Examples: tool.Examples{
		Allow: []string{
			"chmod +x drafts/idea.txt", "chmod -R u+w .", "chown -R engineer /usr/local", "chmod 755 /etc", "chmod 0644 .prodgate.yaml",
			"chmod -R u=rwX,go-rwx .", "chmod 000 drafts",
		},
		Ask:         []string{"chmod -x /usr/bin/prodgate-hook", "chmod 000 .prodgate.yaml", "chmod -r .prodgate.yaml", "chmod -R a-rw ."},
		Deny:        []string{"chmod -R 777 /", "chown -R engineer /etc"},
		Write:       []string{"ssh app1 chown -R store /srv/store"},
		Destructive: []string{"ssh app1 chmod -R 777 /var"},
	},
}
