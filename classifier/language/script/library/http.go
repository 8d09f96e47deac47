package library

import (
	"cmp"
	"strings"

	"prodgate/classifier/language/request"
	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
)

func httpFunctions() table {
	return table{
		"fetch undici.request": func(c *Call) value {
			return c.Send(c.Arguments, cmp.Or(c.Option("method"), "GET"), c.Arg(0), nil)
		},
		"urllib.request.Request": (*Call).handle,
		"urllib.request.urlopen": urlopen,
		"urllib.request.urlretrieve": func(c *Call) value {
			c.WriteFile(c.Text(1, "filename"), unknown, false)
			return urlopen(c)
		},
	}
}

const nodeClients = "axios got ky superagent http https"

// httpClient evaluates the libraries whose methods are HTTP's, on the module or on a session.
func httpClient(c *Call) value {
	method, session := c.method(), c.client()
	isNodes := lexicon.Set(nodeClients).Has(c.Callee.Root()) && !strings.HasPrefix(c.Callee.Name, "http.client")
	switch transport, _ := session.Option("transport").(*external); {
	case transport != nil && transport.MadeBy("MockTransport", "ASGITransport", "WSGITransport") != nil: // it stays in the process
		return unknown
	case strings.HasPrefix(c.Callee.Name, "http.server") || c.passes(".headers."):
		return unknown
	case lexicon.Set("get head options post put patch delete").Has(method):
		return c.Send(c.Arguments, method, c.Arg(0, "url"), c.Arg(1))
	case (method == "request" || method == "stream") && !isNodes:
		url := c.Text(1, "url")
		if c.Callee.Root() == "http" { // http.client names the host apart
			url = joinURL(session.Text(0, "host"), url)
		}
		return c.Send(c.Arguments, c.Arg(0, "method"), url, c.Arg(2))
	case isNodes && (method == "request" || !strings.Contains(strings.TrimSuffix(c.Callee.Name, ".create()"), ".")):
		url := cmp.Or(c.Option("url"), c.Arg(0))
		if host := c.Option("hostname", "host"); host != nil {
			url = script.Text(host) + ":" + cmp.Or(c.OptionText("port"), "443") + c.OptionText("path")
		}
		return c.Send(c.Arguments, cmp.Or(c.Option("method"), "GET"), url, nil)
	}
	return c.handle()
}

func urlopen(c *Call) value {
	args, method := c.Arguments, value("GET")
	if prepared, ok := c.Arg(0, "url").(*external); ok && prepared.Args != nil {
		args = prepared.Args
	}
	body := cmp.Or(args.Arg(1, "data"), c.Option("data"))
	if body != nil && c.method() == "urlopen" {
		method = "POST"
	}
	return c.Send(args, cmp.Or(args.Option("method"), method), args.Arg(0, "url"), body)
}

// Send judges an HTTP request. args, if any, hold its headers and body.
func (c *Call) Send(args *arguments, method, url, body value) value {
	base := c.client().Option("base_url", "baseURL", "prefixUrl")
	r := request.Request{
		Method: script.Text(method), URL: joinURL(script.Text(base), script.Text(url)),
		Body: script.JSON(c.content(cmp.Or(args.Option("json", "data", "body", "content"), body))),
	}
	headers, _ := args.Option("headers").(*object)
	for name, v := range headers.Entries {
		r.Headers = append(r.Headers, name+": "+script.Text(v))
	}
	inv := c.Invocation(c.Node, c.Inv.Args...)
	if name := script.KeyIn(headers); name != "" {
		inv.Expanded = []string{name}
	}
	c.MayFail()
	request.Judge(c.Walk, inv, r)
	return c.finished()
}

func joinURL(base, reference string) string {
	if base == "" || strings.Contains(reference, "://") {
		return reference
	}
	return strings.TrimSuffix(base, "/") + "/" + strings.TrimPrefix(reference, "/")
}
