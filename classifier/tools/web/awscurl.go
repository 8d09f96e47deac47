package web

import (
	"prodgate/classifier/language/request"
	"prodgate/classifier/tool"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/target"
)

var awscurl = &tool.Tool{
	Names: "awscurl",
	About: "The URL's host, or else the AWS account that signs the request.",
	Flags: tool.Flags{Help: "-h", Values: `-X --request -d --data -H --header -o --output --region --service --profile --access_key
		--secret_key --security_token --session_token`},
	Harmless: true,
	Judge: func(c *tool.Call) {
		request.Judge(c.Walk, c.Invocation, request.Request{
			Method: c.Value("-X", "--request"), URL: c.Operand(0), Body: curlBody(c), Headers: c.Values("-H", "--header"),
			Signer: func() target.Target { return aws.Target(c.Scene(), aws.Query{Profile: c.Setting("--profile")}) },
		})
		download(c, "", c.Value("-o", "--output"))
	},
	Examples: tool.Examples{
		Read:        []string{"awscurl --service es -XGET https://es.main.corp.example/carts/_search -d '{}'"},
		NonProd:     []string{"awscurl --profile staging -X POST https://a1.execute-api.eu-west-1.amazonaws.com/jobs"},
		Write:       []string{"awscurl --profile prod -X POST https://a1.execute-api.eu-west-1.amazonaws.com/jobs"},
		Destructive: []string{"awscurl --service es -X DELETE https://es.main.corp.example/carts"},
	},
}
