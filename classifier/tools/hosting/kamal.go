package hosting

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var kamal = &tool.Tool{
	Names: "kamal",
	About: "The destination in -d, and the servers in config/deploy.yml or the destination's own file.",
	Flags: tool.Flags{Values: `-d --destination -c --config-file -h --hosts -r --roles --version -m --message -e --env -n --lines -g
		--grep -s --since`},
	Target: kamalTarget,
	Rules: []tool.Rule{
		{Verbs: "app stale_containers", When: tool.Flag("--stop", "-s"), Impact: tool.Write},
		{Verbs: "details|audit|config|docs|init|version|logs|secrets, build *, lock status, proxy boot_config get, " +
			"* logs|details|containers|images|version|stale_containers", Impact: tool.Read},
		{Verbs: "app|server exec, accessory exec *", Then: provider.ShellFromObjects},
		{Verbs: "remove, accessory remove|remove_service_directory", Impact: tool.Destructive,
			Does: "removes, with their data directories, the accessories"},
		{Verbs: "deploy|redeploy|setup|rollback|upgrade, app|accessory|proxy|traefik|server|lock|prune|registry|env *", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read:    []string{"kamal app logs -d production", "kamal app exec -d production 'ls /rails'"},
		NonProd: []string{"kamal deploy -d staging"},
		Write: []string{
			"kamal rollback 12ab -d production",
			"mkdir config; echo 'servers: {web: {hosts: [10.50.0.4]}}' > config/deploy.yml; kamal deploy",
		},
		Destructive: []string{"kamal accessory remove db -h 10.50.0.4"},
		Unknown:     []string{"kamal deploy"},
	},
}

var erbTag = lazy.Regexp(`(?s)<%.*?%>`)

// withoutERB leaves the values that a template prints unknown, and keeps all its branches.
func withoutERB(text string) string {
	return erbTag().ReplaceAllStringFunc(text, func(tag string) string {
		if strings.HasPrefix(tag, "<%=") {
			return view.Unknown
		}
		return ""
	})
}

var kamalConfig = view.Format[[]string]{Parse: func(_, text string) ([]string, error) {
	var config struct{ Servers any }
	err := yaml.Unmarshal([]byte(withoutERB(text)), &config)
	return kamalHosts(config.Servers), err
}}

// kamalHosts reads a list of hosts, some with tags, or roles that each hold one.
func kamalHosts(servers any) (hosts []string) {
	switch servers := servers.(type) {
	case []any:
		for _, server := range servers {
			if tagged, ok := server.(map[string]any); ok {
				hosts = slices.AppendSeq(hosts, maps.Keys(tagged))
			} else if host, ok := server.(string); ok {
				hosts = append(hosts, host)
			}
		}
	case map[string]any:
		if listed, ok := servers["hosts"]; ok {
			return kamalHosts(listed)
		}
		for _, role := range slices.Sorted(maps.Keys(servers)) {
			hosts = append(hosts, kamalHosts(servers[role])...)
		}
	}
	return hosts
}

func kamalTarget(c *tool.Call) target.Target {
	destination := c.Setting("-d", "--destination")
	if hosts := c.Value("-h", "--hosts"); hosts != "" {
		return onServers(c, destination, strings.Split(hosts, ","), "--hosts")
	}
	path := cmp.Or(c.Value("-c", "--config-file"), "config/deploy.yml")
	if destination.Value != "" {
		own := strings.TrimSuffix(path, ".yml") + "." + destination.Value + ".yml"
		if hosts, err := kamalConfig.Load(c.View, own); len(hosts) > 0 || err != nil && c.View.IsFile(own) {
			return onServers(c, destination, hosts, own)
		}
	}
	hosts, err := kamalConfig.Load(c.View, path)
	return provider.Require(onServers(c, destination, hosts, path), "destination", "-d", err)
}

// onServers returns the target of a stage that deploys over SSH. The stage's
// name stands for the servers that the map does not know.
func onServers(c *tool.Call, stage envdetect.Setting, hosts []string, source string) target.Target {
	if len(hosts) == 0 {
		return provider.Stage(stage)
	}
	servers := make([]target.Target, len(hosts))
	for i, host := range hosts {
		if view.Known(host) {
			servers[i] = c.Scene().Host(host[strings.LastIndexByte(host, '@')+1:], "22", source)
		}
		servers[i] = servers[i].With(target.Stage, stage.Value, stage.Source).With(target.Alias, stage.Value, stage.Source)
	}
	return target.All(servers...)
}
