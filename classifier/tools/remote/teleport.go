package remote

import (
	"cmp"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

const teleportValues = `-l --login --proxy --user --ttl -i --identity --auth -k --add-keys-to-agent --bind-addr --mfa-mode -J
	--jumphost -c --cluster -p --port -L --forward -D --dynamic-forward -R --remote-forward -o --option --invite --reason
	--request-reason --request-mode --log-dir --app --exec --aws-role --azure-identity --gcp-service-account -u --db-user -n
	--db-name --db-roles --dbs --labels --search --query --listen --namespace --kube-namespace --set-context-name --as --as-groups
	--format --output-dir`

var teleport = tool.Tool{
	Names: "tsh",
	About: "Teleport: the node, database, cluster or app that it names. List nodes and databases under hosts, and cloud accounts under apps.",
	Flags: tool.Flags{Values: teleportValues, Leading: true, Help: "-h"},
	Target: func(c *tool.Call) target.Target {
		t := brokered(c, cmp.Or(c.Value("--dbs"), c.Object(0), c.Value("--labels"), c.Value("--search")))
		if cluster := c.Setting("-c", "--cluster"); cluster.Value != "" {
			leaf := target.Of(target.Host, cluster.Value, cluster.Source)
			t = t.Through(leaf).Otherwise(leaf)
		}
		return t
	},
	Judge: func(c *tool.Call) {
		if lexicon.Set("kube db proxy app apps").Has(c.Operand(0)) && c.Operand(0)+" "+c.Operand(1) != "kube exec" {
			c.Line = tool.Flags{Values: teleportValues}.Compile().Parse(c.Args[1:]) // no command follows, so flags stand anywhere
		}
		c.ApplyRules()
	},
	Rules: []tool.Rule{
		{Verbs: "scp|kubectl", Then: func(c *tool.Call) { c.Run(c.Child(c.Operands...)) }},
		{Verbs: "ssh", Then: func(c *tool.Call) {
			c.Descend()
			judgeBrokeredSSH(c, "-L", "--forward")
		}},
		{Verbs: "aws|az|gcloud|gsutil", Then: func(c *tool.Call) {
			c.Descend()
			app := c.Setting("--app").Or(provider.Switched(c, "tsh"))
			runWithCredentials(c, app, append([]string{cmp.Or(c.Value("--exec"), c.Verb)}, c.Operands...)...)
		}},
		{Verbs: "kube exec", Then: func(c *tool.Call) { c.Run(c.Child(append([]string{"kubectl", "exec"}, c.Objects...)...)) }},
		{Verbs: "kube login", When: provider.HasObjects, Then: teleportContext}, // --all writes contexts, and selects none
		{Verbs: "app|apps login", Then: func(c *tool.Call) { provider.Switch(c, "tsh", c.Object(0)) }},
		{Verbs: "db connect", Then: func(c *tool.Call) { connectClient(c, "psql") }},
		{Verbs: "db exec *", Then: func(c *tool.Call) { connectClient(c, "psql", "-c", c.Operand(2)) }},
		{Verbs: "proxy db|app", Then: func(c *tool.Call) {
			_, listening := target.SplitAddress(c.Value("--listen"), "")
			provider.Forward(c, cmp.Or(c.Value("-p", "--port"), listening), "")
		}},
		{Verbs: "join", Then: func(c *tool.Call) { c.Report(tool.CannotTell, "joins a session, where anything may be run,") }},
		{Verbs: "login|logout|ls|status|env|config|clusters|sessions|recordings|play|request|requests|mfa|device|headless|latency|" +
			"resolve|show|scan|update|piv|puttyconfig|vnet|vnet-*|svid|workload-identity|git|mcp|kube|db|proxy|app|apps", Impact: tool.Read},
	},
	Examples: tool.Examples{
		Read: []string{
			"tsh login --proxy gate.main.corp.example", "tsh ssh -l ops prod-db-1 df -h", "tsh db ls", "tsh request create --roles dba",
			"tsh db exec 'SELECT 1' --dbs carts-prod",
			"tsh aws --app store-main s3 ls", "tsh kubectl --context prod get pods",
		},
		NonProd: []string{
			"tsh ssh root@web-dev-1 reboot", "tsh kube login east-staging && kubectl delete ns store", "tsh aws --app store-trial s3 rb s3://carts",
			"tsh ssh --cluster staging.corp.example web-1 reboot",
		},
		Write: []string{
			"tsh ssh env=prod,role=web reboot", "tsh --proxy gate ssh db.main.corp.example", "tsh db connect --db-user ops carts-prod",
			"tsh scp drafts/idea.txt root@web-prod-1:/srv/", "tsh proxy app -p 7001:80 admin-prod & curl -X POST localhost:7001/jobs",
		},
		Destructive: []string{
			"tsh kube login east-prod && kubectl delete ns store", "tsh db exec --dbs carts-dev,carts-prod 'DROP TABLE carts'",
			"echo 'TRUNCATE carts' | tsh db connect carts-prod", "tsh apps login store-main; tsh aws s3 rb s3://carts",
			"tsh proxy db --tunnel carts-prod -p 7001 & psql -h localhost -p 7001 -c 'DROP TABLE carts'",
			"tsh ssh -N -L 7001:localhost:5432 db-prod-1 & psql -h localhost -p 7001 -c 'DROP TABLE carts'",
		},
		Unknown: []string{"tsh ssh web-1 reboot", "tsh aws s3 rb s3://carts", "tsh kube login east && kubectl delete ns store"},
	},
}

// teleportContext selects the context that tsh calls TELEPORT_CLUSTER-KUBE_CLUSTER. All such contexts share one server.
func teleportContext(c *tool.Call) {
	cluster, name := c.Object(0), view.Unknown
	for _, context := range kube.Contexts(c.View) {
		if context.Name == cmp.Or(c.Value("-c", "--cluster"), context.Host)+"-"+cluster {
			name = context.Name
		}
	}
	name = cmp.Or(strings.ReplaceAll(c.Value("--set-context-name"), "{{.KubeName}}", cluster), name)
	provider.SwitchContext(c, "", name, cluster)
	if namespace := c.Value("-n", "--namespace", "--kube-namespace"); namespace != "" {
		c.View = kube.SetNamespace(c.View, "", kube.CurrentContext(c.View, ""), namespace)
	}
}

// judgeBrokeredSSH reads "HOST [COMMAND…]" in the operands, for a tool whose target is its first object.
func judgeBrokeredSSH(c *tool.Call, forwardFlags ...string) {
	c.Verb, c.Objects = "ssh", c.Operands
	provider.ForwardEach(c, c.Values(forwardFlags...)...)
	if len(c.Objects) == 0 || c.Has("-N", "--no-remote-exec") {
		c.Report(tool.Read, "")
		return
	}
	provider.Shell(c, c.Objects[1:]...)
}
