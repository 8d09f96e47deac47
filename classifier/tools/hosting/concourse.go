package hosting

import (
	"cmp"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// concourse is the other program called fly.
var concourse = &tool.Tool{
	Flags: tool.Flags{Help: "-h", Values: "-t --target -p --pipeline -j --job -c --config -l --load-vars-from -v --var -y -i -r --resource " +
		"-b --build -s --step --team --team-name -w --worker"},
	Target:        concourseTarget,
	ResourceFlags: "-p --pipeline -j --job --team-name",
	DryRun:        tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		{Verbs: "targets|ts|*-target|login|l|logout|o|status|sync|s|userinfo|teams|t|builds|bs|watch|w|pipelines|ps|jobs|js|paused-*|" +
			"resources|rs|resource-versions|rvs|containers|cs|volumes|vs|workers|ws|get-*|gp|gt|validate-pipeline|vp|format-pipeline|" +
			"fp|checklist", Impact: tool.Read},
		{Verbs: "destroy-pipeline|dp|destroy-team|dt", Impact: tool.Destructive, Does: "deletes, with its builds' history,"},
		{Verbs: "trigger-job|tj|rerun-build|rb|schedule-job|sj|check-resource|cr|execute|e", Impact: tool.Write, OnlyProduction: true,
			Does: "starts"},
		{Verbs: "hijack|intercept|i", Then: func(c *tool.Call) { provider.Exec(c, c.Objects...) }},
	},
}

// isConcourse tells it from Fly.io's client, whose -t takes a long token.
func isConcourse(c *tool.Call) bool {
	const longestName = 40
	name := c.Value("-t", "--target")
	return c.Name == "fly" && (name != "" && view.Known(name) && len(name) < longestName ||
		c.Operand(0) == "targets" || strings.HasSuffix(c.Operand(0), "-pipeline") || strings.HasSuffix(c.Operand(0), "-job"))
}

var flyrc = view.Decoded[struct {
	Targets map[string]struct{ API, Team string }
}](yaml.Unmarshal)

func concourseTarget(c *tool.Call) target.Target {
	name := c.Setting("-t", "--target")
	saved, _ := flyrc.Load(c.View, filepath.Join(cmp.Or(c.View.Getenv("FLY_HOME"), c.View.Home()), ".flyrc"))
	t := provider.Named(name)
	if server := saved.Targets[name.Value]; server.API != "" {
		t = c.Scene().URL(envdetect.Setting{Value: server.API, Source: "~/.flyrc"}).With(target.App, name.Value, name.Source)
		t = t.With(target.Alias, cmp.Or(c.Value("--team"), server.Team), "the team")
	}
	// One server runs the pipelines of every environment.
	job := c.Setting("-p", "--pipeline", "-j", "--job")
	pipeline, _, _ := strings.Cut(job.Value, "/")
	named := target.Of(target.Workflow, pipeline, job.Source).With(target.Alias, job.Value, job.Source)
	return t.Perhaps(named).Otherwise(named)
}
