package reach

import (
	"slices"
	"strings"
	"sync"

	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/azure"
	"prodgate/envdetect/gcp"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
	"prodgate/envdetect/wordset"
)

// An Identity is the account or the cluster that a client among the project's dependencies would use.
type Identity struct {
	// Of names the provider: "AWS", "Kubernetes".
	Of string
	// Ambient repeats Of for the one that the shell already had: neither the line nor a .env file chooses it.
	Ambient string
	Locate  func() target.Target
}

var providers = []struct {
	name    string
	client  trait
	chooses []string
	locate  func(envdetect.Scene) target.Target
}{
	{"AWS", awsClient, []string{"AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_ACCESS_KEY_ID", "AWS_ROLE_ARN"},
		func(s envdetect.Scene) target.Target { return aws.Target(s, aws.Query{}) }},
	{"Kubernetes", kubeClient, []string{"KUBECONFIG"},
		func(s envdetect.Scene) target.Target { return kube.Target(s, kube.Settings{}) }},
	{"Google Cloud", googleClient, []string{"GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT", "FIREBASE_PROJECT_ID"},
		func(s envdetect.Scene) target.Target { return gcp.Ambient(s, s.Env("FIREBASE_PROJECT_ID")) }},
	{"Azure", azureClient, []string{"AZURE_SUBSCRIPTION_ID"},
		func(s envdetect.Scene) target.Target { return azure.Ambient(s, s.Env("AZURE_SUBSCRIPTION_ID")) }},
}

// clients returns the providers that the project has a client for, and does not mock.
func (r *reading) clients() trait {
	clients := r.traits & (awsClient | kubeClient | googleClient | azureClient)
	if clients != 0 && r.thorough && r.usesStandIn() {
		return 0
	}
	return clients
}

func (p pass) identities(scene envdetect.Scene) (identities []Identity) {
	shell := scene.View.Original()
	if p.clients != 0 {
		scene = scene.In(p.load(scene.View))
	}
	for _, provider := range providers {
		if p.clients&provider.client == 0 {
			continue
		}
		identity := Identity{Of: provider.name, Locate: sync.OnceValue(func() target.Target { return provider.locate(scene) })}
		if !slices.ContainsFunc(provider.chooses, func(name string) bool { return shell.Getenv(name) != scene.View.Getenv(name) }) {
			identity.Ambient = provider.name
		}
		identities = append(identities, identity)
	}
	return append(identities, p.named...)
}

func identityAt(of string, t target.Target) Identity {
	return Identity{Of: of, Locate: func() target.Target { return t }}
}

// usesStandIn reports code that plainly talks to a mock or an emulator.
func (r *reading) usesStandIn() bool {
	if r.loaded.Getenv("FIRESTORE_EMULATOR_HOST")+r.loaded.Getenv("PUBSUB_EMULATOR_HOST") != "" {
		return true
	}
	return r.run.Tests && (r.traits&mocksCloud != 0 ||
		r.mentions("/envtest\"", "/fake\"", "stub_responses", "botocore.stub",
			"mock_aws", "localstack", `mock("@aws-sdk`, "mock('@aws-sdk") == present)
}

// mappedResources returns the buckets and the projects that variables name, if the map lists them.
func (r *reading) mappedResources(scene envdetect.Scene) (resources []Identity) {
	for _, s := range r.variables {
		kind := target.Resource
		if s.last != "bucket" {
			kind = target.GCPProject
		}
		if s.last != "bucket" && !slices.Contains(s.words, "project") || !r.stages.admit(s.guards) {
			continue
		}
		_, isMapped := scene.Map.Match(target.Clue{Kind: kind, Value: s.value})
		if isMapped && (!r.thorough || r.mayMention(strings.ToLower(s.key)) && !r.usesStandIn()) {
			resources = append(resources, identityAt("cloud", target.Of(kind, s.value, s.source)))
		}
	}
	return resources
}

// isLiveKey reports the secret key of a payment service's live mode. A publishable key moves no money.
func isLiveKey(value string) bool {
	owner, secret, ok := strings.Cut(value, "_live_")
	isPlaceholder := secret == "" || containsAny(secret, "xxx XXX your YOUR ... <")
	return ok && wordset.Set("sk rk rzp pdl").Has(owner) && !isPlaceholder
}

// liveKeys returns the first live payment key that the code may use.
func (r *reading) liveKeys(all []setting) []Identity {
	for _, s := range all {
		if !isLiveKey(s.value) || r.thorough && (s.isVariable && !r.readsKey(&s) || r.run.Tests && r.traits&mocksCloud != 0) {
			continue
		}
		return []Identity{identityAt("payment", target.Of(target.Stage, "live", "the key "+s.source))}
	}
	return nil
}

// readsKey takes STRIPE_LIVE_KEY for active in any stage, unless a STRIPE_TEST_KEY shows that the code chooses between them.
func (r *reading) readsKey(s *setting) bool {
	found := r.mentions(strings.ToLower(s.key))
	if r.stages.admit(s.guards) {
		return found == present || r.has(paymentClient)
	}
	twin := strings.NewReplacer("LIVE", "TEST", "PRODUCTION", "TEST", "PROD", "TEST").Replace(s.key)
	return r.loaded.Getenv(twin) == "" && (found == present || found == unsure && r.has(paymentClient))
}
