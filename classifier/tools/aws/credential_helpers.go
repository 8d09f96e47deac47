package aws

import (
	"cmp"
	"fmt"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	awsenv "prodgate/envdetect/aws"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var vault = &tool.Tool{
	Names: "aws-vault aws-okta",
	About: "Runs a command with the keys of a profile.",
	Flags: tool.Flags{Values: "-d --duration --region -t --mfa-token --prompt --backend --keychain --format --session-ttl -a --assume-role-ttl"},
	Judge: func(c *tool.Call) {
		switch c.Operand(0) {
		case "exec":
			if !c.Has("-j", "--json") {
				runAs(c, cmp.Or(c.Operand(1), c.View.Getenv("AWS_PROFILE")), provider.After(c, c.Operand(1)))
			}
		case "export", "env":
			printExports(c, c.Operand(1))
		case "rotate":
			runAs(c, c.Operand(1), []string{"aws", "iam", "create-access-key"})
		}
	},
	Examples: tool.Examples{
		Read: []string{"aws-vault exec oncall -- aws s3 ls", "aws-vault list"},
		NonProd: []string{
			"AWS_PROFILE=prod aws-vault exec staging -- aws s3 rb s3://logs",
			"aws-vault exec prod -- aws --profile staging s3 rb s3://logs",
		},
		Write: []string{"aws-vault exec prod", "aws-vault rotate prod"},
		Destructive: []string{
			"aws-vault exec -d 1h oncall -- aws s3 rm s3://logs --recursive",
			"aws-vault exec oncall aws s3 rb s3://logs",
			`eval "$(aws-vault export --format export-env oncall)"; aws s3 rb s3://logs`,
		},
		Unknown: []string{"aws-vault exec stranger -- aws s3 rb s3://logs"},
	},
}

const clearKeys = "unset AWS_PROFILE AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN\n"

var assume = &tool.Tool{
	Names: "assume awsume",
	About: "Points the rest of the line at a profile, or runs a command with its keys.",
	Flags: tool.Flags{Values: "--exec --region -r --duration -d --service --mfa-token --session-name --reason --chain --role-arn"},
	Judge: func(c *tool.Call) {
		profile := cmp.Or(c.Value("--chain", "--role-arn"), c.Operand(0), view.Unknown)
		switch script := c.Value("--exec"); {
		case c.Rest != nil:
			runAs(c, profile, c.Rest)
		case script == "--":
			runAs(c, profile, provider.After(c, "--"))
		case script != "":
			c.Shell(withKeysOf(c.View, profile), script)
		case c.Has("--unset", "--un", "-u"):
			c.Sourced = clearKeys
		case c.Has("-c", "--console", "-l", "--list"):
		case strings.HasPrefix(profile, "arn:"):
			printExports(c, profile)
			c.Sourced = clearKeys + c.Stdout
		default:
			c.Sourced = clearKeys + "export AWS_PROFILE=" + shellword.Quote(profile)
		}
	},
	Examples: tool.Examples{
		NonProd: []string{"assume -c oncall; aws s3 rb s3://logs", "assume oncall; AWS_PROFILE=staging aws s3 rb s3://logs"},
		Destructive: []string{
			"assume oncall && aws s3 rb s3://logs",
			"assume oncall --exec 'aws s3 rb s3://logs'",
			"assume oncall --exec -- aws s3 rb s3://logs",
			"awsume oncall; aws s3 rb s3://logs",
		},
	},
}

var saml2aws = &tool.Tool{
	Names: "saml2aws",
	About: "Runs a command with the keys of --exec-profile, --role or --profile.",
	Flags: tool.Flags{Values: `-p --profile --exec-profile -a --idp-account --role --region -r --session-duration --shell --username
		--url --mfa --mfa-token`},
	Judge: func(c *tool.Call) {
		profile := cmp.Or(c.Value("--exec-profile"), c.Value("--role"), c.Setting("-p", "--profile", "$SAML2AWS_PROFILE").Value, "saml")
		switch c.Operand(0) {
		case "exec":
			c.Shell(withKeysOf(c.View, profile), strings.Join(c.Operands[1:], " "))
		case "script":
			printExports(c, profile)
		}
	},
	Examples: tool.Examples{
		Read: []string{"saml2aws login -p prod"},
		Destructive: []string{
			"saml2aws exec --exec-profile oncall -- aws s3 rb s3://logs", `eval "$(saml2aws script -p oncall)" && aws s3 rb s3://logs`,
		},
	},
}

var awsSSO = &tool.Tool{
	Names: "aws-sso aws2-wrap",
	About: "Runs a command with the keys of --profile, --arn or --account.",
	Flags: tool.Flags{Values: "-p --profile -a --arn -A --account -R --role -S --sso --exec", Leading: true},
	Judge: func(c *tool.Call) {
		verb := "exec"
		if c.Name == "aws-sso" && len(c.Operands) > 0 {
			verb = c.Operands[0]
			c.Descend()
		}
		profile := awsenv.SelectedProfile(c.View, c.Setting("-p", "--profile", "-a", "--arn")).Value
		if account := c.Value("-A", "--account"); account != "" {
			profile = "arn:aws:iam::" + account + ":role/" + c.Value("-R", "--role")
		}
		switch {
		case verb == "eval" || c.Has("--export"):
			printExports(c, profile)
		case c.Has("--exec"):
			c.Shell(withKeysOf(c.View, profile), c.Value("--exec"))
		case verb == "exec" && !c.Has("--generate", "--process"):
			runAs(c, profile, c.Operands)
		}
	},
	Examples: tool.Examples{
		Read:        []string{"aws-sso list"},
		Destructive: []string{"aws-sso exec -A 500000000001 -R Owner -- aws s3 rb s3://logs", "aws2-wrap --profile oncall aws s3 rb s3://logs"},
	},
}

// hiddenSecret stands for a secret that is yet to be issued.
const hiddenSecret = "hidden"

// printedKeys returns what a helper prints for a shell to evaluate.
func printedKeys(key, format string) string {
	prefix, known := map[string]string{"env": "export ", "env-no-export": ""}[format]
	if !known {
		return view.Unknown
	}
	secret := hiddenSecret
	if !view.Known(key) || !strings.Contains(key, ":") {
		secret = view.Unknown // the caller's own key, which STS may already know
	}
	return fmt.Sprintf("%[1]sAWS_ACCESS_KEY_ID=%[2]s\n%[1]sAWS_SECRET_ACCESS_KEY=%[3]s\n", prefix, key, secret)
}

// withKeysOf returns v as a helper leaves it for the program that it starts: with a profile's keys.
func withKeysOf(v view.View, profile string) view.View {
	key, _ := awsenv.Issue(v, profile)
	v = v.Unsetenv("AWS_PROFILE").Unsetenv("AWS_DEFAULT_PROFILE")
	return v.Setenv("AWS_ACCESS_KEY_ID", key).Setenv("AWS_SECRET_ACCESS_KEY", hiddenSecret)
}

// runAs judges a command, or else an interactive shell, that runs with a profile's keys.
func runAs(c *tool.Call, profile string, command []string) {
	v := withKeysOf(c.View, cmp.Or(profile, view.Unknown))
	switch {
	case len(command) > 0:
		c.RunIn(v, command...)
	case c.HasStdin:
		c.Shell(v, c.Stdin)
	default:
		c.Emit(effect.Effect{Impact: tool.CannotTell, Does: "opens a shell, where anything may be run,", Locate: func() target.Target {
			return awsenv.Target(c.Scene().In(v), awsenv.Query{})
		}})
	}
}

func printExports(c *tool.Call, profile string) {
	var key string
	key, c.View = awsenv.Issue(c.View, profile)
	c.Stdout = printedKeys(key, "env")
}
