package script

import "cmp"

// secureShell evaluates Paramiko's client and Fabric's connections.
func secureShell(c *call) value {
	made := c.callee.firstCall()
	switch c.callee.method() {
	case "connect":
		if made.named != nil { // the client keeps its host, as Fabric's does
			c.set(made.named.own("host"), orUnknown(c.arg(0, "hostname")))
		}
		c.configure("ssh", "host", c.arg(0, "hostname"))
	case "exec_command", "run", "sudo":
		c.run(c.node, "ssh", textOf(orUnknown(cmp.Or(made.arg(0, "host"), c.setting("ssh", "host")))), textOf(c.arg(0, "command")))
		return unknown
	}
	return c.handle()
}
