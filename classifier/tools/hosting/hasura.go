package hosting

import (
	"cmp"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var hasura = &tool.Tool{
	Names: "hasura",
	About: "The server of --endpoint, or of HASURA_GRAPHQL_ENDPOINT with .env, or of config.yaml.",
	Flags: tool.Flags{
		Values: "--endpoint --admin-secret --project --envfile --database-name --up --down --goto --version --type --file -f --log-level",
		Help:   "-h",
	},
	Target: hasuraServer,
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		{Verbs: "init|plugins|scripts|actions|update-cli, migrate|seed|seeds|sd create|status|squash, metadata|md export|diff, " +
			"metadata|md inconsistency|ic list|ls|status", Impact: tool.Read},
		{Verbs: "console", Impact: tool.CannotTell, Does: "opens a console on the server"},
		{Verbs: "migrate apply", When: provider.Is("all", "--down"), Impact: tool.Destructive, Does: "takes back every migration"},
		{Verbs: "deploy, migrate apply|delete, metadata|md clear|reset", Impact: tool.Write, MayDestroy: true},
		{Verbs: "metadata|md|seed|seeds|sd *", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read:    []string{"hasura metadata export --endpoint https://api.main.corp.example"},
		NonProd: []string{"hasura migrate apply"},
		Write: []string{
			"echo 'endpoint: https://api.main.corp.example' > config.yaml; hasura metadata reload",
			"echo HASURA_GRAPHQL_ENDPOINT=https://api.main.corp.example > blue; hasura seed apply --envfile blue",
		},
		Destructive: []string{"hasura migrate apply --down all --endpoint https://api.main.corp.example"},
	},
}

var hasuraConfig = view.Decoded[struct{ Endpoint string }](yaml.Unmarshal)

func hasuraServer(c *tool.Call) target.Target {
	v := c.View.Chdir(cmp.Or(c.Value("--project"), "."))
	path := v.FindUp("config.yaml")
	config, err := hasuraConfig.Load(v, cmp.Or(path, "config.yaml"))
	if err != nil && !view.Absent(err) {
		config.Endpoint = view.Unknown
	}
	variables := database.LoadVariables(v, v.FindUp(cmp.Or(c.Value("--envfile"), ".env")))
	configured := envdetect.Setting{Value: cmp.Or(config.Endpoint, "http://localhost:8080"), Source: v.Short(path)}
	return c.Scene().URL(c.Setting("--endpoint").Or(variables.Get("HASURA_GRAPHQL_ENDPOINT")).Or(configured))
}
