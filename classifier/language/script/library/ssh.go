package library

import (
	"cmp"

	"prodgate/classifier/language/script"
)

// secureShell evaluates Paramiko's client and Fabric's connections.
func secureShell(c *Call) value {
	made := c.Callee.FirstCall()
	switch c.Callee.Method() {
	case "connect":
		if made.Named != nil { // the client keeps its host, as Fabric's does
			c.Set(made.Named.Own("host"), script.OrUnknown(c.Arg(0, "hostname")))
		}
		c.Configure("ssh", "host", c.Arg(0, "hostname"))
	case "exec_command", "run", "sudo":
		c.Run(c.Node, "ssh", script.Text(script.OrUnknown(cmp.Or(made.Arg(0, "host"), c.Setting("ssh", "host")))), script.Text(c.Arg(0, "command")))
		return unknown
	}
	return c.handle()
}
