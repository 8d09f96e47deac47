package framework

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var atlas = &tool.Tool{
	Names: "atlas",
	About: "--url, or that of --env in atlas.hcl; MongoDB's program of the same name goes by its cluster and --profile",
	Flags: tool.Flags{Values: `-u --url --env -c --config --var --to --from --dev-url --dir --format -P --profile
		--projectId --clusterName -o --output`, Help: "-h"},
	Target: func(c *tool.Call) target.Target {
		if c.Operand(0) == "schema" || c.Operand(0) == "migrate" {
			return atlasDatabase.target(c)
		}
		cluster := cmp.Or(c.Value("--clusterName"), c.Object(0))
		return target.Of(target.App, cluster, "argument").With(target.Alias, c.Value("-P", "--profile"), "--profile")
	},
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		reads("schema inspect|diff|lint|test|plan|push, migrate status|lint|validate|test|push, login|logout|whoami|license"),
		generates("schema fmt, migrate diff|new|hash|import|edit|rebase|rm|checkpoint"),
		empties("schema clean", nil),
		migrates("schema apply, migrate apply|down|set"),
		reads("auth|config|logs|metrics, ** list|ls|describe|watch"),
		{Verbs: "cluster*|project* delete|rm, backup* snapshot* delete|rm", Impact: tool.Destructive, Does: "deletes"},
	},
	Examples: tool.Examples{
		Read:    []string{"atlas schema apply -u postgres://db.main.corp.example/store --to file://schema.hcl --dry-run", "atlas clusters list"},
		NonProd: []string{"atlas migrate apply --url postgres://localhost/store"},
		Write: []string{
			"atlas migrate apply --env prod",
			`printf 'env "blue" {\n url = getenv("MAIN")\n}\n' > atlas.hcl; MAIN=postgres://db.main.corp.example/store atlas schema apply --env blue`,
		},
		Destructive: []string{
			"atlas schema clean --url mysql://db.main.corp.example/store --auto-approve",
			"atlas clusters delete store-main --force",
		},
	},
}

// atlasProject holds the source text of each env's url and each variable's default, by "env.NAME" and "variable.NAME".
var atlasProject = view.Format[map[string]string]{MaxSize: 64 << 10, Parse: func(path, text string) (map[string]string, error) {
	file, problems := hclsyntax.ParseConfig([]byte(text), path, hcl.InitialPos)
	body, ok := file.Body.(*hclsyntax.Body)
	if problems.HasErrors() || !ok {
		return nil, problems
	}
	expressions := map[string]string{}
	for _, block := range body.Blocks {
		if attribute := cmp.Or(block.Body.Attributes["url"], block.Body.Attributes["default"]); attribute != nil {
			expressions[block.Type+"."+strings.Join(block.Labels, "")] = string(attribute.Expr.Range().SliceBytes(file.Bytes))
		}
	}
	return expressions, nil
}}

var interpolation = lazy.Regexp(`\$\{[^}]*\}`)

var atlasDatabase finder = func(c *tool.Call) setup {
	if url := c.Setting("-u", "--url"); url.Value != "" {
		return setup{connections: given(c.View, url)}
	}
	path, stage := strings.TrimPrefix(cmp.Or(c.Value("-c", "--config"), "atlas.hcl"), "file://"), c.Setting("--env")
	expressions, _ := atlasProject.Load(c.View, path)
	url := expressions["env."+stage.Value]
	if name, ok := strings.CutPrefix(url, "var."); ok {
		url = expressions["variable."+name]
		for _, assignment := range c.Values("--var") {
			if value, ok := strings.CutPrefix(assignment, name+"="); ok {
				url = `"` + value
			}
		}
	}
	setting := envdetect.Setting{Source: path}
	if name, ok := strings.CutPrefix(url, "getenv("); ok {
		setting = c.Setting("$" + strings.Trim(name, `")`))
	} else if strings.HasPrefix(url, `"`) {
		setting.Value = interpolation().ReplaceAllString(strings.Trim(url, `"`), view.Unknown)
	}
	return required(c.View, setting, stage)
}
