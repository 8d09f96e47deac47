package envdetect

import (
	"strings"

	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
)

// match returns the entry that places a clue, under its own name or another name of the same thing.
func (s Scene) match(clue target.Clue) (envmap.Entry, bool) {
	entry, ok := s.Map.Match(clue)
	switch {
	case ok:
	case clue.Kind == target.TerraformBackend: // its address begins with a bucket or a storage account
		return s.Map.Match(target.Clue{Kind: target.Resource, Value: clue.Value})
	case clue.Kind == target.Host:
		hosts, certain := siblingEndpoints(strings.ToLower(clue.Value))
		for _, host := range hosts {
			entry, ok = s.Map.Match(target.Clue{Kind: target.Host, Value: host})
			if ok && (certain || entry.Environment.Production) {
				return entry, true
			}
		}
		return envmap.Entry{}, false
	}
	return entry, ok
}

// siblingEndpoints returns the other host names of a managed database. They are not
// certain for an instance, whose name only by custom begins with that of its cluster.
func siblingEndpoints(host string) (hosts []string, certain bool) {
	name, rest, _ := strings.Cut(host, ".")
	switch {
	case strings.HasSuffix(host, ".neon.tech"):
		name = strings.TrimSuffix(name, "-pooler")
		return []string{name + "." + rest, name + "-pooler." + rest}, true
	case strings.HasSuffix(host, ".db.ondigitalocean.com"):
		public := strings.TrimPrefix(host, "private-")
		return []string{public, "private-" + public}, true
	case strings.HasSuffix(host, ".cache.amazonaws.com") && (name == "master" || name == "replica"):
		return []string{"master." + rest, "replica." + rest}, true
	case strings.HasSuffix(host, ".cache.amazonaws.com"):
		name = strings.TrimSuffix(name, "-ro")
		return []string{name + "." + rest, name + "-ro." + rest}, true
	case strings.Contains(host, ".rds.amazonaws.com") || strings.HasSuffix(host, ".docdb.amazonaws.com"):
		return clusterEndpoints(name, rest)
	}
	return nil, false
}

// clusterEndpoints reads NAME.[KIND-]ID.REGION.…, where ID stands for the account in that region.
func clusterEndpoints(name, rest string) (hosts []string, certain bool) {
	id, region, _ := strings.Cut(rest, ".")
	at := strings.LastIndexByte(id, '-') + 1
	kind, account := id[:at], id[at:]+"."+region
	of := func(cluster string) []string {
		return []string{cluster + ".cluster-" + account, cluster + ".cluster-ro-" + account}
	}
	if kind == "cluster-" || kind == "cluster-ro-" {
		return of(name), true
	}
	for end := len(name); end > 0 && target.TierOfName(name[end:]) != target.NonProduction; end = strings.LastIndexByte(name[:end], '-') {
		hosts = append(append(hosts, of(name[:end])...), of(name[:end]+"-cluster")...)
	}
	return hosts, false
}
