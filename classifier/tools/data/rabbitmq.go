package data

import (
	"cmp"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
)

var rabbitmqctl = &tool.Tool{
	Names: "rabbitmqctl rabbitmq-diagnostics rabbitmq-plugins rabbitmq-queues",
	About: "the host of the node that -n or RABBITMQ_NODENAME names, or else the machine that it runs on",
	Flags: tool.Flags{Values: "-n --node -p --vhost -t --timeout --formatter --erlang-cookie"},
	Target: func(c *tool.Call) target.Target {
		node := c.Setting("-n", "--node", "$RABBITMQ_NODENAME")
		_, host, _ := strings.Cut(node.Value, "@")
		return c.Scene().Host(host, "", node.Source)
	},
	Rules: []tool.Rule{
		{Verbs: "list|list_*|status|*_status|ping|report|environment|check_*|is_*|*health*|await_*|wait|export_definitions|" +
			"authenticate_user", Impact: tool.Read},
		{Verbs: "listeners|alarms|memory_breakdown|*_version|log_location|log_tail|observer|peek|*_stats|*_info|maybe_stuck|" +
			"certificates|cipher_suites", Impact: tool.Read},
		{Verbs: "purge_queue", Impact: tool.Destructive, Does: "empties the queue"},
		{Verbs: "delete_queue", When: tool.Flag("--if-empty"), Impact: tool.Write, Does: "deletes the empty queue"},
		{Verbs: "delete_queue", Impact: tool.Destructive, Does: "deletes the queue"},
		{Verbs: "delete_vhost", Impact: tool.Destructive, Does: "deletes every queue of the virtual host"},
		{Verbs: "reset|force_reset", Impact: tool.Destructive, Does: "erases the node's data"},
		{Verbs: "add_user|change_password", Impact: tool.Write, Does: "sets the password of", Resources: provider.First},
		{Verbs: "add_*|set|set_*|clear_*|delete_*|close_*|enable|enable_*|disable|stop|stop_app|start_app|shutdown|*_cluster*|" +
			"import_definitions|rebalance|*sync_queue|rotate_logs", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read: []string{
			"rabbitmqctl -n rabbit@mq.main.corp.example list_queues name messages", "ssh app1 rabbitmq-diagnostics runtime_thread_stats",
			"ssh app1 rabbitmqctl cluster_status",
		},
		NonProd:     []string{"rabbitmqctl purge_queue mail"},
		Write:       []string{"rabbitmqctl -n rabbit@mq.main.corp.example stop_app"},
		Destructive: []string{"rabbitmqctl -n rabbit@mq.main.corp.example purge_queue mail", "ssh app1 rabbitmqctl reset"},
	},
}

var rabbitmqadmin = &tool.Tool{
	Names: "rabbitmqadmin",
	About: "--base-uri or --host, or else this machine",
	Flags: tool.Flags{Values: `-H --host -P --port -U --base-uri -V --vhost -u --username -p --password -N --node -c
		--config -f --format --name`},
	Target: func(c *tool.Call) target.Target {
		host := c.Setting("-H", "--host", "-U", "--base-uri")
		if node := c.Setting("-N", "--node"); host.Value == "" && node.Value != "" {
			return target.Of(target.Alias, node.Value, node.Source)
		}
		return database.At("http", host.Or(localhost), cmp.Or(c.Value("-P", "--port"), "15672"), "").Target(c.Scene())
	},
	ResourceFlags: "--name",
	Rules: []tool.Rule{
		{Verbs: "list|show|export|health_check, * list|show|export", Impact: tool.Read},
		{
			Verbs: "purge, delete queue|vhost|stream, queues|streams|vhosts purge|delete", Impact: tool.Destructive,
			Does: "deletes the messages of",
		},
		{Verbs: "declare|delete|publish|import|close|get, * declare|delete|import", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read:        []string{"rabbitmqadmin -H mq.main.corp.example list queues"},
		Write:       []string{"rabbitmqadmin -H mq.main.corp.example publish routing_key=mail payload=hi"},
		Destructive: []string{"rabbitmqadmin --base-uri https://mq.main.corp.example purge queue name=mail"},
	},
}
