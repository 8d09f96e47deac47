package cloud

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
