package cloud

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/gcp"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var gcloud = &tool.Tool{
	Names: "gcloud",
	About: "The project in a resource's name, --project, CLOUDSDK_CORE_PROJECT or the active configuration.",
	Flags: tool.Flags{Values: `--project --configuration --account --billing-project --flags-file --flatten --format
		--impersonate-service-account --access-token-file --trace-token --verbosity --region --zone --location --instance -i --cluster
		--database -d --command --container --image --source --member --role --filter --limit --sql --ddl --allow --rules --action
		--source-ranges --direction --local-host-port --ssh-flag --secret --keyring --key --service --platform --tag --data-file
		--set-env-vars --update-env-vars --password --user -u --authorized-networks --exclude -x --cache-control --content-type
		--restore-instance --backup-instance --collection-ids --iam-account --security-policy --ssh-key-file --scp-flag --port
		-e --execute`},
	Target: gcloudTarget,
	Status: "gcloud",
	DryRun: tool.Flag("--dry-run", "--validate-only"),
	Judge: func(c *tool.Call) {
		if path := c.Value("--flags-file"); path != "" {
			readFlagsFile(c, path)
		}
		c.ApplyRules()
	},
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "alpha|beta|preview", Then: provider.SkipVerb},
		{Verbs: "config set|unset project|core/project", Then: func(c *tool.Call) {
			switchGcloud(c, gcp.WithProject(c.View, c.Value("--configuration"), c.Object(0)))
		}},
		{Verbs: "config configurations activate|create", When: tool.Lacks("--no-activate"), Then: func(c *tool.Call) {
			switchGcloud(c, gcp.WithConfiguration(c.View, c.Object(0)))
		}},
		{Verbs: "auth|config|components|emulators|topic|info|init|version|help|cheat-sheet|feedback|survey|interactive|code|" +
			"policy-troubleshoot", Impact: tool.Read},
		{Verbs: "container clusters get-credentials, container fleet|hub memberships get-credentials", Then: func(c *tool.Call) {
			provider.SwitchContext(c, "", "gke_"+view.Unknown+"_"+c.Object(0), c.Object(0))
		}},
		{Verbs: "compute ssh, compute tpus tpu-vm ssh, app instances ssh, workstations ssh", Then: gcloudSSH},
		{Verbs: "compute start-iap-tunnel, workstations start-tcp-tunnel", Then: func(c *tool.Call) {
			address := c.Value("--local-host-port")
			provider.Forward(c, address[strings.LastIndexByte(address, ':')+1:], "")
		}},
		{Verbs: "compute scp|copy-files", When: func(c *tool.Call) bool {
			return provider.Downloads(c, func(operand string) bool { return strings.Contains(operand, ":") })
		}, Impact: tool.Read},
		{Verbs: "sql connect", Then: func(c *tool.Call) { provider.Console(c, "", sql.PostgreSQL, c.Object(0)) }},
		{Verbs: "spanner databases execute-sql, spanner databases ddl update", When: tool.Given("--sql", "--ddl"),
			Then: func(c *tool.Call) { provider.SQL(c, c.Value("--sql", "--ddl"), sql.BigQuery, c.Object(0)) }},
		{Verbs: "dataproc jobs submit hive|spark-sql|presto|trino", When: tool.Given("-e", "--execute"),
			Then: func(c *tool.Call) { provider.SQL(c, c.Value("-e", "--execute"), sql.MySQL) }},
		{Verbs: "composer environments run *", When: airflowOnlyLooks, Impact: tool.Read},
		{Verbs: "secrets versions access, kms decrypt", Impact: tool.Read, PrintsSecret: true, Does: "prints a secret",
			Resources: func(c *tool.Call) []string { return c.Values("--secret") }},
		{Verbs: "storage cp|mv|rsync", Then: gcs.Copies("--delete-unmatched-destination-objects")},
		{Verbs: "storage rm", Then: func(c *tool.Call) { gcs.Remove(c, c.On("-r", "-R", "--recursive"), listedObjects(c)...) }},
		{Verbs: "storage buckets delete",
			Then: func(c *tool.Call) { gcs.Change(c, tool.Destructive, "deletes the bucket", listedObjects(c)...) }},
		{Verbs: "storage buckets update", Then: gcs.Changes(tool.Destructive, "removes a protection from"),
			When: tool.Flag("--no-versioning", "--no-public-access-prevention", "--no-pap", "--clear-soft-delete", "--clear-retention-period")},
		{Verbs: "storage buckets add-iam-policy-binding", When: opensBucket, Then: gcs.Changes(tool.Destructive, "opens to everyone the bucket")},
		{Verbs: "storage buckets|objects create|update|compose|*-iam-policy-binding|set-iam-policy", When: func(c *tool.Call) bool {
			return strings.HasPrefix(c.Object(0), "gs://")
		}, Then: gcs.Changes(tool.Write, "changes")},
		{Verbs: "logging sinks update", When: tool.Flag("--disabled"), Impact: tool.Destructive, Does: "stops the logs that go to",
			Resources: provider.First},
		{Verbs: "compute firewall-rules update", When: tool.Flag("--disabled"), Impact: tool.Destructive,
			Does: "switches off the firewall rule", Resources: provider.First},
		{Verbs: "compute backend-services update",
			When:   func(c *tool.Call) bool { return c.Has("--security-policy") && c.Value("--security-policy") == "" },
			Impact: tool.Destructive, Does: "removes the firewall of", Resources: provider.First},
		{Verbs: "compute disks remove-resource-policies", Impact: tool.Destructive, Does: "stops the scheduled snapshots of",
			Resources: provider.First},
		{Verbs: "billing projects unlink", Impact: tool.Destructive, Does: "shuts down every paid resource by stopping the billing of"},
		{Verbs: "** update|patch", When: tool.Flag("--no-deletion-protection", "--no-delete-protection", "--no-enable-drop-protection",
			"--no-backup", "--no-enable-point-in-time-recovery", "--no-enable-bin-log", "--no-enable-automated-backup"),
			Impact: tool.Destructive, Does: "removes the deletion protection or the backups of", Resources: provider.First},
		{Verbs: "compute firewall-rules create|update", When: gcloudOpensPort, Impact: tool.Destructive, Does: provider.OpensPort,
			Resources: provider.First},
		{Verbs: "sql instances patch", When: func(c *tool.Call) bool { return provider.Everyone(c.Value("--authorized-networks")) },
			Impact: tool.Destructive, Does: "opens to the whole internet the database", Resources: provider.First},
		{Verbs: "sql backups restore", Impact: tool.Destructive, Does: "overwrites with a backup all the data of",
			Resources: func(c *tool.Call) []string { return c.Values("--restore-instance") }},
		{Verbs: "netapp kms-configs encrypt, spanner samples backend|workload, run instances|services dev", Impact: tool.Write},
		{Verbs: "bq query, bq jobs query", Impact: tool.CannotTell},
		{Verbs: "artifacts go auth, essential-contacts compute", Impact: tool.Read},
		{Verbs: "pubsub subscriptions pull", When: tool.Flag("--auto-ack"), Impact: tool.Write, Does: "takes messages from"},
		{Verbs: "*", Then: gcloudGrammar.judge},
	},
	Examples: tool.Examples{
		Read: []string{
			"gcloud sql instances delete --project store-main -h",
			"gcloud --project store-main compute instances describe delete", "gcloud run services list --project=store-main",
			"gcloud config set project store-main",
			"gcloud composer environments run flows --location eu --project store-main dags list",
			"gcloud dataproc jobs submit hive --cluster lake -e 'SELECT 1' --project store-main",
			"gcloud deploy releases list --project store-main", "gcloud logging read 'severity>=ERROR' --project store-main",
			"gcloud storage cp gs://corp-main-assets/a.png /tmp/a.png", "gcloud compute ssh web --project store-main --command 'uptime'",
			"gcloud spanner databases execute-sql carts --sql 'SELECT 1' --project store-main",
		},
		NonProd: []string{
			"gcloud compute disks create copy --source-snapshot projects/store-main/global/snapshots/a --project store-trial",
			"gcloud sql instances delete carts --project store-trial",
			"gcloud config set project store-trial && gcloud redis instances delete cache",
		},
		Write: []string{
			"gcloud compute scp a.conf web:/etc --ssh-key-expire-after 1h --project store-main",
			"gcloud iam service-accounts keys create key.json --iam-account ci@store-main.iam.gserviceaccount.com --project store-trial",
			"gcloud compute instances create web --subnet projects/store-trial/regions/eu/subnetworks/a --project store-main",
			"gcloud compute backend-buckets delete assets --project store-main",
			"gcloud composer environments run flows --location eu --project store-main dags trigger -- list",
			"gcloud composer environments run flows --project store-main variables -- --set mode list",
			"gcloud artifacts docker images delete eu-docker.pkg.dev/store-main/web/app:1 --project store-trial",
			"gcloud iam service-accounts disable ci@store-main.iam.gserviceaccount.com",
			"gcloud storage buckets update gs://corp-main-assets --cors-file cors.json --project store-trial",
			"gcloud beta run deploy web --project store-main", "gcloud run services delete web --project store-main",
			"gcloud compute ssh web --project store-main",
			"gcloud storage rm gs://corp-main-assets/a.png", "gcloud compute instances stop list --project store-main",
			"gcloud compute firewall-rules create web --allow tcp:80,tcp:443 --project store-main",
			"gcloud compute firewall-rules create db --allow tcp:5432 --source-ranges 10.0.0.0/8 --project store-main",
			"gcloud iam service-accounts keys delete 12ab --project store-main", "gcloud compute frobnicate --project store-main",
		},
		Destructive: []string{
			"gcloud logging sinks update _Default --disabled --project store-main",
			"gcloud billing projects unlink store-main",
			"gcloud dataproc jobs submit hive --cluster lake -e 'DROP TABLE carts' --project store-main",
			"gcloud compute disks remove-resource-policies data --resource-policies nightly --project store-main",
			"gcloud pubsub topics delete projects/store-main/topics/a projects/store-trial/topics/a",
			"CLOUDSDK_CORE_PROJECT=store-main gcloud sql instances delete carts", "gcloud projects delete store-main --project store-trial",
			"gcloud secrets delete projects/store-main/secrets/web --project store-trial",
			"gcloud storage rm -r gs://shop-prod-uploads --project store-trial",
			"gcloud config set project store-main; gcloud compute disks delete data",
			"gcloud sql instances patch carts --no-backup --project store-main",
			"gcloud compute firewall-rules create db --allow tcp:5432 --project store-main",
			"gcloud container clusters get-credentials core --project store-main && kubectl delete namespace web",
			"echo '--project: store-main' > /tmp/flags.yaml; gcloud --flags-file /tmp/flags.yaml --project store-main redis instances delete cache",
			"gcloud compute start-iap-tunnel db 5432 --local-host-port=localhost:7432 --project store-main & psql -h localhost -p 7432 " +
				"-c 'TRUNCATE carts'",
		},
		Unknown: []string{"gcloud sql instances delete carts", "gcloud sql instances delete carts --project elsewhere-17"},
	},
}

// readFlagsFile puts the flags of a YAML file where --flags-file stands.
func readFlagsFile(c *tool.Call, path string) {
	var flags map[string]any
	if text := c.Input(path); yaml.Unmarshal([]byte(text), &flags) != nil {
		flags = map[string]any{"--project": view.Unknown}
	}
	at := slices.IndexFunc(c.Options, func(o tool.Option) bool { return o.Name == "--flags-file" })
	var options []tool.Option
	for name, value := range flags {
		options = append(options, tool.Option{Name: name, Value: fmt.Sprint(cmp.Or(value, "")), HasValue: value != nil})
	}
	c.Options = slices.Insert(c.Options, at, options...)
}

func switchGcloud(c *tool.Call, after view.View) {
	c.View = after
	c.Emit(effect.Effect{
		Impact: tool.Read, Does: "switches gcloud's project", Switches: true,
		Locate: func() target.Target { return gcp.CLI(c.Scene(), envdetect.Setting{}, c.Value("--configuration")) },
	})
}

// airflowOnlyLooks reads Airflow's [GROUP] VERB by convention. What follows "--" is never its verb, but may add a deletion.
func airflowOnlyLooks(c *tool.Call) bool {
	words := len(c.Objects) - len(c.Rest)
	if words != 1 && words != 2 {
		return false
	}
	verb := c.Object(words - 1)
	sense := lexicon.SenseOfName(target.Words(verb))
	looks := sense == lexicon.Reads || sense == lexicon.Shows || lexicon.Set("next-execution states-for-dag-run").Has(verb)
	return looks && lexicon.IntentOf(lexicon.Words(c.Rest)).Sense < lexicon.Deletes
}

// gcloudSSH judges the remote command, and the forwards among the arguments meant for ssh.
func gcloudSSH(c *tool.Call) {
	sshArgs := append(strings.Fields(strings.Join(c.Values("--ssh-flag"), " ")), c.Rest...)
	ssh := tool.Flags{Values: "-L -R -D -o -i -p -l", Leading: true}.Compile().Parse(sshArgs)
	provider.ForwardEach(c, ssh.Values("-L")...)
	if !ssh.Has("-N") && !c.Has("--dry-run", "--troubleshoot") {
		provider.Shell(c, append(c.Values("--command"), ssh.Operands...)...)
	}
}

// gcloudOpensPort knows that a new rule with no sources admits everyone.
func gcloudOpensPort(c *tool.Call) bool {
	unlimited := strings.HasSuffix(c.Verb, "create") && !c.Has("--source-ranges", "--source-tags", "--source-service-accounts")
	if !unlimited && !provider.Everyone(c.Value("--source-ranges")) || strings.EqualFold(c.Value("--action"), "deny") ||
		lexicon.Set("egress out").Has(strings.ToLower(c.Value("--direction"))) || !c.Has("--allow", "--rules") {
		return false
	}
	return slices.ContainsFunc(strings.Split(c.Value("--allow", "--rules"), ","), func(rule string) bool {
		protocol, ports, _ := strings.Cut(rule, ":")
		return provider.BeyondWeb(protocol, ports)
	})
}

func gcloudTarget(c *tool.Call) target.Target {
	if endpoint := c.Scene().Env("CLOUDSDK_API_ENDPOINT_OVERRIDES_" + strings.ToUpper(c.Operand(0))); endpoint.Value != "" {
		if emulator := c.Scene().URL(endpoint); emulator.Local != "" {
			return emulator
		}
	}
	var targets []target.Target
	for _, project := range gcloudProjects(c) {
		t := provider.Require(gcp.CLI(c.Scene(), project, c.Value("--configuration")), "project", "--project", nil)
		targets = append(targets, t.With(target.Resource, c.Value("--instance", "-i", "--cluster"), ""))
	}
	return target.All(targets...)
}

// gcloudProjects returns the projects in the names of what the call changes, or else the one that it is given.
func gcloudProjects(c *tool.Call) (projects []envdetect.Setting) {
	if c.Operand(0) == "storage" { // a bucket's name holds no project
		return []envdetect.Setting{c.Setting("--project")}
	}
	parents := c.Values("--iam-account", "--instance", "--cluster", "--secret")
	for i, name := range slices.Concat(parents, c.Objects) {
		project := envdetect.Setting{Value: projectInName(c, name), Source: "in the resource's name"}
		isChanged := i < len(parents) || len(c.Objects) == 1 || !provider.FollowsFlag(c, name)
		if project.Value != "" && isChanged && !slices.Contains(projects, project) {
			projects = append(projects, project)
		}
	}
	switch {
	case projects != nil:
		return projects
	case slices.Contains(strings.Fields(c.Verb), "projects") && provider.HasObjects(c):
		return []envdetect.Setting{provider.Object(c, 0)}
	}
	return []envdetect.Setting{c.Setting("--project")}
}

// projectInName returns the project in a full resource name, an image's or a service account's, or "".
func projectInName(c *tool.Call, name string) string {
	root, rest, _ := strings.Cut(name, "/")
	project, _, _ := strings.Cut(rest, "/")
	isImage := strings.HasSuffix(root, ".pkg.dev") || strings.HasSuffix(root, "gcr.io")
	if root == "projects" || isImage && (c.Operand(0) == "artifacts" || c.Operand(0) == "container") {
		return project
	}
	if account, ok := strings.CutSuffix(name, ".iam.gserviceaccount.com"); ok && c.Operand(0) == "iam" {
		return account[strings.IndexByte(account, '@')+1:]
	}
	return ""
}

var gcloudGrammar = &grammar{
	reads: `access answer-query asymmetric-* calendar-mode capacity capacity-history connection-string decapsulate direct-* du
		gen-config hash lint lint-* log mac-* open-console pre-check-major-version-upgrade proxy pull raw-* sanitize-*
		service-agent sign sign-* stream-logs stream-* test-* transcribe-speech translate-text version vet config-ssh auth-info
		bug-report local-run active-peering-zones cron-xml-to-yaml datastore-indexes-xml-to-yaml dispatch-xml-to-yaml
		queue-xml-to-yaml generate-login-token proxy-* metrics install-status generate-ssh-script generate-import batch-search
		aggregate group monitor`,
	writes: `acquire-* adopt-* advance allow archive auto-remediate backup batch-* buffer build bulk-* call capture cli clone clone-*
		commit compose connect connect-* convert copy copy-* database-failover deidentify deploy deploy-* deprecate diagnose
		dismiss enforce enforce-* establish-* export-to-bigquery extract failover finish-* force-* generate generate-* grant
		ignore-* import import-* infer-* inherit init initiate-* instantiate instantiate-* lease link load load-* lock manage-*
		mark-* migrate migrate-* mount-* mutate-* os-upgrade patch point-in-time-restore preview reencrypt release release-*
		reorder repair replay-* report report-* request-* restore restore-* reverse rollback run run-* scp seed seek simulate
		simulate-* snapshot ssh star switchover sync test train translate trigger trigger-* unmanage unstar upgrade upgrade-*
		upload upload-* verify withdraw patch-* translate-* init-* sign-and-create`,
	destroys: "destroy purge expunge bulk-delete",
	groups: `restore-channels restore-plan-bindings restore-plans deploy-policies change-streams release-channel-settings import-jobs
		connect-clusters batch-operations resize-requests patch-deployments patch-jobs logging:metrics firebase:test ml:translate
		docker:upgrade`,
	holders: `pubsub:subscriptions compute:images compute:machine-images logging:logs logging:sinks resource-manager:folders
		deployment-manager:deployments infra-manager:deployments compute:instance-groups:managed compute:resource-policies
		resource-manager:liens artifacts:packages metastore:services vmware:private-clouds`,
	replaceable: `iam:service-accounts:keys app:instances compute:os-login:ssh-keys services:api-keys compute:backend-buckets
		compute:target-instances builds:repositories recaptcha:keys resource-manager:tags:keys services:peered-dns-domains
		apphub:applications artifacts:image-streaming-cache iam:workforce-pools:providers:keys
		iam:workload-identity-pools:providers:keys composer:environments:user-workloads-secrets notebooks:environments`,
}
