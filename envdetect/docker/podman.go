package docker

import (
	"cmp"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// containersConf holds the connections that a person writes. Those that podman adds come first.
type containersConf struct {
	Engine struct {
		Remote       bool
		Active       string                          `toml:"active_service"`
		Destinations map[string]struct{ URI string } `toml:"service_destinations"`
	}
}

var containersFormat = view.Decoded[containersConf](toml.Unmarshal)

// PodmanEngine returns podman's target. remote says that the default connection
// applies, as it always does where podman has no engine of its own.
func PodmanEngine(s envdetect.Scene, settings Settings, remote bool) target.Target {
	connection, url := settings.Context, settings.Host
	if connection.Value == "" && url.Value == "" {
		connection, url = s.Env("CONTAINER_CONNECTION"), s.Env("CONTAINER_HOST")
	}
	if connection.Value == "" && url.Value != "" {
		return machineAt(s, url)
	}
	added := cmp.Or(s.View.Getenv("PODMAN_CONNECTIONS_CONF"), s.View.ConfigHome("containers", "podman-connections.json"))
	written, _ := containersFormat.Load(s.View, cmp.Or(s.View.Getenv("CONTAINERS_CONF"), s.View.ConfigHome("containers", "containers.conf")))
	if remote || written.Engine.Remote || s.View.OS() != "linux" {
		switched, _ := currentFact.Get(s.View, string(Podman))
		usual := cmp.Or(switched, field(s.View, added, "Connection.Default"), written.Engine.Active)
		connection = connection.Or(envdetect.Setting{Value: usual, Source: "the default connection"})
	}
	if connection.Value == "" {
		return s.Here()
	}
	made, _ := endpointFact.Get(s.View, Podman.qualified(connection.Value))
	saved := field(s.View, added, "Connection.Connections."+gjson.Escape(connection.Value)+".URI")
	return named(s, connection, cmp.Or(made, saved, written.Engine.Destinations[connection.Value].URI))
}
