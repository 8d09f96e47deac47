package envdetect

import (
	"strings"

	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// URL returns what a web address reaches. One with no scheme is taken for https.
func (s Scene) URL(address Setting) target.Target {
	if socket, ok := strings.CutPrefix(address.Value, "unix://"); ok {
		return s.Host(socket, "", address.Source)
	}
	return s.Server(SplitURL(address.Value, "https"), address.Source)
}

// Server returns the target of a URL's host and port.
func (s Scene) Server(u URL, source string) target.Target {
	if begins := strings.TrimRight(u.Host, view.Unknown); begins == "" || begins != u.Host {
		// What follows is most often the path, so the beginning can still mark production.
		return target.Target{Doubt: "the address (" + source + ") cannot be worked out"}.With(target.Host, begins, source)
	}
	return s.Host(u.Host, u.Port, source)
}

// A URL is an address taken apart. Any part may be partly unknown.
type URL struct {
	// Scheme and Host are in lower case. Port defaults to that of HTTP or HTTPS, and Path to "/".
	Scheme, Host, Port, Path, Query string
}

// SplitURL takes an address apart, with scheme if it names none. url.Parse would
// refuse an unknown port, or a stray % in the path, where the host is plain.
func SplitURL(address, scheme string) URL {
	if named, rest, ok := strings.Cut(address, "://"); ok && !strings.ContainsAny(named, "/?#") {
		scheme, address = strings.ToLower(named), rest
	}
	address, _, _ = strings.Cut(address, "#")
	address, query, _ := strings.Cut(address, "?")
	authority, path, _ := strings.Cut(address, "/")
	host, port := target.SplitAddress(authority, map[string]string{"http": "80", "https": "443"}[scheme])
	return URL{scheme, strings.ToLower(strings.TrimSuffix(host, ".")), port, "/" + path, query}
}
