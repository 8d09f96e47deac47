package aws

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
)

const (
	// These are the verbs that AWS uses otherwise than the vocabulary has them.
	readingVerbs  lexicon.Set = "assume count sample synthesize"
	changingVerbs lexicon.Set = "export verify resolve"
	// The other sets list service:operation. reads only look like changes.
	reads lexicon.Set = `acm:export-certificate amplify:generate-access-logs apigatewayv2:export-api
		appconfigdata:start-configuration-session athena:export-notebook athena:stop-query-execution backup:export-backup-plan-template
		cloudformation:package cloudfront:sign cloudfront:test-function cloudfront:verify-dns-configuration cloudtrail:start-query
		cloudtrail:cancel-query cloudtrail:verify-query-results codecommit:credential-helper dms:test-connection
		dsql:generate-db-connect-admin-auth-token dsql:generate-db-connect-auth-token dynamodb:transact-get-items
		ec2:export-client-vpn-client-configuration ec2:export-client-vpn-client-certificate-revocation-list
		ecs:monitor-express-gateway-service elasticbeanstalk:request-environment-info emr:socks events:test-event-pattern
		glue:test-connection iam:generate-credential-report iam:generate-organizations-access-report
		iam:generate-service-last-accessed-details iot:test-authorization kms:generate-data-key kms:generate-data-key-pair
		kms:generate-data-key-without-plaintext kms:generate-mac kms:generate-random kms:re-encrypt kms:sign kms:verify kms:verify-mac
		logs:start-live-tail logs:start-query logs:stop-query logs:test-metric-filter logs:test-transformer rds:generate-db-auth-token
		route53:test-dns-answer schemas:export-schema ses:test-render-template sesv2:test-render-email-template sqs:receive-message
		ssm:terminate-session sso-oidc:create-token sso-oidc:register-client sso-oidc:start-device-authorization
		timestream-query:cancel-query kms:generate-data-key-pair-without-plaintext cloudtrail:generate-query
		cloudfront:test-connection-function cognito-idp:initiate-auth cognito-idp:admin-initiate-auth redshift-data:cancel-statement
		rds-data:begin-transaction rds-data:rollback-transaction ecr:start-lifecycle-policy-preview ssm:start-execution-preview`
	// writes look milder or worse than they are.
	writes lexicon.Set = `license-manager:check-in-license storagegateway:retrieve-tape-archive
		storagegateway:retrieve-tape-recovery-point autoscaling:terminate-instance-in-auto-scaling-group
		ec2:terminate-client-vpn-connections ivs:batch-start-viewer-session-revocation ivs:start-viewer-session-revocation
		sagemaker:delete-app cognito-identity:get-id amplify:delete-backend-environment appconfig:delete-application
		appconfig:delete-environment athena:delete-data-catalog batch:delete-compute-environment batch:delete-service-environment
		cloudfront-keyvaluestore:delete-key codebuild:delete-project connect:delete-queue customer-profiles:delete-profile-key
		deadline:delete-queue-environment deploy:delete-application dms:delete-fleet-advisor-databases dms:delete-migration-project
		dms:delete-replication-instance ec2:delete-queued-reserved-instances ec2:delete-verified-access-instance
		emr-serverless:delete-application gamelift:delete-game-session-queue location:delete-key mediaconvert:delete-queue
		opensearch:delete-application sagemaker:delete-code-repository sagemaker:delete-project stepfunctions:delete-state-machine
		quicksight:delete-data-set`
	losses lexicon.Set = `sqs:purge-queue kms:schedule-key-deletion kms:delete-imported-key-material ec2:terminate-instances
		ec2:deregister-image emr:terminate-clusters elasticbeanstalk:terminate-environment elasticbeanstalk:rebuild-environment
		workspaces:terminate-workspaces workspaces:rebuild-workspaces servicecatalog:terminate-provisioned-product
		organizations:close-account organizations:leave-organization organizations:remove-account-from-organization
		neptune-graph:reset-graph neptunedata:execute-fast-reset rds:backtrack-db-cluster kinesis:decrease-stream-retention-period
		apigateway:delete-rest-api apigatewayv2:delete-api cloudfront:delete-distribution appsync:delete-graphql-api
		codeartifact:delete-package sesv2:delete-contact-list rds:delete-db-shard-group sagemaker:delete-notebook-instance
		sagemaker:delete-space`
	defencesOff lexicon.Set = `cloudtrail:stop-logging cloudtrail:stop-event-data-store-ingestion
		configservice:stop-configuration-recorder configservice:delete-delivery-channel guardduty:stop-monitoring-members
		guardduty:delete-members guardduty:disassociate-members guardduty:disassociate-from-administrator-account
		guardduty:disassociate-from-master-account guardduty:delete-malware-protection-plan
		guardduty:disable-organization-admin-account guardduty:delete-publishing-destination securityhub:disable-security-hub
		securityhub:disable-security-hub-v2 securityhub:batch-disable-standards macie2:disable-macie inspector2:disable
		ec2:disable-ebs-encryption-by-default ec2:disable-image-block-public-access ec2:disable-snapshot-block-public-access
		ec2:disable-image-deregistration-protection ec2:delete-network-acl s3api:delete-bucket-encryption
		s3api:delete-bucket-replication backup:delete-backup-vault-lock-configuration dlm:delete-lifecycle-policy rbin:delete-rule
		rds:stop-activity-stream rds:stop-db-instance-automated-backups-replication redshift:disable-logging
		redshift:disable-snapshot-copy wafv2:disassociate-web-acl wafv2:delete-logging-configuration waf-regional:disassociate-web-acl
		shield:delete-subscription iam:deactivate-mfa-device kinesis:stop-stream-encryption route53:delete-query-logging-config
		iam:delete-account-password-policy emr:disable-hbase-backups s3control:delete-bucket-replication
		efs:delete-replication-configuration redshift:delete-snapshot-schedule redshift-serverless:delete-snapshot-copy-configuration
		securityhub:delete-members securityhub:disable-organization-admin-account organizations:disable-policy-type
		route53domains:disable-domain-transfer-lock wafv2:delete-firewall-manager-rule-groups
		cloudfront:disassociate-distribution-web-acl bedrock:delete-model-invocation-logging-configuration backup:cancel-legal-hold`
	secrets lexicon.Set = `secretsmanager:get-secret-value secretsmanager:batch-get-secret-value kms:decrypt acm:export-certificate
		ec2:get-password-data redshift:get-cluster-credentials lightsail:get-relational-database-master-user-password`
)

func (r *request) in(set lexicon.Set) bool { return set.Has(r.service + ":" + r.operation) }

// impact returns what an operation of the table does, with a phrase where its name would not say.
func (r *request) impact() (effect.Impact, string) {
	verb, noun, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(r.operation, "batch-"), "admin-"), "-")
	switch {
	case r.in(writes):
		return tool.Write, ""
	case readingVerbs.Has(verb), lexicon.SenseOf(verb) == lexicon.Reads && !changingVerbs.Has(verb):
		return tool.Read, ""
	case slices.Contains(r.traits, "readonly"), r.in(reads):
		return tool.Read, ""
	case r.in(losses) && (verb == "terminate" || verb == "purge" || verb == "delete"):
		return tool.Destructive, r.phrase(verb, noun)
	case r.in(losses):
		return tool.Destructive, ""
	case r.in(defencesOff):
		return tool.Destructive, "switches a defence off with " + r.Operation()
	}
	if does := r.harmByOption(); does != "" {
		return tool.Destructive, does
	}
	if verb == "delete" && noun != "" {
		return provider.Deletion(noun), r.phrase(verb, noun)
	}
	return tool.Write, ""
}

// phrase returns, for instance, "deletes the rds db instance".
func (r *request) phrase(verb, noun string) string {
	kind := strings.Replace(r.service, "s3api", "s3", 1) + " " + strings.TrimPrefix(noun, r.service+"-")
	return verb + "s the " + strings.ReplaceAll(kind, "-", " ")
}

func (r *request) printsSecret() bool {
	return r.in(secrets) || r.service == "ssm" && r.on("--with-decryption") || r.service == "apigateway" && r.on("--include-values")
}
