// Package kube finds the cluster and namespaces that a Kubernetes client
// reaches, as kubectl chooses them.
package kube

import (
	"cmp"
	"maps"
	"net/netip"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
	"prodgate/envdetect/wordset"
)

// Settings are what a command says of its target. With none, the target is the
// current context.
type Settings struct {
	// Kubeconfig is one file, which replaces the KUBECONFIG list.
	Kubeconfig, Context, Cluster, Server, Namespace envdetect.Setting
	// Named are the namespaces that the objects acted on name for themselves.
	// An empty one stands for Namespace, or else the context's.
	Named []envdetect.Setting
	// AllNamespaces reaches every namespace of the cluster.
	AllNamespaces bool
	// Alone leaves out what the server's other contexts say of it.
	Alone bool
}

// A choice is where a command's settings and the kubeconfig point.
type choice struct {
	envdetect.Scene
	config config
	// chosen names the context, which is empty if a flag points past it to another server.
	chosen  envdetect.Setting
	context context
	cluster cluster
	// source says how the server was chosen.
	source     string
	namespaces []envdetect.Setting
	everywhere bool
}

func choose(s envdetect.Scene, settings Settings) choice {
	c := choice{Scene: s, config: load(s.View, settings.Kubeconfig.Value), everywhere: settings.AllNamespaces}
	c.chosen = settings.Context.Or(c.config.current())
	c.context = c.config.context(c.chosen.Value)
	c.cluster, c.source = c.config.cluster(c.context.cluster), "context "+strconv.Quote(c.chosen.Value)

	own := settings.Namespace.Or(envdetect.Setting{Value: c.context.namespace, Source: c.source}).Or(envdetect.Setting{Value: "default"})
	for _, named := range settings.Named {
		c.namespaces = append(c.namespaces, named.Or(own))
	}
	if c.namespaces == nil && !c.everywhere {
		c.namespaces = []envdetect.Setting{own}
	}

	usual := c.cluster.server
	if settings.Cluster.Value != "" {
		c.context.cluster = settings.Cluster.Value
		c.cluster, c.source = c.config.cluster(settings.Cluster.Value), settings.Cluster.Source+" "+settings.Cluster.Value
	}
	if server := parseEndpoint(settings.Server.Value); server.url != "" && server != c.cluster.server {
		c.cluster.server, c.source, c.context.cluster = server, settings.Server.Source, ""
	}
	if c.cluster.server != usual || usual.url == "" && settings.Cluster.Value != "" {
		c.chosen = envdetect.Setting{}
	}
	if master := s.Env("KUBERNETES_MASTER"); c.cluster.server.url == "" && master.Value != "" {
		c.cluster.server, c.source = parseEndpoint(master.Value), master.Source
	}
	return c
}

// Target returns the spot that a client with these settings reaches.
func Target(s envdetect.Scene, settings Settings) target.Target {
	c := choose(s, settings)
	t := c.server(settings.Alone)
	added, isAdded := addedFact.Get(s.View, c.chosen.Value)
	if !isAdded && c.context.cluster == "" { // a stand-in defines no cluster
		added, isAdded = printedFact.Get(s.View, c.chosen.Value)
	}
	switch {
	case isAdded && s.Place(t).Tier != target.Production:
		t = added.Locate().With(target.KubeContext, c.chosen.Value, c.chosen.Source)
	case !isAdded && c.chosen.Source == switched && c.context.cluster == "" && view.Known(c.chosen.Value):
		// A switch to a context that does not exist fails, and the line may go on in the old one.
		if settings.Context = c.config.savedCurrent(); settings.Context.Value != "" {
			settings.Context.Source = "still current, as there is no context " + strconv.Quote(c.chosen.Value)
			t = target.All(t, Target(s, settings))
		}
	}
	t.Label = cmp.Or(c.chosen.Value, c.cluster.server.host, c.context.cluster, "no context")
	if c.everywhere {
		t.Label += " / all namespaces"
	} else {
		t.Label += " / " + c.namespaces[0].Value
	}
	t.Clues = slices.Clip(t.Clues)
	for _, namespace := range c.namespaces { // With would copy the clues for each
		t.Clues = append(t.Clues, target.Clue{Kind: target.KubeNamespace, Value: namespace.Value, Source: namespace.Source})
	}
	return t
}

// server returns the cluster, with every name that places it.
func (c *choice) server(alone bool) target.Target {
	t := c.route()
	if c.chosen.Value != "" {
		t.Clues = slices.Insert(slices.Clip(t.Clues), 0, target.Clue{Kind: target.KubeContext, Value: c.chosen.Value, Source: c.chosen.Source})
	}
	t = t.With(target.Alias, c.context.cluster, "the cluster of "+c.source)
	user := c.config.user(c.context.user)
	t = t.With(target.Alias, user.route, "the cluster of "+c.source)
	clusters := c.config.clustersAt(c.cluster.server)
	t = c.withCloud(t, append([]string{c.context.cluster, c.chosen.Value}, clusters...), user)
	for _, f := range c.config.files {
		if _, defines := f.contexts[c.chosen.Value]; defines && len(f.contexts) == 1 {
			t = t.With(target.Alias, filepath.Base(f.path), "the kubeconfig's name")
		}
	}
	if c.config.unread != "" {
		t.Doubt = c.config.unread
		t = t.With(target.Alias, filepath.Base(c.config.paths[0]), "the kubeconfig's name")
	}
	if alone {
		return t
	}
	peers := c.config.contextsOf(clusters, user.route)
	return c.withUnnamedNamespaces(c.withPeers(t, peers), peers)
}

// route returns the machine that answers for the API server.
func (c *choice) route() target.Target {
	server := c.cluster.server
	var t target.Target
	switch inPod := c.Env("KUBERNETES_SERVICE_HOST"); {
	case server.url != "":
		t = c.Host(server.host, server.port, c.source)
	case c.chosen.Value != "" || c.context.cluster != "":
	case c.View.Remote() != nil:
		return c.Here()
	case inPod.Value != "":
		return target.Of(target.Host, inPod.Value, inPod.Source)
	default:
		return target.Target{Doubt: "no kubeconfig names a current context"}
	}
	if proxy := c.cluster.proxy; proxy.url != "" {
		hop := c.Host(proxy.host, proxy.port, "proxy-url of "+c.source)
		if t.Local != "" {
			return hop // loopback is the proxy's own
		}
		return t.Through(hop)
	}
	name := cmp.Or(c.context.cluster, c.chosen.Value)
	if t.Local == "" && !envdetect.IsLoopback(server.host) && c.View.Remote() == nil && onDesktop(name, server.host) {
		t.Local = c.source + " is a desktop cluster"
	}
	return t
}

// onDesktop reports whether a cluster has the name that a desktop distribution
// gives, and an address that a virtual machine on this one could have.
func onDesktop(name, host string) bool {
	address, _ := netip.ParseAddr(host)
	if host != "" && !address.IsPrivate() && !strings.HasSuffix(host, ".local") && !strings.HasSuffix(host, ".testing") {
		return false
	}
	family, _, _ := strings.Cut(name, "-")
	return view.Known(name) && (wordset.Set("kind k3d minikube colima orbstack").Has(family) ||
		wordset.Set("docker-desktop docker-for-desktop rancher-desktop api-crc-testing:6443").Has(name))
}

// A Context is one entry of the caller's kubeconfig.
type Context struct {
	Name, Namespace string
	// Server is the API server's address, the same for every name of one server.
	Server string
	Host   string
}

// Contexts lists the caller's contexts by name. Target places each.
func Contexts(v view.View) []Context {
	c := load(v, "")
	var names []string
	for _, f := range c.files {
		names = slices.AppendSeq(names, maps.Keys(f.contexts))
	}
	slices.Sort(names)
	var all []Context
	for _, name := range slices.Compact(names) {
		entry := c.context(name)
		server := c.cluster(entry.cluster).server
		all = append(all, Context{Name: name, Namespace: entry.namespace, Server: server.url, Host: server.host})
	}
	return all
}

// withCloud adds the account or project that the providers' tools write into a
// cluster's names, or else the one that its exec plugin signs in to.
func (c *choice) withCloud(t target.Target, names []string, u user) target.Target {
	source := "the cluster of " + c.source
	for _, name := range names {
		if strings.Contains(name, ":eks:") && aws.AccountOfARN(name) != "" {
			return t.With(target.AWSAccount, aws.AccountOfARN(name), source)
		}
		// gke_PROJECT_LOCATION_NAME
		if parts := strings.SplitN(name, "_", 4); len(parts) == 4 && (parts[0] == "gke" || parts[0] == "connectgateway") {
			return t.With(target.GCPProject, parts[1], source)
		}
	}
	if u.roleARN != "" {
		return t.With(target.AWSAccount, aws.AccountOfARN(u.roleARN), "the role of "+c.source)
	}
	if u.awsProfile != "" {
		// Signing in as a profile can mark the cluster, but another account may own it.
		signIn := aws.Target(c.Scene, aws.Query{Profile: envdetect.Setting{Value: u.awsProfile, Source: "the user of " + c.source}})
		return t.Through(signIn)
	}
	return t
}
