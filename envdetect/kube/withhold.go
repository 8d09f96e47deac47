package kube

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v2"

	"prodgate/envdetect/view"
)

// A whole is a kubeconfig with its credentials.
type whole struct {
	APIVersion                string `yaml:"apiVersion"`
	Kind                      string
	Current                   string `yaml:"current-context"`
	Clusters, Contexts, Users []named
}

type values = map[any]any

type named struct {
	Name                   string
	Cluster, Context, User values `yaml:",omitempty"`
}

// Without returns the caller's kubeconfig as one file, in which the withheld contexts point at server and get
// their token from decoy's command. Of the clusters and users, it has those that another context needs.
func Without(v view.View, withheld []string, server string, decoy func(context string) []string) ([]byte, error) {
	all, err := merged(v)
	if err != nil {
		return nil, err
	}
	out := whole{APIVersion: "v1", Kind: "Config", Current: all.Current}
	for _, entry := range all.Contexts {
		if entry.Context != nil && slices.Contains(withheld, entry.Name) {
			name, command := "withheld-"+entry.Name, decoy(entry.Name)
			entry.Context["cluster"], entry.Context["user"] = name, name
			exec := values{"apiVersion": ExecVersion, "command": command[0], "args": command[1:], "interactiveMode": "Never"}
			all.Clusters = slices.Insert(all.Clusters, 0, named{Name: name, Cluster: values{"server": server}})
			all.Users = slices.Insert(all.Users, 0, named{Name: name, User: values{"exec": exec}})
		}
		if !holds(out.Contexts, entry.Name) {
			out.Contexts = append(out.Contexts, entry)
			out.Clusters, out.Users = take(out.Clusters, all.Clusters, entry.Context["cluster"]), take(out.Users, all.Users, entry.Context["user"])
		}
	}
	return yaml.Marshal(out)
}

// ExecVersion is that of the credential which a decoy's command must print.
const ExecVersion = "client.authentication.k8s.io/v1beta1"

func holds(list []named, name any) bool {
	return slices.ContainsFunc(list, func(entry named) bool { return entry.Name == name })
}

// take adds to list the first entry of from that has a name.
func take(list, from []named, name any) []named {
	if at := slices.IndexFunc(from, func(entry named) bool { return entry.Name == name }); at >= 0 && !holds(list, name) {
		return append(list, from[at])
	}
	return list
}

// merged returns the entries of all the files in order, with their relative paths made absolute.
func merged(v view.View) (all whole, err error) {
	c := load(v, "")
	if c.unread != "" {
		return all, errors.New(c.unread)
	}
	for _, f := range c.files {
		text, err := v.ReadFile(f.path)
		var one whole
		if err != nil || yaml.Unmarshal([]byte(text), &one) != nil { // the library's message can quote a credential
			return all, errors.New("the kubeconfig " + v.Short(f.path) + " cannot be copied")
		}
		beside := v.Chdir(filepath.Dir(f.path))
		for _, entry := range slices.Concat(one.Clusters, one.Users) {
			anchor(beside, entry.Cluster, "certificate-authority")
			anchor(beside, entry.User, "client-certificate", "client-key", "tokenFile")
			exec, _ := entry.User["exec"].(values)
			if command, _ := exec["command"].(string); strings.Contains(command, "/") {
				anchor(beside, exec, "command")
			}
		}
		all.Current, all.Contexts = cmp.Or(all.Current, one.Current), append(all.Contexts, one.Contexts...)
		all.Clusters, all.Users = append(all.Clusters, one.Clusters...), append(all.Users, one.Users...)
	}
	return all, nil
}

func anchor(v view.View, in values, keys ...string) {
	for _, key := range keys {
		if path, _ := in[key].(string); path != "" {
			in[key] = v.Abs(path)
		}
	}
}
