// Package docker finds the engine that docker or podman would talk to.
package docker

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/envdetect"
	"prodgate/envdetect/ssh"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// Settings are what a command's flags say of its engine.
type Settings struct {
	Host, Context envdetect.Setting
	// Config is the folder that replaces ~/.docker.
	Config string
}

// A Client is a program that keeps its own named endpoints: docker's contexts, or podman's connections.
type Client string

// The clients.
const (
	Docker Client = "docker"
	Podman Client = "podman"
)

var (
	currentFact  = view.TextFact("current context of a client")
	endpointFact = view.TextFact("endpoint of a client's context")
)

func (c Client) qualified(context string) string { return string(c) + " " + context }

// WithCurrent returns v once a context has been made the current one.
func (c Client) WithCurrent(v view.View, context string) view.View {
	return currentFact.Set(v, string(c), context)
}

// WithContext returns v once a context has been given an endpoint.
func (c Client) WithContext(v view.View, context, endpoint string) view.View {
	return endpointFact.Set(v, c.qualified(context), endpoint)
}

// Engine returns docker's target. DOCKER_HOST beats DOCKER_CONTEXT, although the
// manual ranks them the other way.
func Engine(s envdetect.Scene, settings Settings) target.Target {
	if host := settings.Host.Or(s.Env("DOCKER_HOST")); host.Value != "" && settings.Context.Value == "" {
		return machineAt(s, host)
	}
	folder := cmp.Or(settings.Config, s.View.Getenv("DOCKER_CONFIG"), s.View.Home(".docker"))
	current, switched := currentFact.Get(s.View, string(Docker))
	if !switched {
		current = field(s.View, filepath.Join(folder, "config.json"), "currentContext")
	}
	context := settings.Context.Or(s.Env("DOCKER_CONTEXT")).Or(envdetect.Setting{Value: current, Source: "the current context"})
	if context.Value == "" || context.Value == "default" {
		return machineAt(s, s.Env("DOCKER_HOST"))
	}
	endpoint, made := endpointFact.Get(s.View, Docker.qualified(context.Value))
	if !made {
		id := fmt.Sprintf("%x", sha256.Sum256([]byte(context.Value)))
		endpoint = field(s.View, filepath.Join(folder, "contexts", "meta", id, "meta.json"), "Endpoints.docker.Host")
	}
	return named(s, context, endpoint)
}

func named(s envdetect.Scene, name envdetect.Setting, endpoint string) target.Target {
	if endpoint == "" {
		return target.Of(target.Alias, name.Value, name.Source)
	}
	t := machineAt(s, envdetect.Setting{Value: endpoint, Source: "context " + strconv.Quote(name.Value)})
	t.Label = name.Value + " → " + t.Label
	return t.With(target.Alias, name.Value, name.Source)
}

// machineAt returns the machine behind an engine's address.
func machineAt(s envdetect.Scene, endpoint envdetect.Setting) target.Target {
	scheme, address, found := strings.Cut(endpoint.Value, "://")
	if !found {
		scheme, address = "tcp", scheme
	}
	switch {
	case endpoint.Value == "", scheme == "npipe", scheme == "fd":
		return s.Here()
	case scheme == "unix":
		return s.Host("/"+strings.TrimPrefix(address, "/"), "", endpoint.Source)
	}
	address, _, _ = strings.Cut(address, "/")
	if scheme == "ssh" {
		return ssh.Target(s, "ssh://"+address)
	}
	host, port := target.SplitAddress(address, "2375")
	return s.Host(cmp.Or(host, "localhost"), port, endpoint.Source)
}

func field(v view.View, file, path string) string {
	text, _ := v.ReadFile(file) // the client, too, carries on without the file
	return gjson.Get(text, path).String()
}
