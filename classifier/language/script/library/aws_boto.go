package library

import (
	"cmp"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
)

func boto(c *Call) value {
	method, made := c.method(), c.Callee.MadeBy("client", "resource", "create_client")
	if method == "setup_default_session" {
		c.settings["boto3"] = c.Arguments
	}
	switch {
	case made == nil || method == "get_paginator":
		return c.handle()
	case isLocalToClient(method) || c.passes(".exceptions.") || c.passes(".meta.") && !c.passes(".meta.client."):
		return unknown
	}
	service := made.Text(0, "service_name")
	settings := []*arguments{made, cmp.Or(c.Callee.MadeBy("Session"), c.settings["boto3"])}
	if paginator := c.Callee.MadeBy("get_paginator"); paginator != nil {
		method = paginator.Text(0)
	}
	if c.Callee.MadeBy("resource") != nil && !c.passes(".meta.client.") {
		return c.botoResource(service, settings)
	}
	switch method {
	case "upload_file", "upload_fileobj", "copy":
		bucket, key := c.Text(1, "Bucket"), c.Text(2, "Key")
		return c.RunAWS([]string{"s3api", "put-object", "--bucket=" + bucket, "--key=" + key}, settings...)
	case "download_file", "download_fileobj":
		c.WriteFile(c.Text(2, "Filename"), unknown, false)
		return unknown
	}
	return c.awsOperation(service, method, c.Named, settings...)
}

// resourceKeys are the parameters that name what boto3's resource classes stand for.
var resourceKeys = map[string]string{
	"Bucket": "Bucket", "Table": "TableName", "Instance": "InstanceIds", "Queue": "QueueUrl", "Topic": "TopicArn",
	"Volume": "VolumeId", "Snapshot": "SnapshotId", "Stack": "StackName", "User": "UserName", "Role": "RoleName",
}

// botoResource evaluates boto3's object interface: resource("s3").Bucket(name).objects.all().delete().
func (c *Call) botoResource(service string, settings []*arguments) value {
	method := c.method()
	if method == "" || IsCapitalised(method) || strings.HasSuffix(method, "_by_name") ||
		lexicon.Set("all filter limit page_size pages batch_writer").Has(method) {
		return c.handle()
	}
	// An attribute's methods are a string's or a date's; a collection's are its items'.
	if owner := c.Callee.Parent; owner.Args == nil && owner.Method() != "[]" &&
		!lexicon.Set("delete terminate stop start reboot").Has(method) {
		return unknown
	}
	kind, parameters := resourceOf(c.Callee)
	c.Merge(parameters, c.Named)
	switch owner := c.Callee.Parent.Name; {
	case service == "s3" && method == "delete" && strings.Contains(owner, ".object"):
		prefix := c.Callee.MadeBy("filter").Option("Prefix")
		bucket := cmp.Or(script.Text(parameters.Get("Bucket")), unknown)
		return c.RunAWS([]string{"s3", "rm", "--recursive", "s3://" + bucket + "/" + script.Text(prefix)}, settings...)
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
	for ; x != nil; x = x.Parent {
		if x.Args == nil || !IsCapitalised(x.Parent.Method()) || x.Parent.Method() == "Session" {
			continue
		}
		class := x.Parent.Method()
		kind = cmp.Or(kind, class)
		if class == "Object" && x.Args.Arg(1) != nil {
			parameters.Put("Bucket", x.Args.Arg(0))
		} else if key := resourceKeys[class]; key != "" {
			parameters.Put(key, x.Args.Arg(0, "name", "id"))
		}
	}
	return kind, parameters
}

// collection returns the member of a boto3 resource through which the callee was reached: "buckets".
func (c *Call) collection() string {
	_, members, _ := strings.Cut(c.Callee.Name, "resource().")
	if name, _, _ := strings.Cut(members, "."); name != "get_queue_by_name()" {
		return name
	}
	return "queue"
}
