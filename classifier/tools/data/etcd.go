package data

import (
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
)

var etcdctl = &tool.Tool{
	Names: "etcdctl",
	About: "--endpoints or --discovery-srv, then ETCDCTL_ENDPOINTS, or else this machine",
	Flags: tool.Flags{Values: `--endpoints --cacert --cert --key --user --password -w --write-out --dial-timeout --command-timeout
		--lease --rev --limit -d --discovery-srv --discovery-srv-name --keepalive-time --keepalive-timeout`, Help: "-h"},
	Target: func(c *tool.Call) target.Target {
		servers := c.Setting("--endpoints", "-d", "--discovery-srv", "$ETCDCTL_ENDPOINTS", "$ETCDCTL_DISCOVERY_SRV")
		return database.At("etcd", servers.Or(localhost), "", "").Target(c.Scene())
	},
	Rules: []tool.Rule{
		{Verbs: "get|watch|endpoint, member|alarm|lease|user|role list, user|role get, auth status, lease timetolive, snapshot save|status",
			Impact: tool.Read},
		{Verbs: "del", When: func(c *tool.Call) bool { return c.On("--prefix", "--from-key") || len(c.Objects) > 1 },
			Impact: tool.Destructive, Does: "deletes every key from"},
		{Verbs: "auth disable", Impact: tool.Destructive, Does: "switches authentication off"},
		{Verbs: "put|del", Impact: tool.Write, Does: "changes the key", Resources: provider.First},
		{Verbs: "user *", Impact: tool.Write, Resources: provider.None}, // its operand may hold a password
		{
			Verbs:  "compaction|defrag|move-leader|member|alarm|lease|role|auth|lock|elect|check|make-mirror|downgrade|snapshot",
			Impact: tool.Write,
		},
	},
	Examples: tool.Examples{
		Read:        []string{"etcdctl --endpoints=https://kv.main.corp.example:2379 get / --prefix --keys-only"},
		NonProd:     []string{"etcdctl del / --prefix"},
		Write:       []string{"etcdctl --endpoints kv.main.corp.example:2379 del /flags/one", "etcdctl -d kv.main.corp.example txn"},
		Destructive: []string{`ETCDCTL_ENDPOINTS=https://kv.main.corp.example:2379 etcdctl del "" --from-key`},
	},
}
