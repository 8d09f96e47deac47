package cloud

import (
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
)

var nomad = &tool.Tool{
	Names:  "nomad",
	About:  "The host in -address or NOMAD_ADDR.",
	Flags:  tool.Flags{SingleDash: true, Values: "-address -namespace -region -token -task -var -var-file -check-index -meta -filter -n -group -e"},
	Target: hashicorpTarget("-address", "$NOMAD_ADDR", "4646"),
	DryRun: tool.Flag("-output"),
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "var get", Impact: tool.Read, PrintsSecret: true, Does: "prints the variable"},
		{Verbs: "exec, alloc exec", Then: func(c *tool.Call) { provider.Exec(c, provider.After(c, c.Object(0))...) }},
		{Verbs: "status|plan|validate|inspect|logs|fs|init|fmt|ui|monitor|agent|agent-info|login|tls, operator snapshot save|inspect, " +
			"operator raft list-peers|info|logs|state, operator debug|metrics|utilization|client-state, " +
			"operator autopilot|scheduler get-config|health, config validate, license get, job scaling-events, " +
			"node pool list|info|jobs|nodes|init, node meta read, scaling policy list|info, sentinel|recommendation list|read|info, " +
			"volume snapshot list, job|alloc|node|deployment|eval|namespace|volume|var|service|server|plugin|quota status|plan|" +
			"validate|inspect|history|allocs|deployments|logs|fs|checks|list|info|members|init, acl * list|info|self", Impact: tool.Read},
		{Verbs: "volume|namespace delete, volume snapshot delete, var purge", Impact: tool.Destructive, Does: "deletes"},
		{Verbs: "operator snapshot restore", Impact: tool.Destructive, Does: "replaces all data with the snapshot"},
		{Verbs: "run|start|stop|action, job action|run|stop|start|restart|scale|revert|promote|dispatch|eval|periodic|tag, " +
			"alloc restart|stop|signal|pause, node drain|eligibility|meta|pool, " +
			"deployment|namespace|volume|quota|acl|operator|system|server|sentinel|recommendation *, var put, service|eval delete",
			Impact: tool.Write, Resources: provider.First},
	},
	Examples: tool.Examples{
		Read: []string{
			"NOMAD_ADDR=https://nomad.main.corp.example nomad job plan web.hcl",
			"nomad alloc exec -address=https://nomad.main.corp.example 12ab ls -l",
		},
		NonProd: []string{"nomad job stop -purge web"},
		Write: []string{
			"nomad job stop -purge -address https://nomad.main.corp.example web",
			"nomad job run -address https://nomad.main.corp.example web.hcl",
		},
		Destructive: []string{"NOMAD_ADDR=https://nomad.main.corp.example nomad volume delete data"},
	},
}
