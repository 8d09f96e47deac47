package script

import (
	"strings"

	"prodgate/classifier/lexicon"
)

// documentOperations are those that DynamoDB's document clients shorten.
const documentOperations = "put get delete update batch-write batch-get"

func awsVersion3(c *call) value {
	method := c.callee.method()
	switch command, isCommand := c.arg(0).(*external); {
	case method == "from" && c.arg(0) != nil: // a document client sends through the plain one
		return c.arg(0)
	case method == "send" && isCommand && command.args != nil:
		return c.sdkOperation(command.root(), strings.TrimSuffix(command.parent.method(), "Command"), command.args.arg(0), c.callee.firstCall())
	case method == "send":
		return c.sdkOperation(c.callee.root(), unknown, nil, c.callee.firstCall())
	case method == "Upload":
		client, _ := c.option("client").(*external)
		return c.sdkOperation("s3", "PutObject", c.option("params"), client.firstCall())
	case c.callee.parent == nil || c.callee.parent.args == nil:
		return c.handle()
	}
	return c.sdkOperation(c.callee.root(), method, c.arg(0), c.callee.firstCall())
}

func awsVersion2(c *call) value {
	switch {
	case c.callee.name == "aws-sdk.config.update":
		c.settings["aws-sdk"] = c.arguments
		return unknown
	case c.callee.parent == nil || c.callee.parent.args == nil:
		return c.handle()
	}
	service := strings.TrimSuffix(strings.Split(c.callee.name, ".")[1], "()")
	return c.sdkOperation(strings.ToLower(service), c.callee.method(), c.arg(0), c.callee.firstCall())
}

// sdkOperation judges an operation of the SDK for JavaScript. library names the service, or is its package.
func (c *call) sdkOperation(library, operation string, parameters value, client *arguments) value {
	if isLocalToClient(operation) {
		return unknown
	}
	service := strings.TrimPrefix(strings.TrimPrefix(library, "@aws-sdk/client-"), "@aws-sdk/lib-")
	if service == "dynamodb" && lexicon.Set(documentOperations).Has(kebab(operation)) {
		operation += "Item"
	} else if service == "s3" && operation == "upload" {
		operation = "putObject"
	}
	return c.awsOperation(service, operation, parameters, client, c.settings["aws-sdk"])
}
