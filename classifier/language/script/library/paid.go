package library

import (
	"cmp"
	"strings"

	"prodgate/classifier/guard/paid"
	"prodgate/classifier/language/request"
	"prodgate/classifier/language/script"
	"prodgate/envdetect/view"
)

// paidPart returns v if it comes from a paid SDK, and otherwise nil.
func paidPart(v value) value {
	if x, ok := v.(*external); ok {
		if sdk, _ := paid.FindSDK(x.Name); sdk != nil {
			return x
		}
	}
	return nil
}

// paidSDK evaluates the call if it is one of a paid service's SDK.
func (c *Call) paidSDK() (result value, isPaid bool) {
	sdk, member := paid.FindSDK(c.Callee.Name)
	switch {
	case sdk == nil:
		return nil, false
	case !sdk.Bills(member):
		return c.handle(), true
	}
	if service := c.billedService(sdk); service != "" {
		c.Report(c.Node, paid.Call(service, 0))
	}
	return unknown, true
}

// billedService returns "" if the client is pointed at a server that does not bill, such as a local one.
func (c *Call) billedService(sdk *paid.SDK) string {
	addressKeys := []string{"base_url", "baseURL", "baseUrl", "api_base", "azure_endpoint"}
	address := cmp.Or(c.Option(addressKeys...), c.client().Option(addressKeys...), c.Setting(c.Callee.Root(), addressKeys...))
	url := cmp.Or(script.Text(address), c.View.Getenv(sdk.BaseURL))
	host := request.Host(url)
	switch {
	case startsWithAny(c.OptionText("model"), "ollama/ ollama_chat/"):
		return ""
	case url == "" || !view.Known(host):
		return sdk.Service
	case paid.IsHost(c.Walk.Scene(c.View).Map, host) || c.Walk.Scene(c.View).Host(host, "", "").Local == "":
		return host
	}
	return ""
}

// smtp evaluates the clients of mail servers. Mail bills if it is handed to a known service.
func smtp(c *Call) value {
	made := cmp.Or(c.Callee.MadeBy("connect"), c.client())
	server := script.Text(cmp.Or(made.Option("host", "service"), made.Arg(0)))
	if host := request.Host(server); strings.HasPrefix(c.method(), "send") && paid.IsHost(c.Walk.Scene(c.View).Map, host) {
		c.Report(c.Node, paid.Call(host, 0))
	} else if strings.HasPrefix(c.method(), "send") {
		c.checkChange()
	}
	return c.handle()
}
