package iac

import (
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/envdetect/terraform"
)

// storeEndings are the last words of resource types that hold data in any provider.
var storeEndings = []string{
	"database", "db_instance", "database_instance", "database_cluster", "bucket", "table", "dataset", "volume", "volume_claim", "disk",
	"file_system", "snapshot", "backup", "vault", "cluster", "namespace", "schema", "keyspace", "collection", "flexible_server", "crypto_key",
}

// notStores end like a store but hold only configuration.
var notStores = []string{
	"route_table", "dns_namespace", "http_namespace", "attached_disk", "aws_ecs_cluster", "aws_glue_schema", "aws_schemas_schema",
}

const otherStores lexicon.Set = `
	aws_elasticache_replication_group aws_elasticache_serverless_cache aws_opensearch_domain aws_elasticsearch_domain aws_kms_key
	aws_kms_replica_key aws_secretsmanager_secret aws_sqs_queue aws_kinesis_stream aws_ecr_repository aws_cloudwatch_log_group
	aws_route53_zone aws_cognito_user_pool aws_mq_broker aws_qldb_ledger aws_cloudformation_stack aws_codecommit_repository
	aws_organizations_account google_project google_spanner_instance google_bigtable_instance google_redis_instance
	google_filestore_instance google_alloydb_instance google_secret_manager_secret google_artifact_registry_repository
	google_pubsub_subscription google_dns_managed_zone azurerm_resource_group azurerm_storage_account azurerm_storage_container
	azurerm_storage_share azurerm_cosmosdb_account azurerm_cosmosdb_sql_container azurerm_mssql_server azurerm_mssql_managed_instance
	azurerm_postgresql_server azurerm_mysql_server azurerm_redis_cache azurerm_key_vault_key azurerm_container_registry azurerm_dns_zone
	azurerm_log_analytics_workspace digitalocean_database_db cloudflare_zone github_repository gitlab_project helm_release kafka_topic
	confluent_kafka_topic elasticsearch_index opensearch_index heroku_addon neon_project supabase_project vault_mount`

// holdsData reports whether deleting an object of a resource type loses more than its configuration.
func holdsData(resourceType string) bool {
	name := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(resourceType, "_v1"), "_v2"), "_v3")
	ends := func(ending string) bool { return name == ending || strings.HasSuffix(name, "_"+ending) }
	return otherStores.Has(name) || slices.ContainsFunc(storeEndings, ends) && !slices.ContainsFunc(notStores, ends)
}

// storesAmong returns the Terraform addresses that are those of data stores.
func storesAmong(addresses []string) []string {
	return slices.DeleteFunc(slices.Clone(addresses), func(address string) bool { return !holdsData(terraform.TypeOf(address)) })
}
