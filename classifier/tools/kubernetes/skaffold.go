package kubernetes

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var skaffold = &tool.Tool{
	Names: "skaffold",
	About: "The kubeconfig, under --kube-context and the context of skaffold.yaml or its profiles.",
	Flags: tool.Flags{Help: "-h", Values: `--kubeconfig --kube-context -n --namespace -p --profile -f --filename -m --module -d
		--default-repo -t --tag -l --label -a --build-artifacts -i --images -v --verbosity -c --config --platform --trigger -o --output
		--file-output`},
	Target: skaffoldTarget,
	DryRun: tool.Flag("--dry-run", "--render-only"),
	Rules: []tool.Rule{
		{Verbs: "build|test|render|diagnose|inspect|init|fix|config|schema|options|survey|credits", Impact: tool.Read},
		{Verbs: "run|dev|debug|deploy|apply", Impact: tool.Write, Does: "deploys the project"},
		{Verbs: "verify|exec", Impact: tool.Write},
		{Verbs: "delete", Impact: tool.Destructive, Does: "deletes all that the project deployed"},
	},
	Examples: tool.Examples{
		Read:        []string{"skaffold render -p prod --kube-context prod", "skaffold delete --dry-run --kube-context prod"},
		NonProd:     []string{"skaffold dev --port-forward", "skaffold delete -p dev"},
		Write:       []string{"SKAFFOLD_KUBE_CONTEXT=oncall skaffold run"},
		Destructive: []string{"skaffold delete -n ledger"},
		Unknown:     []string{"skaffold run -p production"},
	},
}

type skaffoldConfig struct {
	Name   string
	Deploy struct {
		KubeContext string `yaml:"kubeContext"`
	}
	Profiles []skaffoldConfig
}

var skaffoldFormat = view.Decoded[skaffoldConfig](yaml.Unmarshal)

func skaffoldTarget(c *tool.Call) target.Target {
	path := cmp.Or(c.Setting("-f", "--filename", "$SKAFFOLD_FILENAME").Value, "skaffold.yaml")
	config, err := skaffoldFormat.Load(c.View, path)
	profiles := strings.Split(cmp.Or(strings.Join(c.Values("-p", "--profile"), ","), c.View.Getenv("SKAFFOLD_PROFILE")), ",")
	context := config.Deploy.KubeContext
	for _, profile := range config.Profiles {
		if slices.Contains(profiles, profile.Name) {
			context = cmp.Or(profile.Deploy.KubeContext, context)
		}
	}
	settings := client{context: "--kube-context $SKAFFOLD_KUBE_CONTEXT", namespace: "--namespace -n $SKAFFOLD_NAMESPACE"}.settings(c)
	settings.Context = settings.Context.Or(envdetect.Setting{Value: context, Source: path})
	t := kube.Target(c.Scene(), settings)
	if err != nil && c.View.IsFile(path) && settings.Context.Value == "" {
		t.Doubt = path + " cannot be read, and may name another context"
	}
	return t.WithEach(target.ValuesFile, profiles, "a profile of "+path)
}
