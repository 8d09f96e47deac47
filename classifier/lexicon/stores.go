package lexicon

import (
	"slices"
	"strings"
)

// A Loss is what goes when a kind of thing is deleted.
type Loss uint8

const (
	// Settings can be made again in a moment.
	Settings Loss = iota
	// Defence guards data.
	Defence
	// Holder is a machine, account or container that may have data in it.
	Holder
	// Store holds data, and is there for nothing else.
	Store
)

// Kinds are in the singular, with their words joined, since each API parts them in its own way.
const (
	stores Set = `backup bucket cluster collection cryptokey database databaseinstance dataset datastore db dbinstance disk
		filesystem flexibleserver keyspace keyvault ledger loggroup namespace replicationgroup resourcegroup snapshot storageaccount
		table tape userpool vault volume volumeclaim warehouse`
	holders Set = `account app application archive autoscalinggroup broker cache catalog certificateauthority directory domain
		droplet environment featuregroup graph hsm identitypool index instance key knowledgebase lake logstream machine network
		nodegroup nodepool organization postgres project queue recoverypoint registry repository secret server share stack stackset
		storage store stream topic vm vmss vpc workgroup workspace zone`
	defences Set = `analyzer backupplan backuppolicy backupschedule backupselection configurationrecorder detector
		diagnosticsetting firewall firewallpolicy firewallrule flowlog lock nsg perimeter protection publicaccessblock securitygroup
		securitypolicy trail wafpolicy webacl`
	// lookalikes end in the word for one of those.
	lookalikes Set = `accesskey apikey sshkey publickey serviceaccount clientsecret customdomain userpooldomain containerinstance
		notebookinstance trafficpolicyinstance proxyserver dnsserver resourceserver routeserver routetable policytable lookuptable
		usageplankey knownhostkey streamkey signingkey apicache jobqueue anomalydetector metricstream truststore partitionindex
		cidrcollection multicastdomain channelnamespace dnsnamespace httpnamespace attacheddisk idcapplication resourceshare
		portfolioshare quotashare frameworkshare lensshare profileshare templateshare workloadshare`
)

// Deletion returns what is lost with a kind of thing, given by its lower-case
// words: "db", "snapshots". The longest ending that the vocabulary has decides.
func Deletion(words ...string) Loss {
	if at := slices.Index(words, "for"); at > 0 { // tags for a domain are tags
		words = words[:at]
	}
	for i := range words {
		kind := strings.Join(words[i:len(words)-1], "") + Singular(words[len(words)-1])
		for loss, kinds := range [...]Set{Settings: lookalikes, Defence: defences, Holder: holders, Store: stores} {
			if kinds.Has(kind) {
				return Loss(loss)
			}
		}
	}
	return Settings
}
