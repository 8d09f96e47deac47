package cloud

import (
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
)

var consul = &tool.Tool{
	Names: "consul",
	About: "The host in -http-addr or CONSUL_HTTP_ADDR.",
	Flags: tool.Flags{SingleDash: true, Values: `-http-addr -token -token-file -datacenter -namespace -partition -ca-file -id -name
		-kind -format -node -service -type -key -prefix -state -tag`},
	Target: hashicorpTarget("-http-addr", "$CONSUL_HTTP_ADDR", "8500"),
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "watch", When: provider.HasObjects, Then: func(c *tool.Call) { c.Shell(c.View, strings.Join(c.Objects, " ")) }},
		{Verbs: "members|info|catalog|monitor|rtt|validate|keygen|debug|agent|login|logout|tls|troubleshoot|watch, kv get|export, " +
			"snapshot save|inspect|decode, intention check|get|match|list, config|namespace|partition|peering|resource list|read, " +
			"services|peering exported-services, connect ca get-config, acl * list|read|preview, operator usage, " +
			"operator raft list-peers, operator autopilot get-config|state", Impact: tool.Read},
		{Verbs: "maint", When: tool.Lacks("-enable", "-disable"), Impact: tool.Read},
		{Verbs: "keyring", When: tool.Flag("-list", "-list-primary"), Impact: tool.Read},
		{Verbs: "kv delete", When: tool.Flag("-recurse"), Impact: tool.Destructive, Does: "deletes every key under"},
		{Verbs: "snapshot restore", Impact: tool.Destructive, Does: "replaces all data with the snapshot"},
		{Verbs: "namespace|partition delete", Impact: tool.Destructive, Does: "deletes all that is in"},
		{Verbs: "exec", Then: provider.ShellFromObjects},
		{Verbs: "kv put|delete|import, services|intention|config|acl|operator|namespace|partition|peering|resource *, " +
			"connect ca|expose, join|leave|force-leave|maint|reload|event|keyring", Impact: tool.Write, Resources: provider.First},
	},
	Examples: tool.Examples{
		Read:        []string{"consul kv get -recurse -http-addr=consul.main.corp.example:8500 web/"},
		Write:       []string{"CONSUL_HTTP_ADDR=consul.main.corp.example:8500 consul kv delete web/flag"},
		Destructive: []string{"CONSUL_HTTP_ADDR=consul.main.corp.example:8500 consul kv delete -recurse web/"},
		Ask:         []string{"consul watch -type=key -key=web/flag 'rm -r drafts'"},
	},
}
