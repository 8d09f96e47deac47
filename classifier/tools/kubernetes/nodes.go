package kubernetes

import (
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
)

var kubeadm = &tool.Tool{
	Names:  "kubeadm",
	About:  "The node that it runs on.",
	Flags:  tool.Flags{Help: "-h", Values: "--config --kubeconfig --cri-socket --cert-dir -v --v"},
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		{Verbs: "token list|generate, certs check-expiration, upgrade plan|diff, config print|validate, config images list", Impact: tool.Read},
		{Verbs: "reset", Impact: tool.Destructive, Does: "resets the node, with its part of etcd,"},
		{Verbs: "init|join|upgrade|token|certs|config|kubeconfig", Impact: tool.Write},
	},
	Examples: tool.Examples{Read: []string{"ssh app1 kubeadm upgrade plan"}, Destructive: []string{"ssh app1 sudo kubeadm reset -f"}},
}

var talosctl = &tool.Tool{
	Names: "talosctl",
	About: "The addresses of --nodes. Those in a talosconfig are not read, so they are unknown.",
	Flags: tool.Flags{Help: "-h", Values: "-n --nodes -e --endpoints --talosconfig --context -c --cluster -o --output --image"},
	Target: func(c *tool.Call) target.Target {
		var nodes []target.Target
		for node := range strings.FieldsSeq(strings.ReplaceAll(strings.Join(c.Values("-n", "--nodes"), " "), ",", " ")) {
			nodes = append(nodes, c.Scene().Host(node, "50000", "--nodes"))
		}
		return target.All(nodes...).With(target.Alias, c.Value("--context"), "--context")
	},
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		{Verbs: "service|services * start|stop|restart", Impact: tool.Write},
		{Verbs: "cluster", Then: (*tool.Call).Opaque}, // one on this machine
		{Verbs: "get|health|logs|dmesg|dashboard|containers|processes|memory|stats|mounts|netstat|events|time|usage|list|ls|read|copy|" +
			"support|inspect|g|ps|df|du|cat|cp|service|services|gen|config|machineconfig|mc|validate|kubeconfig, " +
			"etcd members|status|snapshot, etcd alarm list, image|images list|ls", Impact: tool.Read},
		{Verbs: "reset|wipe", Impact: tool.Destructive, Does: "wipes the disks of a node"},
		{Verbs: "apply-config|apply|patch|edit|upgrade|upgrade-k8s|rollback|reboot|restart|shutdown|bootstrap|etcd", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read:        []string{"talosctl -n 10.50.0.9 service etcd"},
		Write:       []string{"talosctl apply-config -i -n 10.50.0.9 -f node.yaml"},
		Destructive: []string{"talosctl reset --nodes 10.50.0.9"},
		Unknown:     []string{"talosctl reboot"},
	},
}
