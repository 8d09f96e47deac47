package iac

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/terraform"
)

// defences are the resource types whose deletion switches off an audit log, a
// backup, threat detection, a firewall or a block on public access.
const defences lexicon.Set = `aws_cloudtrail aws_config_configuration_recorder aws_guardduty_detector aws_securityhub_account
	aws_flow_log aws_backup_plan aws_backup_selection aws_backup_vault_lock_configuration aws_dlm_lifecycle_policy
	aws_efs_backup_policy aws_s3_bucket_versioning aws_s3_bucket_public_access_block aws_s3_account_public_access_block
	aws_wafv2_web_acl aws_wafv2_web_acl_association aws_networkfirewall_firewall google_project_iam_audit_config
	google_compute_security_policy azurerm_firewall azurerm_management_lock azurerm_backup_protected_vm
	azurerm_web_application_firewall_policy digitalocean_firewall hcloud_firewall`

// safeguards are attributes that protect an object while they are on. One that
// does so for a single resource type comes after that type and a colon.
const safeguards = `
	deletion_protection deletion_protection_enabled enable_deletion_protection delete_protection termination_protection
	termination_protection_enabled disable_api_termination purge_protection_enabled backup_retention_period snapshot_retention_limit
	point_in_time_recovery.enabled settings.deletion_protection_enabled settings.backup_configuration.enabled
	settings.backup_configuration.point_in_time_recovery_enabled versioning.enabled versioning_configuration.status backup_policy.status
	block_public_acls block_public_policy ignore_public_acls restrict_public_buckets public_access_prevention
	aws_cloudtrail:enable_logging aws_guardduty_detector:enable`

// switchedOff holds the ways in which providers say that a safeguard is off.
const switchedOff lexicon.Set = "false 0 suspended disabled inactive inherited"

// weakening says which defence a change switches off, if any.
func weakening(change terraform.Change) string {
	if change.Action == terraform.Forget {
		return ""
	}
	if change.Action == terraform.Delete && defences.Has(change.Type) {
		return "a defence is removed"
	}
	var lost []string
	for name := range strings.FieldsSeq(safeguards) {
		name = strings.TrimPrefix(name, change.Type+":")
		before, after := strings.ToLower(change.Before[name]), strings.ToLower(change.After[name])
		if before != "" && !switchedOff.Has(before) && switchedOff.Has(after) {
			lost = append(lost, name)
		}
	}
	if lost != nil {
		return "it switches off " + strings.Join(lost, ", ")
	}
	for _, rule := range change.Admits {
		if slices.ContainsFunc(strings.Split(rule.Sources, ","), provider.Everyone) && provider.BeyondWeb(rule.Protocol, rule.Ports) {
			if rule.Protocol == "-1" || rule.Ports == "*" {
				rule.Ports = ""
			}
			return "it opens to the world the ports: " + cmp.Or(rule.Ports, "all")
		}
	}
	return ""
}
