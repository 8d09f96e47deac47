package kubernetes

import (
	"strings"
	"sync"
)

// A kind is a sort of object whose deletion loses more than its own manifest.
type kind struct {
	noun string
	// spellings are the singular, which is also the Kind in lower case, and the short names.
	spellings string
	// everywhere marks a kind whose deletion empties every namespace of it.
	everywhere bool
	// defends marks a kind that holds no data, but guards what does.
	defends bool
}

var namespaceKind = &kind{noun: "namespace", spellings: "namespace ns project"}

var lastingKinds = []*kind{
	namespaceKind,
	{noun: "volume claim", spellings: "persistentvolumeclaim pvc"},
	{noun: "volume", spellings: "persistentvolume pv volume datavolume disk"},
	{noun: "CRD (with all its objects)", spellings: "customresourcedefinition crd compositeresourcedefinition xrd", everywhere: true},
	{noun: "snapshot", spellings: "volumesnapshot volumesnapshotcontent vsc dbsnapshot snapshot"},
	{noun: "backup", spellings: "backup backuprepository backupstoragelocation"},
	{noun: "network policy",
		spellings: "networkpolicy netpol ciliumnetworkpolicy cnp ciliumclusterwidenetworkpolicy ccnp globalnetworkpolicy", defends: true},
	{noun: "backup schedule", spellings: "scheduledbackup schedule", defends: true},
	// The rest belong to operators, which delete the real thing behind the object.
	{noun: "cluster", spellings: "cluster managedcluster shoot kafka elasticsearch rabbitmqcluster etcdcluster rediscluster"},
	{noun: "node group (with its instances)", spellings: "nodepool machinepool machineset machinedeployment"},
	{noun: "database", spellings: "database postgresql postgrescluster perconapgcluster perconaxtradbcluster pxc perconaservermongodb psmdb " +
		"innodbcluster mariadb mongodb mongodbcommunity crdbcluster cassandradatacenter clickhouseinstallation chi " +
		"rdsinstance dbinstance dbcluster sqlinstance sqldatabase cloudsqlinstance databaseinstance"},
	{noun: "table", spellings: "table"},
	{noun: "topic", spellings: "kafkatopic kt"},
	{noun: "bucket", spellings: "bucket storagebucket objectbucketclaim obc"},
	{noun: "release (with all that it installed)", spellings: "helmrelease hr kustomization ks application app applicationset appset"},
}

var kindsBySpelling = sync.OnceValue(func() map[string]*kind {
	index := map[string]*kind{}
	for _, k := range lastingKinds {
		for spelling := range strings.FieldsSeq(k.spellings) {
			plural := spelling + "s"
			if stem, ok := strings.CutSuffix(spelling, "y"); ok {
				plural = stem + "ies"
			} else if strings.HasSuffix(spelling, "ch") {
				plural = spelling + "es"
			}
			index[spelling], index[plural] = k, k
		}
	}
	return index
})

// bareKind returns a kind as typed, in lower case and without its version and group.
func bareKind(typed string) string {
	name, _, _ := strings.Cut(strings.ToLower(typed), ".")
	return name
}

// lasting returns the kind behind any of its spellings, or nil for an ordinary one.
func lasting(typed string) *kind { return kindsBySpelling()[bareKind(typed)] }
