package kubernetes

import (
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
)

var flux = &tool.Tool{
	Names: "flux",
	About: "The kubeconfig, under --context and --namespace.",
	Flags: tool.Flags{Help: "-h", Values: `--kubeconfig --context --cluster --server --namespace -n --user --token --as --timeout
		--kube-api-burst --kube-api-qps --source --path --url --branch --interval --owner --repository -o --output`},
	Target: fluxTarget,
	DryRun: tool.Flag("--export", "--dry-run"),
	Rules: []tool.Rule{
		{Verbs: "get|logs|events|check|diff|build|export|stats|trace|tree|debug|list|pull|envsubst|plugin", Impact: tool.Read},
		{Verbs: "delete kustomization|ks|helmrelease|hr", Impact: tool.Destructive, Does: "deletes all that was installed by"},
		{Verbs: "uninstall", Impact: tool.Destructive, Does: "removes Flux with all its objects"},
		{Verbs: "reconcile|suspend|resume|create|delete|install|bootstrap|migrate|trigger", Impact: tool.Write},
		{Verbs: "push|tag", Impact: tool.Write, OnlyProduction: true, Target: registryOf},
	},
	Examples: tool.Examples{
		Read: []string{
			"flux --context prod diff ks apps --path ./apps", "flux --context prod create source git web --url x --export",
			"flux --context prod uninstall --dry-run",
		},
		NonProd: []string{"flux delete hr web -s"},
		Write: []string{
			"flux suspend hr web --context oncall", "flux -n ledger delete alert pager",
			"kubens ledger; flux --ns-follows-kube-context resume hr web",
		},
		Destructive: []string{"flux --context prod delete kustomization apps --silent", "flux uninstall -s --context prod"},
	},
}

func fluxTarget(c *tool.Call) target.Target {
	k := client{context: "--context", cluster: "--cluster", server: "--server", namespace: "--namespace -n $FLUX_SYSTEM_NAMESPACE"}
	if !c.On("--ns-follows-kube-context") {
		k.home = "flux-system"
	}
	return k.target(c)
}
