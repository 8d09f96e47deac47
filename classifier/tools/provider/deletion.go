// Package provider holds what the declarations of cloud and hosting providers
// share: which deletions are for good, object stores, and commands run inside.
package provider

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

const (
	// holders hold data, or hold what does; defences guard it. Both are in the singular.
	holders lexicon.Set = " account app application archive backup broker bucket cache catalog cluster collection database dataset datastore db" +
		" directory disk domain droplet environment feature-group file-system filesystem graph hsm index instance key keyspace keyvault knowledge-base lake ledger" +
		" log-group log-stream machine namespace network nodegroup node-pool nodepool organization project queue recovery-point registry" +
		" replication-group repository secret server share snapshot stack stack-set storage store stream table tape topic" +
		" user-pool identity-pool vault vm vmss volume vpc warehouse workgroup workspace zone auto-scaling-group certificate-authority "
	defences lexicon.Set = " analyzer backup-plan backup-policy backup-schedule backup-selection configuration-recorder detector diagnostic-setting firewall" +
		" firewall-policy firewall-rule flow-log lock nsg perimeter protection public-access-block security-group security-policy trail waf-policy web-acl "
	// replaceable things end in a holder's word, but are made again in a moment.
	replaceable lexicon.Set = " access-key api-key ssh-key public-key service-account client-secret custom-domain user-pool-domain" +
		" container-instance notebook-instance traffic-policy-instance proxy-server dns-server resource-server route-server route-table policy-table" +
		" lookup-table usage-plan-key known-host-key stream-key signing-key api-cache job-queue anomaly-detector metric-stream trust-store partition-index cidr-collection" +
		" multicast-domain channel-namespace idc-application resource-share portfolio-share quota-share framework-share lens-share profile-share template-share workload-share "
)

// Deletion returns the impact of deleting things of a kind, such as "db-snapshots":
// Destructive for what holds data or defends it, and otherwise Write.
func Deletion(kind string) effect.Impact {
	kind, _, _ = strings.Cut(kind, "-for-") // tags-for-domain are tags
	for noun, more := lexicon.Singular(kind), true; more; _, noun, more = strings.Cut(noun, "-") {
		if replaceable.Has(noun) {
			break
		}
		if holders.Has(noun) || defences.Has(noun) {
			return tool.Destructive
		}
	}
	return tool.Write
}

// Temporary reports whether there are names, and each has a part between slashes that is plainly temporary.
func Temporary(names ...string) bool {
	for _, name := range names {
		if !slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return view.Known(part) && target.PlainlyTemporary(part) }) {
			return false
		}
	}
	return len(names) > 0
}
