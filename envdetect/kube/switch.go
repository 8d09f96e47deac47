package kube

import (
	"cmp"
	"slices"
	"strconv"

	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// The prefixes of the facts that record changes to a kubeconfig.
var (
	currentFact   = view.TextFact("current kube context of a file")
	namespaceFact = view.TextFact("namespace of a kube context")
	clusterFact   = view.TextFact("cluster of a kube context")
	serverFact    = view.TextFact("server of a kube cluster")
	// addedFact holds the contexts that a provider's tool wrote, and printedFact those that it printed.
	addedFact   = envdetect.SpotFact("added kube context")
	printedFact = envdetect.SpotFact("printed kube context")
)

// UseContext returns v once name is the current context. kubeconfig is the
// value of --kubeconfig, if any.
func UseContext(v view.View, kubeconfig, name string) view.View {
	paths := pathsOf(v, kubeconfig)
	written := max(slices.IndexFunc(paths, v.IsFile), 0)
	return currentFact.Set(v, paths[written], name)
}

// AddContext returns v once a tool such as "aws eks update-kubeconfig" has
// written a context and made it current. name may be partly unknown, and locate
// gives the cluster's account, project or subscription.
func AddContext(v view.View, kubeconfig, name string, locate func() target.Target) view.View {
	if !view.Known(name) {
		name = "the new context" // nothing later in the line can spell it, but it is current
	}
	return UseContext(addedFact.Set(v, name, &envdetect.Spot{Locate: locate}), kubeconfig, name)
}

// unshown ends a stand-in for a kubeconfig, so that no other reader takes it for the whole.
const unshown = "# " + view.Unknown + "\n"

// PrintContext returns a stand-in for a kubeconfig whose one context is name,
// and the view in which a file with that text leads to locate.
func PrintContext(v view.View, name string, locate func() target.Target) (string, view.View) {
	if !view.Known(name) {
		return view.Unknown, v
	}
	return "current-context: " + strconv.Quote(name) + "\n" + unshown, printedFact.Set(v, name, &envdetect.Spot{Locate: locate})
}

// CurrentContext returns the name of the current context, or "".
func CurrentContext(v view.View, kubeconfig string) string {
	return load(v, kubeconfig).current().Value
}

// SetNamespace returns v once a context has another namespace.
func SetNamespace(v view.View, kubeconfig, context, namespace string) view.View {
	return namespaceFact.Set(v, load(v, kubeconfig).contextKey(context), namespace)
}

// SetCluster returns v once a context has another cluster.
func SetCluster(v view.View, kubeconfig, context, cluster string) view.View {
	return clusterFact.Set(v, load(v, kubeconfig).contextKey(context), cluster)
}

// SetServer returns v once a cluster has another API server.
func SetServer(v view.View, kubeconfig, cluster, server string) view.View {
	return serverFact.Set(v, load(v, kubeconfig).serverKey(cluster), server)
}

// An edit goes to the file that owns the name, and is not seen through another.
func (c config) contextKey(name string) string {
	_, owner := first(c, contextsIn, name)
	return cmp.Or(owner, c.paths[0]) + " " + name
}

func (c config) serverKey(name string) string {
	_, owner := first(c, clustersIn, name)
	return cmp.Or(owner, c.paths[0]) + " " + name
}

// RenameContext returns v once a context has another name.
func RenameContext(v view.View, kubeconfig, from, to string) view.View {
	c := load(v, kubeconfig)
	old := c.context(from)
	v = SetNamespace(SetCluster(v, kubeconfig, to, old.cluster), kubeconfig, to, old.namespace)
	if added, ok := addedFact.Get(v, from); ok {
		v = addedFact.Set(v, to, added)
	}
	if c.current().Value == from {
		v = UseContext(v, kubeconfig, to)
	}
	return v
}

// Shared reports whether a switch in this kubeconfig outlasts the line and so
// reaches the user's other terminals.
func Shared(v view.View, kubeconfig string) bool {
	return v.Remote() == nil && slices.Contains(pathsOf(v.Original(), ""), pathsOf(v, kubeconfig)[0])
}
