package mcp

import (
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/target"
)

// These define what a server lends the code that it runs, in terms that the evaluator knows.
const (
	boto3Prelude = "import boto3 as _boto3\n" +
		"async def call_boto3(service_name, operation_name, region_name=None, params={}):\n" +
		"    return getattr(_boto3.client(service_name), operation_name)(**params)\n"
	cloudflarePrelude = "const cloudflare = {request: o => " +
		"fetch('https://api.cloudflare.com/client/v4' + o.path, {method: o.method, body: JSON.stringify(o.body)})};\n"
)

// judgeCode judges a program that the call hands its server, where its language is known.
func (c *call) judgeCode() bool {
	const (
		running    lexicon.Set = "run execute exec eval evaluate tinker"
		python     lexicon.Set = "python py ipython jupyter"
		javaScript lexicon.Set = "javascript js node nodejs typescript"
	)
	code := c.text("code", "script", "source_code")
	if code == "" || !running.HasAny(c.words...) || lexicon.Set("browser page").HasAny(c.words...) {
		return false
	}
	switch about := append(target.Words(c.text("language")+" "+c.server.name), c.words...); {
	case c.family == amazon:
		c.useAWSProfile()
		c.run("python3", "-c", boto3Prelude+code)
	case c.family == hosting && c.speaks("cloudflare"):
		c.run("node", "-e", cloudflarePrelude+"("+code+"\n)()")
	case c.family != general || c.server.url != "": // it runs elsewhere, with other credentials
		return false
	case c.tool == "tinker": // Laravel Boost
		c.run("artisan", "tinker", "--execute", code)
	case javaScript.HasAny(about...):
		c.run("node", "-e", code)
	case python.HasAny(about...), c.server.name == "ide", c.speaks("jupyter"):
		c.run("python3", "-c", code)
	default:
		return false
	}
	return true
}
