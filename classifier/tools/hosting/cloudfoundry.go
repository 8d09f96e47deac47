package hosting

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var cloudFoundry = &tool.Tool{
	Names:  "cf",
	About:  "Cloud Foundry: the space, organisation and API in ~/.cf/config.json, or those of cf target earlier in the line.",
	Flags:  tool.Flags{Help: "-h", Values: "-o -s --space -a -u -p -c --command -i -k -m -b -X -d -H -L --name --strategy --var --vars-file"},
	Target: cfTarget,
	Rules: []tool.Rule{
		{Verbs: "target|t|login|l|api", Then: cfSwitch},
		{Verbs: "env|e|service-key|oauth-token|ssh-code", Impact: tool.Read, PrintsSecret: true, Does: "prints secrets of"},
		{Verbs: "curl", Impact: tool.Read, When: func(c *tool.Call) bool { return cmp.Or(c.Value("-X"), "GET") == "GET" && !c.Has("-d") }},
		{Verbs: "ssh", Then: cfSSH},
		{Verbs: "delete-service|ds|purge-service-*|delete-space|delete-org", Impact: tool.Destructive, Does: "deletes, with its data,"},
		{Verbs: "run-task|rt|connect-to-service|conduit", Impact: tool.CannotTell, Resources: provider.First},
		{Verbs: "push|p|restage|rg|restart|rs|start|st|stop|sp|delete|d|cs|csk|csp|co|cups|uups|bs|us|se|ue|dsk|" +
			"create-*|delete-*|update-*|set-*|unset-*|bind-*|unbind-*|map-*|unmap-*", Impact: tool.Write, Resources: provider.First},
		{Verbs: "scale", Impact: tool.Write, When: tool.Given("-i", "-k", "-m", "-l")},
		{Verbs: "app|apps|a|service|services|s|service-keys|sk|org|orgs|o|space|spaces|route|routes|r|task|tasks|logs|events|scale|marketplace|m|" +
			"domains|buildpacks|stacks|droplets|packages|revisions|network-policies|*-users|*quota|*quotas|*security-groups|security-group|" +
			"ssh-enabled|auth|logout|lo|config|plugins|*-plugin|*-plugin-repo|create-app-manifest", Impact: tool.Read},
	},
	Examples: tool.Examples{
		Read: []string{"cf target -s production && cf scale web", "cf t -s production; cf ssh web -c 'df -h'"},
		NonProd: []string{
			"cf login -a api.elsewhere.example -o shop -s staging && cf push", "cf t -s prod; cf delete-space qa -f",
			"cf restage web-staging", "cf push --vars-file deploy/staging.yml", "cf delete-service store-trial -f",
		},
		Write: []string{
			"cf t -s production; cf set-env web A b", "cf t -s staging; cf restage store-main", "cf api api.main.corp.example; cf push",
			"cf t -s staging; cf unbind-security-group egress shop production", "cf t -s production; cf restage web-staging",
		},
		Destructive: []string{"cf t -s production; cf ds orders -f", "cf t -s dev; cf delete-space live"},
		Unknown: []string{
			"cf push", "cf t -s dev; cf t -o other; cf push", "cf t -s dev; cf delete-org shop", "cf set-env web MODE staging",
			"cf t -s staging; cf push --vars-file deploy/production.yml",
		},
	},
}

var (
	cfFact   = view.TextFact("cf's target, by its flag")
	cfConfig = view.Decoded[struct {
		Target                          string
		OrganizationFields, SpaceFields struct{ Name string }
	}](json.Unmarshal)
)

func cfSwitch(c *tool.Call) {
	chosen := map[string]string{"-a": cmp.Or(c.Value("-a"), c.Object(0)), "-o": c.Value("-o"), "-s": c.Value("-s")}
	if chosen["-a"]+chosen["-o"] != "" { // which leaves the space
		chosen["-s"] = cmp.Or(chosen["-s"], view.Unknown)
	}
	for flag, value := range chosen {
		if value != "" {
			c.View = cfFact.Set(c.View, flag, value)
		}
	}
	c.Emit(effect.Effect{Impact: tool.Read, Does: "points cf at another space", Switches: chosen["-s"] != ""})
}

func cfSSH(c *tool.Call) {
	for _, forward := range c.Values("-L") {
		provider.Forward(c, strings.TrimPrefix(forward, "localhost:"), "")
	}
	if !c.Has("-N") {
		provider.Shell(c, c.Values("-c", "--command")...)
	}
}

func cfTarget(c *tool.Call) target.Target {
	file := filepath.Join(cmp.Or(c.View.Getenv("CF_HOME"), c.View.Home()), ".cf", "config.json")
	config, err := cfConfig.Load(c.View, file)
	setting := func(flag, saved string) envdetect.Setting {
		typed, _ := cfFact.Get(c.View, flag)
		return envdetect.Setting{Value: typed, Source: "cf " + flag}.Or(envdetect.Setting{Value: saved, Source: c.View.Short(file)})
	}
	api, org, space := setting("-a", config.Target), setting("-o", config.OrganizationFields.Name), setting("-s", config.SpaceFields.Name)
	object := provider.Object(c, 0)
	switch c.Verb {
	case "delete-space":
		space = object
	case "delete-org":
		org, space = object, envdetect.Setting{}
	}
	t := provider.Named(space).With(target.Host, envdetect.SplitURL(api.Value, "https").Host, api.Source)
	t = provider.Require(t, "space", "cf target -s", err).Otherwise(provider.Named(org))
	variables := c.Values("--vars-file")
	if space.Value == "" && c.Verb != "delete-org" && (err == nil || view.Absent(err)) { // only the line says where it lands
		named := provider.Named(object).WithEach(target.Alias, variables, "--vars-file")
		isTelling := func(clue target.Clue) bool {
			_, isMapped := c.Scene().Map.Match(clue)
			return isMapped || target.TierOfName(clue.Value) != target.Unknown
		}
		if slices.ContainsFunc(named.Clues, isTelling) {
			t.Doubt = ""
			t = t.Otherwise(named)
		}
	}
	t = t.WithEach(target.ValuesFile, variables, "--vars-file")
	if strings.Contains(c.Verb, "space") || strings.Contains(c.Verb, "security-group") { // these end in ORG SPACE
		t = t.Perhaps(provider.Named(envdetect.Setting{Value: provider.Last(c), Source: object.Source}))
	}
	return t.Perhaps(provider.Named(object), provider.Named(c.Setting("-s", "--space")))
}
