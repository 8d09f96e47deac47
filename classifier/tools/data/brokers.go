package data

import (
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
)

// serverOrProfile returns the target of a client that takes an address, or else a saved
// profile, of which only the name is read. With neither, its current profile is unknown
// if it has a file of them, and otherwise it goes to this machine.
func serverOrProfile(c *tool.Call, port string, address, profile envdetect.Setting, profiles string) target.Target {
	profile = profile.Or(provider.Switched(c, c.Name))
	switch {
	case address.Value == "" && profile.Value != "":
		return target.Of(target.Alias, profile.Value, profile.Source)
	case address.Value == "" && c.View.IsFile(profiles):
		return target.Target{Doubt: "prodgate does not read the current profile in " + c.View.Short(profiles)}
	}
	return database.At("", address.Or(localhost), port, "").Target(c.Scene())
}

func switchProfile(c *tool.Call) { provider.Switch(c, c.Name, c.Object(0)) }

// deletes is the rule for verbs that lose the whole stores that they name.
func deletes(verbs, does string) tool.Rule {
	return tool.Rule{Verbs: verbs, Then: func(c *tool.Call) { reportOn(c, deletion(c.Objects...), does, c.Objects...) }}
}

var rpk = &tool.Tool{
	Names: "rpk",
	About: "-X brokers, --brokers or RPK_BROKERS, or else the name of --profile",
	Flags: tool.Flags{Values: "-X --config-opt --brokers --profile --config --user --password -o --offset -p --partitions", Help: "-h"},
	Target: func(c *tool.Call) target.Target {
		brokers := property(c.Values("-X", "--config-opt"), "brokers").Or(c.Setting("--brokers", "$RPK_BROKERS"))
		return serverOrProfile(c, "9092", brokers, c.Setting("--profile", "$RPK_PROFILE"), c.View.SettingsHome("rpk", "rpk.yaml"))
	},
	Rules: []tool.Rule{
		{Verbs: "topic consume", When: tool.Lacks("-g", "--group"), Impact: tool.Read},
		{Verbs: "profile use", Then: switchProfile},
		{Verbs: "container", Then: (*tool.Call).Opaque}, // a cluster on this machine
		{Verbs: "version|profile|generate, cloud login, * list|ls|describe*|info|metadata|health, " +
			"cluster|security|registry * list|ls|get|status|describe", Impact: tool.Read},
		deletes("topic delete|trim-prefix|trim", "deletes the records of"),
		{Verbs: "topic|group *", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read:        []string{"rpk topic consume delete -X brokers=bus.main.corp.example"},
		NonProd:     []string{"rpk topic delete carts"},
		Write:       []string{"rpk group seek mail --to start --profile prod", "rpk profile use prod && rpk topic create carts"},
		Destructive: []string{"rpk topic delete carts --brokers bus.main.corp.example:9092"},
	},
}

var nats = &tool.Tool{
	Names: "nats",
	About: "--server or NATS_URL, or else the name of --context",
	Flags: tool.Flags{Help: "-h", Values: `-s --server --context --user --password --token --creds --nkey --jwt --seed --tlscert --tlskey --tlsca
		--timeout --connection-name --socks-proxy --js-api-prefix --js-event-prefix --js-domain --inbox-prefix`},
	Target: func(c *tool.Call) target.Target {
		return serverOrProfile(c, "4222", c.Setting("-s", "--server", "$NATS_URL"), c.Setting("--context", "$NATS_CONTEXT"),
			c.View.ConfigHome("nats", "context.txt"))
	},
	Rules: []tool.Rule{
		{Verbs: "pub|publish|req|request", Impact: tool.Write, Does: "sends a message to", Resources: provider.First},
		{Verbs: "context|ctx select|switch|set", Then: switchProfile},
		{Verbs: "sub|subscribe", When: tool.Given("--queue", "--durable", "--ack"), Impact: tool.Write, Does: "takes messages from"},
		{Verbs: `context|ctx|sub|subscribe|rtt|events, account|a|consumer|con|c|kv|object|obj|server|srv|stream|str|st|s
			ls|list|find|info|report|view|get|state|status|subjects|history|watch|check|ping|backup`, Impact: tool.Read},
		deletes("stream|str|st|ms|s purge|rm|del|delete", "deletes the messages of"),
		{Verbs: "kv|object|obj del|rm * *", Impact: tool.Write}, // one key
		deletes("kv|object|obj del|rm", "deletes the bucket"),
	},
	Examples: tool.Examples{
		Read: []string{"nats -s nats://bus.main.corp.example stream info purge"},
		Write: []string{
			"nats --context prod pub list hello", "nats --context prod kv del carts 17", "nats --context prod sub orders --queue mail",
		},
		Destructive: []string{"nats -s bus.main.corp.example stream purge CARTS -f", "nats context select prod && nats kv del carts -f"},
	},
}
