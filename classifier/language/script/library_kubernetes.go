package script

import (
	"cmp"
	"strings"
)

// kubernetes evaluates the official clients, whose methods are named verb_namespaced_kind or verbNamespacedKind.
func kubernetes(c *call) value {
	method := c.callee.method()
	if method == "load_kube_config" || method == "new_client_from_config" {
		c.settings["kubernetes"] = c.arguments
	}
	if method == "setCurrentContext" {
		c.configure("kubernetes", "context", c.arg(0))
	}
	if owner := strings.TrimSuffix(c.callee.name, "."+method); !strings.HasSuffix(owner, "Api()") && !strings.HasSuffix(owner, ".makeApiClient()") {
		return c.handle()
	}
	verb, kind, _ := strings.Cut(strings.ReplaceAll(kebab(method), "-", "_"), "_")
	kind, isCollection := strings.CutPrefix(kind, "collection_")
	kind, isNamespaced := strings.CutPrefix(kind, "namespaced_")
	words, namespaceAt := []string{"kubectl", "patch", strings.ReplaceAll(kind, "_", ""), textOf(cmp.Or(c.option("name"), c.arg(0)))}, 1
	switch {
	case verb == "list" || verb == "read" || verb == "get":
		return unknown
	case verb == "create":
		words[3], namespaceAt = cmp.Or(textOf(field(field(c.option("body"), "metadata"), "name")), unknown), 0
	case isCollection:
		words[1], words[3], namespaceAt = verb, "--all", 0
	case verb == "delete":
		words[1] = verb
	}
	if isNamespaced {
		words = append(words, "--namespace="+textOf(cmp.Or(c.option("namespace"), c.arg(namespaceAt))))
	}
	for _, option := range [][2]string{{"context", "--context="}, {"config_file", "--kubeconfig="}} {
		if given := c.setting("kubernetes", option[0]); given != nil {
			words = append(words, option[1]+c.view.ExpandHome(textOf(given)))
		}
	}
	c.run(c.node, words...)
	return unknown
}
