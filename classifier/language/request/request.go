// Package request judges one HTTP request, whichever client or language sends it.
package request

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/paid"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Request is what a client is about to send. Any of it may be partly unknown.
type Request struct {
	Method, URL, Body string
	// Headers are lines of the form "Name: value".
	Headers []string
	// Address, if set, is the host, host:port or socket that is dialled in place of the URL's.
	Address string
	// Proxy, if set, is the address of the proxy that the command names.
	Proxy string
	// Times is how often it is sent; 0 means once.
	Times int
	// Signer, if set, finds the account whose credentials sign it.
	Signer func() target.Target
}

// A message is a Request with its URL taken apart.
type message struct {
	Request
	host, port, path string
	segments         []string
	query            url.Values
}

func (r Request) parse() *message {
	m := &message{Request: r}
	m.Method = strings.ToUpper(cmp.Or(m.header("X-HTTP-Method-Override"), r.Method, "GET"))
	u := envdetect.SplitURL(r.URL, "http")
	m.host, m.port, m.path = u.Host, cmp.Or(u.Port, "80"), u.Path
	m.segments = strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' })
	m.query, _ = url.ParseQuery(u.Query)
	return m
}

// Judge reports the effects of a request that inv sends.
func Judge(walk effect.Walk, inv effect.Invocation, r Request) {
	m := r.parse()
	if m.host == "" {
		return
	}
	scene := walk.Scene(inv.View)
	if client, route := m.forge(); client != "" && !m.isSafe() {
		inv.Args, inv.Stdin, inv.HasStdin = []string{client, "api", "--method", m.Method, route, "--input", "-"}, m.Body, true
		walk.Run(inv)
		return
	}
	if service := m.billedBy(scene, inv); service != "" {
		walk.Report(inv, paid.Call(service, m.Times))
	}
	effects := []effect.Effect{m.effect()}
	if statements := m.postedSQL(); statements != "" {
		effects = sql.Effects(m.dialect(), statements, nil)
	}
	for _, e := range effects {
		e.Operation, e.Times, e.OnlyProduction = cmp.Or(e.Operation, "HTTP "+m.Method), m.Times, !isProviderAPI(m.host)
		e.Locate = func() target.Target { return m.locate(scene) }
		walk.Report(inv, e)
	}
}

// forge returns the client whose "api" command sends the same request, and the route to give it.
func (m *message) forge() (client, route string) {
	if m.host == "api.github.com" {
		return "gh", m.path[1:]
	} else if route, isAPI := strings.CutPrefix(m.path, "/api/v4/"); isAPI && m.host == "gitlab.com" {
		return "glab", route
	}
	return "", ""
}

func (m *message) billedBy(scene envdetect.Scene, inv effect.Invocation) string {
	if paid.Bills(scene.Map, m.Method, m.host, m.path) {
		return m.host
	}
	if m.host == view.Unknown && !m.isSafe() {
		if i := slices.IndexFunc(inv.Expanded, paid.IsKeyName); i >= 0 {
			return "the service behind " + inv.Expanded[i]
		}
	}
	return ""
}

func (m *message) isSafe() bool {
	return lexicon.Set("GET HEAD OPTIONS TRACE PROPFIND QUERY").Has(m.Method)
}

func (m *message) effect() effect.Effect {
	if !view.Known(m.Method) {
		return effect.Effect{Impact: effect.CannotTell, Does: "sends a request whose method cannot be worked out to " + m.host + m.path}
	}
	if m.reads() {
		return effect.Effect{Impact: effect.Read, Does: "reads " + m.host + m.path}
	}
	for _, recognise := range []func() (effect.Effect, bool){m.kubernetes, m.elasticsearch, m.dataStore, m.graphQL, m.provider} {
		if e, ok := recognise(); ok {
			return e
		}
	}
	return m.change()
}

func (m *message) change() effect.Effect {
	return effect.Effect{Impact: effect.Write, Does: "sends " + m.Method + " to " + m.host + m.path}
}

func destroys(does string, names ...string) (effect.Effect, bool) {
	e := effect.Effect{Impact: effect.Destructive, Does: tool.Phrase(does, names...), Resources: names}
	if len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !target.PlainlyTemporary(name) }) {
		e.Impact = effect.Write
	}
	return e, true
}

func (m *message) header(name string) string {
	for _, line := range m.Headers {
		if key, value, _ := strings.Cut(line, ":"); strings.EqualFold(key, name) {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func (m *message) locate(scene envdetect.Scene) target.Target {
	t := scene.Server(envdetect.URL{Host: m.host, Port: m.port}, "the URL")
	if m.Address != "" {
		host, port := target.SplitAddress(m.Address, m.port)
		// Another machine that answers for the name is likely one of its servers.
		wasLocal := t.Local != ""
		if t = scene.Host(host, port, "dialled for "+m.host); t.Local == "" && !wasLocal {
			t = t.With(target.Host, m.host, "the URL")
		}
	}
	if proxy := cmp.Or(m.Proxy, handedProxy(scene.View)); proxy != "" {
		t = t.Through(scene.Server(envdetect.SplitURL(proxy, "http"), "the proxy"))
	}
	if named, _, _ := strings.Cut(m.header("Host"), ":"); t.Local == "" {
		t = t.With(target.Host, strings.ToLower(named), "the Host header")
	}
	if m.kubernetesPath() != nil {
		t = t.With(target.KubeNamespace, m.after("namespaces"), "the URL")
	}
	if m.Signer != nil && t.Local == "" {
		t.Fallbacks = append(t.Fallbacks, m.Signer())
	}
	return m.withProviderClues(t)
}

// handedProxy returns a proxy that the line sets. One that the shell already has is the
// way out to the whole web, and says nothing of the far end.
func handedProxy(v view.View) string {
	for _, name := range v.Handed() {
		if lexicon.Set("all_proxy http_proxy https_proxy").Has(strings.ToLower(name)) && v.Getenv(name) != "" {
			return v.Getenv(name)
		}
	}
	return ""
}

// after returns the path segment that follows the first one of that name, or "".
func (m *message) after(segment string) string {
	if i := slices.Index(m.segments, segment); i >= 0 && i+1 < len(m.segments) {
		return m.segments[i+1]
	}
	return ""
}

// Host returns the host of a URL, in lower case.
func Host(url string) string { return Request{URL: url}.parse().host }

// Port returns the port of a URL, or that of its scheme.
func Port(url string) string { return Request{URL: url}.parse().port }
