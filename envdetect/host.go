package envdetect

import (
	"net/netip"
	"strings"

	"prodgate/envdetect/compose"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var tunnelFact = SpotFact("tunnel on a port")

// WithTunnel returns v once a command has opened a tunnel on a loopback port,
// or at the absolute path of a socket.
func WithTunnel(v view.View, port string, locate func() target.Target) view.View {
	return tunnelFact.Set(v, port, &Spot{locate})
}

// TunnelIn returns the tunnel that the line opened on port, or nil. One that it
// opened on a port that is not known may be on any.
func TunnelIn(v view.View, port string) *Spot {
	tunnel, ok := tunnelFact.Get(v, port)
	if !ok {
		tunnel, _ = tunnelFact.Get(v, view.Unknown)
	}
	return tunnel
}

// Host returns what a connection to host and port really reaches. An empty host,
// or the path of a socket, is local. Give the protocol's default port where the
// command names none, or a tunnel on that port is missed.
func (s Scene) Host(host, port, source string) target.Target {
	if strings.HasPrefix(host, "/") || host == "" {
		if tunnel := TunnelIn(s.View, host); tunnel != nil && host != "" {
			return tunnel.Locate()
		}
		return s.local("a local socket")
	}
	host = strings.ToLower(strings.TrimSuffix(strings.Trim(host, "[]"), "."))
	switch remote := s.View.Remote(); {
	case remote != nil && remote.Outside != nil && (remote.SharesNetwork || strings.HasSuffix(host, ".internal") || !IsLoopback(host)):
		t := s.In(*remote.Outside).Host(host, port, source)
		if !remote.SharesNetwork && !strings.ContainsAny(host, ".:"+view.Unknown) && target.TierOfName(host) != target.Production {
			t.Local = host + " is another container on this machine"
		}
		return t
	case IsLoopback(host):
		return s.loopback(host, port)
	case strings.HasSuffix(host, ".orb.local") && remote == nil:
		return target.Target{Label: host, Local: host + " is one of OrbStack's containers or machines"}.With(target.Host, host, source)
	case !strings.Contains(host, ".") && compose.HasService(s.View, host):
		return target.Target{Label: host, Local: host + " is one of the project's Compose services"}.With(target.Host, host, source)
	}
	return target.Of(target.Host, host, source)
}

func (s Scene) loopback(host, port string) target.Target {
	label := strings.TrimSuffix(host+":"+port, ":")
	tunnel := TunnelIn(s.View, port)
	if tunnel == nil && s.View.Remote() == nil && port != "" {
		if !view.Known(port) {
			return target.Target{Label: label, Doubt: "the port cannot be worked out, and may be a tunnel"}
		}
		tunnel = s.Listener(port)
	}
	if tunnel == nil {
		return s.local(label)
	}
	far := tunnel.Locate()
	far.Label = label + " → " + far.Label
	return far
}

func (s Scene) local(label string) target.Target {
	if s.View.Remote() != nil {
		return s.Here()
	}
	return target.Target{Label: label, Local: label + " is on this machine"}
}

// IsLoopback reports whether a lower-case host name or address is this machine.
func IsLoopback(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || address.IsUnspecified()
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || host == "host.docker.internal" ||
		host == "kubernetes.docker.internal" || strings.HasSuffix(host, "localhost.localstack.cloud")
}
