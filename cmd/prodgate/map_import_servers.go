package main

import (
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/envdetect/draft"
)

// A listing says how to find one kind of server. Its paths are gjson's.
type listing struct {
	title, command, items, name, hosts string
	// describe, if set, is called with each item, and the rest is then read at the path described.
	describe, described string
	// tags is their path, in the answer of listTags if that is set, which is called with the item's ARN.
	tags, listTags string
}

const cacheTags = "elasticache list-tags-for-resource --resource-name"

var listings = []listing{
	{
		title: "RDS", command: "rds describe-db-instances",
		items: "DBInstances", name: "DBInstanceIdentifier", tags: "TagList",
		hosts: "Endpoint.Address",
	},
	{
		title: "RDS", command: "rds describe-db-clusters",
		items: "DBClusters", name: "DBClusterIdentifier", tags: "TagList",
		hosts: "Endpoint,ReaderEndpoint,CustomEndpoints",
	},
	{
		title: "ElastiCache", command: "elasticache describe-replication-groups",
		items: "ReplicationGroups", name: "ReplicationGroupId", tags: "TagList", listTags: cacheTags,
		hosts: "ConfigurationEndpoint.Address,NodeGroups.#.PrimaryEndpoint.Address,NodeGroups.#.ReaderEndpoint.Address",
	},
	{
		title:   "ElastiCache",
		command: "elasticache describe-cache-clusters --show-cache-node-info --show-cache-clusters-not-in-replication-groups",
		items:   "CacheClusters", name: "CacheClusterId", tags: "TagList", listTags: cacheTags,
		hosts: "ConfigurationEndpoint.Address,CacheNodes.#.Endpoint.Address",
	},
	{
		title: "ElastiCache", command: "elasticache describe-serverless-caches",
		items: "ServerlessCaches", name: "ServerlessCacheName", tags: "TagList", listTags: cacheTags,
		hosts: "Endpoint.Address,ReaderEndpoint.Address",
	},
	{
		title: "OpenSearch", command: "opensearch list-domain-names",
		describe: "opensearch describe-domain --domain-name", described: "DomainStatus",
		items: "DomainNames.#.DomainName", name: "DomainName", tags: "TagList", listTags: "opensearch list-tags --arn",
		hosts: "Endpoint,Endpoints.vpc,DomainEndpointOptions.CustomEndpoint",
	},
	{
		title: "EKS", command: "eks list-clusters",
		describe: "eks describe-cluster --name", described: "cluster",
		items: "clusters", name: "name", tags: "tags",
		hosts: "endpoint",
	},
}

func (r *awsReader) readServers(id string, as login) {
	for _, l := range listings {
		answer, _ := r.ask(as, strings.Fields(l.command)...)
		for _, item := range answer.Get(l.items).Array() {
			if server, ok := r.readServer(as, l, item); ok {
				r.update(id, func(a *draft.Account) { a.Servers = append(a.Servers, server) })
			}
		}
	}
}

// readServer gives up on one whose tags are refused, as its account's environment may not be its own.
func (r *awsReader) readServer(as login, l listing, item gjson.Result) (server draft.Server, ok bool) {
	if l.describe != "" {
		described, _ := r.ask(as, strings.Fields(l.describe+"="+item.Str)...)
		item = described.Get(l.described)
	}
	tagged, ok := item, item.Exists()
	if ok && l.listTags != "" {
		tagged, ok = r.ask(as, strings.Fields(l.listTags+"="+item.Get("ARN").Str)...)
	}
	server = draft.Server{Name: l.title + " " + item.Get(l.name).Str, Tags: tagsIn(tagged.Get(l.tags))}
	for _, host := range item.Get("[" + l.hosts + "]|@flatten").Array() {
		server.Hosts = append(server.Hosts, host.Str)
	}
	return server, ok
}
