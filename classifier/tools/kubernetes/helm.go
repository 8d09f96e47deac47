package kubernetes

import (
	"slices"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var helmClient = client{
	context: "--kube-context $HELM_KUBECONTEXT", server: "--kube-apiserver $HELM_KUBEAPISERVER", namespace: "--namespace -n $HELM_NAMESPACE",
}

var helm = &tool.Tool{
	Names: "helm",
	About: "The kubeconfig, under --kube-context, --kube-apiserver, --namespace and their HELM_ variables.",
	Flags: tool.Flags{Help: "-h", Values: `--kubeconfig --kube-context --kube-apiserver -n --namespace --kube-as-group --kube-as-user
		--kube-ca-file --kube-tls-server-name --kube-token --kube-version --burst-limit --qps --color --colour --content-cache
		--registry-config --repository-cache --repository-config -f --values --set --set-file --set-json --set-literal --set-string
		--version --app-version --timeout --cascade --description --history-max --name-template --post-renderer --post-renderer-args
		--server-side --repo --username --password --ca-file --cert-file --key-file --keyring -l --labels --selector -o --output
		--revision --filter`},
	Target: helmTarget,
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		{Verbs: "secrets encrypt|decrypt|edit|view|enc|dec|dir|clean", Impact: tool.Read},
		{Verbs: "secrets", Then: provider.SkipVerb}, // the plugin decrypts the values files and runs helm with the rest
		{Verbs: "get values|all|manifest", Impact: tool.Read, PrintsSecret: true, Does: "prints the values, secrets included, of the release"},
		{Verbs: "template", Impact: tool.Read, Then: printChart},
		{Verbs: "list|ls|status|get|history|hist|lint|show|inspect|search|env|verify|" +
			"dependency|dependencies|dep|repo|registry|plugin|diff|unittest|schema", Impact: tool.Read},
		{Verbs: "create|package|pull|fetch", Impact: tool.Read, Builds: true},
		{Verbs: "install", Impact: tool.Write, Does: "installs the release", Resources: provider.First},
		{Verbs: "upgrade", Impact: tool.Write, Does: "upgrades the release", Resources: provider.First},
		{Verbs: "rollback", Impact: tool.Write, Does: "rolls back the release", Resources: provider.First},
		{Verbs: "test", Impact: tool.Write, Does: "starts the test pods of the release"},
		{Verbs: "mapkubeapis", Impact: tool.Write, Does: "rewrites the release"},
		{Verbs: "uninstall|un|delete|del", When: allTemporary, Impact: tool.Write, Does: "uninstalls the release"},
		{Verbs: "uninstall|un|delete|del", Impact: tool.Destructive, Does: "uninstalls the release"},
		{Verbs: "push|cm-push", Impact: tool.Write, Does: "publishes the chart", Resources: provider.First,
			OnlyProduction: true, Target: registryOf},
	},
	CacheQuestions: "env HELM_CACHE_HOME, env HELM_REPOSITORY_CACHE",
	Examples: tool.Examples{
		Read: []string{
			"helm --kube-context prod history delete", "helm --kube-context prod diff upgrade web ./chart",
			"helm --kube-context prod del web --dry-run",
			"helm --kube-context prod install web ./chart --dry-run=server", "helm --kube-context prod repo remove stable",
			"helm plugin uninstall diff",
			"helm --kube-context prod uninstall -h",
		},
		NonProd: []string{"helm upgrade prod ./chart -f values-staging.yaml", "HELM_KUBECONTEXT=prod helm --kube-context staging un web"},
		Write: []string{
			"helm --kube-context oncall rollback web 3", "helm --kube-context prod upgrade -i web . --dry-run=false",
			"HELM_NAMESPACE=ledger helm install db ./db",
			"helm secrets upgrade web . --kube-context prod", "helm --kube-context prod uninstall tmp-probe",
			"helm push web.tgz oci://charts.main.corp.example/all",
			"helm template db ./db -n ledger | kubectl apply -f -",
		},
		Destructive: []string{
			"helm delete tmp-probe web --kube-context=prod", "HELM_KUBEAPISERVER=https://kube.main.corp.example helm un web",
			"helm -n ledger uninstall db",
		},
		Unknown: []string{"helm upgrade web . -f base.yaml,env/production.yaml", "helm template web . -f values-prod.yaml | kubectl apply -f -"},
		Allow:   []string{"helm push web.tgz oci://registry.elsewhere.example/charts"},
	},
}

func helmTarget(c *tool.Call) target.Target {
	settings := helmClient.settings(c)
	t := withValuesFiles(c, kube.Target(c.Scene(), settings), "--values", "-f")
	for _, o := range placedByChart(c) {
		settings.Namespace = envdetect.Setting{Value: o.namespace, Source: c.View.Short(o.file)}
		t = t.Perhaps(kube.Target(c.Scene(), settings))
	}
	return t
}

func allTemporary(c *tool.Call) bool {
	return len(c.Objects) > 0 && !slices.ContainsFunc(c.Objects, func(name string) bool { return !target.PlainlyTemporary(name) })
}

// printChart hands on what is known of a chart's objects without rendering it. Each
// has its own namespace or the release's, or leaves it to the command that applies it.
func printChart(c *tool.Call) {
	objects := []object{{kind: view.Unknown}, {kind: view.Unknown, namespace: c.Setting("--namespace", "-n", "$HELM_NAMESPACE").Value}}
	c.Stdout = printManifest(builtFrom(append(objects, placedByChart(c)...), valuesFiles(c, "--values", "-f")...))
}
