package remote

import (
	"slices"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/target"
)

var strongDM = tool.Tool{
	Names: "sdm",
	About: "StrongDM: the resource that it names. List servers and databases under hosts, and cloud accounts under apps.",
	Flags: tool.Flags{Values: "-L --name", Leading: true, Help: "-h"},
	Target: func(c *tool.Call) target.Target {
		if c.Verb != "ssh" && c.Verb != "connect" {
			return brokered(c, "")
		}
		return brokered(c, c.Object(0))
	},
	Rules: []tool.Rule{
		{Verbs: "login|logout|status|ready|disconnect|doctor|lock|unlock|update|install", Impact: tool.Read},
		{Verbs: "audit|access|k8s|kubernetes, ssh config|alias", Impact: tool.Read},
		{Verbs: "ssh", Then: func(c *tool.Call) {
			c.Descend()
			host := c.Operands[:min(len(c.Operands), 1)]
			c.Descend() // flags may follow the server
			c.Operands = slices.Concat(host, c.Operands)
			judgeBrokeredSSH(c, "-L")
		}},
		{Verbs: "connect", Then: func(c *tool.Call) {
			provider.Switch(c, "sdm", c.Object(0))
			provider.Forward(c, c.Object(1), "")
		}},
		{Verbs: "aws|azure|gcp", Then: judgeStrongDMCloud},
	},
	Examples: tool.Examples{
		Read:    []string{"sdm status", "sdm ssh web-prod-1 uptime", "sdm admin users list", "sdm aws --name store-main cli s3 ls"},
		NonProd: []string{"sdm ssh web-dev-1 reboot"},
		Write:   []string{"sdm ssh web-prod-1"},
		Destructive: []string{
			"sdm connect carts-prod 7001; psql -h localhost -p 7001 -c 'DROP TABLE carts'", "sdm connect store-main; sdm aws cli s3 rb s3://carts",
		},
		Unknown: []string{"sdm admin users delete u-1"},
	},
}

func judgeStrongDMCloud(c *tool.Call) {
	client := map[string]string{"aws": "aws", "azure": "az", "gcp": "gcloud"}[c.Verb]
	c.Descend()
	switch account := c.Setting("--name").Or(provider.Switched(c, "sdm")); c.Operand(0) {
	case "", "env":
		c.Report(tool.Read, "")
	case "run":
		runWithCredentials(c, account, c.Operands[1:]...)
	case "cli":
		runWithCredentials(c, account, append([]string{client}, c.Operands[1:]...)...)
	default:
		runWithCredentials(c, account, c.Operands...)
	}
}
