package iac

import (
	"cmp"
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/azure"
	"prodgate/envdetect/gcp"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var pulumi = &tool.Tool{
	Names: "pulumi",
	About: "The stack (--stack, or the selected one), and the profile, project, subscription or context in its settings.",
	Flags: tool.Flags{Help: "-h", Values: `-s --stack -C --cwd -c --config --config-file -m --message -t --target --replace
		--target-replace --exclude -p --parallel --color -v --verbose --plan --save-plan --file --secrets-provider --policy-pack
		--copy-config-from`},
	Target: pulumiTarget,
	DryRun: tool.Flag("--preview-only"),
	Judge: func(c *tool.Call) {
		if dir := c.Value("-C", "--cwd"); dir != "" {
			c.View = c.View.Chdir(dir)
		}
		c.ApplyRules()
	},
	Rules: []tool.Rule{
		{Verbs: "stack select|init|new|create|setup", Then: selectStack},
		{Verbs: "config|stack|env", When: tool.Flag("--show-secrets"), Impact: tool.Read, PrintsSecret: true, Does: "prints secrets"},
		{Verbs: "destroy|down|dn, deployment run destroy", Impact: tool.Destructive, Does: "destroys all that the stack manages"},
		{Verbs: "stack rm|remove|delete", Impact: tool.Destructive, Does: "deletes the state of the stack"},
		{Verbs: "stack import", Impact: tool.Destructive, Does: "overwrites the stack's state"},
		{Verbs: "up|update", When: replacesStore, Impact: tool.Destructive, Does: "replaces a data store"},
		{Verbs: "up|update|watch", Impact: tool.Write, MayDestroy: true, Does: "updates the stack"},
		{Verbs: "state unprotect", Impact: tool.Destructive, Does: "removes deletion protection"},
		{Verbs: "preview|pre|config|logs|whoami|about|login|logout|new|install|convert|schema|console|gen-completion, " +
			"stack ls|list|get|output|history|hist|export|graph|unselect|drift, stack tag|schedule|webhook ls|list|get, state get, " +
			"env ls|get|open|diff, policy ls|list|new|validate-config, plugin install|ls|list|rm|remove|delete, " +
			"package add|info|new|get-*|gen-sdk|pack-sdk, org get-default|set-default|search|usage, org * ls|list, " +
			"deployment ls|list|get|log, project|template ls|list", Impact: tool.Read},
		{Verbs: "refresh|import|cancel, state delete|rm|remove|move|mv|rename|repair|edit|update|modify|protect|taint|untaint|upgrade, " +
			"stack rename|change-secrets-provider|migrate, stack tag|schedule|webhook *, env set|rm|edit|init|clone|rotate, " +
			"policy publish|enable|disable|rm|remove|delete, deployment run|cancel", Impact: tool.Write},
		{Verbs: "stack|state|org", When: provider.NoObjects, Impact: tool.Read},
	},
	Examples: tool.Examples{
		Read: []string{
			"pulumi destroy -s prod --preview-only", "pulumi stack select prod", "pulumi config set size 3 -s prod",
			"pulumi stack -s prod",
		},
		NonProd: []string{"pulumi destroy --stack prod-team/store/dev -y", "pulumi stack select prod; pulumi stack select qa && pulumi up"},
		Write: []string{
			"pulumi refresh -y -s store-main", "pulumi stack tag remove owner -s prod", "pulumi org member remove someone -s prod",
			"AWS_PROFILE=oncall pulumi up -s dev", "pulumi up -s prod --replace urn:pulumi:prod::s::aws:ec2/instance:Instance::web",
		},
		Destructive: []string{
			"pulumi stack select corp/production && pulumi down -y", "pulumi stack rm prod --force", "pulumi stack delete prod",
			"pulumi state unprotect --all -s prod",
			"pulumi up -s prod --replace urn:pulumi:prod::s::aws:rds/instance:Instance::db",
		},
		Unknown: []string{"pulumi up -s blue", "pulumi destroy"},
	},
}

// replacesStore reads the type in each URN: urn:pulumi:STACK::PROJECT::aws:s3/bucket:Bucket::NAME.
func replacesStore(c *tool.Call) bool {
	return slices.ContainsFunc(c.Values("--replace", "--target-replace"), func(urn string) bool {
		parts := strings.Split(urn, "::")
		if len(parts) < 4 {
			return false
		}
		token := strings.Split(parts[2][strings.LastIndex(parts[2], "$")+1:], ":")
		if len(token) != 3 {
			return false
		}
		module, _, _ := strings.Cut(token[1], "/")
		words := append([]string{token[0], strings.Replace(module, "rds", "db", 1)}, target.Words(token[2])...)
		return holdsData(strings.TrimSuffix(strings.Join(words, "_"), "_v"))
	})
}

var stackFact = view.TextFact("pulumi stack of a folder")

func pulumiProject(c *tool.Call) string {
	return cmp.Or(c.View.FindUp("Pulumi.yaml", "Pulumi.yml"), c.View.Abs("Pulumi.yaml"))
}

func selectStack(c *tool.Call) {
	name := cmp.Or(c.Object(0), c.Value("-s", "--stack"), view.Unknown)
	if !c.On("--no-select") {
		c.View = stackFact.Set(c.View, pulumiProject(c), name)
	}
	c.Emit(effect.Effect{Impact: tool.Read, Switches: true, Does: tool.Phrase("selects the stack", name)})
}

type pulumiWorkspace struct {
	// Stacks holds the selection for each backend. Older versions kept one Stack for all.
	Stacks map[string]string
	Stack  string
}

var pulumiWorkspaceFormat = view.Decoded[pulumiWorkspace](json.Unmarshal)

// pulumiStacks returns the stack that a call names, or else the one selected for each backend.
func pulumiStacks(c *tool.Call, project string) []envdetect.Setting {
	if c.Operand(0) == "stack" && slices.Contains([]string{"rm", "remove", "delete"}, c.Operand(1)) && c.Operand(2) != "" {
		return []envdetect.Setting{{Value: c.Operand(2), Source: "the stack"}}
	}
	if stack := c.Setting("-s", "--stack", "$PULUMI_STACK"); stack.Value != "" {
		return []envdetect.Setting{stack}
	}
	if name, ok := stackFact.Get(c.View, project); ok {
		return []envdetect.Setting{{Value: name, Source: "selected by this command"}}
	}
	// The selection is kept under the project's name and the SHA-1 of its file's path.
	file := fmt.Sprintf("%s-%x-workspace.json", loadSettings(c, project).at("name").Value, sha1.Sum([]byte(project)))
	home := cmp.Or(c.View.Getenv("PULUMI_HOME"), c.View.Home(".pulumi"))
	workspace, _ := pulumiWorkspaceFormat.Load(c.View, filepath.Join(home, "workspaces", file))
	var stacks []envdetect.Setting
	for _, name := range append(slices.Sorted(maps.Values(workspace.Stacks)), workspace.Stack) {
		if name != "" {
			stacks = append(stacks, envdetect.Setting{Value: name, Source: "the selected stack"})
		}
	}
	return stacks
}

func pulumiTarget(c *tool.Call) target.Target {
	project := pulumiProject(c)
	var each []target.Target
	for _, stack := range pulumiStacks(c, project) {
		each = append(each, stackTarget(c, project, stack))
	}
	if each == nil {
		t := account(c, envdetect.Setting{})
		t.Doubt = "no stack is selected"
		return t
	}
	return target.All(each...)
}

// stackTarget places a stack by the map's apps or its name, and failing that by its providers.
func stackTarget(c *tool.Call, project string, stack envdetect.Setting) target.Target {
	name := path.Base(stack.Value)
	t := target.Of(target.App, stack.Value, stack.Source).With(target.Stage, name, stack.Source)
	config := loadSettings(c, c.Value("--config-file"), filepath.Join(filepath.Dir(project), "Pulumi."+name+".yaml"))
	if clouds := pulumiClouds(c, config); clouds != nil {
		t = t.Perhaps(clouds...).Otherwise(target.All(clouds...))
	} else {
		t = t.Perhaps(account(c, envdetect.Setting{}))
	}
	return config.unlessUnread(t.Otherwise(target.Target{Label: stack.Value}))
}

// pulumiClouds returns where the providers that a stack's file configures act.
func pulumiClouds(c *tool.Call, config settings) []target.Target {
	scene := c.Scene()
	keys, _ := config.values["config"].(map[string]any)
	var clouds []target.Target
	for _, provider := range []struct {
		name, key string
		locate    func(envdetect.Setting) target.Target
	}{
		{"aws", "profile", func(s envdetect.Setting) target.Target { return account(c, s) }},
		{"gcp", "project", func(s envdetect.Setting) target.Target { return gcp.Ambient(scene, s) }},
		{"azure-native", "subscriptionId", func(s envdetect.Setting) target.Target { return azure.Ambient(scene, s) }},
		{"azure", "subscriptionId", func(s envdetect.Setting) target.Target { return azure.Ambient(scene, s) }},
		{"kubernetes", "context", func(s envdetect.Setting) target.Target { return kube.Target(scene, kube.Settings{Context: s}) }},
	} {
		for key := range keys {
			if strings.HasPrefix(key, provider.name+":") {
				clouds = append(clouds, provider.locate(config.at("config", provider.name+":"+provider.key)))
				break
			}
		}
	}
	return clouds
}
