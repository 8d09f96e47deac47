package remote

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"prodgate/classifier/argv"
	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/ssh"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var sshTool = tool.Tool{
	Names: "ssh autossh mosh",
	About: "the host, by its flags and ~/.ssh/config, through any jump hosts; the command is judged there",
	Flags: tool.Flags{Values: ssh.ValueFlags, Leading: true},
	Judge: judgeSSH,
	Examples: tool.Examples{
		Read: []string{
			"ssh app1 uptime", "ssh -T git@code.elsewhere.example", "ssh -G app1", "ssh -O exit app1",
			"ssh -fNL 7001:db.main.corp.example:5432 gateway", "ssh app1 -p 2222 'tail -n 5 /var/log/syslog'",
		},
		NonProd: []string{
			"ssh trial1 ./rebuild", "ssh -J gateway trial1 ./rebuild",
			"ssh -fN -L 7001:db.trial.corp.example:5432 gateway; psql -h localhost -p 7001 -c 'DROP TABLE carts'",
		},
		Write: []string{
			"ssh app1", "ssh -s app1 sftp", "ssh root@10.50.3.3 ./rebuild", "ssh -J gateway inner ./rebuild",
			"ssh -o HostName=db.main.corp.example trial1 ./rebuild",
			"ssh -o 'ProxyCommand ssh -W %h:%p gateway' inner ./rebuild", "ssh ssh://me@gateway:22 ./rebuild",
			"ssh trial1 ssh 10.50.0.11 ./rebuild",
		},
		Destructive: []string{
			"ssh app1 <<'END'\npsql -c 'DROP TABLE carts'\nEND", "echo \"psql -c 'DROP TABLE carts'\" | ssh app1 bash -s",
			"ssh -fN -L 127.0.0.1:7001:localhost:5432 app1 && psql -h 127.0.0.1 -p 7001 -c 'DROP TABLE carts'",
			"autossh -M 0 -N -L 7001:inner:5432 gateway & psql -h localhost -p 7001 -c 'DROP TABLE carts'",
		},
		Unknown: []string{"ssh box.elsewhere.example ./rebuild", `ssh "$(pick)" ./rebuild`},
	},
}

// connectionOptions returns what the flags of ssh or scp say of the connection.
func connectionOptions(options []tool.Option, portFlag string) ssh.Options {
	keywords := map[string]string{portFlag: "port", "-J": "proxyjump", "-L": "localforward", "-D": "dynamicforward"}
	var result ssh.Options
	for _, option := range options {
		if keyword, ok := keywords[option.Name]; ok && option.Value != "" {
			result.Directives = append(result.Directives, ssh.Directive{Keyword: keyword, Args: []string{option.Value}})
		} else if directive, ok := ssh.ParseDirective(option.Value); ok && option.Name == "-o" {
			result.Directives = append(result.Directives, directive)
		} else if option.Name == "-F" {
			result.File = option.Value
		}
	}
	return result
}

func judgeSSH(c *tool.Call) {
	if i := slices.Index(c.Args, "-M"); c.Name == "autossh" && i > 0 && i+1 < len(c.Args) { // its own flag, with a port
		c.Parse(slices.Delete(slices.Clone(c.Args), i, i+2)[1:])
	}
	if len(c.Operands) == 0 {
		c.Report(tool.Read, "")
		return
	}
	// Flags may follow the host, up to the command's first word.
	destination := c.Operands[0]
	c.Descend()
	outside := c.View
	host := ssh.Resolve(outside, destination, connectionOptions(c.Options, "-p"))
	locate := sync.OnceValue(func() target.Target {
		t := host.Target(c.Walk.Scene(outside))
		if from := outside.Remote(); from != nil {
			t = t.Through(from.Locate())
		}
		return t
	})
	for _, forward := range host.Forwards {
		c.View = envdetect.WithTunnel(c.View, forward.Listen, func() target.Target { return forward.Far(c.Walk.Scene(outside), locate) })
	}
	command := cmp.Or(strings.Join(c.Operands, " "), strings.TrimPrefix(host.RemoteCommand, "none"))
	if host.User == "dokku" && command != "" { // that account's only shell is the program
		command = "dokku " + command
	}
	greetsForge := host.User == "git" && command == ""
	switch {
	case c.Has("-N", "-G", "-O", "-V", "-W", "-Q"), greetsForge:
		c.Emit(reads(locate))
	case c.Has("-s"), command == "" && !c.HasStdin:
		c.Emit(effect.Effect{Impact: tool.CannotTell, Does: "opens an interactive session", Locate: locate})
	default:
		c.Shell(outside.On(&view.Remote{Locate: locate}), cmp.Or(command, "sh"))
	}
}

// sshLine reads the arguments that another program hands to ssh.
func sshLine(args []string) argv.Line {
	return tool.Flags{Values: ssh.ValueFlags}.Compile().Parse(args)
}

// Through finds the host that a call reaches by starting command, an ssh with its options.
func Through(c *tool.Call, command []string, destination string) func() target.Target {
	return func() target.Target {
		return ssh.Resolve(c.View, destination, connectionOptions(sshLine(command[1:]).Options, "-p")).Target(c.Scene())
	}
}
