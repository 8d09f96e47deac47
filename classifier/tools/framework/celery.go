package framework

import (
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect/database"
	"prodgate/envdetect/reach"
)

var celeryBroker finder = func(c *tool.Call) setup {
	variables := database.LoadVariables(c.View, ".env")
	broker := c.Setting("-b", "--broker").Or(variables.Get("CELERY_BROKER_WRITE_URL", "CELERY_BROKER_URL", "BROKER_URL", "REDIS_URL"))
	s := setup{exact: true, connections: given(variables.View, broker)}
	if broker.Value == "" {
		for _, server := range reach.Of(c.Scene(), reach.Run{Language: reach.Python}).Servers {
			if server.Scheme == "redis" || strings.HasPrefix(server.Scheme, "amqp") {
				s.connections = append(s.connections, server.Connection)
			}
		}
	}
	return s
}

// A worker reaches the broker that the line names, beside all that the project's configuration does.
var celeryTasks finder = func(c *tool.Call) setup {
	if broker := c.Setting("-b", "--broker"); broker.Value != "" {
		c.View = c.View.SetenvFrom("CELERY_BROKER_URL", broker.Value, broker.Source)
	}
	return in(reach.Python)(c)
}

var celery = &tool.Tool{
	Names:  "celery",
	About:  "--broker or CELERY_BROKER_URL, and the application's database, with .env",
	Flags:  tool.Flags{Values: "-A --app -b --broker --result-backend --config --loader --workdir -Q --queues"},
	Target: celeryBroker.target,
	Rules: []tool.Rule{
		{Verbs: "events", When: func(c *tool.Call) bool { return c.Has("-c", "--camera") }, Then: celeryTasks.runs("a camera")},
		reads("inspect|status|report|list|result|events|graph"),
		{Verbs: "purge, amqp queue.purge|queue.delete", Impact: tool.Destructive, Does: "discards every waiting task"},
		{Verbs: "worker", When: tool.Flag("--purge", "--discard"), Impact: tool.Destructive, Does: "discards every waiting task"},
		{Verbs: "*", Then: celeryTasks.runs("tasks")},
	},
	Examples: tool.Examples{
		Read:  []string{"celery -b redis://cache.main.corp.example inspect active"},
		Allow: []string{"celery -A site worker", "cp .env.main .env; celery -A site purge -f"},
		Write: []string{"cp .env.main .env; celery -A site worker"},
		Destructive: []string{
			"echo CELERY_BROKER_URL=amqp://mq.main.corp.example >> .env; celery -A site purge -f",
			"celery -b amqp://mq.main.corp.example worker --purge",
		},
	},
}
