package kubernetes

import (
	"cmp"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// configRules cover "kubectl config", which changes only where later commands land.
var configRules = []tool.Rule{
	{Verbs: "config use-context|use", Then: func(c *tool.Call) { useContext(c, c.Object(0)) }},
	{Verbs: "config set-context", Then: setContext},
	{Verbs: "config set", Impact: tool.Read, Then: setProperty},
	{Verbs: "config set-cluster", When: func(c *tool.Call) bool { return c.Value("--server") != "" }, Impact: tool.Read,
		Then: func(c *tool.Call) { c.View = kube.SetServer(c.View, kubeconfigOf(c), c.Object(0), c.Value("--server")) }},
	{Verbs: "config rename-context", Impact: tool.Read, Then: func(c *tool.Call) {
		c.View = kube.RenameContext(c.View, kubeconfigOf(c), c.Object(0), c.Object(1))
	}},
	{Verbs: "config current-context", Impact: tool.Read, Then: printContext},
	{Verbs: "config view", When: tool.Flag("--raw-view", "--flatten"), Impact: tool.Read, PrintsSecret: true,
		Does: "prints the kubeconfig's credentials", Then: printMinified},
	{Verbs: "config view", Impact: tool.Read, Then: printMinified},
	{Verbs: "config get-*|delete-*|set-cluster|set-credentials|unset", Impact: tool.Read},
}

func printContext(c *tool.Call) {
	if name := kube.CurrentContext(c.View, kubeconfigOf(c)); name != "" {
		c.Stdout = name + "\n"
	}
}

// printMinified follows one context into a kubeconfig of its own.
func printMinified(c *tool.Call) {
	if c.Output == effect.Kept && c.On("--minify") && !c.Has("-o", "--output") {
		name := cmp.Or(c.Value("--context"), kube.CurrentContext(c.View, kubeconfigOf(c)))
		c.Stdout, c.View = kube.PrintContext(c.View, name, clusterNow(c))
	}
}

func setContext(c *tool.Call) {
	name, current := c.Object(0), kube.CurrentContext(c.View, kubeconfigOf(c))
	if c.On("--current") {
		name = current
	}
	if cluster := c.Value("--cluster"); cluster != "" {
		c.View = kube.SetCluster(c.View, kubeconfigOf(c), name, cluster)
	}
	if namespace, ok := c.Last("--namespace", "-n"); ok {
		c.View = kube.SetNamespace(c.View, kubeconfigOf(c), name, namespace.Value)
	}
	if name == current {
		announce(c, tool.Phrase("changes the current context", name))
	} else {
		c.Report(tool.Read, "")
	}
}

// setProperty reads "current-context NAME" and "SECTION.NAME.FIELD VALUE".
func setProperty(c *tool.Call) {
	section, rest, _ := strings.Cut(c.Object(0), ".")
	dot := strings.LastIndex(rest, ".")
	name, value := rest[:max(dot, 0)], c.Object(1)
	switch section + " " + rest[dot+1:] {
	case "current-context ":
		useContext(c, value)
	case "contexts namespace":
		c.View = kube.SetNamespace(c.View, kubeconfigOf(c), name, value)
	case "contexts cluster":
		c.View = kube.SetCluster(c.View, kubeconfigOf(c), name, value)
	case "clusters server":
		c.View = kube.SetServer(c.View, kubeconfigOf(c), name, value)
	}
}

// announce reports a change to the kubeconfig that c.View already holds. The
// person is told if it points their other terminals at production.
func announce(c *tool.Call, does string) {
	kubeconfig := c.Setting("--kubeconfig")
	c.Emit(effect.Effect{
		Impact: tool.Read, Does: does, Switches: kube.Shared(c.View, kubeconfig.Value),
		Locate: func() target.Target { return kube.Target(c.Scene(), kube.Settings{Kubeconfig: kubeconfig}) },
	})
}

func useContext(c *tool.Call, name string) {
	c.View = kube.UseContext(c.View, kubeconfigOf(c), name)
	announce(c, tool.Phrase("switches the current context to", name))
}

func useNamespace(c *tool.Call, namespace string) {
	c.View = kube.SetNamespace(c.View, kubeconfigOf(c), kube.CurrentContext(c.View, kubeconfigOf(c)), namespace)
	announce(c, tool.Phrase("switches the current namespace to", namespace))
}

// orPrevious returns a name given to a switcher, for which "-" means the one used before.
func orPrevious(name string) string {
	if name == "-" {
		return view.Unknown
	}
	return name
}
