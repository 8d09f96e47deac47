package kubernetes

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var argocd = &tool.Tool{
	Names: "argocd",
	About: "The server from --server, ARGOCD_SERVER or its own context, or the cluster with --core; and the application's name.",
	Flags: tool.Flags{Help: "-h", Values: `--server --argocd-context --config --auth-token --kube-context --port-forward-namespace
		--grpc-web-root-path -H --header --loglevel --logformat --username --password --name -l --selector --project -p --parameter
		--revision --resource --resource-name --kind --group --namespace -N --app-namespace --timeout --repo --path --dest-server
		--dest-name --dest-namespace --sync-policy --values --helm-set --kustomize-image --propagation-policy --patch --type -f --file
		-o --output --local --retry-limit --strategy --client-crt --client-crt-key --server-crt --server-name --http-retry-max --info
		--label --revisions --source-names --source-positions`},
	Target: argocdTarget,
	DryRun: tool.Flag("--dry-run"),
	Judge: func(c *tool.Call) {
		if preset := c.View.Getenv("ARGOCD_OPTS"); preset != "" {
			c.Parse(append(strings.Fields(preset), c.Args[1:]...))
		}
		c.ApplyRules()
	},
	Rules: []tool.Rule{
		{Verbs: "login|context|ctx", Then: argocdSwitch},
		{Verbs: "app delete|rm", When: keepsResources, Impact: tool.Write, Does: "stops managing the application"},
		{Verbs: "app|appset delete|rm", Impact: tool.Destructive, Does: "deletes all the resources of the application"},
		{Verbs: "app sync|rollback", When: tool.Flag("--prune"), Impact: tool.Destructive,
			Does: "deletes every resource that Git no longer has for"},
		{Verbs: "app delete-resource", When: func(c *tool.Call) bool { return lasting(c.Value("--kind")) != nil }, Impact: tool.Destructive,
			Does: "deletes data held by"},
		{Verbs: "admin import", When: tool.Flag("--prune"), Impact: tool.Destructive, Does: "deletes every application that is missing from"},
		{Verbs: "account session-token, admin initial-password|redis-initial-password|export", Impact: tool.Read, PrintsSecret: true,
			Does: "prints secrets"},
		{Verbs: "app sync", Impact: tool.Write, Does: "syncs the application"},
		{Verbs: "logout|relogin|configure, * get|get-*|list|list-*|diff|history|logs|manifests|resources|wait|generate|can-i|bcrypt, " +
			"app actions list, proj role|windows get|list|list-*, proj source-integrity git policies list, " +
			"admin dashboard|settings|app, admin * generate-*, admin cluster stats|shards, admin notifications * get", Impact: tool.Read},
		{Verbs: "app|appset|proj|repo|repocreds|cluster|cert|gpg|account " +
			"create|add|add-*|set|unset|edit|patch|patch-*|rollback|terminate-op|actions|delete|delete-*|rm|remove-*|role|windows|source-integrity|" +
			"allow-*|deny-*|update-*|generate-*|rotate-auth|confirm-deletion, admin import", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read: []string{
			"argocd --server cd.main.corp.example admin cluster stats",
			"argocd --server cd.main.corp.example app diff delete", "argocd --server cd.main.corp.example app sync web --dry-run",
			"argocd login cd.main.corp.example --sso",
		},
		NonProd: []string{"argocd app delete web --server cd.trial.corp.example:443", "argocd --core app sync web", "argocd app sync store-trial"},
		Write: []string{
			"ARGOCD_SERVER=cd.main.corp.example argocd app rollback web 4", "argocd app sync web-prod",
			"argocd --core --kube-context prod app set web -p a=b",
			"argocd --server cd.main.corp.example app delete web --cascade=false",
		},
		Destructive: []string{
			"argocd login cd.main.corp.example && argocd app delete web -y",
			"ARGOCD_OPTS='--server cd.main.corp.example' argocd app sync web --prune",
			"argocd --server cd.trial.corp.example app delete store-main",
		},
		Unknown: []string{"argocd app sync web"},
	},
}

func keepsResources(c *tool.Call) bool { return c.Value("--cascade") == "false" }

type argocdConfig struct {
	Current  string `yaml:"current-context"`
	Contexts []struct{ Name, Server string }
}

var argocdConfigFormat = view.Decoded[argocdConfig](yaml.Unmarshal)

func argocdSwitch(c *tool.Call) {
	name := orPrevious(c.Object(0))
	if c.On("--core") {
		name = "kubernetes"
	}
	if name == "" || c.On("--delete") {
		c.Report(tool.Read, "")
	} else {
		provider.Switch(c, "argocd", name)
	}
}

// argocdContext returns the name of the context in use, and its server.
func argocdContext(c *tool.Call) (name string, server envdetect.Setting) {
	dir := c.View.Getenv("ARGOCD_CONFIG_DIR")
	if dir == "" && c.View.IsDir(c.View.Home(".argocd")) {
		dir = c.View.Home(".argocd")
	}
	config, _ := argocdConfigFormat.Load(c.View, cmp.Or(c.Value("--config"), filepath.Join(cmp.Or(dir, c.View.ConfigHome("argocd")), "config")))
	name = cmp.Or(c.Value("--argocd-context"), provider.Switched(c, "argocd").Value, config.Current)
	server = envdetect.Setting{Value: name, Source: "the Argo CD context"} // login names a context after its server
	for _, context := range config.Contexts {
		if context.Name == name {
			server.Value = context.Server
		}
	}
	return name, server
}

func argocdTarget(c *tool.Call) target.Target {
	name, server := "", c.Setting("--server", "$ARGOCD_SERVER")
	if server.Value == "" {
		name, server = argocdContext(c)
	}
	var t target.Target
	switch {
	case c.On("--core", "--port-forward"), c.Has("--port-forward-namespace"), lexicon.Set("kubernetes port-forward").Has(server.Value):
		t = kube.Target(c.Scene(), kube.Settings{Context: c.Setting("--kube-context")})
	case server.Value != "":
		t = c.Scene().URL(server)
		if name != server.Value {
			t = t.With(target.Alias, name, server.Source)
		}
	}
	if c.Operand(0) != "app" || provider.NoObjects(c) {
		return t
	}
	// One server deploys to many clusters, so each application is placed by its own name too.
	apps := provider.First(c)
	if lexicon.Set("sync delete rm").Has(c.Operand(1)) {
		apps = c.Objects
	}
	each := slices.Repeat([]target.Target{t}, len(apps))
	for i, app := range apps {
		if view.Known(app) {
			each[i] = t.With(target.App, app[strings.LastIndex(app, "/")+1:], "")
		}
	}
	return target.All(each...)
}
