package script

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/language/request"
	"prodgate/classifier/lexicon"
)

func httpFunctions() table {
	return table{
		"fetch undici.request":       func(c *call) value { return c.send(c.arguments, cmp.Or(c.option("method"), "GET"), c.arg(0), nil) },
		"urllib.request.Request":     (*call).handle,
		"urllib.request.urlopen":     urlopen,
		"urllib.request.urlretrieve": func(c *call) value { c.writeFile(textOf(c.arg(1, "filename")), unknown, false); return urlopen(c) },
	}
}

const nodeClients lexicon.Set = "axios got ky superagent http https"

func httpLibraries() table {
	return table{"requests httpx aiohttp urllib3": httpClient, string(nodeClients): httpClient}
}

var httpVerbs = []string{"get", "head", "options", "post", "put", "patch", "delete"}

// httpClient evaluates the libraries whose methods are HTTP's, on the module or on a session.
func httpClient(c *call) value {
	method, session := c.callee.method(), c.callee.firstCall()
	isNodes := nodeClients.Has(c.callee.root()) && !strings.HasPrefix(c.callee.name, "http.client")
	switch transport, _ := session.option("transport").(*external); {
	case transport != nil && transport.madeBy("MockTransport", "ASGITransport", "WSGITransport") != nil: // it stays in the process
		return unknown
	case strings.HasPrefix(c.callee.name, "http.server") || strings.Contains(c.callee.name, ".headers."):
		return unknown
	case slices.Contains(httpVerbs, method):
		return c.send(c.arguments, method, c.arg(0, "url"), c.arg(1))
	case (method == "request" || method == "stream") && !isNodes:
		url := textOf(c.arg(1, "url"))
		if c.callee.root() == "http" { // http.client names the host apart
			url = joinURL(textOf(session.arg(0, "host")), url)
		}
		return c.send(c.arguments, c.arg(0, "method"), url, c.arg(2))
	case isNodes && (method == "request" || !strings.Contains(strings.TrimSuffix(c.callee.name, ".create()"), ".")):
		url := cmp.Or(c.option("url"), c.arg(0))
		if host := c.option("hostname", "host"); host != nil {
			url = textOf(host) + ":" + cmp.Or(textOf(c.option("port")), "443") + textOf(c.option("path"))
		}
		return c.send(c.arguments, cmp.Or(c.option("method"), "GET"), url, nil)
	}
	return c.handle()
}

func urlopen(c *call) value {
	args, method := c.arguments, value("GET")
	if prepared, ok := c.arg(0, "url").(*external); ok && prepared.args != nil {
		args = prepared.args
	}
	body := cmp.Or(args.arg(1, "data"), c.option("data"))
	if body != nil && c.callee.method() == "urlopen" {
		method = "POST"
	}
	return c.send(args, cmp.Or(args.option("method"), method), args.arg(0, "url"), body)
}

func (c *call) send(args *arguments, method, url, body value) value {
	base := c.callee.firstCall().option("base_url", "baseURL", "prefixUrl")
	r := request.Request{
		Method: textOf(method), URL: joinURL(textOf(base), textOf(url)),
		Body: jsonOf(c.content(cmp.Or(args.option("json", "data", "body", "content"), body))),
	}
	headers, _ := args.option("headers").(*object)
	for name, v := range headers.entries {
		r.Headers = append(r.Headers, name+": "+textOf(v))
	}
	inv := c.invocation(c.node, c.inv.Args...)
	if name := keyIn(headers); name != "" {
		inv.Expanded = []string{name}
	}
	c.mayFail()
	request.Judge(c.walk, inv, r)
	c.callBack(unknown)
	return unknown
}

func joinURL(base, reference string) string {
	if base == "" || strings.Contains(reference, "://") {
		return reference
	}
	return strings.TrimSuffix(base, "/") + "/" + strings.TrimPrefix(reference, "/")
}
