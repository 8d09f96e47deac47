package script

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/guard/paid"
	"prodgate/classifier/language/request"
	"prodgate/envdetect/view"
)

// paidPart returns v if it comes from a paid SDK, and otherwise nil.
func paidPart(v value) value {
	if x, ok := v.(*external); ok {
		if sdk, _ := paid.FindSDK(x.name); sdk != nil {
			return x
		}
	}
	return nil
}

// paidSDK evaluates the call if it is one of a paid service's SDK.
func (c *call) paidSDK() (result value, isPaid bool) {
	sdk, member := paid.FindSDK(c.callee.name)
	switch {
	case sdk == nil:
		return nil, false
	case !paid.MethodBills(member):
		return c.handle(), true
	}
	if service := c.billedService(sdk); service != "" {
		c.report(c.node, paid.Call(service, 0))
	}
	return unknown, true
}

// billedService returns "" if the client is pointed at a server that does not bill, such as a local one.
func (c *call) billedService(sdk *paid.SDK) string {
	addressKeys := []string{"base_url", "baseURL", "baseUrl", "api_base", "azure_endpoint"}
	address := cmp.Or(c.option(addressKeys...), c.callee.firstCall().option(addressKeys...), c.setting(c.callee.root(), addressKeys...))
	url := cmp.Or(textOf(address), c.view.Getenv(sdk.BaseURL))
	host := request.Host(url)
	isLocalModel := slices.ContainsFunc([]string{"ollama/", "ollama_chat/"}, func(prefix string) bool {
		return strings.HasPrefix(textOf(c.option("model")), prefix)
	})
	switch {
	case isLocalModel:
		return ""
	case url == "" || !view.Known(host):
		return sdk.Service
	case paid.IsHost(c.walk.Scene(c.view).Map, host) || c.walk.Scene(c.view).Host(host, "", "").Local == "":
		return host
	}
	return ""
}
