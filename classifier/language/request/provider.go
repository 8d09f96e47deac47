package request

import (
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/target"
)

// providerHosts are the control APIs of clouds and hosting providers.
const providerHosts lexicon.Set = `management.azure.com api.cloudflare.com api.digitalocean.com api.hetzner.cloud
	api.hetzner.com api.linode.com api.vultr.com api.scaleway.com api.vercel.com api.netlify.com api.heroku.com api.render.com
	api.fly.io api.machines.dev backboard.railway.app backboard.railway.com api.supabase.com console.neon.tech
	api.planetscale.com api.turso.tech api.upstash.com cloud.mongodb.com api.aiven.io api.fastly.com app.terraform.io
	api.pulumi.com api.confluent.cloud api.elastic-cloud.com api.clickhouse.cloud`

// googleServices are the hosts under googleapis.com that manage or hold a project's resources.
const googleServices lexicon.Set = `compute container sqladmin storage run cloudfunctions bigquery pubsub iam
	cloudresourcemanager dns secretmanager cloudkms firestore datastore spanner bigtableadmin redis alloydb appengine cloudbuild
	artifactregistry cloudscheduler cloudtasks logging firebase firebasehosting serviceusage dataflow`

// customerLabels mark the hosts under amazonaws.com that serve a customer's own application.
const customerLabels lexicon.Set = "execute-api elb compute compute-1 es aoss appsync-api bedrock-runtime"

func isProviderAPI(host string) bool {
	if service, ok := strings.CutSuffix(host, ".googleapis.com"); ok {
		return googleServices.Has(service[strings.LastIndexAny(service, ".-")+1:])
	}
	if labels, ok := strings.CutSuffix(host, ".amazonaws.com"); ok {
		return !customerLabels.HasAny(strings.Split(labels, ".")...)
	}
	return providerHosts.Has(host) || strings.HasSuffix(host, ".core.windows.net") || strings.HasSuffix(host, ".vault.azure.net")
}

// isStore reports a word, singular or plural, for something that holds data. Google calls a bucket "b".
func isStore(word string) bool {
	return word == "b" || lexicon.Deletion(strings.ToLower(word)) >= lexicon.Holder && !lexicon.Set("key keys cache").Has(word)
}

func (m *message) provider() (effect.Effect, bool) {
	if !isProviderAPI(m.host) {
		return effect.Effect{}, false
	}
	e, last := m.change(), len(m.segments)-1
	e.Resources = m.segments[max(last, 0):]
	if m.Method == "DELETE" && last > 0 && isStore(m.segments[last-1]) {
		e.Impact = effect.Destructive
	}
	if bucket, _, isBucket := strings.Cut(m.host, ".s3."); isBucket {
		if e.Resources = []string{bucket}; m.Method == "DELETE" && m.path == "/" && len(m.query) == 0 {
			return destroys("deletes the bucket", bucket)
		}
	}
	return e, true
}

// withProviderClues adds the project, subscription or mode that a request to a shared API names.
func (m *message) withProviderClues(t target.Target) target.Target {
	const source = "the URL"
	switch {
	case m.host == "api.stripe.com" && strings.Contains(m.header("Authorization"), "k_live_"):
		return t.With(target.Stage, "live", "the key")
	case !isProviderAPI(m.host):
		return t
	case m.host == "management.azure.com":
		return t.With(target.AzureSubscription, m.after("subscriptions"), source)
	case strings.HasSuffix(m.host, ".googleapis.com"):
		return t.With(target.GCPProject, m.after("projects"), source)
	}
	return t.With(target.App, m.after("apps"), source).With(target.App, m.after("projects"), source)
}
