package provider

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

func inside(c *tool.Call) view.View { return c.View.On(&view.Remote{Locate: c.Locate}) }

// Shell judges a command line that runs on the call's target. With none, it is
// a shell that reads the call's input, or an interactive one.
func Shell(c *tool.Call, words ...string) {
	line := strings.Join(words, " ")
	if line == "" && c.HasStdin {
		line, c.HasStdin = c.Stdin, false
	}
	if line == "" || strings.HasPrefix(line, view.Unknown) {
		c.Report(tool.CannotTell, "opens a shell, where anything may be run,")
		return
	}
	c.Report(tool.Read, "connects")
	c.Shell(inside(c), line)
}

// ShellFrom returns a rule's action: Shell, for the command line in one of flags.
func ShellFrom(flags ...string) func(*tool.Call) {
	return func(c *tool.Call) { Shell(c, c.Value(flags...)) }
}

// ShellFromObjects is ShellFrom for a command line that follows the verb.
func ShellFromObjects(c *tool.Call) { Shell(c, c.Objects...) }

// ForwardEach judges tunnels that are given as to ssh -L: [ADDRESS:]PORT:HOST:PORT.
func ForwardEach(c *tool.Call, forwards ...string) {
	for _, forward := range forwards {
		if parts := strings.Split(forward, ":"); len(parts) >= 3 {
			Forward(c, parts[len(parts)-3], parts[len(parts)-2])
		}
	}
}

// Forward judges a tunnel from a local port, given as PORT[:REMOTE] or "" for any, to host as
// seen from the call's target, or to that target itself if host is empty.
func Forward(c *tool.Call, ports, host string) {
	opener := *c
	port, _, _ := strings.Cut(ports, ":")
	Tunnel(c, port, func() target.Target {
		if host == "" || envdetect.IsLoopback(host) {
			return opener.Locate()
		}
		return target.Of(target.Host, strings.ToLower(host), "the far end of "+opener.Operation()).Through(opener.Locate())
	})
}

// Tunnel judges a tunnel from a local port, or "" for any, to what locate finds.
func Tunnel(c *tool.Call, port string, locate func() target.Target) {
	c.Report(tool.Read, "forwards a port")
	if port == "0" {
		port = ""
	}
	c.View = envdetect.WithTunnel(c.View, cmp.Or(port, view.Unknown), locate)
}

// SwitchContext judges writing a Kubernetes context for a cluster on the call's target, and making it current.
func SwitchContext(c *tool.Call, kubeconfig, context, cluster string) {
	writer := *c
	locate := func() target.Target { return writer.Locate().With(target.Resource, cluster, writer.Operation()) }
	c.Emit(effect.Effect{
		Impact: tool.Read, Does: tool.Phrase("switches the Kubernetes context to", cmp.Or(cluster, view.Unknown)),
		Switches: kube.Shared(c.View, kubeconfig), Locate: locate,
	})
	c.View = kube.AddContext(c.View, kubeconfig, context, locate)
}

// Exec judges a program that runs on the call's target with no shell. With none, it is Shell.
func Exec(c *tool.Call, args ...string) {
	if len(args) == 0 {
		Shell(c)
		return
	}
	c.Report(tool.Read, "connects")
	c.RunIn(inside(c), args...)
}

// After returns the words after "--", or else all that follow the operand last, flags included.
func After(c *tool.Call, last string) []string {
	if c.Rest != nil {
		return c.Rest
	}
	if at := slices.Index(c.Args[1:], last); at >= 0 {
		return c.Args[at+2:]
	}
	return nil
}

// SQL judges statements that run on the call's target, inside the resources named.
func SQL(c *tool.Call, text string, dialect sql.Dialect, within ...string) {
	for _, e := range sql.Effects(dialect, text, c.Locate) {
		if e.Impact != tool.Read {
			e.Resources = append(e.Resources, within...)
		}
		c.Emit(e)
	}
}

// Console judges a database's client: the statements given, or else those on
// standard input, or else an interactive session.
func Console(c *tool.Call, given string, dialect sql.Dialect, within ...string) {
	if given == "" && !c.HasStdin {
		c.Report(tool.CannotTell, "opens a database console, where anything may be run,", within...)
		return
	}
	SQL(c, cmp.Or(given, c.Stdin), dialect, within...)
}
