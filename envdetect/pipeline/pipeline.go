// Package pipeline finds where a push lands: the environments that a repository's
// own workflows and hosting links deploy a branch or a tag to.
package pipeline

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/envdetect"
	"prodgate/envdetect/git"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Push is new commits on a branch, or a new tag.
type Push struct {
	// Kind is target.GitBranch or target.GitTag.
	Kind target.Kind
	Name string
	// Release says that a release is published with the tag, and Merge that a pull request is merged into the branch.
	Release, Merge bool

	defaultBranch string
}

func (p Push) isTag() bool { return p.Kind == target.GitTag }

// Target returns the spots that a push deploys to; with none, it is the zero Target.
// The map has the last word on a branch or a tag that it lists.
func Target(s envdetect.Scene, p Push) target.Target {
	repo := git.Find(s.View)
	if _, mapped := s.Map.Match(target.Clue{Kind: p.Kind, Value: p.Name}); mapped || repo == nil || !view.Known(p.Name) {
		return target.Target{}
	}
	v := s.View.Chdir(repo.Root)
	p.defaultBranch = cmp.Or(repo.DefaultBranch("origin"), "main")
	return target.All(slices.Concat(gitHubDeployments(v, p), gitLabDeployments(v, p), hostedDeployments(v, p))...)
}

func stage(name, source string) target.Target { return target.Of(target.Stage, name, source) }

// links are the files with which a host's client ties a folder to a site that it builds from the default branch.
var links = map[string]string{".vercel/project.json": "Vercel", ".vercel/repo.json": "Vercel", ".netlify/state.json": "Netlify"}

// A blueprint describes hosted services: Render's, or DigitalOcean's.
type blueprint struct {
	Services []struct {
		Name, Branch, AutoDeployTrigger string
		AutoDeploy                      *bool `yaml:"autoDeploy"`
		GitHub                          struct {
			Branch       string
			DeployOnPush bool `yaml:"deploy_on_push"`
		}
	}
}

var (
	blueprintFormat = view.Decoded[blueprint](yaml.Unmarshal)
	vercelFormat    = view.Decoded[struct {
		Git struct {
			Enabled any `yaml:"deploymentEnabled"`
		}
	}](yaml.Unmarshal)
)

func hostedDeployments(v view.View, p Push) (spots []target.Target) {
	if p.isTag() {
		return nil
	}
	vercel, _ := vercelFormat.Load(v, "vercel.json")
	byBranch, _ := vercel.Git.Enabled.(map[string]any)
	switchedOff := vercel.Git.Enabled == false || byBranch[p.Name] == false
	for _, file := range slices.Sorted(maps.Keys(links)) {
		if host := links[file]; p.Name == p.defaultBranch && v.IsFile(file) && (host != "Vercel" || !switchedOff) {
			spots = append(spots, stage("production", host+" deploys the default branch, and "+file+" links to it"))
		}
	}
	for _, file := range []string{"render.yaml", filepath.Join(".do", "app.yaml")} {
		described, _ := blueprintFormat.Load(v, file)
		for _, service := range described.Services {
			follows := service.GitHub.DeployOnPush && service.GitHub.Branch == p.Name ||
				service.Branch == p.Name && service.AutoDeployTrigger != "off" && (service.AutoDeploy == nil || *service.AutoDeploy)
			if follows && p.Name == p.defaultBranch && target.TierOfName(service.Name) != target.NonProduction {
				spots = append(spots, stage("production", "the service "+service.Name+" in "+file+" follows the branch"))
			}
		}
	}
	return spots
}

// A job is one that a push starts.
type job struct {
	// names are those of the job and its file, environment is the one that it declares, and steps are what it runs.
	names, environment, steps, source string
}

// deployment returns where a job deploys. One that ships and does not say where is production's,
// if what starts it is a tag or the default branch.
func (j job) deployment(p Push) (target.Target, bool) {
	names, steps := target.Words(j.names+" "+j.environment), target.Words(j.steps)
	has := func(words []string, wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	ships := has(steps, "deploy") || has(steps, "publish") && has(steps, "npm", "pnpm", "yarn", "pypi", "cargo", "poetry", "uv", "hex") ||
		has(steps, "twine") || has(names, "deploy", "deployment")
	switch tier := target.TierOfName(j.names + " " + j.steps); {
	case has(names, "docs", "doc", "documentation", "pages", "storybook", "chromatic", "coverage"), has(steps, "pages", "mkdocs", "testpypi"):
	case target.TierOfName(j.environment) != target.Unknown:
		return stage(j.environment, j.source), true
	case !ships && j.environment != "":
		return stage(j.environment, j.source), view.Known(j.environment)
	case !ships, tier == target.NonProduction, target.TierOfName(j.names) == target.NonProduction:
	case target.TierOfName(j.names) == target.Production, p.isTag(), p.Name == p.defaultBranch:
		return stage("production", j.source+" ships it"), true
	}
	return target.Target{}, false
}

// shippingLines keeps of a script the lines that may deploy or publish, so that their words can be weighed alone.
func shippingLines(script string) string {
	var kept strings.Builder
	for line := range strings.Lines(script) {
		line = strings.TrimSpace(line)
		ships := strings.Contains(line, "deploy") || strings.Contains(line, "publish") || strings.Contains(line, "twine upload")
		onlyPrepares := strings.Contains(line, "dry-run") || strings.Contains(line, "migrate deploy") || strings.Contains(line, "--deploy") ||
			strings.Contains(line, "deploy/") || strings.Contains(line, "publish-") && !strings.Contains(line, "pypi")
		if ships && !onlyPrepares && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "echo") {
			kept.WriteString(line + "\n")
		}
	}
	return kept.String()
}

// A list is one string or several, or the keys of a mapping.
type list []string

func (l *list) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = list{node.Value}
	}
	for i, item := range node.Content {
		if node.Kind == yaml.SequenceNode || i%2 == 0 {
			*l = append(*l, item.Value)
		}
	}
	return nil
}

// A named is a name, alone or under the key name.
type named string

func (n *named) UnmarshalYAML(node *yaml.Node) error {
	long := struct{ Name string }{node.Value}
	_ = node.Decode(&long) // the short form is the name itself
	*n = named(long.Name)
	return nil
}
