package cloud

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/target"
)

var s5cmd = &tool.Tool{
	Names: "s5cmd",
	About: "The AWS account behind --profile or the environment, or the host of --endpoint-url.",
	Flags: tool.Flags{SingleDash: true, Help: "-h", Values: `-profile -endpoint-url -credentials-file -numworkers -r -retry-count -log
		-request-payer -exclude -include -acl -storage-class -c -concurrency -p -part-size -content-type -content-encoding
		-content-disposition -cache-control -expires -metadata -metadata-directive -sse -sse-kms-key-id -source-region
		-destination-region -version-id -set`},
	Target: func(c *tool.Call) target.Target {
		v := c.View
		if file := c.Value("-credentials-file"); file != "" {
			v = v.Setenv("AWS_SHARED_CREDENTIALS_FILE", file)
		}
		return aws.Target(c.Scene().In(v),
			aws.Query{Client: aws.GoSDK, Profile: c.Setting("-profile"), Endpoint: c.Setting("-endpoint-url", "$S3_ENDPOINT_URL")})
	},
	DryRun: tool.Flag("-dry-run"),
	Rules: []tool.Rule{
		{Verbs: "ls|cat|du|head|select|presign", Impact: tool.Read},
		{Verbs: "cp|mv|sync|pipe", Then: func(c *tool.Call) {
			many := c.Verb == "sync" || strings.Contains(c.Object(0), "*")
			provider.URLs.Copy(c, provider.Transfer{Recursive: many, Moves: c.Verb == "mv", Prunes: c.On("-delete")}, c.Objects...)
		}},
		{Verbs: "rm", Then: func(c *tool.Call) { provider.URLs.RemoveAnywhere(c, false, c.Objects...) }},
		{Verbs: "rb", Then: provider.URLs.Changes(tool.Destructive, "deletes the bucket")},
		{Verbs: "bucket-version", When: tool.Lacks("-set"), Impact: tool.Read},
		{Verbs: "bucket-version", When: provider.Is("suspended", "-set"),
			Then: provider.URLs.Changes(tool.Destructive, "stops keeping old versions in")},
		{Verbs: "mb|bucket-version", Then: provider.URLs.Changes(tool.Write, "changes")},
		{Verbs: "run", Then: s5cmdRun},
	},
	Examples: tool.Examples{
		Read: []string{
			"s5cmd --profile prod --dry-run rm 's3://uploads/*'",
			"echo 'ls s3://uploads' | s5cmd --profile prod run",
			"s5cmd --profile prod bucket-version s3://uploads",
		},
		Write: []string{"s5cmd -profile prod rm s3://uploads/a.png", "s5cmd --profile prod run $(ls -t | head -1)"},
		Destructive: []string{
			"s5cmd --profile oncall rm 's3://uploads/*'",
			"echo 'rb s3://uploads' | s5cmd --profile prod run",
			"s5cmd --profile prod bucket-version --set Suspended s3://uploads",
		},
		Ask: []string{"s5cmd rm 'drafts/*'"},
	},
}

var dropQuotes = strings.NewReplacer(`"`, "", "'", "")

// s5cmdRun judges each line of a command file under the same global flags.
func s5cmdRun(c *tool.Call) {
	global := []string{c.Name}
	for _, option := range c.Options {
		global = append(global, strings.TrimSuffix(option.Name+"="+option.Value, "="))
	}
	for line := range strings.Lines(dropQuotes.Replace(c.Input(cmp.Or(c.Object(0), "-")))) {
		if words := strings.Fields(line); len(words) > 0 && words[0] != "run" && words[0][0] != '#' {
			c.Run(effect.Invocation{Args: slices.Concat(global, words), View: c.View, Origin: c.Origin})
		}
	}
}
