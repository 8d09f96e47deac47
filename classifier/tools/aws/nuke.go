package aws

import (
	"prodgate/classifier/tool"
	awsenv "prodgate/envdetect/aws"
	"prodgate/envdetect/target"
)

var nuke = &tool.Tool{
	Names: "aws-nuke cloud-nuke",
	About: "The AWS account behind --profile or the environment.",
	Flags: tool.Flags{Help: "-h", Values: "-c --config --profile --assume-role-arn --access-key-id --secret-access-key --log-level"},
	Target: func(c *tool.Call) target.Target {
		keys := awsenv.Keys{ID: c.Value("--access-key-id"), Secret: c.Value("--secret-access-key")}
		return awsenv.Target(c.Scene(),
			awsenv.Query{Client: awsenv.GoSDK, Profile: c.Setting("--profile"), Keys: keys, Role: c.Setting("--assume-role-arn")})
	},
	Rules: []tool.Rule{
		{Verbs: "aws|defaults-aws", When: func(c *tool.Call) bool { return !c.On("--dry-run") && !c.On("--list-resource-types") },
			Impact: tool.Destructive, Does: "deletes an account's resources in bulk"},
		{Verbs: "run|nuke,", When: tool.Flag("--no-dry-run"), Impact: tool.Destructive, Does: "deletes an account's resources in bulk"},
		{Verbs: "aws|run|nuke|inspect-*|explain-*|resource-types", Impact: tool.Read},
	},
	Examples: tool.Examples{
		Read:        []string{"aws-nuke run -c all.yml --profile prod", "AWS_PROFILE=prod cloud-nuke aws --dry-run"},
		Destructive: []string{"aws-nuke -c all.yml --profile prod --no-dry-run", "AWS_PROFILE=oncall cloud-nuke aws --force"},
	},
}
