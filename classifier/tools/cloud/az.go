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
	"prodgate/envdetect"
	"prodgate/envdetect/azure"
	"prodgate/envdetect/target"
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
		// These go to a forge, whatever the subscription.
		{Verbs: "repos delete", Impact: tool.Destructive, Does: "deletes the repository", Target: provider.Repository},
		{Verbs: "boards, repos pr", Impact: tool.Write, OnlyProduction: true, Target: provider.Repository, Resources: provider.None,
			When: func(c *tool.Call) bool { return !lexicon.Set("list show query").HasAny(c.Objects...) }},
		{Verbs: "deployment * create", When: tool.Flag("-w"), Impact: tool.Read},
		{Verbs: "webapp ssh, ssh vm|arc", Then: func(c *tool.Call) { provider.Shell(c, c.Rest...) }},
		{Verbs: "container exec", Then: provider.ShellFrom("--exec-command")},
		{Verbs: "aks get-credentials", Then: func(c *tool.Call) {
			if cluster, file := c.Value("--name", "-n"), c.Value("--file", "-f"); file != "-" {
				provider.SwitchContext(c, file, cmp.Or(c.Value("--context"), cluster), cluster)
			}
		}},
		{Verbs: "aks command invoke", When: tool.Given("-c"), Then: provider.ShellFromObjects}, // under other verbs, -c is a switch
		{Verbs: "aks command invoke, containerapp exec", Then: provider.ShellFrom("--command")},
		{Verbs: "vm|vmss run-command invoke", When: func(c *tool.Call) bool { return c.Value("--command-id") == "RunShellScript" },
			Then: azRunScripts},
		{Verbs: "network bastion tunnel, webapp create-remote-connection",
			Then: func(c *tool.Call) { provider.Forward(c, c.Value("--port"), "") }},
		{Verbs: "postgres flexible-server execute", Then: func(c *tool.Call) { provider.SQL(c, azQuery(c), sql.PostgreSQL) }},
		{Verbs: "mysql flexible-server execute", Then: func(c *tool.Call) { provider.SQL(c, azQuery(c), sql.MySQL) }},
		{Verbs: "rest", When: azOnlyQueries, Impact: tool.Read},
		{Verbs: "storage copy", When: azDownloads, Then: func(c *tool.Call) {
			from, to := c.Value("-s", "--source"), c.Value("-d", "--destination")
			provider.URLs.Copy(c, provider.Transfer{Recursive: c.On("-r", "--recursive")}, from, to)
		}},
		{Verbs: "rest", When: azDeletesData, Impact: tool.Destructive, Does: "deletes a resource and its data through Azure's API",
			Resources: provider.None},
		{Verbs: "rest", Impact: tool.CannotTell, Does: "changes something through Azure's API", Resources: provider.None},
		{Verbs: "keyvault secret show, storage account keys list, storage account show-connection-string, acr credential show",
			Impact: tool.Read, PrintsSecret: true, Does: "prints a secret of", Resources: azResources},
		{Verbs: "acr repository delete", When: tool.Given("--image", "-t"), Impact: tool.Write, Does: "deletes an image from",
			Resources: azResources},
		azHarm("deployment group create, group deployment create", provider.Is("complete", "--mode"),
			"deletes all that its template leaves out of"),
		azHarm("vm open-port, network nsg rule create|update, sql|postgres|mysql * firewall-rule create|update", azOpensPort,
			provider.OpensPort),
		azHarm("storage account blob-service-properties update",
			provider.Is("false", "--enable-delete-retention", "--enable-container-delete-retention", "--enable-versioning"),
			"stops keeping deleted blobs in"),
		azHarm("storage remove", tool.Flag("--recursive"), "deletes every object under"),
		azHarm("stack * delete", provider.Is("deleteall deleteresources", "--action-on-unmanage", "--aou"),
			"deletes every resource in the stack"),
		azHarm("storage logging off", nil, "stops the access logs of"),
		azHarm("storage container set-permission", provider.Is("blob container", "--public-access"), "opens to everyone the container"),
		azHarm("storage account update", provider.Is("true", "--allow-blob-public-access"), "lifts the public access block of"),
		azHarm("storage account update, keyvault update", provider.Is("allow", "--default-action"), "switches off the firewall of"),
		azHarm("network application-gateway waf-policy policy-setting update", provider.Is("disabled", "--state"),
			"switches off the firewall of"),
		azHarm("backup protection disable", nil, "stops the backups in"),
		azHarm("security pricing create", provider.Is("free", "--tier"), "switches off threat detection for"),
		{Verbs: "*", Then: judgeAzVerb},
	},
	Examples: tool.Examples{
		Read: []string{
			"az rest -m post -u '/providers/Microsoft.ResourceGraph/resources?api-version=1' --subscription prod",
			"az storage copy -s https://acct.blob.core.windows.net/uploads/a.png -d /tmp/a.png --subscription prod",
			"az group delete -h --subscription prod",
			"az snapshot list --subscription prod",
			"az aks command invoke -n core -c 'kubectl get pods' --subscription prod",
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

// azHarm is the rule for verbs that look mild, and destroy or disarm what the flags name.
func azHarm(verbs string, when func(*tool.Call) bool, does string) tool.Rule {
	return tool.Rule{Verbs: verbs, When: when, Impact: tool.Destructive, Does: does, Resources: azResources}
}

func azMethod(c *tool.Call) string { return strings.ToLower(cmp.Or(c.Value("--method", "-m"), "get")) }

func azQuery(c *tool.Call) string {
	return cmp.Or(c.Value("--querytext", "-q"), c.Input(c.Value("--file-path", "-f")))
}

func azDownloads(c *tool.Call) bool {
	_, uploads := provider.URLs.Path(c, c.Value("-d", "--destination"))
	return c.Has("-d", "--destination") && !uploads
}

// azAddress returns a raw request's URL in lower case, without its query.
func azAddress(c *tool.Call) string {
	address, _, _ := strings.Cut(strings.ToLower(c.Value("--url", "--uri", "-u")), "?")
	return address
}

// azOnlyQueries knows that Azure takes its searches, and the listing of keys, by POST.
func azOnlyQueries(c *tool.Call) bool {
	method, address := azMethod(c), azAddress(c)
	action := path.Base(address)
	queries := action == "query" || strings.HasPrefix(action, "list") || strings.HasSuffix(address, "/microsoft.resourcegraph/resources")
	return lexicon.Set("get head options").Has(method) || method == "post" && queries && !strings.Contains(address, "graph.microsoft.")
}

// azDeletesData reports whether a raw request deletes what its URL's last type says holds data.
func azDeletesData(c *tool.Call) bool {
	kind := path.Base(path.Dir(azAddress(c)))
	const joinedKinds lexicon.Set = "managedclusters virtualmachines databaseaccounts"
	return azMethod(c) == "delete" && (provider.Deletion(kind) == tool.Destructive || joinedKinds.Has(kind))
}

func azResources(c *tool.Call) []string { return azValues(c, azNames) }

// azValues names a resource by the last part of its id.
func azValues(c *tool.Call, flags string) (names []string) {
	for flag := range strings.FieldsSeq(flags) {
		for _, name := range azList(c, flag) {
			if strings.HasPrefix(name, "/") {
				name = path.Base(name)
			}
			names = append(names, name)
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

func azTarget(c *tool.Call) target.Target {
	connection := c.Setting("--connection-string", "$AZURE_STORAGE_CONNECTION_STRING").Value
	isEmulated := strings.Contains(connection, "UseDevelopmentStorage=true") || strings.Contains(connection, "AccountName=devstoreaccount1;")
	if c.Operand(0) == "storage" && c.Operand(1) != "account" && isEmulated {
		return target.Target{Label: "Azurite", Local: "the connection string names the storage emulator"}
	}
	var targets []target.Target
	for _, id := range slices.Concat(azList(c, "--ids"), c.Values("--scope", "--url", "--uri", "-u")) {
		if _, rest, ok := strings.Cut(strings.ToLower(id), "/subscriptions/"); ok && !strings.HasPrefix(rest, "{") {
			subscription, _, _ := strings.Cut(rest, "/")
			targets = append(targets, azure.CLI(c.Scene(), envdetect.Setting{Value: subscription, Source: "in the resource's id"}))
		}
	}
	if len(targets) > 0 {
		return target.All(targets...)
	}
	t := provider.Require(azure.CLI(c.Scene(), c.Setting("--subscription")), "subscription", "--subscription", nil)
	return t.Perhaps(azService(c))
}

// azService returns the vault, storage account or registry that a command dials by its own name, whatever the subscription.
func azService(c *tool.Call) target.Target {
	var name envdetect.Setting
	switch group := c.Operand(0); {
	case group == "keyvault" && c.Has("--id"):
		return c.Scene().URL(c.Setting("--id"))
	case group == "keyvault":
		name = c.Setting("--vault-name")
	case group == "storage" && c.Operand(1) != "account":
		name = c.Setting("--account-name", "$AZURE_STORAGE_ACCOUNT")
	case group == "acr" && c.Operand(1) == "repository":
		name = c.Setting("--name", "-n")
	}
	return target.Of(target.Resource, name.Value, name.Source)
}

func azPipeline(c *tool.Call) target.Target {
	name := c.Setting("--name", "--definition-name")
	return target.Of(target.Workflow, name.Value, name.Source).
		With(target.GitBranch, strings.TrimPrefix(c.Value("--branch"), "refs/heads/"), "--branch")
}

var azGrammar = &grammar{
	reads: "exists generate-sas history log logs name-exists restore-status result stats stream test test-* url usage what-if",
	writes: `acquire admin-consent assess-patches auto-* backup backup-now break break-pair build capture clone config config-* connect
		convert copy deploy disconnect disconnect-* fail-over failover failover-* force-reboot generalize generate generate-*
		georestore grant grant-* import import-* initialize invite link load lock manual-failover merge migrate open-port queue
		re-* reapply reconnect release restore restore-* run run-* scale simulate-eviction snapshot sync sync-* tag trigger-*
		unauthorize upgrade upload upload-* verify`,
	deletes:  "purge",
	destroys: "delete-batch flush revert",
	//nolint:misspell // HDInsight is a service
	holders: `group aks acr aro apim appconfig cosmosdb redis webapp functionapp staticwebapp containerapp:env storage:container
		storage:container-rm storage:fs storage:share-rm storage:blob:immutability-policy storage:container:immutability-policy
		sql:mi sql:midb sql:dw resource search:service cosmosdb:sql:container eventhubs:eventhub servicebus:topic:subscription
		backup:item backup:policy image restore-point hdinsight iot:hub managed-cassandra:datacenter netappfiles:pool`,
	replaceable: `sql:server:firewall-rule postgres:server:firewall-rule postgres:flexible-server:firewall-rule
		mysql:server:firewall-rule mysql:flexible-server:firewall-rule mariadb:server:firewall-rule synapse:workspace:firewall-rule
		containerapp:secret functionapp:keys functionapp:function:keys staticwebapp:environment webapp:config:storage-account
		acr:connected-registry aks:snapshot aks:nodepool:snapshot`,
}

// judgeAzVerb takes the last word before the flags for the verb, as many of az's
// groups are named like verbs. Only acr's commands are followed by an operand.
func judgeAzVerb(c *tool.Call) {
	last := len(untilFlag(c.Args[max(slices.Index(c.Args, c.Operands[0]), 0):])) - 1
	first := max(last, 1)
	if c.Operand(0) == "acr" {
		first = 1
	}
	names, within := azValues(c, azSubjects), azValues(c, azHolders)
	if len(names) == 0 {
		names, within = within, nil
	}
	azGrammar.report(c, azGrammar.find(c, first, last), names, within)
}
