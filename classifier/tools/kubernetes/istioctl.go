package kubernetes

import (
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
)

var istioctl = &tool.Tool{
	Names: "istioctl",
	About: "The kubeconfig, under --kubeconfig, --context and --namespace.",
	Flags: tool.Flags{Help: "-h", Values: `-c --kubeconfig --context -n --namespace -i --istioNamespace -f --filename -s --set -r
		--revision -d --manifests -o --output --level`},
	Target: func(c *tool.Call) target.Target {
		settings := client{context: "--context", namespace: "--namespace -n"}.settings(c)
		settings.Kubeconfig = c.Setting("--kubeconfig", "-c")
		return withValuesFiles(c, kube.Target(c.Scene(), settings), "--filename", "-f")
	},
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		{Verbs: "x|exp|experimental", Then: provider.SkipVerb},
		{Verbs: "uninstall", Impact: tool.Destructive, Does: "removes the service mesh"},
		{Verbs: "proxy-config|pc|ztunnel-config|zc|admin log", When: tool.Given("--level", "--reset"), Impact: tool.Write,
			Does: "changes log levels"},
		{Verbs: "install|upgrade|apply, manifest install|apply, tag set|remove, waypoint apply|delete, operator init|remove, " +
			"create-remote-secret", Impact: tool.Write},
		{Verbs: "analyze|validate|verify-install|precheck|proxy-status|ps|proxy-config|pc|ztunnel-config|zc|dashboard|dash|d|describe|" +
			"bug-report|kube-inject|check-inject|profile|authz|metrics|remote-clusters|injector|internal-debug|envoy-stats|admin|wait|" +
			"options, manifest generate|diff|translate, tag list|generate, waypoint list|generate|status, config list, " +
			"revision list|describe", Impact: tool.Read},
	},
	Examples: tool.Examples{
		Read: []string{
			"istioctl --context prod x precheck", "istioctl pc routes web-0 --context prod", "istioctl --context prod install --dry-run",
		},
		NonProd:     []string{"istioctl uninstall --purge -y"},
		Write:       []string{"istioctl install --context oncall --set profile=minimal -y", "istioctl --context prod pc log web-0 --level debug"},
		Destructive: []string{"istioctl --context prod x uninstall --purge"},
	},
}
