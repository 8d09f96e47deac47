package kube

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"prodgate/envdetect"
	"prodgate/envdetect/view"
)

// A located file has the path that the command uses, which after a copy is not where it was read.
type located struct {
	*file
	path string
}

// A config is the kubeconfig files of one command, in which the first to define
// a name owns it, under what earlier parts of the line changed.
type config struct {
	view  view.View
	paths []string
	files []located
	// unread says why one of the files could not be read.
	unread string
}

// pathsOf returns the files that kubectl reads, given the value of --kubeconfig.
func pathsOf(v view.View, explicit string) []string {
	if explicit != "" {
		return []string{v.Abs(explicit)}
	}
	var paths []string
	for _, path := range filepath.SplitList(v.Getenv("KUBECONFIG")) {
		if path != "" {
			paths = append(paths, v.Abs(path))
		}
	}
	if paths == nil {
		return []string{v.Home(".kube", "config")}
	}
	return paths
}

func load(v view.View, explicit string) config {
	c := config{view: v, paths: pathsOf(v, explicit)}
	for _, path := range c.paths {
		f, err := format.Load(v, path)
		switch {
		case err == nil:
			c.files = append(c.files, located{f, path})
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, view.ErrUnseen) && v.Remote() != nil, path == "/dev/null":
		case c.unread == "":
			c.unread = "the kubeconfig " + v.Short(path) + " cannot be read (" + cmp.Or(errors.Unwrap(err), err).Error() + ")"
		}
	}
	return c
}

func contextsIn(f *file) map[string]context { return f.contexts }
func clustersIn(f *file) map[string]cluster { return f.clusters }

// first returns the definition that counts, and the path of its file.
func first[T any](c config, in func(*file) map[string]T, name string) (value T, owner string) {
	for _, f := range c.files {
		if value, ok := in(f.file)[name]; ok {
			return value, f.path
		}
	}
	return value, ""
}

const switched = "switched to by this command"

// savedCurrent is the current context as the files have it.
func (c config) savedCurrent() envdetect.Setting {
	c.view = c.view.Original()
	return c.current()
}

func (c config) current() envdetect.Setting {
	for _, path := range c.paths {
		if name, ok := currentFact.Get(c.view, path); ok {
			return envdetect.Setting{Value: name, Source: switched}
		}
		for _, f := range c.files {
			if f.path == path && f.current != "" {
				return envdetect.Setting{Value: f.current, Source: "current context"}
			}
		}
	}
	return envdetect.Setting{}
}

func (c config) context(name string) context {
	found, _ := first(c, contextsIn, name)
	found.name = name
	if namespace, ok := namespaceFact.Get(c.view, c.contextKey(name)); ok {
		found.namespace = namespace
	}
	if cluster, ok := clusterFact.Get(c.view, c.contextKey(name)); ok {
		found.cluster = cluster
	}
	return found
}

func (c config) cluster(name string) cluster {
	found, _ := first(c, clustersIn, name)
	if server, ok := serverFact.Get(c.view, c.serverKey(name)); ok {
		found.server = parseEndpoint(server)
	}
	return found
}

func (c config) user(name string) user {
	found, _ := first(c, func(f *file) map[string]user { return f.users }, name)
	return found
}

// clustersAt returns every name that the files have for a server.
func (c config) clustersAt(server endpoint) []string {
	var names []string
	for _, f := range c.files {
		for _, name := range f.clustersAt[server.url] {
			if _, owner := first(c, clustersIn, name); server.url != "" && owner == f.path {
				names = append(names, name)
			}
		}
	}
	return names
}

// contextsOf returns the contexts, as the files define them, that reach one of clusters by route.
func (c config) contextsOf(clusters []string, route string) []context {
	var all []context
	for _, cluster := range clusters {
		for _, f := range c.files {
			all = slices.Grow(all, len(f.contextsOf[cluster]))
			for _, name := range f.contextsOf[cluster] {
				owned, owner := first(c, contextsIn, name)
				if owner == f.path && c.user(owned.user).route == route {
					all = append(all, owned)
				}
			}
		}
	}
	return all
}
