package library

import (
	"cmp"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script"
	"prodgate/envdetect/aws"
)

// emptyBucket evaluates the deletions of libraries that treat S3 as a folder.
func emptyBucket(c *Call) value {
	words := []string{"s3", "rm", "s3://" + strings.TrimPrefix(c.Text(0, "path"), "s3://")}
	if c.Option("recursive") == true || c.method() != "rm" && script.Is[string](c.Arg(0, "path")) {
		words = append(words, "--recursive")
	}
	return c.RunAWS(words, c.client())
}

// awsOperation judges one operation as the CLI's. settings are the arguments
// that made the client and its session, strongest first.
func (c *Call) awsOperation(service, operation string, parameters value, settings ...*arguments) value {
	if service == "s3" {
		service = "s3api"
	}
	words := []string{service, Kebab(operation)}
	given, _ := parameters.(*object)
	for name, v := range given.Entries {
		switch flag := Kebab(name); {
		case v == null{}:
		case v == true:
			words = append(words, "--"+flag)
		case v == false:
			words = append(words, "--no-"+flag)
		case script.Is[*list](v) && script.Search(v, script.Is[*object]) == nil:
			words = append(append(words, "--"+flag), script.Texts(v)...)
		default:
			words = append(words, "--"+flag+"="+script.JSON(v))
		}
	}
	return c.RunAWS(words, settings...)
}

func awsSDK(x *external) aws.SDK {
	switch libraryOf(x) {
	case "aws-sdk":
		return aws.JavaScript2
	case "@aws-sdk":
		return aws.JavaScript3
	case "boto3", "aioboto3", "botocore", "s3fs", "awswrangler":
		return aws.Boto
	}
	return 0
}

// RunAWS judges the words of an aws command, as a client that was made with settings would send it.
func (c *Call) RunAWS(words []string, settings ...*arguments) value {
	setting := func(names ...string) string {
		for _, args := range settings {
			credentials := args.Option("credentials")
			if provider, ok := credentials.(*external); ok {
				credentials = provider.FirstCall().Arg(0)
			}
			if found := cmp.Or(args.Option(names...), script.Field(credentials, names...)); found != nil {
				return script.Text(found)
			}
		}
		return ""
	}
	inv := c.Invocation(c.Node, "aws")
	inv.Output, inv.View = effect.Kept, awsSDK(c.Callee).AsCLI(c.View)
	flag := func(name, given string) {
		if given != "" {
			inv.Args = append(inv.Args, name+"="+given)
		}
	}
	flag("--region", setting("region_name", "region"))
	flag("--endpoint-url", setting("endpoint_url", "endpoint"))
	if key := setting("aws_access_key_id", "accessKeyId"); key != "" {
		inv.View = inv.View.Setenv("AWS_ACCESS_KEY_ID", key).
			Setenv("AWS_SECRET_ACCESS_KEY", setting("aws_secret_access_key", "secretAccessKey")).
			Setenv("AWS_SESSION_TOKEN", setting("aws_session_token", "sessionToken"))
	} else {
		flag("--profile", setting("profile_name", "profile"))
	}
	inv.Args = append(inv.Args, words...)
	c.View = c.View.After(c.Walk.Run(inv).View) // which remembers a role that is assumed
	return c.finished()
}

// isLocalToClient reports a client's method that calls no operation, or only waits.
func isLocalToClient(method string) bool {
	return startsWithAny(method, "generate_ get_waiter wait can_paginate close destroy getSignedUrl load reload")
}
