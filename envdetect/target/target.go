// Package target holds the words for where a command lands: a Target is what
// is known about the spot, and a Place is the environment that it belongs to.
package target

import "slices"

// A Kind says what a clue is. Its text is the map key that lists such values.
type Kind string

// Identities: each names a server, an account or a deployment, so it can both
// mark production and clear a target.
const (
	AWSAccount        Kind = "aws_accounts"
	AWSProfile        Kind = "aws_profiles"
	GCPProject        Kind = "gcp_projects"
	AzureSubscription Kind = "azure_subscriptions"
	KubeContext       Kind = "kube_contexts"
	Host              Kind = "hosts" // a name or an address; addresses also match networks
	TerraformBackend  Kind = "terraform_backends"
	GitBranch         Kind = "git_branches"
	GitTag            Kind = "git_tags"
	Workflow          Kind = "workflows"
	App               Kind = "apps"
	// Alias is another name for an identity, such as an SSH alias. No map key
	// lists it: only its words count.
	Alias Kind = "alias"
)

// Scopes: each names a part of a server, so it can mark production but never
// clears a server that is unknown.
const (
	KubeNamespace Kind = "kube_namespaces"
	Database      Kind = "databases"
	Volume        Kind = "volumes"
)

// Labels: words chosen to say which environment is meant. A production label
// marks production whatever the credentials are, and a non-production label
// clears only a target that has no identity. A mapped workspace also clears an account.
const (
	TerraformWorkspace Kind = "terraform_workspaces"
	// Stage is a value such as --stage prod or RAILS_ENV=production. It matches
	// the map's environments by name.
	Stage Kind = "stage"
)

const (
	// Resource is the name of a thing acted on. It matches resource prefixes and
	// protected names; its words count only when nothing else says anything.
	// Non-production prefixes clear an account, if every resource has one.
	Resource Kind = "resource_prefixes"
	// ValuesFile is a values or variables file. With a production name it makes
	// a non-production target unknown.
	ValuesFile Kind = "values_file"
	// Network is a map key only: Host clues that are addresses match it.
	Network Kind = "networks"
)

// A Clue is one fact about a target.
type Clue struct {
	Kind  Kind
	Value string
	// Source says how the value is known, in a few words that read well in
	// brackets: `--context blue`, `profile "ops" in ~/.aws/config`.
	Source string
}

// A Target is one spot that a command reaches. The zero Target is unknown.
type Target struct {
	// Label is the short form that status shows: "ops → 111111111111".
	Label string
	// Clues all describe this one spot. Put the best identity first: an unknown
	// target's hint offers to map it.
	Clues []Clue
	// Local, if set, says why the spot is on this machine.
	Local string
	// Doubt, if set, says why the spot could not be worked out. Such a target
	// can still be production, but nothing clears it.
	Doubt string
	// Via lists the hosts through which the spot is reached.
	Via []Target
	// Also lists further spots that the command reaches; the strictest decides.
	Also []Target
	// Suspects lists spots that the command may reach. One counts only if it is production.
	Suspects []Target
	// Fallbacks stand in for the identity of a spot that is unknown. The first that is placed decides.
	Fallbacks []Target
	// Destroyed says that the command destroys a whole state, which a word in a thing's name does not clear.
	Destroyed bool
}

// Of returns the target that one clue describes.
func Of(kind Kind, value, source string) Target {
	return Target{Label: value}.With(kind, value, source)
}

// With returns t with one more clue. An empty value adds nothing.
func (t Target) With(kind Kind, value, source string) Target {
	return t.WithEach(kind, []string{value}, source)
}

// WithEach is With for each of values.
func (t Target) WithEach(kind Kind, values []string, source string) Target {
	t.Clues = slices.Clip(t.Clues)
	for _, value := range values {
		if value != "" {
			t.Clues = append(t.Clues, Clue{kind, value, source})
		}
	}
	return t
}

// Through returns t as reached through hop.
func (t Target) Through(hop Target) Target {
	t.Via = append(slices.Clip(t.Via), hop)
	return t
}

// Perhaps returns t with more Suspects.
func (t Target) Perhaps(suspects ...Target) Target {
	t.Suspects = append(slices.Clip(t.Suspects), suspects...)
	return t
}

// Otherwise returns t with one more of its Fallbacks. The zero Target leaves the labels to decide alone.
func (t Target) Otherwise(fallback Target) Target {
	t.Fallbacks = append(slices.Clip(t.Fallbacks), fallback)
	return t
}

// All returns the target of a command that reaches every one of targets.
func All(targets ...Target) Target {
	if len(targets) == 0 {
		return Target{}
	}
	first := targets[0]
	first.Also = append(slices.Clip(first.Also), targets[1:]...)
	return first
}
