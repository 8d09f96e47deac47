package script

import (
	"cmp"
	"strings"

	"prodgate/classifier/lexicon"
)

func boto(c *call) value {
	method, made := c.callee.method(), c.callee.madeBy("client", "resource", "create_client")
	if method == "setup_default_session" {
		c.settings["boto3"] = c.arguments
	}
	switch {
	case made == nil || method == "get_paginator":
		return c.handle()
	case isLocalToClient(method) || strings.Contains(c.callee.name, ".exceptions.") ||
		strings.Contains(c.callee.name, ".meta.") && !strings.Contains(c.callee.name, ".meta.client."):
		return unknown
	}
	service := textOf(made.arg(0, "service_name"))
	settings := []*arguments{made, cmp.Or(c.callee.madeBy("Session"), c.settings["boto3"])}
	if paginator := c.callee.madeBy("get_paginator"); paginator != nil {
		method = textOf(paginator.arg(0))
	}
	if c.callee.madeBy("resource") != nil && !strings.Contains(c.callee.name, ".meta.client.") {
		return c.botoResource(service, settings)
	}
	switch method {
	case "upload_file", "upload_fileobj", "copy":
		return c.runAWS([]string{"s3api", "put-object", "--bucket=" + textOf(c.arg(1, "Bucket")), "--key=" + textOf(c.arg(2, "Key"))}, settings)
	case "download_file", "download_fileobj":
		c.writeFile(textOf(c.arg(2, "Filename")), unknown, false)
		return unknown
	}
	return c.awsOperation(service, method, c.named, settings...)
}

// resourceKeys are the parameters that name what boto3's resource classes stand for.
var resourceKeys = map[string]string{
	"Bucket": "Bucket", "Table": "TableName", "Instance": "InstanceIds", "Queue": "QueueUrl", "Topic": "TopicArn",
	"Volume": "VolumeId", "Snapshot": "SnapshotId", "Stack": "StackName", "User": "UserName", "Role": "RoleName",
}

// botoResource evaluates boto3's object interface: resource("s3").Bucket(name).objects.all().delete().
func (c *call) botoResource(service string, settings []*arguments) value {
	method := c.callee.method()
	if method == "" || isCapitalised(method) || strings.HasSuffix(method, "_by_name") || lexicon.Set("all filter limit page_size pages batch_writer").Has(method) {
		return c.handle()
	}
	// An attribute's methods are a string's or a date's; a collection's are its items'.
	if owner := c.callee.parent; owner.args == nil && owner.method() != "[]" && !lexicon.Set("delete terminate stop start reboot").Has(method) {
		return unknown
	}
	kind, parameters := resourceOf(c.callee)
	c.merge(parameters, c.named)
	switch owner := c.callee.parent.name; {
	case service == "s3" && method == "delete" && strings.Contains(owner, ".object"):
		prefix := cmp.Or(c.callee.madeBy("filter"), positional()).option("Prefix")
		return c.runAWS([]string{"s3", "rm", "--recursive", "s3://" + cmp.Or(textOf(field(parameters, "Bucket")), unknown) + "/" + textOf(prefix)}, settings)
	case strings.HasPrefix(method, "download_") || method == "get":
		return unknown
	case strings.HasPrefix(method, "upload_") || method == "copy" || method == "copy_from":
		method = "put_object"
	case kind == "Instance" || strings.Contains(owner, ".instances"):
		if !strings.Contains(method, "_") {
			method += "_instances"
		}
	case lexicon.Set("delete put update purge").Has(method):
		method += "_" + cmp.Or(kind, strings.TrimSuffix(c.collection(), "s"))
	}
	return c.awsOperation(service, method, parameters, settings...)
}

// resourceOf returns the class of the nearest resource on the way to x, and the parameters that name it.
func resourceOf(x *external) (kind string, parameters *object) {
	parameters = &object{}
	for ; x != nil; x = x.parent {
		if x.args == nil || !isCapitalised(x.parent.method()) || x.parent.method() == "Session" {
			continue
		}
		class := x.parent.method()
		kind = cmp.Or(kind, class)
		if class == "Object" && x.args.arg(1) != nil {
			parameters.put("Bucket", x.args.arg(0))
		} else if key := resourceKeys[class]; key != "" {
			parameters.put(key, x.args.arg(0, "name", "id"))
		}
	}
	return kind, parameters
}

// collection returns the member of a boto3 resource through which the callee was reached: "buckets".
func (c *call) collection() string {
	_, members, _ := strings.Cut(c.callee.name, "resource().")
	if name, _, _ := strings.Cut(members, "."); name != "get_queue_by_name()" {
		return name
	}
	return "queue"
}
