package kubernetes

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var helmfile = &tool.Tool{
	Names: "helmfile",
	About: "The environment, and the contexts and namespaces in helmfile.yaml, under --kube-context and --namespace.",
	Flags: tool.Flags{Help: "-h", Values: `-e --environment -f --file --kube-context --kubeconfig -n --namespace -l --selector -b
		--helm-binary -k --kustomize-binary -c --chart --state-values-file --state-values-set --state-values-set-string --log-level
		--args --set --values --concurrency --context --output --timeout`},
	Target: helmfileTarget,
	Rules: []tool.Rule{
		{Verbs: "diff|template|lint|list|status|build|deps|repos|fetch|write-values|show-dag|print-env|cache|init|create|unittest",
			Impact: tool.Read},
		{Verbs: "apply|sync|charts", Impact: tool.Write, Does: "installs or upgrades its releases"},
		{Verbs: "test", Impact: tool.Write, Does: "starts its releases' test pods"},
		{Verbs: "destroy|delete", Impact: tool.Destructive, Does: "uninstalls its releases"},
	},
	Examples: tool.Examples{
		Read:        []string{"helmfile -e production diff", "helmfile --kube-context prod template"},
		NonProd:     []string{"helmfile -e staging destroy"},
		Write:       []string{"helmfile --environment prod apply", "HELMFILE_ENVIRONMENT=production helmfile sync"},
		Destructive: []string{"helmfile --kube-context oncall -l name=db destroy"},
	},
}

type placement struct {
	KubeContext string `yaml:"kubeContext"`
	Namespace   string `yaml:"namespace"`
}

type helmState struct {
	HelmDefaults placement            `yaml:"helmDefaults"`
	Environments map[string]placement `yaml:"environments"`
	Releases     []placement          `yaml:"releases"`
	Bases        []string             `yaml:"bases"`
	// Helmfiles are further state files, each a pattern or a mapping with a path.
	Helmfiles []any `yaml:"helmfiles"`
}

var (
	templateLine   = lazy.Regexp(`(?m)^[ \t]*\{\{.*\}\}[ \t]*$`)
	templateAction = lazy.Regexp(`\{\{.*?\}\}`)
)

// helmStateFormat reads a Go template, whose actions are unknown, of several documents that add up.
var helmStateFormat = view.Format[helmState]{Parse: func(_, text string) (helmState, error) {
	text = templateAction().ReplaceAllStringFunc(templateLine().ReplaceAllString(text, ""), func(action string) string {
		if strings.Trim(action, "{}- ") == ".Environment.Name" {
			return environmentName
		}
		return view.Unknown
	})
	var state helmState
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		earlier := state
		state.Releases, state.Bases, state.Helmfiles = nil, nil, nil
		err := decoder.Decode(&state)
		state.Releases, state.Bases = append(earlier.Releases, state.Releases...), append(earlier.Bases, state.Bases...)
		state.Helmfiles = append(earlier.Helmfiles, state.Helmfiles...)
		if errors.Is(err, io.EOF) {
			return state, nil
		} else if err != nil {
			return state, err
		}
	}
}}

const environmentName = "$Environment.Name"

// helmStatePaths returns the state files that helmfile reads.
func helmStatePaths(c *tool.Call) []string {
	candidates := []string{"helmfile.yaml", "helmfile.yaml.gotmpl", "helmfile.d"}
	if path := c.Setting("-f", "--file", "$HELMFILE_FILE_PATH").Value; path != "" {
		candidates = []string{path}
	}
	var paths []string
	for _, path := range candidates {
		if c.View.IsFile(path) {
			return []string{path}
		}
		entries, _ := c.View.ReadDir(path)
		for _, entry := range entries {
			if extension := filepath.Ext(strings.TrimSuffix(entry.Name(), ".gotmpl")); extension == ".yaml" || extension == ".yml" {
				paths = append(paths, filepath.Join(path, entry.Name()))
			}
		}
	}
	return paths
}

// loadHelmState returns a state file with the releases of its bases, and the context of those that name none.
func loadHelmState(v view.View, path, environment string) (state helmState, context string, err error) {
	state, err = helmStateFormat.Load(v, path)
	ofEnvironment, usual := state.Environments[environment].KubeContext, state.HelmDefaults.KubeContext
	for _, file := range slices.Backward(state.Bases) {
		base, failure := helmStateFormat.Load(v, filepath.Join(filepath.Dir(path), strings.ReplaceAll(file, environmentName, environment)))
		ofEnvironment, usual = cmp.Or(ofEnvironment, base.Environments[environment].KubeContext), cmp.Or(usual, base.HelmDefaults.KubeContext)
		state.Releases, err = slices.Concat(state.Releases, base.Releases), cmp.Or(err, failure)
	}
	return state, cmp.Or(ofEnvironment, usual), err
}

// nestedStates returns the files under a state's helmfiles that are not yet seen.
func nestedStates(v view.View, state helmState, path, environment string, seen []string) (paths []string) {
	for _, entry := range state.Helmfiles {
		if mapping, ok := entry.(map[string]any); ok {
			entry = mapping["path"]
		}
		pattern, _ := entry.(string)
		pattern = strings.NewReplacer(view.Unknown, "*", environmentName, environment).Replace(pattern)
		paths = append(paths, v.Chdir(filepath.Dir(path)).Glob(pattern)...)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(seen, path) })
}

func helmfileTarget(c *tool.Call) target.Target {
	environment := c.Setting("-e", "--environment", "$HELMFILE_ENVIRONMENT")
	name := cmp.Or(environment.Value, "default")
	flags := client{context: "--kube-context $HELMFILE_KUBE_CONTEXT", namespace: "--namespace -n $HELMFILE_NAMESPACE"}.settings(c)
	var targets []target.Target
	seen := map[[2]envdetect.Setting]bool{}
	add := func(path string, p placement) {
		from := func(value string) envdetect.Setting {
			return envdetect.Setting{Value: strings.ReplaceAll(value, environmentName, name), Source: path}
		}
		settings, ambient := flags, helmClient.settings(c)
		settings.Context = flags.Context.Or(from(p.KubeContext)).Or(ambient.Context)
		settings.Namespace = flags.Namespace.Or(from(p.Namespace)).Or(ambient.Namespace)
		if key := [2]envdetect.Setting{settings.Context, settings.Namespace}; !seen[key] {
			seen[key] = true
			t := kube.Target(c.Scene(), settings).With(target.Stage, environment.Value, environment.Source)
			targets = append(targets, withValuesFiles(c, t, "--values", "--state-values-file"))
		}
	}
	paths := helmStatePaths(c)
	for i := 0; i < len(paths) && c.Walk.Spend(1); i++ {
		path := paths[i]
		state, usual, err := loadHelmState(c.View, path, name)
		paths = append(paths, nestedStates(c.View, state, path, name, paths)...)
		if err != nil && flags.Context.Value == "" {
			targets = append(targets, target.Target{Doubt: path + " cannot be read, and may name another context"})
		}
		for _, release := range state.Releases {
			add(path, placement{cmp.Or(release.KubeContext, usual), release.Namespace})
		}
		if len(state.Releases)+len(state.Helmfiles) == 0 {
			add(path, placement{KubeContext: usual})
		}
	}
	if len(seen) == 0 {
		add("", placement{})
	}
	return target.All(targets...)
}
