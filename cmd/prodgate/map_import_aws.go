package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"prodgate/classifier/redact"
	"prodgate/envdetect/draft"
)

// An awsReader asks the person's own AWS CLI, which knows their ways of logging in, pages and waits out throttling.
type awsReader struct {
	ctx      context.Context
	progress io.Writer
	regions  []string

	mu       sync.Mutex // guards accounts and progress
	accounts map[string]*draft.Account
}

// A login is a profile, or "" for the variables' own identity, and a region, or "" for its own.
type login struct{ profile, region string }

func (r *awsReader) say(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	fmt.Fprintln(r.progress, oneLine(redact.Secrets(fmt.Sprintf(format, args...)), 300))
}

func (r *awsReader) call(as login, args ...string) (gjson.Result, error) {
	args = append(args, "--output=json")
	for flag, value := range map[string]string{"--profile=": as.profile, "--region=": as.region} {
		if value != "" {
			args = append(args, flag+value)
		}
	}
	command := exec.CommandContext(r.ctx, "aws", args...)
	command.Env = append(slices.Clip(environ), "AWS_RETRY_MODE=standard", "AWS_MAX_ATTEMPTS=10", "AWS_PAGER=")
	output, err := command.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(strings.Join(strings.Fields(string(failed.Stderr)), " "))
	}
	return gjson.ParseBytes(output), err
}

// ask is call for what may be refused: the rest is still worth having.
func (r *awsReader) ask(as login, args ...string) (gjson.Result, bool) {
	answer, err := r.call(as, args...)
	if err != nil {
		r.say("skipped %s %s as %s: %v", args[0], args[1], cmp.Or(as.profile, "the default identity"), err)
	}
	return answer, err == nil
}

func (r *awsReader) update(id string, change func(*draft.Account)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.accounts[id] == nil {
		r.accounts[id] = &draft.Account{ID: id}
	}
	change(r.accounts[id])
}

func eachAtOnce[T any](items []T, do func(T)) {
	const atOnce = 6
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, item := range items {
		group.Go(func() error {
			do(item)
			return nil
		})
	}
	_ = group.Wait() // none fails
}

func (r *awsReader) read(profiles []string) ([]draft.Account, error) {
	if _, err := exec.LookPath("aws"); err != nil {
		return nil, errors.New("the AWS CLI is not on PATH: install it, and log in")
	}
	if r.accounts = map[string]*draft.Account{}; len(profiles) == 0 {
		profiles = []string{""}
	}
	eachAtOnce(profiles, func(profile string) {
		if identity, ok := r.ask(login{profile: profile}, "sts", "get-caller-identity"); ok {
			r.update(identity.Get("Account").Str, func(a *draft.Account) { a.Profiles = append(a.Profiles, profile) })
		}
	})
	if len(r.accounts) == 0 {
		return nil, errors.New("no profile reaches an account: log in, and try again")
	}
	reached := map[string]login{}
	for id, account := range r.accounts {
		slices.Sort(account.Profiles)
		reached[id] = login{profile: account.Profiles[0]}
	}
	eachAtOnce(slices.Sorted(maps.Keys(reached)), func(id string) {
		r.say("reading the account %s", id)
		r.readOrganization(reached[id])
		r.readServers(id, reached[id])
	})
	var accounts []draft.Account
	for _, id := range slices.Sorted(maps.Keys(r.accounts)) {
		accounts = append(accounts, *r.accounts[id])
	}
	return accounts, r.ctx.Err()
}

// readOrganization is refused everywhere but in the management account and its delegates.
func (r *awsReader) readOrganization(as login) {
	roots, _ := r.call(as, "organizations", "list-roots")
	for _, root := range roots.Get("Roots.#.Id").Array() {
		r.readUnit(as, root.Str, nil)
	}
}

func (r *awsReader) readUnit(as login, parent string, units []string) {
	members, _ := r.ask(as, "organizations", "list-accounts-for-parent", "--parent-id="+parent)
	eachAtOnce(members.Get("Accounts").Array(), func(member gjson.Result) {
		id := member.Get("Id").Str
		tagged, _ := r.ask(as, "organizations", "list-tags-for-resource", "--resource-id="+id)
		r.update(id, func(a *draft.Account) {
			a.Name, a.Units, a.Tags = member.Get("Name").Str, units, tagsIn(tagged.Get("Tags"))
		})
	})
	below, _ := r.ask(as, "organizations", "list-organizational-units-for-parent", "--parent-id="+parent)
	for _, unit := range below.Get("OrganizationalUnits").Array() {
		r.readUnit(as, unit.Get("Id").Str, append(slices.Clip(units), unit.Get("Name").Str))
	}
}

// tagsIn reads a list of keys and values, or EKS's object.
func tagsIn(listed gjson.Result) map[string]string {
	tags := map[string]string{}
	for key, tag := range listed.ForEach {
		tags[cmp.Or(tag.Get("Key").Str, key.Str)] = cmp.Or(tag.Get("Value").Str, tag.Str)
	}
	return tags
}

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
	{title: "RDS", command: "rds describe-db-instances", items: "DBInstances", name: "DBInstanceIdentifier", hosts: "Endpoint.Address", tags: "TagList"},
	{title: "RDS", command: "rds describe-db-clusters", items: "DBClusters", name: "DBClusterIdentifier", hosts: "Endpoint,ReaderEndpoint,CustomEndpoints", tags: "TagList"},
	{
		title: "ElastiCache", command: "elasticache describe-replication-groups", items: "ReplicationGroups", name: "ReplicationGroupId",
		hosts: "ConfigurationEndpoint.Address,NodeGroups.#.PrimaryEndpoint.Address,NodeGroups.#.ReaderEndpoint.Address", tags: "TagList", listTags: cacheTags,
	},
	{
		title: "ElastiCache", command: "elasticache describe-cache-clusters --show-cache-node-info --show-cache-clusters-not-in-replication-groups",
		items: "CacheClusters", name: "CacheClusterId", hosts: "ConfigurationEndpoint.Address,CacheNodes.#.Endpoint.Address", tags: "TagList", listTags: cacheTags,
	},
	{
		title: "ElastiCache", command: "elasticache describe-serverless-caches", items: "ServerlessCaches", name: "ServerlessCacheName",
		hosts: "Endpoint.Address,ReaderEndpoint.Address", tags: "TagList", listTags: cacheTags,
	},
	{
		title: "OpenSearch", command: "opensearch list-domain-names", items: "DomainNames.#.DomainName", describe: "opensearch describe-domain --domain-name",
		described: "DomainStatus", name: "DomainName", hosts: "Endpoint,Endpoints.vpc,DomainEndpointOptions.CustomEndpoint",
		tags: "TagList", listTags: "opensearch list-tags --arn",
	},
	{
		title: "EKS", command: "eks list-clusters", items: "clusters", describe: "eks describe-cluster --name",
		described: "cluster", name: "name", hosts: "endpoint", tags: "tags",
	},
}

func (r *awsReader) readServers(id string, as login) {
	regions := r.regions
	if len(regions) == 0 {
		regions = []string{""}
	}
	for _, as.region = range regions {
		for _, l := range listings {
			answer, _ := r.ask(as, strings.Fields(l.command)...)
			for _, item := range answer.Get(l.items).Array() {
				if server, ok := r.readServer(as, l, item); ok {
					r.update(id, func(a *draft.Account) { a.Servers = append(a.Servers, server) })
				}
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
