package hosting

import (
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/target"
)

var netlify = &tool.Tool{
	Names: "netlify ntl",
	About: "Production with --prod or --context production, and otherwise a draft; the site comes from --site, " +
		"NETLIFY_SITE_ID or .netlify/state.json.",
	Flags:  tool.Flags{Values: "-s --site -a --auth -d --dir --data -c --context --alias -m --message -f --functions --filter --scope"},
	Target: func(c *tool.Call) target.Target { return provider.Live(netlifySite(c), c.Operation()) },
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "dev|develop|serve|functions:serve", Then: provider.RunsApplication},
		{Verbs: "dev:exec", Then: runLocally("--context")},
		{Verbs: "env:get|env:list", Impact: tool.Read, PrintsSecret: true, Does: "prints variables"},
		{Verbs: "status|status:*|login|logout|link|unlink|switch|open|open:*|logs|logs:*|log|watch|build|clone|sites|" +
			"env|blobs|functions|agents:show|function:*|recipes|recipes:*|completion:*|*:list|*:get|*:search|functions:build|" +
			"functions:create|functions:invoke, database|db status, api get*|list*|show*|search*", Impact: tool.Read},
		{Verbs: "deploy", When: tool.Flag("-p", "--prod", "--prod-if-unlocked", "--prodIfUnlocked", "--trigger"),
			Impact: tool.Write, Does: "deploys"},
		{Verbs: "deploy", Impact: tool.Write, Does: "deploys", Target: preview},
		{Verbs: "env:set|env:unset|env:delete|env:remove|env:import|env:clone|env:migrate", Impact: tool.Write, Does: "changes the variable",
			Resources: provider.First, Target: func(c *tool.Call) target.Target {
				contexts := c.Values("-c", "--context")
				isLive := func(word string) bool { return word == "all" || strings.Contains(word, "production") }
				if len(contexts) == 0 || slices.ContainsFunc(slices.Concat(contexts, c.Objects), isLive) {
					return c.Locate()
				}
				return provider.Preview("--context")
			}},
		{Verbs: "sites:delete", Impact: tool.Destructive, Does: "deletes the site", Target: netlifySite},
		{Verbs: "api deleteSite|deleteDnsZone", Impact: tool.Destructive, Target: netlifySite},
		{Verbs: "sites:create|sites:create-template|init", Impact: tool.Write, Target: provider.Always(provider.Preview("a new site"))},
		{Verbs: "blobs:set|blobs:delete|blob:set|blob:delete|agents:create|agents:run|agents:stop, api *", Impact: tool.Write,
			Resources: provider.First},
	},
	Examples: tool.Examples{
		Read:        []string{"netlify status", "netlify api listSites"},
		NonProd:     []string{"netlify deploy -d dist", "netlify env:set A 1 --context deploy-preview", "netlify deploy --prod --site store-trial"},
		Write:       []string{"ntl deploy -p", "netlify env:unset A"},
		Destructive: []string{"netlify sites:delete store-main --force", "netlify dev:exec --context production prisma migrate reset"},
	},
}

// preview is the Target of a deployment that is not asked to go live.
var preview = provider.Always(provider.Preview("no --prod"))

func netlifySite(c *tool.Call) target.Target {
	site := c.Setting("-s", "--site", "$NETLIFY_SITE_ID")
	if c.Verb == "sites:delete" {
		site = provider.Object(c, 0).Or(site)
	}
	return provider.Named(site.Or(provider.JSONKey(c.View, ".netlify/state.json", "siteId")))
}
