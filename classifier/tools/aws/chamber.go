package aws

import (
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	awsenv "prodgate/envdetect/aws"
	"prodgate/envdetect/target"
)

var chamber = &tool.Tool{
	Names:  "chamber",
	About:  "The ambient AWS account, whose parameter store it edits.",
	Flags:  tool.Flags{Values: "-b --backend -r --retries -f --format -o --output-file -v --version"},
	Target: func(c *tool.Call) target.Target { return awsenv.Target(c.Scene(), awsenv.Query{Client: awsenv.GoSDK}) },
	Rules: []tool.Rule{
		{Verbs: "list|list-services|history|find, tag read", Impact: tool.Read},
		{Verbs: "read|env|export", Impact: tool.Read, PrintsSecret: true, Does: "prints the secrets of"},
		{Verbs: "write|import|delete|tag", Impact: tool.Write, Does: "changes the secrets of", Resources: provider.First},
		{Verbs: "exec", Then: func(c *tool.Call) { c.Run(c.Child(c.Rest...)) }},
	},
	Examples: tool.Examples{
		Read:        []string{"AWS_PROFILE=prod chamber list web"},
		Write:       []string{"AWS_PROFILE=prod chamber write web token s3cret"},
		Destructive: []string{"chamber exec web -- aws --profile prod s3 rb s3://logs"},
	},
}
