package hosting

import (
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var convex = &tool.Tool{
	Names: "convex",
	About: "The deployment of CONVEX_DEPLOY_KEY; else production with --prod or for deploy, and otherwise CONVEX_DEPLOYMENT.",
	Flags: tool.Flags{Values: `--url --admin-key --env-file --preview-name --preview-create --deployment-name --deployment --table
		--format --cmd --component`},
	Target: convexTarget,
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "env get|list", Impact: tool.Read, PrintsSecret: true, Does: "prints variables"},
		{Verbs: "codegen|dashboard|data|docs|export|function-spec|insights|login|logout|logs|mcp|typecheck|update", Impact: tool.Read},
		{Verbs: "import", When: tool.Flag("--replace", "--replace-all"),
			Impact: tool.Destructive, Does: "replaces every document of the tables that it imports", Resources: provider.None},
		{Verbs: "deploy|dev|import, env set|remove|rm|unset", Impact: tool.Write, Resources: provider.None},
		{Verbs: "run", Impact: tool.CannotTell, Does: "runs the function", Resources: provider.First},
	},
	Examples: tool.Examples{
		Read:    []string{"npx convex data carts --prod", "convex deploy --dry-run"},
		NonProd: []string{"npx convex dev --once", "convex import --replace seed.zip", "CONVEX_DEPLOY_KEY='preview:corp:store|k' convex deploy"},
		Write: []string{
			"npx convex deploy -y", "convex run carts:expire --prod",
			"echo 'CONVEX_DEPLOY_KEY=prod:calm-owl-1|k' > .env.local; convex dev",
		},
		Destructive: []string{"npx convex import --prod --replace-all seed.zip"},
		Unknown:     []string{"convex run carts:expire --deployment-name calm-owl-1"},
	},
}

func convexTarget(c *tool.Call) target.Target {
	v := dotenv.Load(c.View, append(c.Values("--env-file"), ".env.local", ".env")...)
	// Keys and deployments begin with their kind, as in "prod:calm-owl-1". The rest of a key is secret.
	kindOf := func(name string) target.Target {
		kind, _, ok := strings.Cut(v.Getenv(name), ":")
		if !ok {
			kind = view.Unknown
		}
		return target.Of(target.Stage, kind, name)
	}
	switch named := c.Setting("--deployment", "--deployment-name"); {
	case c.Has("--url"):
		return c.Scene().URL(c.Setting("--url"))
	case v.Getenv("CONVEX_SELF_HOSTED_URL") != "":
		return c.Scene().URL(envdetect.Setting{Value: v.Getenv("CONVEX_SELF_HOSTED_URL"), Source: "CONVEX_SELF_HOSTED_URL"})
	case v.Getenv("CONVEX_DEPLOY_KEY") != "":
		return kindOf("CONVEX_DEPLOY_KEY")
	case c.On("--prod") || c.Verb == "deploy":
		return target.Of(target.Stage, "production", c.Operation())
	case named.Value != "":
		return provider.Named(named)
	case strings.HasPrefix(v.Getenv("CONVEX_DEPLOYMENT"), "prod:"):
		return kindOf("CONVEX_DEPLOYMENT")
	}
	return target.Of(target.Stage, "dev", "no --prod")
}
