package kubernetes

import "prodgate/classifier/tool"

var argo = &tool.Tool{
	Names: "argo tkn kn",
	About: "Clients of Argo Workflows, Tekton and Knative: the kubeconfig, under --context and --namespace.",
	Flags: tool.Flags{Help: "-h", Values: `--kubeconfig --context --cluster -n --namespace -p --parameter --param -l --selector -o
		--output -f --filename --from --image`},
	Target: client{context: "--context", cluster: "--cluster", namespace: "--namespace -n"}.target,
	DryRun: tool.Flag("--dry-run", "--server-dry-run"),
	Rules: []tool.Rule{
		{Verbs: "** list|ls|get|describe|desc|logs|watch|wait|lint|export", Impact: tool.Read},
		{Verbs: "** delete|rm", When: tool.Flag("--all"), Impact: tool.Destructive, Does: "deletes them all"},
		{Verbs: "** submit|resubmit|retry|resume|suspend|stop|terminate|start|cancel|create|apply|update|delete|rm", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read:        []string{"argo --context prod cron list", "tkn --context prod pipelinerun logs delete"},
		NonProd:     []string{"argo submit flow.yaml"},
		Write:       []string{"kn --context prod service update web --image web:2", "argo --context prod delete list"},
		Destructive: []string{"argo -n ledger delete --all"},
	},
}
