package terraform

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/azure"
	"prodgate/envdetect/gcp"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
	"prodgate/envdetect/wordset"
)

// inertProviders keep what they make in the state or in local files.
const inertProviders wordset.Set = "terraform null random local tls time archive template cloudinit"

// anyProvider stands for whatever a provisioner or an unread module uses.
const anyProvider = "*"

// cloudOfBackend names the provider whose credentials reach a backend.
var cloudOfBackend = map[string]string{"s3": "aws", "gcs": "google", "azurerm": "azurerm"}

// A configured is one provider block with its settings worked out.
type configured struct {
	envdetect.Scene
	settings Attributes
	source   string
}

func (c configured) setting(keys ...string) envdetect.Setting {
	for _, key := range keys {
		if value := c.settings.get(key); value != "" {
			return envdetect.Setting{Value: value, Source: c.source}
		}
	}
	return envdetect.Setting{}
}

// hidden reports that the block chooses its account or cluster by a value that cannot be worked out.
func (c configured) hidden() bool {
	return slices.ContainsFunc([]string{
		"profile", "access_key", "role_arn", "assume_role.role_arn", "assume_role_with_web_identity.role_arn", "project", "subscription_id",
		"config_path", "config_context", "kubernetes.config_path", "kubernetes.config_context",
	}, func(key string) bool { return !view.Known(c.settings.get(key)) })
}

// locate returns where a provider acts, if prodgate can tell.
func (c configured) locate(name string) (target.Target, bool) {
	switch name {
	case "aws", "awscc":
		return c.aws(), true
	case "google", "google-beta":
		return gcp.Ambient(c.Scene, c.setting("project")), true
	case "azurerm", "azapi":
		return azure.Ambient(c.Scene, c.setting("subscription_id")), true
	case "kubernetes", "helm", "kubectl":
		return c.cluster()
	case "postgresql":
		host := c.setting("host").Or(c.Env("PGHOST"))
		return c.Host(host.Value, cmp.Or(c.settings["port"], "5432"), host.Source), host.Value != "" && view.Known(host.Value)
	case "mysql":
		return c.server(c.setting("endpoint").Or(c.Env("MYSQL_ENDPOINT")))
	case "vault":
		return c.server(c.setting("address").Or(c.Env("VAULT_ADDR")))
	case "docker":
		return c.server(c.setting("host").Or(c.Env("DOCKER_HOST")).Or(envdetect.Setting{Value: "unix://"}))
	}
	return target.Target{}, false
}

func (c configured) aws() target.Target {
	t := aws.Target(c.Scene, aws.Query{
		Client: aws.GoSDK, Profile: c.setting("profile"),
		Keys:     aws.Keys{ID: c.settings["access_key"], Secret: c.settings["secret_key"], Token: c.settings["token"]},
		Role:     c.setting("assume_role.role_arn", "assume_role_with_web_identity.role_arn", "role_arn"),
		Endpoint: c.emulator(),
	})
	allowed := c.settings["allowed_account_ids"]
	if allowed == "" || !view.Known(allowed) || t.Local != "" {
		return t
	}
	accounts := strings.Split(allowed, ",")
	if slices.Contains(accounts, accountOf(t)) {
		return t
	}
	// The provider refuses any other account, so one of these is meant.
	var each []target.Target
	for _, account := range accounts {
		each = append(each, aws.Account(c.Scene, account, "allowed by "+c.source))
	}
	return target.All(each...).Perhaps(t)
}

// accountOf returns the AWS account of credentials, or view.Unknown.
func accountOf(t target.Target) string {
	if i := slices.IndexFunc(t.Clues, func(clue target.Clue) bool { return clue.Kind == target.AWSAccount }); i >= 0 {
		return t.Clues[i].Value
	}
	return view.Unknown
}

// emulator returns the endpoint, if every one that the block sets is on this machine.
func (c configured) emulator() envdetect.Setting {
	var local envdetect.Setting
	for key, value := range c.settings {
		if strings.HasPrefix(key, "endpoints.") && value != "" {
			endpoint := envdetect.Setting{Value: value, Source: c.source}
			if t, _ := aws.EndpointTarget(c.Scene, endpoint); t.Local == "" {
				return envdetect.Setting{}
			}
			if value > local.Value {
				local = endpoint
			}
		}
	}
	return local
}

// cluster follows the providers in reading no kubeconfig unless one is named.
// A host that comes from another resource is placed by that one's provider.
func (c configured) cluster() (target.Target, bool) {
	from := func(key string, variables ...string) envdetect.Setting {
		return c.setting(key, "kubernetes."+key).Or(c.Env(variables...))
	}
	settings := kube.Settings{
		Kubeconfig: from("config_path", "KUBE_CONFIG_PATH"), Context: from("config_context", "KUBE_CTX"),
		Cluster: from("config_context_cluster", "KUBE_CTX_CLUSTER"), Server: from("host", "KUBE_HOST"),
	}
	settings.Kubeconfig.Value = c.View.ExpandHome(settings.Kubeconfig.Value)
	if !view.Known(settings.Server.Value) || settings.Kubeconfig.Value+settings.Context.Value+settings.Server.Value == "" {
		return target.Target{}, false
	}
	return kube.Target(c.Scene, settings), true
}

func (c configured) server(address envdetect.Setting) (target.Target, bool) {
	return c.URL(address), address.Value != "" && view.Known(address.Value)
}

// providerTargets returns where each provider that prodgate can follow acts.
func (r *root) providerTargets() []target.Target {
	var targets []target.Target
	add := func(name string, settings Attributes, source string) {
		if r.role.Value != "" && name == "aws" && settings.get("assume_role.role_arn") == "" {
			settings, source = Attributes{"role_arn": r.role.Value}, r.role.Source
		}
		c := configured{r.Scene, settings, source}
		t, ok := c.locate(name)
		if state := r.backend.address(r.View, r.workspace.Value); ok && c.hidden() && state != "" && view.Known(state) {
			t = target.Target{}.Perhaps(t) // as with an account in no map, the state decides
		}
		if strings.HasPrefix(name, "google") && settings.get("project") == "" {
			t = r.withProjectVariables(t)
		}
		if ok {
			targets = append(targets, t)
		}
	}
	for _, p := range r.module.providers {
		add(p.name, r.scope.attributes(p.settings), "provider "+strings.TrimSuffix(p.name+"."+p.alias, ".")+" in "+r.View.Short(p.file))
	}
	if r.hiddenProviders {
		return append(targets, r.hiddenTarget())
	}
	for _, name := range r.module.uses {
		if !slices.ContainsFunc(r.module.providers, func(p provider) bool { return p.name == name }) {
			add(name, nil, "")
		}
	}
	// With no provider in sight, the likeliest credentials are those that reach the state.
	if targets == nil && (r.module.uses == nil && r.module.providers == nil || slices.Contains(r.module.uses, anyProvider)) {
		add(cmp.Or(cloudOfBackend[r.backend.kind], "aws"), r.backend.settings, "the backend")
	}
	return targets
}

// withProjectVariables adds the projects that Google's resources, which can each name their own, are likely to be given.
func (r *root) withProjectVariables(t target.Target) target.Target {
	for _, name := range []string{"project_id", "gcp_project", "gcp_project_id", "google_project", "google_project_id", "project"} {
		value, source := r.variable(name)
		switch project := target.Of(target.GCPProject, textOf(value), source); {
		case project.Clues == nil:
		case name == "project": // as often it is only what the product is called
			t = t.Perhaps(project)
		default:
			t.Also = append(t.Also, project)
		}
	}
	return t
}

// hiddenTarget is that of providers that cannot be read. They may not use the default
// profile, so beside the state only credentials that were chosen and the folder's name count.
func (r *root) hiddenTarget() target.Target {
	var t target.Target
	if r.role.Value != "" || r.Env("AWS_PROFILE", "AWS_ACCESS_KEY_ID").Value != "" {
		t = aws.Target(r.Scene, aws.Query{Client: aws.GoSDK, Role: r.role})
	}
	if folder := r.folder(); target.TierOfName(folder) != target.Unknown {
		t = t.With(target.Alias, folder, "the folder")
	}
	return t
}

// inert reports that the configuration reaches nothing beyond its state.
func (m *module) inert() bool {
	return m.uses != nil && !slices.ContainsFunc(m.uses, func(name string) bool { return !inertProviders.Has(name) }) &&
		!slices.ContainsFunc(m.providers, func(p provider) bool { return !inertProviders.Has(p.name) })
}
