package remote

import (
	"cmp"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
)

var boundary = tool.Tool{
	Names: "boundary",
	About: "The target that connect names, by its name, alias or id: list it under hosts. Other verbs act on -addr or BOUNDARY_ADDR.",
	Flags: tool.Flags{SingleDash: true, Help: "-h", Values: `-addr -token -format -target-id -target-name -target-scope-id
		-target-scope-name -host-id -authz-token -exec -listen-addr -listen-port -username -dbname -style -remote-command -method
		-path -host -scheme -id -scope-id -name`},
	Target: func(c *tool.Call) target.Target {
		if c.Operand(0) != "connect" {
			return c.Scene().URL(c.Setting("-addr", "$BOUNDARY_ADDR").Or(envdetect.Setting{Value: "127.0.0.1:9200"}))
		}
		alias := ""
		if len(c.Objects) > len(c.Rest) {
			alias = c.Object(0)
		}
		t := brokered(c, cmp.Or(c.Value("-target-name"), c.Value("-target-id"), alias))
		return t.With(target.Alias, c.Value("-target-scope-name"), "-target-scope-name")
	},
	Rules: []tool.Rule{
		{Verbs: "authenticate|logout|config|search|dev|cache|client-agent, targets authorize-session", Impact: tool.Read},
		{Verbs: "connect postgres", Then: func(c *tool.Call) { connectClient(c, "psql", c.Rest...) }},
		{Verbs: "connect mysql", Then: func(c *tool.Call) { connectClient(c, "mysql", c.Rest...) }},
		{Verbs: "connect redis", Then: func(c *tool.Call) { connectClient(c, "redis-cli", c.Rest...) }},
		{Verbs: "connect ssh", Then: func(c *tool.Call) {
			provider.Shell(c, append(c.Values("-remote-command"), sshLine(c.Rest).Operands...)...)
		}},
		{Verbs: "connect kube", Then: func(c *tool.Call) {
			child := c.Child(append([]string{"kubectl"}, c.Rest...)...)
			child.View = kube.AddContext(c.View, "", "boundary", c.Locate)
			c.Report(tool.Read, "connects")
			c.Walk.Run(child)
		}},
		{Verbs: "connect http", When: func(c *tool.Call) bool { return !c.Has("-method") && c.Rest == nil }, Impact: tool.Read},
		{Verbs: "connect http|rdp|cassandra|mongo", Impact: tool.CannotTell, Does: "opens a session on", Resources: provider.None},
		{Verbs: "connect", Then: judgeBoundaryProxy},
	},
	Examples: tool.Examples{
		Read: []string{
			"boundary targets list -addr https://gate.main.corp.example", "boundary connect postgres -target-name carts-prod -- -c 'SELECT 1'",
			"boundary connect ssh web.prod -- -l ops uptime", "boundary connect kube -target-name east-prod -- get pods",
		},
		NonProd: []string{"boundary connect postgres -target-name carts -target-scope-name staging -- -c 'DROP TABLE carts'"},
		Write:   []string{"boundary connect ssh -target-name web-prod", "boundary targets delete -id t1 -addr https://gate.main.corp.example"},
		Destructive: []string{
			"boundary connect -target-name carts-prod -listen-port 7001 & psql -h localhost -p 7001 -c 'DROP TABLE carts'",
			"boundary connect -exec psql -target-name carts-prod -- -h {{boundary.ip}} -p {{boundary.port}} -c 'DROP TABLE carts'",
			"boundary connect kube -target-name east-prod -- delete ns store",
		},
		Unknown: []string{"boundary connect postgres -target-id ttcp_12 -- -c 'DROP TABLE carts'"},
	},
}

func judgeBoundaryProxy(c *tool.Call) {
	program := c.Value("-exec")
	if program == "" {
		provider.Forward(c, c.Value("-listen-port"), "")
		return
	}
	port := cmp.Or(c.Value("-listen-port"), brokerPort)
	filled := strings.NewReplacer("{{boundary.ip}}", "127.0.0.1", "{{boundary.port}}", port, "{{boundary.addr}}", "127.0.0.1:"+port)
	command := append([]string{program}, c.Rest...)
	for i, arg := range command {
		command[i] = filled.Replace(arg)
	}
	c.RunIn(envdetect.WithTunnel(c.View, port, c.Locate), command...)
}
