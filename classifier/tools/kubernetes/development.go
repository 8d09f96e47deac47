package kubernetes

import (
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
)

var tilt = &tool.Tool{
	Names:  "tilt devspace",
	About:  "Development loops that deploy to the kubeconfig's cluster.",
	Flags:  tool.Flags{Help: "-h", Values: "--kubeconfig --context --kube-context -n --namespace -f --file -p --profile --port --host"},
	Target: client{context: "--context --kube-context", namespace: "--namespace -n"}.target,
	Rules: []tool.Rule{
		{Verbs: "get|describe|logs|doctor|dump|wait|explain|list|print|render|analyze|build|init", Impact: tool.Read},
		{Verbs: "up|ci|trigger|dev|deploy", Impact: tool.Write, Does: "deploys the project"},
		{Verbs: "down|purge", Impact: tool.Destructive, Does: "deletes all that the project deployed"},
	},
	Examples: tool.Examples{
		Read:        []string{"tilt logs --context prod"},
		NonProd:     []string{"tilt down"},
		Write:       []string{"devspace deploy --kube-context prod"},
		Destructive: []string{"tilt down --context oncall"},
	},
}

var vcluster = &tool.Tool{
	Names:  "vcluster",
	About:  "The host cluster of the kubeconfig, under --context and --namespace.",
	Flags:  tool.Flags{Help: "-h", Values: "--context -n --namespace -f --values --set --driver --project --output --config --log-output"},
	Target: client{context: "--context", namespace: "--namespace -n"}.target,
	Rules: []tool.Rule{
		{Verbs: "connect", When: func(c *tool.Call) bool { return len(c.Rest) > 0 }, Impact: tool.CannotTell,
			Does: "runs a command in the virtual cluster", Resources: func(c *tool.Call) []string { return c.Objects[:1] }},
		{Verbs: "connect", When: tool.Given("--cluster-role"), Impact: tool.Write},
		{Verbs: "list|ls|describe|info|connect|disconnect|login|logout, snapshot get", Impact: tool.Read},
		{Verbs: "create|pause|sleep|resume|wakeup|snapshot|restore", Impact: tool.Write},
		{Verbs: "delete|rm", Impact: tool.Destructive, Does: "deletes the virtual cluster"},
	},
	Examples: tool.Examples{
		NonProd:     []string{"vcluster delete team"},
		Write:       []string{"vcluster connect team --context prod -- kubectl apply -f web.yaml"},
		Destructive: []string{"vcluster rm team --context prod"},
	},
}

var telepresence = &tool.Tool{
	Names: "telepresence",
	About: "The cluster that the line has connected to, or else the kubeconfig, under --context and --namespace.",
	Flags: tool.Flags{Help: "-h", Values: standardValues + "-p --port"},
	Target: func(c *tool.Call) target.Target {
		if connected, ok := telepresenceFact.Get(c.View, ""); ok && !c.Has("--context") {
			return connected.Locate()
		}
		return standard.target(c)
	},
	Rules: []tool.Rule{
		{Verbs: "connect", Impact: tool.Read, Then: func(c *tool.Call) {
			connected := standard.target(c)
			c.View = telepresenceFact.Set(c.View, "", &envdetect.Spot{Locate: func() target.Target { return connected }})
			runRest(c)
		}},
		{Verbs: "status|list|list-*|quit|leave|config|genyaml|gather-logs", Impact: tool.Read},
		{Verbs: "intercept|replace", Impact: tool.Write, Does: "sends to this machine the traffic of", Then: runRest},
		{Verbs: "ingest|wiretap|uninstall|helm|loglevel", Impact: tool.Write, Then: runRest},
	},
	Examples: tool.Examples{
		Read:  []string{"kubectx prod; telepresence list"},
		Write: []string{"telepresence connect --context prod && telepresence intercept web --port 8080"},
		Ask:   []string{"telepresence connect -- rm -r drafts"},
	},
}

var telepresenceFact = envdetect.SpotFact("telepresence connection")

func runRest(c *tool.Call) { c.Run(c.Child(c.Rest...)) }
