package aws

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	awsenv "prodgate/envdetect/aws"
	"prodgate/envdetect/target"
)

// commands returns the lines that a document's parameter holds, in JSON or shorthand.
func commands(parameters, name string) string {
	if gjson.Valid(parameters) {
		return strings.Join(texts(gjson.Get(parameters, name)), "\n")
	}
	_, list, _ := strings.Cut(parameters, name+"=")
	// With brackets around it, a shorthand list is YAML. If it has its own, other parameters may follow it.
	var lines []string
	var items []yaml.Node
	text := []byte("[" + list + "]")
	err := yaml.Unmarshal(text, &lines)
	if strings.HasPrefix(list, "[") && yaml.Unmarshal(text, &items) == nil && len(items) > 0 {
		err = items[0].Decode(&lines)
	}
	if err != nil {
		return strings.Trim(list, "[]")
	}
	return strings.Join(lines, "\n")
}

func startSession(c *tool.Call, document, parameters string) {
	switch {
	case strings.HasPrefix(document, "AWS-StartPortForwardingSession"):
		provider.Forward(c, field(parameters, "localPortNumber"), field(parameters, "host"))
	case document == "AWS-StartSSHSession":
		c.Report(tool.Read, "carries an SSH connection")
	default:
		provider.Shell(c, commands(parameters, "command"))
	}
}

// The CLI hands its session to this plugin, so it is the plugin that holds a forwarded port.
// Its arguments are the session, the region, "StartSession", the profile and the request.
var sessionManagerPlugin = &tool.Tool{
	Names: "session-manager-plugin",
	About: "The profile and the request that the AWS CLI started it with.",
	Flags: tool.Flags{Raw: true},
	Target: func(c *tool.Call) target.Target {
		return awsenv.Target(c.Scene(), awsenv.Query{Profile: envdetect.Setting{Value: c.Operand(3), Source: "of the SSM session"}})
	},
	Judge: func(c *tool.Call) {
		if slices.Contains(c.Operands, "StartSession") {
			startSession(c, gjson.Get(c.Operand(4), "DocumentName").String(), gjson.Get(c.Operand(4), "Parameters").Raw)
		}
	},
	Examples: tool.Examples{
		Read: []string{"session-manager-plugin --version"},
		Destructive: []string{`session-manager-plugin AWS_SSM_START_SESSION_RESPONSE eu-west-1 StartSession oncall ` +
			`'{"Target": "i-1", "DocumentName": "AWS-StartPortForwardingSession", ` +
			`"Parameters": {"localPortNumber": ["7432"]}}' & psql -h localhost -p 7432 -c 'TRUNCATE carts'`},
	},
}
