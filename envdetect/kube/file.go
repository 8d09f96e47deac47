package kube

import (
	"errors"
	"net"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v2" // as under kubectl: v3 refuses a repeated key

	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A file is what bears on targets in one kubeconfig file. It holds no credential.
type file struct {
	current  string
	contexts map[string]context
	clusters map[string]cluster
	users    map[string]user
	// The indexes find a server's other names without a pass over every context.
	clustersAt map[string][]string
	contextsOf map[string][]string
	// namespaces holds those that some context names.
	namespaces map[string]bool
}

type context struct {
	name, cluster, user, namespace string
	named                          target.Tier
}

type cluster struct{ server, proxy endpoint }

// A user is what the arguments of an exec plugin give away.
type user struct {
	roleARN, awsProfile string
	// route is the cluster that a gateway, one server for many, forwards to.
	route string
}

// An endpoint is a server's address, written so that equal servers are equal.
type endpoint struct{ host, port, url string }

func parseEndpoint(address string) endpoint {
	if address == "" {
		return endpoint{}
	}
	u := envdetect.SplitURL(address, "https")
	authority := u.Host
	if u.Port != "443" {
		authority = net.JoinHostPort(u.Host, u.Port)
	}
	return endpoint{u.Host, u.Port, u.Scheme + "://" + authority + strings.TrimSuffix(u.Path, "/")}
}

// A document is the part of the kubeconfig format that a file is made from. client-go's
// loader goes through JSON and two more forms, and takes over twice as long.
type document struct {
	Current  string `yaml:"current-context"`
	Contexts []struct {
		Name    string
		Context struct{ Cluster, User, Namespace string }
	}
	Clusters []struct {
		Name    string
		Cluster struct {
			Server string
			Proxy  string `yaml:"proxy-url"`
		}
	}
	Users []struct {
		Name string
		User struct{ Exec plugin }
	}
}

type plugin struct {
	Command string
	Args    []string
	Env     []struct{ Name, Value string }
}

var format = view.Format[*file]{Describes: true, Parse: parseFile, MaxSize: 16 << 20}

func parseFile(_, text string) (*file, error) {
	if text = strings.TrimSuffix(text, unshown); !view.Known(text) {
		return nil, errors.New("it is written by this command")
	}
	var d document
	if yaml.Unmarshal([]byte(text), &d) != nil {
		// The library's message can quote the file, credentials included.
		return nil, errors.New("it is not a valid kubeconfig; kubectl config view says why")
	}
	f := &file{
		current:  d.Current,
		contexts: make(map[string]context, len(d.Contexts)), clusters: make(map[string]cluster, len(d.Clusters)), users: map[string]user{},
		clustersAt: map[string][]string{}, contextsOf: map[string][]string{}, namespaces: map[string]bool{},
	}
	for _, entry := range d.Contexts {
		name, c := entry.Name, entry.Context
		f.contexts[name] = context{name, c.Cluster, c.User, c.Namespace, target.TierOfName(strings.TrimSuffix(name, ".local"))}
		f.contextsOf[c.Cluster] = append(f.contextsOf[c.Cluster], name)
		f.namespaces[c.Namespace] = true
	}
	for _, entry := range d.Clusters {
		c := cluster{parseEndpoint(entry.Cluster.Server), parseEndpoint(entry.Cluster.Proxy)}
		f.clusters[entry.Name] = c
		f.clustersAt[c.server.url] = append(f.clustersAt[c.server.url], entry.Name)
	}
	for _, entry := range d.Users {
		f.users[entry.Name] = entry.User.Exec.user()
	}
	if len(f.contexts)+len(f.clusters)+len(f.users) < len(d.Contexts)+len(d.Clusters)+len(d.Users) {
		return nil, errors.New("it gives one name to two contexts, clusters or users")
	}
	return f, nil
}

func (p plugin) user() user {
	var u user
	for _, variable := range p.Env {
		if variable.Name == "AWS_PROFILE" {
			u.awsProfile = variable.Value
		}
	}
	for i, arg := range p.Args {
		flag, value, attached := strings.Cut(arg, "=")
		if !attached && i+1 < len(p.Args) {
			value = p.Args[i+1]
		}
		switch {
		case flag == "--role-arn", flag == "--role", flag == "-r":
			u.roleARN = value
		case flag == "--profile" && filepath.Base(p.Command) == "aws":
			u.awsProfile = value
		case flag == "--kube-cluster":
			u.route = value
		}
	}
	return u
}
