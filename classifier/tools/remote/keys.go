package remote

import (
	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/text"
	"prodgate/envdetect/view"
)

var sshCopyID = tool.Tool{
	Names: "ssh-copy-id",
	About: "the host, as for ssh",
	Flags: tool.Flags{Values: "-i -p -o -F -t"},
	Judge: func(c *tool.Call) {
		if len(c.Operands) > 0 && !c.Has("-n") {
			c.Emit(effect.Effect{Impact: tool.Write, Does: "authorises a key", Locate: locator(c, c.Operands[len(c.Operands)-1])})
		}
	},
	Examples: tool.Examples{Read: []string{"ssh-copy-id -n app1"}, Write: []string{"ssh-copy-id -i key.pub app1"}},
}

var sshKeys = tool.Tool{
	Names: "ssh-keygen ssh-add ssh-agent",
	About: "handles keys on this machine; ssh-agent runs its command",
	Flags: tool.Flags{Values: "-a -b -C -E -f -N -O -P -t", Leading: true},
	Judge: func(c *tool.Call) {
		switch {
		case c.Name == "ssh-agent" && len(c.Operands) == 0:
			c.Stdout = text.Settings("SSH_AUTH_SOCK", "SSH_AGENT_PID")
		case c.Name == "ssh-agent":
			c.Run(c.Child(c.Operands...))
		case c.Name == "ssh-keygen" && c.Has("-l", "-L", "-F", "-y", "-e"), c.Name == "ssh-add" && c.Has("-l", "-L"):
			c.Report(tool.Read, "")
		case c.Name == "ssh-keygen" && c.Has("-t") && c.HasStdin: // its input may agree to overwrite the key
			c.WriteFile(c.Value("-f"), view.Unknown)
		}
	},
	Examples: tool.Examples{
		Read: []string{"ssh app1 ssh-keygen -lf key.pub"}, Allow: []string{"ssh-keygen -t ed25519 -N '' -f key"},
		Write: []string{"ssh-agent sh -c 'ssh-add key; ssh app1 ./rebuild'"},
	},
}
