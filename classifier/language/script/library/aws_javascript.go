package library

import (
	"strings"

	"prodgate/classifier/lexicon"
)

// documentOperations are those that DynamoDB's document clients shorten.
const documentOperations = "put get delete update batch-write batch-get"

func awsVersion3(c *Call) value {
	method := c.method()
	switch command, isCommand := c.Arg(0).(*external); {
	case method == "from" && c.Arg(0) != nil: // a document client sends through the plain one
		return c.Arg(0)
	case method == "send" && isCommand && command.Args != nil:
		return c.sdkOperation(command.Root(), strings.TrimSuffix(command.Parent.Method(), "Command"), command.Args.Arg(0), c.client())
	case method == "send":
		return c.sdkOperation(c.Callee.Root(), unknown, nil, c.client())
	case method == "Upload":
		client, _ := c.Option("client").(*external)
		return c.sdkOperation("s3", "PutObject", c.Option("params"), client.FirstCall())
	case c.Callee.Parent == nil || c.Callee.Parent.Args == nil:
		return c.handle()
	}
	return c.sdkOperation(c.Callee.Root(), method, c.Arg(0), c.client())
}

func awsVersion2(c *Call) value {
	switch {
	case c.Callee.Name == "aws-sdk.config.update":
		c.settings["aws-sdk"] = c.Arguments
		return unknown
	case c.Callee.Parent == nil || c.Callee.Parent.Args == nil:
		return c.handle()
	}
	service := strings.TrimSuffix(strings.Split(c.Callee.Name, ".")[1], "()")
	return c.sdkOperation(strings.ToLower(service), c.method(), c.Arg(0), c.client())
}

// sdkOperation judges an operation of the SDK for JavaScript. library names the service, or is its package.
func (c *Call) sdkOperation(library, operation string, parameters value, client *arguments) value {
	if isLocalToClient(operation) {
		return unknown
	}
	service := strings.TrimPrefix(strings.TrimPrefix(library, "@aws-sdk/client-"), "@aws-sdk/lib-")
	if service == "dynamodb" && lexicon.Set(documentOperations).Has(Kebab(operation)) {
		operation += "Item"
	} else if service == "s3" && operation == "upload" {
		operation = "putObject"
	}
	return c.awsOperation(service, operation, parameters, client, c.settings["aws-sdk"])
}
