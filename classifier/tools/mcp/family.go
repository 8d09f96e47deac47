package mcp

import (
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/envdetect/target"
)

// A family is a sort of server, which has its own way to find a target.
type family uint8

const (
	// A general server, such as a browser or an issue tracker, is gated only
	// where it is known to be production.
	general family = iota
	dataStore
	kubernetes
	amazon
	google
	microsoft
	hosting
	forge
	remoteShell
)

// isInfrastructure reports whether a change asks even where the target is unknown.
func (f family) isInfrastructure() bool { return f != general && f != forge }

// familyWords are tried in order, against the words of a server's name, command and address.
var familyWords = []struct {
	family family
	words  lexicon.Set
}{
	{general, "docs documentation knowledge pricing diagram"},
	{dataStore, `postgres postgresql pg mysql mariadb sqlite mssql sqlserver mongo mongodb redis valkey clickhouse snowflake cassandra
		elasticsearch opensearch dbhub redshift cockroachdb`},
	{amazon, "awslabs"}, // its EKS server takes a cluster's name, not a context
	{kubernetes, "kubernetes kubectl kube helm eks openshift"},
	{amazon, "aws"},
	{google, "gcloud gcp bigquery"},
	{microsoft, "azure"},
	{hosting, "supabase neon planetscale turso vercel netlify heroku railway flyctl cloudflare firebase digitalocean pulumi terraform argocd"},
	{forge, "github githubcopilot gitlab"},
	{remoteShell, "ssh"},
	{dataStore, "db database sql"},
}

func (c *call) findFamily() family {
	if _, connected := c.connection(); connected {
		return dataStore
	}
	about := c.server.name + " " + c.server.url
	for _, arg := range c.server.args {
		if strings.IndexAny(arg, "/.~") != 0 && !strings.Contains(arg, "github.com") { // a folder to serve, or where the code comes from
			about += " " + arg
		}
	}
	words := target.Words(strings.ReplaceAll(about, "k8s", "kubernetes"))
	if slices.Contains(words, "devops") || slices.Contains(c.words, "browser") { // Azure's issue tracker, and a cloud's browser
		return general
	}
	if c.speaks("mcp.render.com") { // too common a word to go by
		return hosting
	}
	for _, candidate := range familyWords {
		if candidate.words.HasAny(words...) {
			return candidate.family
		}
	}
	return general
}

// speaks reports whether the server's name or configuration mentions one of the products.
func (c *call) speaks(products ...string) bool {
	about := strings.ToLower(c.server.name + " " + strings.Join(c.values(), " "))
	return slices.ContainsFunc(products, func(product string) bool { return strings.Contains(about, product) })
}

func (c *call) isRedis() bool { return c.family == dataStore && c.speaks("redis", "valkey") }
