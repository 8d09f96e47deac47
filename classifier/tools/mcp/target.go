package mcp

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/azure"
	"prodgate/envdetect/database"
	"prodgate/envdetect/gcp"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
)

// setting returns the first of the call's arguments that is set, or else the
// server's flag or the parameter of its address by one of those names.
func (c *call) setting(names ...string) envdetect.Setting {
	if value, name := c.argument(names...); value.String() != "" {
		return envdetect.Setting{Value: value.String(), Source: "the argument " + name}
	}
	_, query, _ := strings.Cut(c.server.url, "?")
	parameters, _ := url.ParseQuery(query)
	for _, name := range names {
		if value := c.server.flag("--"+strings.ReplaceAll(name, "_", "-")) + parameters.Get(name); value != "" {
			return c.configured(value)
		}
	}
	return envdetect.Setting{}
}

func (c *call) variable(names ...string) envdetect.Setting {
	return c.walk.Scene(c.inv.View).Env(names...)
}

func (c *call) configured(value string) envdetect.Setting {
	return envdetect.Setting{Value: value, Source: "the server " + c.server.name + " in " + c.inv.View.Short(c.server.file)}
}

// values returns what the server is configured with, in a steady order.
func (c *call) values() []string {
	values := []string{c.server.url}
	for _, arg := range c.server.args {
		if _, value, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(arg, "-") {
			arg = value
		}
		values = append(values, arg)
		if strings.Contains(arg, " ") { // a whole command line, as after sh -c
			values = append(values, strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(arg))...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.server.env)) {
		values = append(values, c.server.env[name])
	}
	return values
}

// connection returns the database that the call or its server names.
func (c *call) connection() (database.Connection, bool) {
	v := c.inv.View
	if text := c.setting("connection_string", "database_url", "connection_url", "dsn"); text.Value != "" {
		return database.Resolve(v, text), true
	}
	values := c.values()
	if i := slices.IndexFunc(values, database.IsConnectionString); i >= 0 {
		return database.Resolve(v, c.configured(values[i])), true
	}
	if c.family != dataStore {
		return database.Connection{}, false
	}
	if host := c.setting("host", "db_host", "redis_host", "mysql_host"); host.Value != "" {
		return database.At("", host, c.setting("port").Value, ""), true
	}
	if file := c.setting("db_path"); file.Value != "" {
		return database.Connection{Scheme: "sqlite", File: file.Value, Source: file.Source}, true
	}
	variables := database.LoadVariables(v)
	for _, name := range slices.Sorted(maps.Keys(c.server.env)) {
		if prefix, ok := strings.CutSuffix(name, "HOST"); ok {
			connection, found := variables.Parts(prefix, database.Scheme(strings.ToLower(strings.Trim(prefix, "_"))))
			connection.Source = c.configured("").Source
			return connection, found
		}
	}
	if host := c.variable("MSSQL_SERVER", "DB_SERVER"); host.Value != "" {
		return database.At("sqlserver", host, "", ""), true
	}
	return database.Connection{}, false
}

func (c *call) locate() target.Target {
	scene := c.walk.Scene(c.inv.View)
	var t target.Target
	switch c.family {
	case kubernetes:
		return kube.Target(scene, c.cluster())
	case amazon:
		return aws.Target(scene, aws.Query{Profile: c.awsProfile()})
	case google:
		return gcp.Ambient(scene, c.setting("project", "project_id"))
	case microsoft:
		return azure.CLI(scene, c.setting("subscription", "subscription_id"))
	case hosting:
		app := c.setting("project_ref", "project_id", "project", "app", "app_name", "site_id", "service_id", "postgres_id", "workspace_name")
		if t = target.Of(target.App, app.Value, app.Source); app.Value == "" && c.server.url == "" {
			t = c.address(scene) // one that a team runs itself, as Argo CD
		}
	default:
		t = c.address(scene)
	}
	stage, name := c.setting("environment", "env", "stage"), c.setting("database", "database_name", "db")
	if c.family.isInfrastructure() { // a database's branch is an environment, and git's is not
		stage = stage.Or(c.setting("branch", "branch_name"))
	}
	if c.family != general {
		t = t.With(target.Stage, stage.Value, stage.Source).With(target.Database, name.Value, name.Source)
	} else if c.isOn("livemode") {
		t = t.With(target.Stage, "live", "the argument livemode")
	} else if c.speaks("k_live_") || strings.Contains(c.server.headers, "k_live_") {
		t = t.With(target.Stage, "live", "the server's key")
	}
	t.Doubt = cmp.Or(t.Doubt, c.server.doubt)
	return t.With(target.Alias, c.server.name, "the server's name")
}

func (c *call) awsProfile() envdetect.Setting {
	// Of the proxy's several profiles, the first is the default.
	proxied := c.variable("AWS_MCP_PROXY_PROFILES")
	proxied.Value, _, _ = strings.Cut(strings.TrimSpace(proxied.Value), " ")
	return c.setting("aws_profile").Or(proxied).Or(c.setting("profile", "profile_name")).Or(c.variable("AWS_API_MCP_PROFILE_NAME"))
}

func (c *call) cluster() kube.Settings {
	return kube.Settings{
		Kubeconfig: c.setting("kubeconfig").Or(c.variable("KUBECONFIG_PATH")),
		Context:    c.setting("context", "kube_context").Or(c.variable("K8S_CONTEXT", "KUBE_CONTEXT")),
		Namespace:  c.setting("namespace").Or(c.variable("K8S_NAMESPACE")),
	}
}

// address returns the database or the web addresses that the server is given.
func (c *call) address(scene envdetect.Scene) target.Target {
	if connection, ok := c.connection(); ok {
		return connection.Target(scene)
	}
	if c.family == dataStore && c.speaks("awslabs") { // it reaches its database through AWS's API
		return aws.Target(scene, aws.Query{Profile: c.awsProfile()})
	}
	var all []target.Target
	for _, value := range c.values() {
		if !strings.HasPrefix(value, "http://") && !strings.HasPrefix(value, "https://") {
			continue
		}
		// A server on this machine may itself be connected to anything.
		if t := scene.URL(c.configured(value)); t.Local == "" || value != c.server.url {
			all = append(all, t)
		}
	}
	if len(all) == 0 && c.family == dataStore && len(c.server.args) > 0 {
		if inherited, ok := database.Application(scene); ok {
			return inherited
		}
	}
	return target.All(all...)
}
