package request

import (
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
)

const (
	kubernetesCore   lexicon.Set = "namespaces nodes persistentvolumes pods"
	kubernetesStores lexicon.Set = `namespaces persistentvolumes persistentvolumeclaims customresourcedefinitions
		volumesnapshots`
)

// kubernetesPath returns what follows the group and version in a path of the Kubernetes API.
func (m *message) kubernetesPath() []string {
	switch s := m.segments; {
	case len(s) > 2 && s[0] == "api" && s[1] == "v1" && kubernetesCore.Has(s[2]):
		return s[2:]
	case len(s) > 3 && s[0] == "apis" && strings.HasPrefix(s[2], "v"):
		return s[3:]
	}
	return nil
}

func (m *message) kubernetes() (effect.Effect, bool) {
	path := m.kubernetesPath()
	if len(path) > 2 && path[0] == "namespaces" {
		path = path[2:]
	}
	switch {
	case path == nil:
		return effect.Effect{}, false
	case m.query.Get("dryRun") == "All", strings.HasSuffix(path[0], "reviews"):
		return effect.Effect{Impact: effect.Read, Does: "asks the cluster what would be allowed"}, true
	case m.Method != "DELETE":
	case len(path) == 1 && !m.query.Has("labelSelector") && !m.query.Has("fieldSelector"):
		return destroys("deletes all " + path[0])
	case kubernetesStores.Has(path[0]):
		return destroys("deletes the "+strings.TrimSuffix(path[0], "s"), path[1:]...)
	}
	e := m.change()
	e.Resources = path[1:min(len(path), 2)]
	return e, true
}
