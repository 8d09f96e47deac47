package iac

import (
	"cmp"
	"path/filepath"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/inifile"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var knife = &tool.Tool{
	Names: "knife",
	About: "The Chef server of --server-url, of config.rb or knife.rb, or of the profile in ~/.chef/credentials.",
	Flags: tool.Flags{Help: "-h", Values: `-s --server-url -c --config --profile -E --environment -F --format -u --user -k --key
		-a --attribute -x --ssh-user -m --method -o --cookbook-path --secret-file`},
	Target: knifeTarget,
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		{Verbs: "search|status|diff|deps|config|configure|ssl|serve|rehash, cookbook metadata, supermarket install", Impact: tool.Read},
		{Verbs: "raw", When: tool.Lacks("-m", "--method"), Impact: tool.Read},
		{Verbs: "ssh", Then: func(c *tool.Call) { provider.Shell(c, c.Objects[min(len(c.Objects), 1):]...) }},
		{Verbs: "* bulk delete", Impact: tool.Destructive, Does: "deletes everything that matches"},
		{Verbs: "** from file, ** upload", Impact: tool.Write, Does: "uploads"},
		{Verbs: "** delete", Impact: tool.Write, MayDestroy: true, Does: "deletes"},
	},
	Examples: tool.Examples{
		Read:    []string{"knife node list", "knife -s https://chef.main.corp.example ssh role:web uptime"},
		NonProd: []string{"knife -z role from file web.rb", "knife cookbook upload web -s https://chef.trial.corp.example"},
		Write: []string{
			`echo 'chef_server_url "https://chef.main.corp.example/o"' > k.rb; knife -c k.rb role from file web.rb`,
			`mkdir ~/.chef; printf '[eu]\nchef_server_url = "https://chef.main.corp.example"' > ~/.chef/credentials; knife upload . --profile eu`,
		},
		Destructive: []string{"knife node bulk delete 'web.*' -s https://chef.main.corp.example"},
		Unknown:     []string{"knife cookbook upload web", "knife node run_list add web1 base"},
	},
}

var chefServerLine = lazy.Regexp(`(?m)^[ \t]*chef_server_url[ \t(]+(.*)`)

func knifeTarget(c *tool.Call) target.Target {
	if c.On("-z", "--local-mode") {
		return c.Scene().Here()
	}
	if server := c.Setting("-s", "--server-url"); server.Value != "" {
		return c.Scene().URL(server)
	}
	var servers []target.Target
	add := func(value, file string) {
		// Ruby works out whatever is not a plain string.
		url := view.Unknown
		if parts := strings.Split(strings.ReplaceAll(value, "'", `"`), `"`); len(parts) > 2 && parts[0] == "" {
			url = strings.ReplaceAll(parts[1], "#{", view.Unknown)
		}
		servers = append(servers, c.Scene().URL(envdetect.Setting{Value: url, Source: c.View.Short(file)}))
	}
	file := knifeConfig(c)
	for _, line := range chefServerLine().FindAllStringSubmatch(c.View.Text(file), -1) {
		add(line[1], file)
	}
	file = c.View.Home(".chef", "credentials")
	credentials, _ := inifile.Load(c.View, file) // with none, the server stays unknown
	saved, _ := c.View.ReadFile(c.View.Home(".chef", "context"))
	profile := cmp.Or(c.Setting("--profile", "$CHEF_PROFILE").Value, strings.TrimSpace(saved), "default")
	if url := credentials.Get(profile, "chef_server_url"); url != "" {
		add(`"`+strings.Trim(url, `"'`)+`"`, file)
	}
	if servers == nil {
		return target.Target{Doubt: "no file of knife's names the Chef server"}
	}
	return target.All(servers...)
}

func knifeConfig(c *tool.Call) string {
	if file := c.Value("-c", "--config"); file != "" {
		return file
	}
	for _, folder := range []string{c.View.Getenv("KNIFE_HOME"), ".", c.View.FindUp(".chef"), c.View.Home(".chef")} {
		for _, name := range []string{"config.rb", "knife.rb"} {
			if file := filepath.Join(folder, name); folder != "" && c.View.IsFile(file) {
				return file
			}
		}
	}
	return ""
}
