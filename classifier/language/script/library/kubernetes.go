package library

import (
	"cmp"
	"strings"

	"prodgate/classifier/language/script"
)

// kubernetes evaluates the official clients, whose methods are named verb_namespaced_kind or verbNamespacedKind.
func kubernetes(c *Call) value {
	method := c.method()
	if method == "load_kube_config" || method == "new_client_from_config" {
		c.settings["kubernetes"] = c.Arguments
	}
	if method == "setCurrentContext" {
		c.Configure("kubernetes", "context", c.Arg(0))
	}
	if owner := strings.TrimSuffix(c.Callee.Name, "."+method); !strings.HasSuffix(owner, "Api()") &&
		!strings.HasSuffix(owner, ".makeApiClient()") {
		return c.handle()
	}
	verb, kind, _ := strings.Cut(snake(Kebab(method)), "_")
	kind, isCollection := strings.CutPrefix(kind, "collection_")
	kind, isNamespaced := strings.CutPrefix(kind, "namespaced_")
	name, namespaceAt := script.Text(cmp.Or(c.Option("name"), c.Arg(0))), 1
	switch {
	case verb == "list" || verb == "read" || verb == "get":
		return unknown
	case verb == "create":
		metadata := script.Field(c.Option("body"), "metadata")
		verb, name, namespaceAt = "patch", cmp.Or(script.Text(script.Field(metadata, "name")), unknown), 0
	case isCollection:
		name, namespaceAt = "--all", 0
	case verb != "delete":
		verb = "patch"
	}
	words := []string{"kubectl", verb, strings.ReplaceAll(kind, "_", ""), name}
	if isNamespaced {
		words = append(words, "--namespace="+script.Text(cmp.Or(c.Option("namespace"), c.Arg(namespaceAt))))
	}
	for _, option := range [][2]string{{"context", "--context="}, {"config_file", "--kubeconfig="}} {
		if given := c.Setting("kubernetes", option[0]); given != nil {
			words = append(words, option[1]+c.View.ExpandHome(script.Text(given)))
		}
	}
	return c.runs(words...)
}
