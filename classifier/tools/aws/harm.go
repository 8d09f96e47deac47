package aws

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// fewObjects is the most that still counts as a few named records.
const fewObjects = 10

// harmByOption returns what a mild verb destroys or switches off, given its options, or "".
func (r *request) harmByOption() string {
	switch r.Verb {
	case "ec2 authorize-security-group-ingress", "ec2 modify-security-group-rules", "lightsail open-instance-public-ports":
		return phraseIf(r.opensPort(), provider.OpensPort)
	case "s3api delete-objects":
		return phraseIf(inBulk(r.text("--delete"), "Key"), "deletes objects in bulk from")
	case "s3api put-public-access-block", "s3control put-public-access-block":
		return phraseIf(strings.Contains(strings.ToLower(r.text("--public-access-block-configuration")), "false"), "lifts the public access block of")
	case "s3api put-bucket-versioning":
		return phraseIf(field(r.text("--versioning-configuration"), "Status") == "Suspended", "stops keeping old versions in")
	case "s3api put-bucket-lifecycle-configuration":
		return phraseIf(expiresEverything(r.text("--lifecycle-configuration")), "expires within a day every object in")
	case "s3api put-bucket-logging":
		return phraseIf(r.text("--bucket-logging-status") == "{}", "stops the access logs of")
	case "s3api put-bucket-acl":
		return phraseIf(strings.HasPrefix(r.value("--acl"), "public-") || strings.Contains(r.text("--grant-read"), "AllUsers"),
			"opens to everyone the bucket")
	case "s3api put-bucket-policy":
		return phraseIf(allowsEveryone(r.text("--policy")), "opens to everyone the bucket")
	case "dynamodb update-continuous-backups":
		enabled := field(r.text("--point-in-time-recovery-specification"), "PointInTimeRecoveryEnabled")
		return phraseIf(strings.EqualFold(enabled, "false"), "stops the continuous backups of")
	case "guardduty update-detector":
		return phraseIf(r.off("--enable") || slices.Contains(fields(r.text("--features"), "Status"), "DISABLED"), "switches off the threat detector")
	case "macie2 update-macie-session":
		return phraseIf(r.value("--status") == "PAUSED", "switches off threat detection")
	case "dlm update-lifecycle-policy", "efs put-backup-policy":
		return phraseIf(r.value("--state") == "DISABLED" || field(r.text("--backup-policy"), "Status") == "DISABLED", "stops the backups of")
	case "ec2 modify-snapshot-attribute", "rds modify-db-snapshot-attribute", "rds modify-db-cluster-snapshot-attribute":
		public := slices.Contains(r.values("--values-to-add"), "all") || r.value("--operation-type") == "add" && r.value("--group-names") == "all"
		return phraseIf(public, "opens to everyone the snapshot")
	case "ec2 modify-image-attribute":
		permission := r.text("--launch-permission")
		return phraseIf(strings.Contains(permission, "Add") && field(permission, "Group") == "all", "opens to everyone the image")
	case "ec2 modify-vpc-block-public-access-options":
		return phraseIf(r.value("--internet-gateway-block-mode") == "off", "lifts the public access block of every VPC")
	case "ec2 cancel-spot-fleet-requests", "ec2 delete-fleets":
		return phraseIf(r.on("--terminate-instances"), "terminates every instance of")
	case "rds delete-blue-green-deployment":
		return phraseIf(r.on("--delete-target"), "deletes the green databases of")
	case "cloudtrail update-trail":
		narrows := slices.ContainsFunc([]string{"--is-multi-region-trail", "--is-organization-trail", "--include-global-service-events",
			"--enable-log-file-validation"}, r.off)
		return phraseIf(narrows, "stops part of the audit log")
	case "eks update-cluster-config":
		return phraseIf(stopsAuditLog(r.text("--logging")), "stops the audit log of")
	case "logs put-retention-policy":
		return phraseIf(r.value("--retention-in-days") == "1", "deletes all but a day of the logs in")
	case "ecr batch-delete-image":
		return phraseIf(inBulk(r.text("--image-ids"), "imageTag", "imageDigest"), "deletes images in bulk from")
	case "cloudtrail put-event-selectors":
		management := fields(r.text("--event-selectors"), "IncludeManagementEvents")
		return phraseIf(slices.Contains(management, "false") && !slices.Contains(management, "true"), "stops part of the audit log")
	case "lightsail disable-add-on":
		return phraseIf(r.value("--add-on-type") == "AutoSnapshot", "stops the backups of")
	case "dynamodb update-table":
		if strings.Contains(r.text("--replica-updates"), "Delete") {
			return "deletes a replica of the table"
		}
	case "cloudcontrol delete-resource":
		words := target.Words(strings.ReplaceAll(r.value("--type-name"), "DB", "Db")) // as in AWS::RDS::DBInstance
		return phraseIf(provider.Deletion(strings.Join(words, "-")) == tool.Destructive, "deletes")
	}
	return r.dropsSafeguard()
}

// dropsSafeguard knows the options that many services share. A new resource has no safeguard to lose.
func (r *request) dropsSafeguard() string {
	switch {
	case strings.HasPrefix(r.operation, "create-"), strings.HasPrefix(r.operation, "restore-"), r.operation == "run-instances":
		return ""
	case slices.ContainsFunc(protections, r.off), r.attributeOff("deletion_protection.enabled"),
		lexicon.Set("INACTIVE none").Has(r.value("--deletion-protection")),
		r.value("--attribute") == "disableApiTermination" && strings.EqualFold(r.value("--value"), "false"):
		return "removes deletion protection from"
	case r.attributeOff("access_logs.s3.enabled"):
		return "stops the access logs of"
	case slices.Contains(fields(r.text("--cloudwatch-logs-export-configuration"), "DisableLogTypes"), "audit"):
		return "stops the audit log of"
	}
	return phraseIf(slices.ContainsFunc(retentions, func(option string) bool { return r.value(option) == "0" }), "stops the automatic backups of")
}

var (
	protections = []string{
		"--deletion-protection", "--deletion-protection-enabled", "--enable-termination-protection", "--disable-api-termination",
		"--termination-protection-enabled", "--termination-protected", "--delete-protection",
	}
	retentions = []string{
		"--backup-retention-period", "--snapshot-retention-limit", "--automated-snapshot-retention-period",
	}
)

// inBulk reports whether a list names more than a few things under keys, or is computed as a whole.
func inBulk(list string, keys ...string) bool {
	named := 0
	for _, key := range keys {
		named += len(fields(list, key))
	}
	return named > fewObjects || named == 0 && !view.Known(list)
}

func phraseIf(holds bool, does string) string {
	if holds {
		return does
	}
	return ""
}

// expiresEverything recognises the lifecycle rule by which a large bucket is emptied.
func expiresEverything(configuration string) bool {
	return slices.ContainsFunc(gjson.Get(configuration, "Rules").Array(), func(rule gjson.Result) bool {
		filter := rule.Get("Filter").Map()
		unfiltered := rule.Get("Prefix").Str+filter["Prefix"].Str == "" && (len(filter) == 0 || filter["Prefix"].Exists())
		return rule.Get("Status").Str == "Enabled" && rule.Get("Expiration.Days").Int() == 1 && unfiltered
	})
}

func allowsEveryone(policy string) bool {
	return slices.ContainsFunc(gjson.Get(policy, "Statement").Array(), func(statement gjson.Result) bool {
		anyone := statement.Get("Principal").Str == "*" || statement.Get("Principal.AWS").Str == "*"
		return anyone && statement.Get("Effect").Str == "Allow" && !statement.Get("Condition").Exists()
	})
}

func stopsAuditLog(logging string) bool {
	return slices.ContainsFunc(gjson.Get(logging, "clusterLogging").Array(), func(setup gjson.Result) bool {
		return !setup.Get("enabled").Bool() && strings.Contains(setup.Get("types").Raw, `"audit"`)
	})
}

func (r *request) attributeOff(key string) bool {
	return r.service == "elbv2" && slices.ContainsFunc(r.values("--attributes"), func(attribute string) bool {
		return field(attribute, "Key") == key && field(attribute, "Value") == "false"
	})
}

func (r *request) opensPort() bool {
	if provider.Everyone(r.value("--cidr")) && provider.BeyondWeb(r.value("--protocol"), r.value("--port")) {
		return true
	}
	rules := slices.Concat(r.values("--ip-permissions"), r.values("--security-group-rules"), r.values("--port-info"))
	return slices.ContainsFunc(rules, func(rule string) bool {
		// Lightsail lets everyone in unless addresses are listed.
		everyone := provider.Everyone(rule) || r.service == "lightsail" && !strings.Contains(rule, "cidr")
		ports := field(rule, "FromPort")
		if _, err := strconv.Atoi(ports); err == nil {
			ports += "-" + field(rule, "ToPort")
		}
		return everyone && provider.BeyondWeb(field(rule, "IpProtocol")+field(rule, "protocol"), ports)
	})
}
