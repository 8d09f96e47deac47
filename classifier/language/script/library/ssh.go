package library

import (
	"cmp"
	"strings"

	"prodgate/classifier/language/script"
)

// sftpCommands are the commands that do what the methods of an SFTP client do to their paths.
var sftpCommands = map[string]string{
	"remove": "rm", "unlink": "rm", "rmdir": "rmdir", "mkdir": "mkdir", "makedirs": "mkdir", "rename": "mv", "posix_rename": "mv",
	"symlink": "ln", "chmod": "chmod", "chown": "chown", "truncate": "truncate",
}

// secureShell evaluates Paramiko's clients, those that build on them, and Fabric's connections.
func secureShell(c *Call) value {
	made := c.client()
	host := script.Text(script.OrUnknown(cmp.Or(hostOf(c.Callee), c.Setting("ssh", "host"))))
	switch method := c.method(); method {
	case "connect":
		if !c.passes("Transport()") { // the client keeps its host, as Fabric's does
			c.Set(made.Named.Own("host"), script.OrUnknown(c.Arg(0, "hostname")))
			c.Configure("ssh", "host", c.Arg(0, "hostname"))
		}
	case "exec_command", "execute", "run", "sudo":
		return c.runs("ssh", host, c.Text(0, "command"))
	case "put", "putfo", "put_d", "put_r":
		from := script.OrUnknown(c.Arg(0, "localpath", "local", "files"))
		c.runs("scp", script.Text(from), host+":"+c.Text(1, "remotepath", "remote", "remote_path"))
	case "open", "file":
		if strings.ContainsAny(c.Text(1, "mode"), "wax+") {
			c.runs("scp", unknown, host+":"+c.Text(0, "filename"))
		}
	default:
		if command := sftpCommands[method]; command != "" && c.isOnResult() {
			c.runs(append([]string{"ssh", host, command}, c.Texts()...)...)
		}
	}
	return c.handle()
}

// hostOf returns the host that a client was made with, or that its transport was, or nil.
func hostOf(client *external) value {
	switch given := client.FirstCall().Arg(0, "host", "sock", "transport").(type) {
	case *external:
		if given.Root() != "paramiko" {
			return unknown
		}
		return hostOf(given)
	case *list: // (host, port)
		return script.OneOf(given.Items[:min(len(given.Items), 1)]...)
	default:
		return given
	}
}
