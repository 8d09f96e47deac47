package cloud

import (
	"slices"

	"prodgate/classifier/tool"
)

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
	azGrammar.report(c, azGrammar.findBetween(c, first, last), names, within)
}
