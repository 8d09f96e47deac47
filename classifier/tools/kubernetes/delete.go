package kubernetes

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// judgeDelete tells the deletion of what a manifest can bring back from that of what it cannot.
func judgeDelete(c *tool.Call) {
	objects := objectsOf(c)
	if c.On("--all") || c.Has("--raw") && objects[0].name == "" && view.Known(objects[0].kind) {
		report(c, tool.Destructive, "deletes all", labelsOf(c, objects), objects)
		return
	}
	reportDeletion(c, objects, "deletes")
}

func reportDeletion(c *tool.Call, objects []object, does string) {
	var ordinary, unread []object
	lost := map[*kind][]object{}
	// A defence is not switched off if it is made again, or goes with the workload that it guards.
	disarms := c.Verb == "delete" && !slices.ContainsFunc(objects, func(o object) bool { return lasting(o.kind) == nil })
	for _, o := range objects {
		switch k := lasting(o.kind); {
		case !view.Known(o.kind):
			unread = append(unread, o)
		case k == nil || k.defends && !disarms || target.PlainlyTemporary(o.name):
			ordinary = append(ordinary, o)
		default:
			lost[k] = append(lost[k], o)
		}
	}
	selector := c.Value("-l", "--selector", "--field-selector")
	for _, k := range lastingKinds {
		var names []string
		for _, o := range lost[k] {
			names = append(names, cmp.Or(o.name, view.Unknown))
		}
		switch {
		case names == nil:
		case selector != "":
			report(c, tool.Destructive, does+" every "+k.noun+" that matches", []string{selector}, lost[k])
		default:
			report(c, tool.Destructive, does+" the "+k.noun, names, lost[k])
		}
	}
	if unread != nil {
		report(c, tool.CannotTell, does+" objects whose kind cannot be read, from", labelsOf(c, unread), unread)
	}
	if ordinary != nil || len(objects) == 0 {
		if selector != "" {
			does = tool.Phrase(does+" what matches", selector) + " among"
		}
		report(c, tool.Write, does, labelsOf(c, ordinary), ordinary)
	}
}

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
	{noun: "cluster", spellings: "cluster managedcluster shoot kafka elasticsearch elasticsearches rabbitmqcluster etcdcluster rediscluster"},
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
			index[spelling] = k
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
func lasting(typed string) *kind {
	name := bareKind(typed)
	return cmp.Or(kindsBySpelling()[name], kindsBySpelling()[lexicon.Singular(name)])
}
