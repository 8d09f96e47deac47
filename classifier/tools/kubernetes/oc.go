package kubernetes

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
)

var oc = &tool.Tool{
	Names:  "oc",
	About:  "As kubectl, with the server of oc login and the namespace of oc project.",
	Flags:  tool.Flags{Values: kubectlValues + " --param --param-file --from-dir --from-build --to --to-image --display-name --shell --dest-dir"},
	Target: standard.target,
	DryRun: isDryRun,
	Judge:  judgeOpenShift,
	Rules:  slices.Concat(ocRules, kubectlRules, configRules, []tool.Rule{groupRule}),
	Examples: tool.Examples{
		Read: []string{
			"oc --context prod status", "oc --context prod adm upgrade status", "oc --context prod adm top nodes", "oc project ledger",
			"oc --context prod adm prune images", "oc --context prod rsh web-0 ls -l",
		},
		NonProd: []string{"oc delete project store", "oc login https://api.trial.corp.example:6443 && oc new-app web"},
		Write: []string{
			"oc --context prod start-build web", "oc --context prod observe pods -- ./evict.sh", "oc --context prod rsh web-0",
			"oc project ledger && oc rollout latest dc/web", "oc --context prod adm drain node-1",
		},
		Destructive: []string{"oc --context prod rsh db-0 dropdb -h localhost store",
			"oc --context prod delete project store", "oc --context prod adm prune images --confirm",
			"oc login --token abc --server=https://api.main.corp.example:6443 && oc delete pvc data",
		},
	},
}

var ocRules = []tool.Rule{
	{Verbs: "login", Then: ocLogin},
	{Verbs: "project", When: provider.HasObjects, Then: func(c *tool.Call) { useNamespace(c, c.Object(0)) }},
	{Verbs: "adm prune", When: tool.Flag("--confirm"), Impact: tool.Destructive, Does: "prunes"},
	{Verbs: "adm upgrade", When: func(c *tool.Call) bool {
		return len(c.Objects) == 0 && !c.Has("--to", "--to-image", "--to-latest", "--clear")
	}, Impact: tool.Read},
	{Verbs: "observe", When: func(c *tool.Call) bool { return len(c.Rest) == 0 && !c.Has("-d", "--delete") }, Impact: tool.Read},
	{Verbs: "extract", Impact: tool.Read, PrintsSecret: true, Does: "prints"},
	{Verbs: "project|projects|status|whoami|logout|process|get-token, image info|extract, registry info|login, " +
		"policy who-can|scc-review|scc-subject-review, adm top|inspect|node-logs|prune|build-chain|create-*-template|wait-for-*, " +
		"adm policy who-can, adm release info|extract, adm upgrade status|recommend", Impact: tool.Read},
	{Verbs: "rsh", Then: func(c *tool.Call) { runInPod(c, c.Rest, true) }},
	{Verbs: "rsync", Then: judgeCopy},
	{Verbs: "new-project", Impact: tool.Write, Does: "creates the project", Then: func(c *tool.Call) { useNamespace(c, c.Object(0)) }},
	{Verbs: "new-app|new-build|start-build|cancel-build|import-image|tag|rollback|idle|policy|secrets, rollout latest|retry|cancel, " +
		"image mirror|append, set volume|volumes|triggers|probe|data|route-backends|build-*|deployment-hook|image-lookup, " +
		"adm cordon|uncordon|drain|taint|policy|groups|certificate|upgrade|new-project|must-gather|catalog|copy-to-node|migrate|" +
		"reboot-machine-config-pool|restart-kubelet", Impact: tool.Write},
}

// judgeOpenShift ends the flags of rsh at the pod, as oc does.
func judgeOpenShift(c *tool.Call) {
	if c.Operand(0) == "rsh" && len(c.Operands) > 1 && c.Rest == nil {
		end := slices.Index(c.Args[1:], c.Operand(1)) + 2
		command := c.Args[end:]
		if len(command) == 0 {
			command = []string{"sh"}
		}
		c.Parse(slices.Concat(c.Args[1:end], []string{"--"}, command))
	}
	if c.On("-h") { // not Flags.Help, which would take that of rsh's command
		c.Report(tool.Read, "")
	} else {
		judgeKubectl(c)
	}
}

func ocLogin(c *tool.Call) {
	server := cmp.Or(c.Object(0), c.Value("--server", "-s"))
	if server == "" {
		c.Report(tool.Read, "")
		return
	}
	scene, address := c.Scene(), envdetect.Setting{Value: server, Source: "oc login"}
	name, _, _ := strings.Cut(strings.TrimPrefix(server, "https://"), "/")
	c.View = kube.AddContext(c.View, kubeconfigOf(c), name, func() target.Target { return kube.Target(scene, kube.Settings{Server: address}) })
	announce(c, tool.Phrase("switches the current context to", name))
}
