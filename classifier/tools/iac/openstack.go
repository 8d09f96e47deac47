package iac

import (
	"path/filepath"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
)

var openstack = &tool.Tool{
	Names: "openstack",
	About: "The cloud of --os-cloud or OS_CLOUD in clouds.yaml, or the project and address in the OS_ variables.",
	Flags: tool.Flags{Help: "-h", Values: "--os-cloud --os-project-name --os-project-id --os-auth-url --os-region-name " +
		"-f --format -c --column --project"},
	Target: openstackTarget,
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		{Verbs: "", Impact: tool.CannotTell, Does: "opens an interactive client", When: tool.Lacks("--version")},
		{Verbs: "token issue", Impact: tool.Read, PrintsSecret: true, Does: "prints a token"},
		{Verbs: "server rebuild, project purge|cleanup", Impact: tool.Destructive, Does: "erases"},
		{Verbs: "container delete", When: tool.Flag("-r", "--recursive"), Impact: tool.Destructive, Does: "deletes every object in"},
		{Verbs: "** list|show|save", Impact: tool.Read},
		{Verbs: "** create|set|unset|add|remove", Impact: tool.Write},
		{Verbs: "** delete", Then: func(c *tool.Call) {
			impact := provider.Deletion(strings.ReplaceAll(strings.TrimSuffix(c.Verb, " delete"), " ", "-"))
			if provider.Temporary(c.Objects...) {
				impact = tool.Write
			}
			c.Report(impact, provider.Phrase(c, "", c.Objects), c.Objects...)
		}},
	},
	Examples: tool.Examples{
		Read:    []string{"openstack --os-cloud prod server show delete"},
		NonProd: []string{"OS_PROJECT_NAME=shop-dev openstack server delete web"},
		Write:   []string{"OS_CLOUD=prod openstack server reboot web", "OS_CLOUD=prod openstack floating ip delete 12"},
		Destructive: []string{"echo 'clouds: {blue: {auth: {project_name: store-main}}}' > clouds.yaml; " +
			"openstack --os-cloud blue volume snapshot delete a"},
		Unknown: []string{"openstack volume delete a"},
	},
}

func openstackTarget(c *tool.Call) target.Target {
	cloud := c.Setting("--os-cloud", "$OS_CLOUD")
	files := []string{c.View.Getenv("OS_CLIENT_CONFIG_FILE")}
	for _, dir := range []string{".", c.View.ConfigHome("openstack"), "/etc/openstack"} {
		files = append(files, filepath.Join(dir, "clouds.yaml"), filepath.Join(dir, "clouds.yml"))
	}
	config := loadSettings(c, "", files...)
	setting := func(key string) envdetect.Setting {
		saved := config.at("clouds", cloud.Value, "auth", key)
		return c.Setting("--os-" + strings.ReplaceAll(key, "_", "-")).Or(saved).Or(c.Setting("$OS_" + strings.ToUpper(key)))
	}
	project, address := setting("project_name").Or(setting("project_id")), setting("auth_url")
	t := provider.Named(project.Or(cloud)).With(target.App, cloud.Value, cloud.Source)
	t = t.With(target.Host, envdetect.SplitURL(address.Value, "https").Host, address.Source)
	return config.unlessUnread(provider.Require(t, "cloud", "--os-cloud", nil))
}
