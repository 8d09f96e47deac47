package remote

import (
	"strings"

	"prodgate/classifier/general"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
)

// brokered returns what an access broker knows by a name, or by labels. The map lists such names under hosts.
func brokered(c *tool.Call, name string) target.Target {
	if name == "" {
		return target.Target{Doubt: "nothing names what " + c.Name + " connects to"}
	}
	if strings.Contains(name, "=") { // labels, which all hold of one thing
		return target.Of(target.Host, name, "labels")
	}
	var all []target.Target
	for each := range strings.SplitSeq(strings.ToLower(name[strings.LastIndexByte(name, '@')+1:]), ",") {
		all = append(all, target.Of(target.Host, each, "through "+c.Name))
	}
	return target.All(all...)
}

// brokerPort stands for the loopback port that a broker picks for the client that it starts.
const brokerPort = "65535"

// connectClient judges a database's client that the broker starts against the call's target.
func connectClient(c *tool.Call, client string, args ...string) {
	address := []string{client, "--host", "127.0.0.1", "--port", brokerPort}
	if client == "redis-cli" {
		address = []string{client, "-h", "127.0.0.1", "-p", brokerPort}
	}
	c.RunIn(envdetect.WithTunnel(c.View, brokerPort, c.Locate), append(address, args...)...)
}

// runWithCredentials judges a command that gets the credentials of the cloud account which the broker calls app.
func runWithCredentials(c *tool.Call, app envdetect.Setting, command ...string) {
	c.RunIn(general.WithCredentials(c.View, c.Name, target.Clue{Kind: target.App, Value: app.Value, Source: app.Source}), command...)
}
