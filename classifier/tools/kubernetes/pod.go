package kubernetes

import (
	"cmp"
	"path"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// clusterNow returns the call's cluster as it is now, for a command further on in the line.
func clusterNow(c *tool.Call) func() target.Target {
	scene, settings := c.Scene(), standard.settings(c)
	return func() target.Target { return kube.Target(scene, settings) }
}

// runInPod judges a command that runs in a container of the call's cluster.
func runInPod(c *tool.Call, command []string, withStdin bool) {
	child := c.Child(command...)
	child.View = c.View.On(&view.Remote{Locate: clusterNow(c)})
	for _, pair := range c.Values("--env") {
		name, value, _ := strings.Cut(pair, "=")
		child.View = child.View.Setenv(name, value)
	}
	if !withStdin {
		child.Stdin, child.HasStdin = "", false
	}
	if printsSecrets().MatchString(strings.Join(command, " ")) {
		c.Emit(effect.Effect{Impact: tool.Read, PrintsSecret: true, Does: "prints a container's secrets"})
	}
	c.Run(child)
}

// printsSecrets finds a reader of the folders where Kubernetes and Vault put
// secrets, or a shell that lists its variables. env and printenv report themselves.
var printsSecrets = lazy.Regexp(`\b(cat|head|tail|grep|strings|base64) [^;|&\n]*(/secrets/|/environ\b)|sh -\w*c (set|export)\s*($|[;|&])`)

func judgeExec(c *tool.Call) {
	command := c.Rest
	if len(command) == 0 && len(c.Objects) > 1 {
		command = c.Objects[1:] // the form without "--", which older clients accept
	}
	c.Report(tool.Read, "")
	runInPod(c, command, c.On("-i", "--stdin"))
}

// starts returns the judge of a verb that starts a container, perhaps with a command.
func starts(does string) func(*tool.Call) {
	return func(c *tool.Call) {
		named := c.Objects[:max(len(c.Objects)-len(c.Rest), 0)]
		c.Report(tool.Write, tool.Phrase(does, named...), named...)
		runCommandOf(c)
	}
}

// runCommandOf judges the command, if any, that a new container is given after "--".
func runCommandOf(c *tool.Call) {
	if len(c.Rest) > 0 && !strings.HasPrefix(c.Rest[0], "-") && !isDryRun(c) {
		runInPod(c, c.Rest, c.On("-i", "--stdin"))
	}
}

// judgeCopy reads "SOURCE DESTINATION", of which one is [NAMESPACE/]POD:PATH.
func judgeCopy(c *tool.Call) {
	from, to := c.Object(0), c.Object(1)
	pod, _, toPod := strings.Cut(to, ":")
	if !toPod && (view.Known(to) || strings.Contains(from, ":")) || len(pod) == 1 && strings.Contains(from, ":") { // or a Windows drive
		c.Report(tool.Read, "")
		_, source, _ := strings.Cut(from, ":")
		if path.Ext(source) == "" { // it may be a folder, whose content goes into the destination itself
			source = "."
		}
		local.Of(c).Download(source, to)
		return
	}
	o := object{kind: "pod", name: pod}
	if namespace, name, ok := strings.Cut(pod, "/"); ok {
		o.namespace, o.name = namespace, name
	}
	report(c, tool.Write, "copies files to", []string{to}, []object{o})
}

// forwardPorts reads "POD [LOCAL:]REMOTE…". With no local port, one is chosen at random.
func forwardPorts(c *tool.Call) {
	for _, ports := range c.Objects[min(1, len(c.Objects)):] {
		if local, _, _ := strings.Cut(ports, ":"); local != "" {
			c.View = envdetect.WithTunnel(c.View, local, clusterNow(c))
		}
	}
}

func proxyAPI(c *tool.Call) {
	at := cmp.Or(c.Value("-p", "--port"), "8001")
	if socket := c.Value("-u", "--unix-socket"); socket != "" {
		at = c.View.Abs(socket)
	}
	c.View = envdetect.WithTunnel(c.View, at, clusterNow(c))
}
