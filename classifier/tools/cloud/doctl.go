package cloud

import (
	"cmp"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var doctl = &tool.Tool{
	Names: "doctl",
	About: "The name of its context: --context, DIGITALOCEAN_CONTEXT or its configuration. List it under apps.",
	Flags: tool.Flags{Values: `--context -t --access-token -c --config -o --output --format --region --size --image --tag-name --spec
		--ssh-command --ssh-user`},
	Target: doctlTarget,
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "auth switch", Then: func(c *tool.Call) { provider.Switch(c, "doctl", c.Value("--context")) }},
		{Verbs: "auth|version|help|completion, registry|registries login|logout|docker-config|kubernetes-manifest, apps dev, " +
			"serverless install|uninstall|upgrade|connect|init, kubernetes|kube|k8s|k cluster|clusters|c kubeconfig|cfg remove|" +
			"exec-credential", Impact: tool.Read},
		{Verbs: "kubernetes|kube|k8s|k cluster|clusters|c kubeconfig|kubecfg|config|cfg save|s", Then: func(c *tool.Call) {
			provider.SwitchContext(c, "", "do-"+view.Unknown+"-"+c.Object(0), c.Object(0))
		}},
		{Verbs: "compute ssh, apps|app console", Then: provider.ShellFrom("--ssh-command")},
		{Verbs: "compute droplet-action|da disable-backups", Impact: tool.Destructive, Does: "stops the backups of"},
		{Verbs: "*", Then: doctlGrammar.judge},
	},
	Examples: tool.Examples{
		Read: []string{
			"doctl --context prod compute tag list", "doctl --context prod compute droplet list", "doctl apps logs 12ab --context prod",
		},
		NonProd: []string{"doctl auth switch --context staging && doctl databases delete 12ab -f"},
		Write: []string{
			"doctl --context prod serverless watch .",
			"doctl --context prod databases firewalls remove 12ab --uuid 1",
			"doctl --context prod apps create-deployment 12ab",
			"doctl --context prod compute droplet-action reboot 12",
		},
		Destructive: []string{
			"doctl --context prod compute d rm 12",
			"doctl --context prod k8s cluster delete-selective core",
			"doctl --context prod k8s cluster rm core",
			"doctl compute droplet delete web-prod-1 -f",
		},
		Unknown: []string{"doctl databases delete 12ab -f", "DIGITALOCEAN_ACCESS_TOKEN=x doctl compute volume delete 12ab"},
	},
}

var doctlGrammar = &grammar{
	reads: `actions affected-resources available-regions backups bu ca conn connection credentials csv engines g kernels l latest lm
		logs ls2 lsd lt gd neighbors options opts partitions pdf propose ratelimit result rl snapshots subscription-tiers summary`,
	writes:   "deploy fork import migrate password-reset power-* snapshot tag transfer upgrade upgrade-* watch",
	deletes:  "d del rm remove",
	destroys: "rebuild restore delete-selective ds delete-dangerous",
	groups:   "compute:snapshot compute:tag compute:d registry:g nfs:snapshot vector-databases:backups vdb:backups",
	holders: `d dbs vdb reg regs r compute:d compute:s compute:image compute:droplet-autoscale kubernetes:c kube:c k8s:c k:c
		databases:replica nfs`,
	replaceable: "databases:firewalls db:firewalls spaces:keys serverless:key",
}

var doctlConfig = view.Decoded[struct{ Context string }](yaml.Unmarshal)

func doctlTarget(c *tool.Call) target.Target {
	path := c.View.SettingsHome("doctl", "config.yaml")
	configured, err := doctlConfig.Load(c.View, cmp.Or(c.Value("-c", "--config"), path))
	context := c.Setting("--context", "$DIGITALOCEAN_CONTEXT").Or(provider.Switched(c, "doctl")).
		Or(envdetect.Setting{Value: configured.Context, Source: "doctl's context"})
	// Only the default context takes its token from elsewhere.
	if token := c.Setting("-t", "--access-token", "$DIGITALOCEAN_ACCESS_TOKEN"); token.Value != "" && cmp.Or(context.Value, "default") == "default" {
		return target.Target{Doubt: "the token in " + token.Source + " does not say which team it belongs to"}
	}
	return provider.Require(provider.Named(context), "context", "--context", err)
}
