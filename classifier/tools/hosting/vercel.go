package hosting

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

const vercelGroups = "alias|aliases|ln|alerts|blob|cache|cert|certs|cron|crons|deploy-hooks|dns|domain|domains|edge-config|" +
	"global-config|env|firewall|flags|git|integration|kms|" +
	"project|projects|promote|redirects|rollback|rolling-release|rr|routes|secrets|target|targets|team|teams|tokens|traces|webhooks"

var vercel = &tool.Tool{
	Names: "vercel vc",
	About: "Production with --prod or --target production, and otherwise a preview; the project comes from .vercel/project.json.",
	Flags: tool.Flags{Values: `-t --token -S --scope --cwd --target --environment -e --env -b --build-env -m --meta -A --local-config -Q
		--global-config --project --git-branch --regions --timeout --value -X --method`},
	Target: func(c *tool.Call) target.Target { return provider.Live(vercelProject(c), c.Operation()) },
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "curl|api", When: func(c *tool.Call) bool {
			return !lexicon.Set("GET HEAD").Has(cmp.Or(c.Value("-X", "--method"), "GET")) ||
				slices.ContainsFunc(c.Args, lexicon.Set("-d --data --json -F -f --field --input --request").Has) || slices.Contains(c.Rest, "-X")
		}, Impact: tool.CannotTell, Does: "sends a request that may change something", Resources: provider.None},
		{Verbs: "dev|develop", Then: provider.RunsApplication},
		{Verbs: "ls|list|inspect|logs|log|whoami|login|logout|link|switch|pull|build|init|open|bisect|telemetry|curl|api|" +
			"httpstat|help|upgrade|usage|activity|changelog|contract|metrics, teams switch|members, domains check|price|search, " +
			"firewall overview|diff, firewall * ls|list|inspect, rolling-release|rr fetch, " + vercelGroups +
			" ls|list|list-*|inspect|status|get|get-store|items", Impact: tool.Read},
		{Verbs: "env pull", Impact: tool.Read, Then: func(c *tool.Call) { c.WriteFile(cmp.Or(c.Object(0), ".env.local"), view.Unknown) }},
		{Verbs: "env run", Then: runLocally("-e", "--environment")},
		{Verbs: "deploy|redeploy,", Impact: tool.Write, Does: "deploys", Resources: provider.None, Target: vercelDeployment},
		{Verbs: "env add|rm|remove|update", Impact: tool.Write, Does: "changes the variable", Resources: provider.First,
			Target: func(c *tool.Call) target.Target {
				return provider.Environment(vercelProject(c), envdetect.Setting{Value: cmp.Or(c.Object(1), "production"), Source: c.Operation()})
			}},
		{Verbs: "rm|remove", When: func(c *tool.Call) bool { return strings.Contains(c.Object(0), ".") || c.On("-s", "--safe") },
			Impact: tool.Write, Does: "removes the deployment", Target: vercelProject},
		{Verbs: "rm|remove, project|projects rm|remove", Impact: tool.Destructive, Does: "deletes the project",
			Target: func(c *tool.Call) target.Target { return provider.Named(provider.Object(c, 0)) }},
		{Verbs: "domain|domains rm|remove, blob store remove|rm, blob delete-store|empty-store, " +
			"edge-config|global-config|kms remove|rm|delete, integration-resource|ir remove|rm",
			Impact: tool.Destructive, Does: "deletes"},
		{Verbs: vercelGroups, Impact: tool.Write, Resources: provider.None},
		{Verbs: "*", When: func(c *tool.Call) bool { return c.View.IsDir(c.Operand(0)) }, Impact: tool.Write, Does: "deploys",
			Target: vercelDeployment},
	},
	Examples: tool.Examples{
		Read: []string{"vercel crons ls", "vercel ls --prod", "vercel env ls production", "vercel build --prod"},
		NonProd: []string{
			"vercel",
			"vercel . --yes",
			"vercel env rm TOKEN preview",
			"vercel deploy --target staging",
			"VERCEL_PROJECT_ID=store-trial vercel --prod",
		},
		Write: []string{
			"vercel -p --prod",
			"vercel api /v9/projects/a -X PATCH",
			"vercel teams invite a@corp.example",
			"vercel deploy --prebuilt --prod",
			"vercel --target=production",
			"vercel rollback",
			"vercel env rm TOKEN",
		},
		Destructive: []string{"vercel blob empty-store", "vercel project rm store-main", "vercel env run -e production -- prisma migrate reset"},
		Unknown:     []string{"vercel remove brochure --yes", "vercel env pull .env --environment production && prisma migrate deploy"},
	},
}

func vercelProject(c *tool.Call) target.Target {
	if project := c.Setting("--project", "$VERCEL_PROJECT_ID"); project.Value != "" {
		return provider.Named(project)
	}
	const file = ".vercel/project.json"
	v := c.View.Chdir(cmp.Or(c.Value("--cwd"), "."))
	id := provider.JSONKey(v, file, "projectId")
	return provider.Named(provider.JSONKey(v, file, "projectName").Or(id)).With(target.App, id.Value, file)
}

func vercelDeployment(c *tool.Call) target.Target {
	switch {
	case c.On("--prod"):
		return provider.Live(vercelProject(c), "--prod")
	case c.Verb == "redeploy" && !c.Has("--target"): // it keeps the old deployment's environment
		return vercelProject(c)
	}
	return provider.Environment(vercelProject(c), c.Setting("--target").Or(envdetect.Setting{Value: "preview", Source: "no --prod"}))
}
