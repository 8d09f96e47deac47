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
	"prodgate/envdetect/wordset"
)

// A Push is new commits on a branch, or a new tag.
type Push struct {
	// Kind is target.GitBranch or target.GitTag.
	Kind target.Kind
	Name string
	// Release says that a release is published with the tag, and Merge that a pull request is merged into the branch.
	Release, Merge bool

	defaultBranch string
	// precedesRelease says that the branch is for development, and that main or master is deployed too.
	precedesRelease bool
}

const trunks wordset.Set = "main master"

// among returns p as a job sees it that runs for the listed branches.
func (p Push) among(branches list) Push {
	p.precedesRelease = p.precedesRelease || trunks.HasAny(branches...) && p.isForDevelopment()
	return p
}

func (p Push) isForDevelopment() bool {
	return p.Name == p.defaultBranch && (p.Name == "develop" || target.TierOfName(p.Name) == target.NonProduction)
}

// isReleased reports whether what a job ships from the branch or tag is, as a rule, what users get.
func (p Push) isReleased() bool {
	return p.isTag() || trunks.Has(p.Name) || p.Name == p.defaultBranch && !p.precedesRelease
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
	spots := deployments(v, p)
	isOtherRelease := func(t target.Target) bool {
		isShared := slices.ContainsFunc(spots, func(own target.Target) bool { return slices.Equal(own.Clues, t.Clues) })
		return !isShared && s.Place(t).Tier == target.Production
	}
	for trunk := range strings.FieldsSeq(string(trunks)) {
		release := Push{Kind: target.GitBranch, Name: trunk, defaultBranch: p.defaultBranch}
		if spots != nil && p.isForDevelopment() && slices.ContainsFunc(deployments(v, release), isOtherRelease) {
			p.precedesRelease = true
			return target.All(deployments(v, p)...)
		}
	}
	return target.All(spots...)
}

func deployments(v view.View, p Push) []target.Target {
	return slices.Concat(
		gitHubDeployments(v, p), gitLabDeployments(v, p), circleDeployments(v, p), bitbucketDeployments(v, p), hostedDeployments(v, p),
	)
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

func (j job) ships() bool {
	names, steps := target.Words(j.names+" "+j.environment), target.Words(j.steps)
	publishes := slices.Contains(steps, "publish") && wordset.Set("npm pnpm yarn pypi cargo poetry uv hex").HasAny(steps...)
	return publishes || wordset.Set("deploy twine").HasAny(steps...) || wordset.Set("deploy deployment").HasAny(names...)
}

// namesStage reports whether a job's input is, by its name, the environment.
func namesStage(input string) bool {
	return strings.Contains(input, "env") || strings.Contains(input, "stage")
}

// deployment returns where a job deploys, if it does. One that ships and does not say where is production's,
// if what starts it is released.
func (j job) deployment(p Push) []target.Target {
	names, steps, ships := target.Words(j.names+" "+j.environment), target.Words(j.steps), j.ships()
	switch {
	case !ships && j.environment == "":
	case wordset.Set("docs doc documentation pages storybook chromatic coverage").HasAny(names...):
	case wordset.Set("pages mkdocs testpypi").HasAny(steps...):
	case target.TierOfName(j.environment) != target.Unknown, !ships && view.Known(j.environment):
		return []target.Target{stage(j.environment, j.source)}
	case !ships, target.TierOfName(j.names+" "+j.steps) == target.NonProduction, target.TierOfName(j.names) == target.NonProduction:
	case target.TierOfName(j.names) == target.Production, p.isReleased():
		return []target.Target{stage("production", j.source+" ships it")}
	}
	return nil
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

// A list is one string or several, or the keys of a mapping. Lists and aliases inside it are spread out, as in GitLab's scripts.
type list []string

func (l *list) UnmarshalYAML(node *yaml.Node) error {
	l.add(node, new(int))
	return nil
}

// add counts the nodes that it sees, as aliases can repeat them without end.
func (l *list) add(node *yaml.Node, seen *int) {
	const most = 10_000
	switch *seen++; {
	case *seen > most:
	case node.Kind == yaml.AliasNode:
		l.add(node.Alias, seen)
	case node.Kind == yaml.ScalarNode:
		*l = append(*l, node.Value)
	default:
		for i, item := range node.Content {
			if node.Kind == yaml.SequenceNode || i%2 == 0 {
				l.add(item, seen)
			}
		}
	}
}

// A named is a name, alone or under the key name.
type named string

func (n *named) UnmarshalYAML(node *yaml.Node) error {
	long := struct{ Name string }{node.Value}
	_ = node.Decode(&long) // the short form is the name itself
	*n = named(long.Name)
	return nil
}
