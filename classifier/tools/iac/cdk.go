package iac

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var cdk = &tool.Tool{
	Names: "cdk aws-cdk",
	About: "The AWS account of --profile, cdk.json or the environment; the accounts of the synthesised stacks; their names and stage.",
	Flags: tool.Flags{Help: "-h", Values: `--profile -a --app -c --context -r --role-arn -o --output -O --outputs-file --parameters -t
		--tags --require-approval -m --method --concurrency --progress --toolkit-stack-name --change-set-name --notification-arns
		--qualifier --trust -p --plugin --cloudformation-execution-policies -l --language --unstable --action --build --region --proxy
		--ca-bundle-path --telemetry-file`},
	Target: cdkTarget,
	Rules: []tool.Rule{
		{Verbs: "list|ls|synth|synthesize|diff|drift|doctor|docs|doc|context|init|metadata|notices|acknowledge|ack|flags|migrate|" +
			"cli-telemetry|validate|diagnose|explore|lsp", Impact: tool.Read},
		{Verbs: "bootstrap", When: tool.Flag("--show-template"), Impact: tool.Read},
		{Verbs: "gc", When: func(c *tool.Call) bool { return c.Value("--action") == "print" }, Impact: tool.Read},
		{Verbs: "deploy|watch", Impact: tool.Write, MayDestroy: true, Does: "deploys the stacks"},
		{Verbs: "bootstrap|import|rollback|refactor|orphan|publish-assets", Impact: tool.Write},
		{Verbs: "destroy", Impact: tool.Destructive, Does: "deletes the stacks"},
		{Verbs: "gc", Impact: tool.Destructive, Does: "deletes every unused asset"},
	},
	Examples: tool.Examples{
		Read:    []string{"cdk synth --profile prod", "cdk --profile prod diff destroy"},
		NonProd: []string{"cdk destroy --all -f", "cdk deploy -c env=dev ProductStack"},
		Write: []string{
			"cdk deploy --all --require-approval never --profile oncall", "cdk deploy -c stage=prod",
			"cdk bootstrap aws://500000000001/eu-west-1",
		},
		Destructive: []string{"AWS_PROFILE=oncall cdk --region eu-west-1 destroy Web", "cdk destroy 'Prod/*'"},
	},
}

type cloudAssembly struct {
	Artifacts map[string]struct {
		Environment, DisplayName string
		Properties               struct{ DirectoryName string }
	}
}

var assemblyFormat = view.Decoded[cloudAssembly](json.Unmarshal)

func cdkTarget(c *tool.Call) target.Target {
	config := loadSettings(c, "cdk.json")
	query := aws.Query{Profile: c.Setting("--profile").Or(config.at("profile")), Role: c.Setting("-r", "--role-arn")}
	credentials := config.unlessUnread(aws.Target(c.Scene(), query))
	var stage envdetect.Setting
	for _, pair := range c.Values("-c", "--context") {
		if key, value, _ := strings.Cut(pair, "="); slices.Contains(stageParameters, key) {
			stage = envdetect.Setting{Value: value, Source: "--context " + key}
		}
	}
	// A stack can deploy to another account than the caller's, through its bootstrap role.
	each := stackAccounts(c, cmp.Or(c.Value("-o", "--output"), config.at("output").Value, "cdk.out"), 0)
	for _, name := range c.Objects {
		mayClear := c.Verb != "destroy" || target.NamesEnvironment(name)
		if id, ok := environmentAccount(name); ok {
			each = append(each, aws.Account(c.Scene(), id, name))
		} else if tier := target.TierOfName(name); tier == target.Production || tier == target.NonProduction && stage.Value == "" && mayClear {
			stage = envdetect.Setting{Value: name, Source: "the stack's name"}
		}
	}
	return target.All(append([]target.Target{staged(credentials, stage)}, each...)...)
}

// environmentAccount reads aws://ACCOUNT/REGION.
func environmentAccount(environment string) (string, bool) {
	id, _, _ := strings.Cut(strings.TrimPrefix(environment, "aws://"), "/")
	return id, len(id) == 12 && strings.Trim(id, "0123456789") == ""
}

// stackAccounts returns the accounts of the chosen stacks, as they were last synthesised.
func stackAccounts(c *tool.Call, dir string, depth int) []target.Target {
	const maxStages = 4
	file := filepath.Join(dir, "manifest.json")
	assembly, err := assemblyFormat.Load(c.View, file)
	if err != nil && c.View.IsFile(file) {
		return []target.Target{settings{call: c, file: file, err: err}.unlessUnread(target.Target{})}
	} else if depth > maxStages {
		return []target.Target{{Doubt: file + " is in stages nested deeper than prodgate reads"}}
	}
	var accounts []target.Target
	for id, artifact := range assembly.Artifacts {
		if nested := artifact.Properties.DirectoryName; nested != "" && len(c.Objects) > 0 && c.Walk.Spend(1) {
			accounts = append(accounts, stackAccounts(c, filepath.Join(dir, nested), depth+1)...)
		}
		name, _, _ := strings.Cut(cmp.Or(artifact.DisplayName, id), " (")
		chosen := len(c.Objects) == 0 || slices.ContainsFunc(c.Objects, func(pattern string) bool {
			matched, _ := path.Match(pattern, name)
			return matched || pattern == "**"
		})
		if account, ok := environmentAccount(artifact.Environment); ok && chosen {
			accounts = append(accounts, aws.Account(c.Scene(), account, "stack "+name+" in "+file))
		}
	}
	slices.SortFunc(accounts, func(a, b target.Target) int { return strings.Compare(a.Label, b.Label) })
	return accounts
}
