package cloud

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/azure"
)

// The flags that name what a command changes, and what holds that.
const (
	azSubjects = "--name -n --ids"
	azHolders  = "--resource-group -g --account-name --server --server-name --vault-name --container-name --cluster-name --namespace-name"
	azNames    = azSubjects + " " + azHolders
)

var az = &tool.Tool{
	Names: "az",
	About: "The subscription in a resource's id, --subscription, or the default in azureProfile.json.",
	Flags: tool.Flags{Abbreviates: true, Switches: "--yes --no-wait --dryrun --dry-run --what-if --admin",
		Values: azNames + ` --subscription -s --output -o --query --scope --method -m --url --uri -u --mode --file -f
			--context --command --command-id --scripts --querytext -q --source --destination -d --delete-destination --pattern --access
			--direction --protocol --port --destination-port-ranges --source-address-prefixes --start-ip-address --end-ip-address
			--connection-string --slot --value --enable-delete-retention --enable-container-delete-retention --enable-versioning --tier
			--image -t --public-access --allow-blob-public-access --default-action --exec-command --file-path --action-on-unmanage --aou
			--id --definition-name --branch --state`},
	Target:        azTarget,
	Status:        "az",
	ResourceFlags: azNames,
	DryRun:        tool.Flag("--dryrun", "--dry-run", "--what-if"),
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "account set", Then: func(c *tool.Call) {
			c.View = azure.WithDefault(c.View, c.Value("--subscription", "-s", "--name", "-n"))
			c.Emit(effect.Effect{Impact: tool.Read, Does: "switches az's subscription", Switches: true})
		}},
		{Verbs: "bicep publish", Impact: tool.Write},
		{Verbs: "login|logout|version|upgrade|config|configure|init|extension|bicep|cloud|cache|find|feedback|survey|self-test, " +
			"account clear, acr login, aks install-cli, devops configure|login|logout, ssh config|cert, " +
			"keyvault key|secret|certificate backup", Impact: tool.Read},
		{Verbs: "pipelines run, pipelines build queue", Impact: tool.Write, OnlyProduction: true, Does: "starts the pipeline", Target: azPipeline},
		{Verbs: "repos delete", Impact: tool.Destructive, Does: "deletes the repository", Target: azDevOps},
		{Verbs: "boards, repos pr", Impact: tool.Write, OnlyProduction: true, Target: azDevOps, Resources: provider.None,
			When: func(c *tool.Call) bool {
				return !slices.ContainsFunc(c.Objects, lexicon.Set("list show query").Has)
			}},
		{Verbs: "deployment * create", When: tool.Flag("-w"), Impact: tool.Read},
		{Verbs: "webapp ssh, ssh vm|arc", Then: func(c *tool.Call) { provider.Shell(c, c.Rest...) }},
		{Verbs: "container exec", Then: provider.ShellFrom("--exec-command")},
		{Verbs: "aks get-credentials", Then: func(c *tool.Call) {
			if cluster, file := c.Value("--name", "-n"), c.Value("--file", "-f"); file != "-" {
				provider.SwitchContext(c, file, cmp.Or(c.Value("--context"), cluster), cluster)
			}
		}},
		{Verbs: "aks command invoke, containerapp exec", Then: func(c *tool.Call) { provider.Shell(c, c.Values("--command", "-c")...) }},
		{Verbs: "vm|vmss run-command invoke", When: func(c *tool.Call) bool { return c.Value("--command-id") == "RunShellScript" },
			Then: azRunScripts},
		{Verbs: "network bastion tunnel, webapp create-remote-connection", Then: func(c *tool.Call) { provider.Forward(c, c.Value("--port"), "") }},
		{Verbs: "postgres flexible-server execute", Then: func(c *tool.Call) { provider.SQL(c, azQuery(c), sql.PostgreSQL) }},
		{Verbs: "mysql flexible-server execute", Then: func(c *tool.Call) { provider.SQL(c, azQuery(c), sql.MySQL) }},
		{Verbs: "rest", When: azOnlyQueries, Impact: tool.Read},
		{Verbs: "storage copy", When: func(c *tool.Call) bool {
			return c.Has("-d", "--destination") && isLocalPath(c, c.Value("-d", "--destination"))
		}, Then: func(c *tool.Call) {
			provider.URLs.Copy(c, provider.Transfer{Recursive: c.On("-r", "--recursive")}, c.Value("-s", "--source"), c.Value("-d", "--destination"))
		}},
		{Verbs: "rest", When: azDeletesData, Impact: tool.Destructive, Does: "deletes a resource and its data through Azure's API",
			Resources: provider.None},
		{Verbs: "rest", Impact: tool.CannotTell, Does: "changes something through Azure's API", Resources: provider.None},
		{Verbs: "keyvault secret show, storage account keys list, storage account show-connection-string, acr credential show",
			Impact: tool.Read, PrintsSecret: true, Does: "prints a secret of", Resources: azResources},
		{Verbs: "deployment group create, group deployment create", When: provider.Is("complete", "--mode"),
			Impact: tool.Destructive, Does: "deletes all that its template leaves out of", Resources: azResources},
		{Verbs: "vm open-port, network nsg rule create|update, sql|postgres|mysql * firewall-rule create|update", When: azOpensPort,
			Impact: tool.Destructive, Does: provider.OpensPort, Resources: azResources},
		{Verbs: "storage account blob-service-properties update",
			When:   provider.Is("false", "--enable-delete-retention", "--enable-container-delete-retention", "--enable-versioning"),
			Impact: tool.Destructive, Does: "stops keeping deleted blobs in", Resources: azResources},
		{Verbs: "acr repository delete", When: tool.Given("--image", "-t"), Impact: tool.Write, Does: "deletes an image from",
			Resources: azResources},
		{Verbs: "storage remove", When: tool.Flag("--recursive"), Impact: tool.Destructive, Does: "deletes every object under",
			Resources: azResources},
		{Verbs: "stack * delete", When: provider.Is("deleteall deleteresources", "--action-on-unmanage", "--aou"),
			Impact: tool.Destructive, Does: "deletes every resource in the stack", Resources: azResources},
		{Verbs: "storage logging off", Impact: tool.Destructive, Does: "stops the access logs of", Resources: azResources},
		{Verbs: "storage container set-permission", When: provider.Is("blob container", "--public-access"),
			Impact: tool.Destructive, Does: "opens to everyone the container", Resources: azResources},
		{Verbs: "storage account update", When: provider.Is("true", "--allow-blob-public-access"),
			Impact: tool.Destructive, Does: "lifts the public access block of", Resources: azResources},
		{Verbs: "storage account update, keyvault update", When: provider.Is("allow", "--default-action"),
			Impact: tool.Destructive, Does: "switches off the firewall of", Resources: azResources},
		{Verbs: "network application-gateway waf-policy policy-setting update", When: provider.Is("disabled", "--state"),
			Impact: tool.Destructive, Does: "switches off the firewall of", Resources: azResources},
		{Verbs: "backup protection disable", Impact: tool.Destructive, Does: "stops the backups in", Resources: azResources},
		{Verbs: "security pricing create", When: provider.Is("free", "--tier"), Impact: tool.Destructive,
			Does: "switches off threat detection for", Resources: azResources},
		{Verbs: "*", Then: judgeAzVerb},
	},
	Examples: tool.Examples{
		Read: []string{
			"az rest -m post -u '/providers/Microsoft.ResourceGraph/resources?api-version=1' --subscription prod",
			"az storage copy -s https://acct.blob.core.windows.net/uploads/a.png -d /tmp/a.png --subscription prod",
			"az group delete -h --subscription prod",
			"az snapshot list --subscription prod",
			"az aks snapshot show -n a --subscription prod",
			"az --subscription prod vm list",
			"az vm list --subscription prod -o table",
			"az deployment group what-if -g web --subscription prod",
			"az webapp log tail -n delete --subscription prod",
			"az rest --url /subscriptions/50000000-0000-0000-0000-000000000001",
		},
		NonProd: []string{
			"az account set -s prod && az repos pr create --title fix",
			"az pipelines run --name lint",
			"az group delete -n web --subscription 50000000-0000-0000-0000-000000000002",
		},
		Write: []string{
			"az keyvault secret set --vault-name store-prod-kv -n a --value b --subscription 50000000-0000-0000-0000-000000000002",
			"az network nsg rule create -n web --priority 100 --destination-port-ranges 80 443 --subscription prod",
			"az vm create -n web --subnet /subscriptions/50000000-0000-0000-0000-000000000002/subnets/a --subscription prod",
			"az monitor log-analytics query-pack delete -n a --subscription prod",
			"az acr repository delete -n hub --image web:1 --subscription prod",
			"az sql db delete -g web -s sql1 -n tmp_restore --subscription prod",
			"az pipelines run --name deploy --branch shipping --subscription 50000000-0000-0000-0000-000000000002",
			"az vm frobnicate --kind list --subscription prod",
			"az webapp config appsettings set -n web --settings A=1 --subscription prod", "az storage blob delete -n a.png --subscription prod",
			"az vm open-port --port 443 -n web --subscription prod",
			"az vm run-command invoke --command-id RunShellScript --scripts uptime 'systemctl restart web' --subscription prod",
		},
		Destructive: []string{
			"az stack group delete -n web --action-on-unmanage deleteAll --subscription prod",
			"az network nsg rule create -n db --destination-port-ranges 443 5432 --subscription prod",
			"az rest -m delete -u /subscriptions/50000000-0000-0000-0000-000000000001/resourceGroups/web",
			"az disk delete --ids /resourceGroups/web/disks/tmp-a /resourceGroups/web/disks/data --subscription prod",
			"az storage remove -c uploads --recursive --subscription prod",
			"az group delete -n web --sub 50000000-0000-0000-0000-000000000001", "az account set -s prod && az sql db delete -s sql1 -n carts",
			"az vm delete --ids /subscriptions/50000000-0000-0000-0000-000000000001/resourceGroups/web/providers/Microsoft.Compute/virtualMachines/a",
			"az storage blob delete-batch -s uploads --subscription prod", "az vm open-port --port 22 -n web --subscription prod",
			"az aks get-credentials -n core -g web --subscription prod && kubectl delete namespace web",
		},
		Unknown: []string{"az group delete -n web"},
	},
}

func azMethod(c *tool.Call) string { return strings.ToLower(cmp.Or(c.Value("--method", "-m"), "get")) }

func azQuery(c *tool.Call) string {
	return cmp.Or(c.Value("--querytext", "-q"), c.Input(c.Value("--file-path", "-f")))
}

func isLocalPath(c *tool.Call, operand string) bool {
	_, inStore := provider.URLs.Path(c, operand)
	return !inStore
}

// azAddress returns a raw request's URL in lower case, without its query.
func azAddress(c *tool.Call) string {
	address, _, _ := strings.Cut(strings.ToLower(c.Value("--url", "--uri", "-u")), "?")
	return address
}

// azOnlyQueries knows that Azure takes its searches, and the listing of keys, by POST.
func azOnlyQueries(c *tool.Call) bool {
	action := path.Base(azAddress(c))
	queries := action == "query" || strings.HasPrefix(action, "list") || strings.HasSuffix(azAddress(c), "/microsoft.resourcegraph/resources")
	return lexicon.Set("get head options").Has(azMethod(c)) || azMethod(c) == "post" && queries && !strings.Contains(azAddress(c), "graph.microsoft.")
}

// azDeletesData reports whether a raw request deletes what its URL's last type says holds data.
func azDeletesData(c *tool.Call) bool {
	kind := path.Base(path.Dir(azAddress(c)))
	const joinedKinds lexicon.Set = "managedclusters virtualmachines databaseaccounts"
	return azMethod(c) == "delete" && (provider.Deletion(kind) == tool.Destructive || joinedKinds.Has(kind))
}

func azResources(c *tool.Call) []string { return azValues(c, azNames) }

// azValues names a resource by the last part of its id.
func azValues(c *tool.Call, flags string) []string {
	var names []string
	for flag := range strings.FieldsSeq(flags) {
		names = append(names, azList(c, flag)...)
	}
	for i, name := range names {
		if strings.HasPrefix(name, "/") {
			names[i] = name[strings.LastIndexByte(name, '/')+1:]
		}
	}
	return names
}

// azList returns all the words after a flag that takes several.
func azList(c *tool.Call, flag string) []string {
	values := c.Values(flag)
	if at := slices.Index(c.Args, flag); at >= 0 && len(values) > 0 {
		values = append(values, untilFlag(c.Args[min(at+2, len(c.Args)):])...)
	}
	return values
}

func untilFlag(args []string) []string {
	if at := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }); at >= 0 {
		return args[:at]
	}
	return args
}

func azRunScripts(c *tool.Call) {
	lines := azList(c, "--scripts")
	for i, line := range lines {
		if file, isFile := strings.CutPrefix(line, "@"); isFile {
			lines[i] = c.Input(file)
		}
	}
	provider.Shell(c, strings.Join(lines, "\n"))
}

func azOpensPort(c *tool.Call) bool {
	switch {
	case c.Verb == "vm open-port":
		return provider.BeyondWeb("", c.Value("--port"))
	case c.Has("--end-ip-address"):
		return c.Value("--start-ip-address") == "0.0.0.0" && c.Value("--end-ip-address") == "255.255.255.255"
	}
	// A new rule allows inbound traffic from anywhere to port 80, unless it says otherwise.
	everyone := slices.ContainsFunc(azList(c, "--source-address-prefixes"), provider.Everyone) ||
		strings.HasSuffix(c.Verb, "create") && !c.Has("--source-address-prefixes", "--source-asgs")
	ports := strings.Join(azList(c, "--destination-port-ranges"), ",")
	return everyone && c.Has("--destination-port-ranges") && provider.BeyondWeb(c.Value("--protocol"), ports) &&
		!strings.EqualFold(c.Value("--access"), "deny") && !strings.EqualFold(c.Value("--direction"), "outbound")
}
