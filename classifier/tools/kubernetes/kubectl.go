package kubernetes

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
)

// kubectlValues leaves out --dry-run, --cascade and --validate, whose values must be attached.
const kubectlValues = standardValues + "--kuberc --username --password --profile --profile-output --log-flush-frequency -v --v --vmodule " +
	"-f --filename -k --kustomize -l --selector --labels --field-selector -o --output --template -c --container --containers -p --patch " +
	"--patch-file --port -r --replicas -e --env -L --label-columns -u --unix-socket -P --www-prefix --www --raw --accept-hosts --accept-paths " +
	"--address --aggregation-rule --annotation --annotations --api-group --api-prefix --api-version --applyset --audience --auth-provider " +
	"--auth-provider-arg --bound-object-kind --bound-object-name --bound-object-uid --categories --cert --chunk-size --class --cluster-ip " +
	"--clusterip --clusterrole --concurrency --copy-to --cpu --cpu-percent --current-replicas --custom --default-backend --description " +
	"--docker-email --docker-password --docker-server --docker-username --duration --exec-api-version --exec-arg --exec-command --exec-env " +
	"--exec-interactive-mode --external-ip --external-name --field-manager --for --from --from-env-file --from-file --from-literal " +
	"--grace-period --group --hard --helm-api-versions --helm-command --helm-kube-version --image --image-pull-policy --keepalive --key " +
	"--keys --limit-bytes --limits --load-balancer-ip --load-restrictor --max --max-log-requests --max-unavailable --memory --min " +
	"--min-available --mount --name --namespaces --network-name --node-port --non-resource-url --output-directory --override-type " +
	"--overrides --pod-running-timeout --pod-selector --preemption-policy --prefix --protocol --proxy-url --prune-allowlist " +
	"--prune-whitelist --reject-methods --reject-paths --requests --resource --resource-name --resource-version --restart --retries " +
	"--revision --role --rule --schedule --scopes --serviceaccount --session-affinity --set-image --since --since-time " +
	"--skip-wait-for-delete-timeout --sort-by --subresource --tail --target --target-port --tcp --timeout --to-revision --type --types " +
	"--value --verb --verbs"

var kubectl = &tool.Tool{
	Names:  "kubectl kubecolor microk8s.kubectl",
	About:  "The context's API server and namespace, from flags, the kubeconfig, kuberc and the manifests.",
	Flags:  tool.Flags{Help: "-h", Values: kubectlValues},
	Target: standard.target,
	Status: "kube",
	DryRun: isDryRun,
	Judge:  judgeKubectl,
	Rules:  slices.Concat(kubectlRules, configRules, pluginRules, []tool.Rule{groupRule}),
	Examples: tool.Examples{
		Read: []string{
			"kubectl --context prod get pvc,ns -A -o wide",
			"kubectl logs -f --context prod deploy/drain",
			"kubectl --context prod describe ns delete",
			"kubectl --context prod rollout history sts/db",
			"kubectl --context prod delete ns store --dry-run=server",
			"kubectl --context prod delete ns store --dry-run none",
			"kubectl --context prod delete ns store -h",
			"kubectl --context prod set image -f web.yaml web=web:2 --local -o yaml",
			"kubectl --context prod create secret generic key --from-literal a=b --dry-run=client -o yaml",
			"kubectl --context prod run probe --image postgres --dry-run=client -- dropdb store",
			"kubectl --context prod cp web-0:/var/log/app.log ./app.log",
			"kubectl --context prod port-forward svc/db 6543:5432",
			"kubectl --context prod exec web-0 -c app -- ls /srv",
			"kubectl --context prod attach web-0",
			"kubectl --context prod apply view-last-applied deploy/web",
			"kubectl --context prod argo rollouts get rollout web",
			"kubectl config delete-context prod",
			"kubectl --context prod rollout",
		},
		NonProd: []string{
			"kubectl delete ns prod-copy",
			"kubectl --context kind-laptop delete pvc --all -A",
			"kubectl --context prod --context staging delete ns store",
			"kubectl --context prod --cluster beta delete ns store",
			"kubectl config use-context prod && kubectl config use-context staging && kubectl delete ns store",
			"kubectl --kubeconfig other.yaml config use-context prod; kubectl delete ns store",
			`kubectl -n "pr-$(next-number)" delete pvc cache`,
			"kubectl exec -it web-0 -- bash",
			"kubectl apply -f overlays/prod/",
			"HELM_KUBECONTEXT=prod kubectl delete ns store",
		},
		Write: []string{
			"kubectl --context=oncall delete deploy web",
			"kubectl --context prod delete all -l app=web",
			"kubectl --context prod delete pod namespace",
			"kubectl --context prod delete deploy,netpol web",
			"kubectl --context prod delete pvc tmp-restore",
			"kubectl --context prod apply -f web.yaml --dry-run=client --dry-run=false",
			"kubectl --context prod label ns store team=web",
			"kubectl --context prod patch pv data -p '{}'",
			"kubectl --context prod replace --force -f - <<< 'kind: Pod'",
			"kubectl --context prod cordon node-1",
			"kubectl --context prod create job once --from=cronjob/nightly",
			"kubectl --context prod debug node/a -it --image busybox",
			"kubectl --context prod delete -f https://charts.elsewhere.example/install.yaml",
			`kubectl --context prod delete "$(pick)"`,
			"kubectl --context prod get pvc,pods -o name | grep pod/ | xargs kubectl --context prod delete",
			"kubectl --context prod attach -it web-0",
			"kubectl --context prod frobnicate",
			"kubectl -nledger scale sts db --replicas 0",
			"kubectl cp fix.sql ledger/db-0:/srv/",
			"kubectl config set-context --current --namespace=ledger && kubectl rollout undo deploy/web",
			"kubectl apply -f - <<END\nkind: List\nitems:\n- {kind: Service, metadata: {name: web, namespace: ledger}}\nEND",
		},
		Destructive: []string{
			"kubectl --context oncall delete Namespace/store",
			"kubectl --context prod delete pod,persistentvolumeclaims -l app=db",
			"kubectl --context prod delete customresourcedefinitions.v1.apiextensions.k8s.io carts.corp.example",
			"kubectl --context prod delete clusters.postgresql.cnpg.io db",
			"kubectl --context prod delete pods --all",
			"kubectl --context prod delete networkpolicies fence",
			"kubectl --context prod delete schedules.velero.io hourly",
			"kubectl --context prod delete nodepool general",
			"kubectl --context prod apply -k . --prune -l app=web",
			"kubectl --context prod delete --raw /api/v1/namespaces/store --dry-run=server",
			`kubectl --context prod replace --force -f - <<< '{"kind": "PersistentVolumeClaim", "metadata": {"name": "db"}}'`,
			"kubectl --context prod get pvc -o name | xargs kubectl --context prod delete",
			"kubectl --context prod get ns -o name | grep old | xargs kubectl --context prod delete",
			"kubectl --context prod get pv -o yaml | kubectl --context prod delete -f -",
			"kubectl --context prod get pvc -o json | jq .items[] | kubectl --context prod delete -f -",
			"kubectl --context prod create job wipe --image postgres -- dropdb -h db store",
			"kubectl config view --minify --flatten --context oncall > own.yaml; kubectl --kubeconfig own.yaml delete ns store",
			"kubectl --context prod delete -f - <<< '{kind: Namespace, kind: Namespace}'",
			"kubectl delete ns store ledger",
			"kubectl -s kube.main.corp.example delete pv data",
			"kubectl config set current-context oncall; kubectl delete ns store",
			"kubectl config set-context new --cluster alpha && kubectl --context new delete ns store",
			"kubectl config rename-context oncall calm && kubectl --context calm delete ns store",
		},
		Unknown: []string{
			"kubectl --context stranger -n dev delete pvc data",
			"kubectl delete pvc --all --all-namespaces",
			`kubectl delete ns "$(pick)"`,
			"kubectl apply -k overlays/production",
			"make-config > fresh.yaml; kubectl --kubeconfig fresh.yaml delete ns store",
		},
		Deny: []string{"kubectl annotate deploy corp-main-vault a=b"},
	},
}

var kubectlRules = []tool.Rule{
	{Verbs: "get", Then: judgeGet},
	{Verbs: "attach", When: tool.Flag("-i", "--stdin"), Impact: tool.CannotTell, Does: "types into the process of"},
	{Verbs: "attach|describe|logs|top|events|explain|diff|wait|api-resources|api-versions|cluster-info|convert|options|plugin|kuberc|version, " +
		"auth can-i|whoami, rollout status|history, apply view-last-applied, alpha kuberc|events", Impact: tool.Read},
	{Verbs: "kustomize", Impact: tool.Read, Then: func(c *tool.Call) { buildKustomization(c, cmp.Or(c.Object(0), ".")) }},
	{Verbs: "port-forward", Impact: tool.Read, Then: forwardPorts},
	{Verbs: "proxy", Impact: tool.Read, Then: proxyAPI},
	{Verbs: "exec", Then: judgeExec},
	{Verbs: "cp", Then: judgeCopy},
	{Verbs: "run", Then: starts("starts the pod")},
	{Verbs: "debug", Then: starts("starts a debugging container for")},

	{Verbs: "delete", Then: judgeDelete},
	{Verbs: "replace", When: tool.Flag("--force"), Then: func(c *tool.Call) { reportDeletion(c, objectsOf(c), "deletes and recreates") }},
	{Verbs: "apply", When: tool.Flag("--prune"), Then: func(c *tool.Call) {
		report(c, tool.Destructive, "deletes every matching object that its manifests leave out", nil, objectsOf(c))
	}},

	{Verbs: "apply edit-last-applied|set-last-applied, apply, auth reconcile", Then: changes("applies")},
	{Verbs: "create secret|service|svc", Impact: tool.Write, Does: "creates",
		Resources: func(c *tool.Call) []string { return c.Objects[min(1, len(c.Objects)):] }},
	{Verbs: "create", Then: func(c *tool.Call) {
		c.Objects = c.Objects[:min(2, len(c.Objects))]
		changes("creates")(c)
		runCommandOf(c)
	}},
	{Verbs: "scale|autoscale", Then: changes("scales")},
	{Verbs: "rollout restart", Then: changes("restarts")},
	{Verbs: "rollout undo", Then: changes("rolls back")},
	{Verbs: "expose", Then: changes("exposes")},
	{Verbs: "set env", When: func(c *tool.Call) bool { return c.On("--list") && c.On("--resolve") }, Impact: tool.Read, PrintsSecret: true,
		Does: "prints the secrets of"},
	{Verbs: "set env", When: tool.Flag("--list"), Impact: tool.Read},
	{Verbs: "label|annotate", When: func(c *tool.Call) bool { return c.On("--list") && !slices.ContainsFunc(c.Objects, isAssignment) },
		Impact: tool.Read},
	{Verbs: "edit|patch|replace|label|annotate|taint, rollout pause|resume, set env|image|resources|selector|serviceaccount|sa|subject",
		Then: changes("changes")},
	{Verbs: "drain", Impact: tool.Write, Does: "evicts every pod from the node"},
	{Verbs: "cordon|uncordon", Impact: tool.Write, Does: "changes scheduling on the node"},
	{Verbs: "certificate approve|deny", Impact: tool.Write, Does: "answers the signing request"},
}

// groupRule passes a group with no verb, which prints its help.
var groupRule = tool.Rule{Verbs: "alpha|auth|certificate|config|rollout|set", When: provider.NoObjects, Impact: tool.Read}

func isAssignment(word string) bool {
	return strings.Contains(word, "=") || strings.HasSuffix(word, "-")
}

// isDryRun holds for --local too. A request to a --raw path is sent whatever the flags say.
func isDryRun(c *tool.Call) bool { return (c.On("--dry-run") || c.On("--local")) && !c.Has("--raw") }

// switchesByVerb renames the flags that take a value everywhere but under one verb.
var switchesByVerb = map[string]map[string]string{
	"logs":   {"-f": "--follow", "-p": "--previous", "--prefix": "--prefix=true"},
	"top":    {"--containers": "--containers=true"},
	"config": {"--raw": "--raw-view"},
}

func judgeKubectl(c *tool.Call) {
	if switches := switchesByVerb[c.Operand(0)]; switches != nil {
		args := slices.Clone(c.Args[1:])
		for i, arg := range args {
			args[i] = cmp.Or(switches[arg], arg)
		}
		c.Parse(args)
	}
	applyKuberc(c)
	c.ApplyRules()
}

func isBuiltIn(verb string) bool {
	return verb == "config" || slices.ContainsFunc(kubectlRules, func(rule tool.Rule) bool {
		for phrase := range strings.SplitSeq(rule.Verbs, ", ") {
			if first, _, _ := strings.Cut(phrase, " "); slices.Contains(strings.Split(first, "|"), verb) {
				return true
			}
		}
		return false
	})
}
