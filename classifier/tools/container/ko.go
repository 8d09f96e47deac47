package container

import (
	"slices"

	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var ko = &tool.Tool{
	Names: "ko",
	About: "Pushes images to KO_DOCKER_REPO, and hands manifests to kubectl with the flags after --.",
	Flags: tool.Flags{Help: "-h", Values: `-f --filename -l --selector -j --jobs -t --tags --platform --sbom --sbom-dir --tarball
		--oci-layout-path --ldflags --image-annotation --image-label --image-refs --image-user --context --kubeconfig -n --namespace`},
	Rules: []tool.Rule{
		{Verbs: "login", Impact: tool.Read},
		{Verbs: "build|publish|resolve", Then: koPush},
		{Verbs: "apply|create", Then: koApply},
		{Verbs: "run", Then: func(c *tool.Call) {
			koPush(c)
			c.Run(c.Child(append([]string{"kubectl", "run", c.Object(0)}, c.Rest...)...))
		}},
		{Verbs: "delete", Then: func(c *tool.Call) { c.Run(c.Child(append([]string{"kubectl"}, c.Args[1:]...)...)) }},
	},
	Examples: tool.Examples{
		Read:    []string{"ko apply -f config -- --context prod --dry-run=server"},
		NonProd: []string{"KO_DOCKER_REPO=ko.local ko apply -f config"},
		Write: []string{
			"ko apply -Rf config -- --context oncall", "ko run ./cmd/report -- --context prod",
			"KO_DOCKER_REPO=images.main.corp.example ko build .",
		},
		Destructive: []string{"ko delete --context prod -f - <<< 'kind: PersistentVolume'"},
		Allow:       []string{"KO_DOCKER_REPO=images.main.corp.example ko build --push=false .", "kubectx prod; ko resolve -f config"},
	},
}

func koPush(c *tool.Call) {
	if repository := c.View.Getenv("KO_DOCKER_REPO"); repository != "" && !c.On("-L", "--local") && c.Value("--push") != "false" {
		push(c, repository+"/"+view.Unknown)
	}
}

// koApply also passes on kubectl's own flags, which older versions took before "--".
func koApply(c *tool.Call) {
	koPush(c)
	args := []string{"kubectl", c.Verb}
	for _, option := range c.Options {
		if slices.Contains([]string{"-f", "--filename", "--context", "--kubeconfig", "-n", "--namespace"}, option.Name) {
			args = append(args, option.Name, option.Value)
		}
	}
	if c.On("-R", "--recursive") {
		args = append(args, "--recursive")
	}
	c.Run(c.Child(append(args, c.Rest...)...))
}
