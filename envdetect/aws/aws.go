// Package aws finds the account that an AWS client would act on: from its
// configuration where that says, and otherwise from STS. It runs no
// credential_process and never logs in.
package aws

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Client is a family of programs that choose credentials alike.
type Client uint8

const (
	// CLI is the AWS CLI. See SDK for the libraries that differ from it only in their variables.
	CLI Client = iota
	// GoSDK is aws-sdk-go-v2, as in Terraform and eksctl: keys come before SSO.
	GoSDK
)

// A Query is what a command says about its own target. The zero Query is the
// CLI with the ambient credentials.
type Query struct {
	Client Client
	// Profile is one that a flag or a block names. It shuts out keys in the environment.
	Profile envdetect.Setting
	// Keys, given in a block or an argument, come before any profile.
	Keys Keys
	// Role is the ARN of a role that is assumed on top of the credentials.
	Role envdetect.Setting
	// Endpoint is a URL that replaces the configured ones.
	Endpoint envdetect.Setting
	// Service is the service id that selects AWS_ENDPOINT_URL_<SERVICE>: "S3", "Secrets Manager".
	Service string
}

// Target returns where the query's requests land.
func Target(s envdetect.Scene, q Query) target.Target {
	f := loadFiles(s.View, q.Client)
	id := f.identity(q)
	if q.Role.Value != "" {
		id = identity{account: cmp.Or(AccountOfARN(q.Role.Value), view.Unknown), source: q.Role.Source}
	}
	endpoint := q.Endpoint.Or(f.endpoint(f.profile(SelectedProfile(s.View, q.Profile).Value), q.Service))
	var far target.Target
	isAWS := true
	if endpoint.Value != "" {
		if far, isAWS = EndpointTarget(s, endpoint); far.Local != "" {
			return far
		}
	}
	if s.View.Remote() != nil && id.profile == (envdetect.Setting{Value: "default"}) && endpoint.Value == "" {
		return s.Here() // its instance role, or files that cannot be seen
	}
	t := id.target(s, isAWS || far.Doubt != "")
	if id.profile.Value != "" {
		t.Doubt = cmp.Or(t.Doubt, f.doubt)
	}
	if q.Client == CLI && id.profile.Source == "AWS_PROFILE" {
		t.Doubt = cmp.Or(t.Doubt, olderChoice(s, id.profile.Value))
	}
	if !isAWS {
		t.Label, t.Clues = cmp.Or(far.Label, t.Label), slices.Concat(far.Clues, t.Clues)
		t.Via, t.Also, t.Doubt = far.Via, far.Also, cmp.Or(far.Doubt, t.Doubt)
	}
	return t
}

// olderChoice returns a doubt if version 1 of the CLI would pass over the chosen profile for a production one.
func olderChoice(s envdetect.Scene, chosen string) string {
	other := s.Env("AWS_DEFAULT_PROFILE")
	if other.Value == "" || other.Value == chosen || s.Place(Target(s, Query{Profile: other})).Tier != target.Production {
		return ""
	}
	return "AWS_DEFAULT_PROFILE names " + other.Value + ", which is production, and version 1 of the CLI prefers it to AWS_PROFILE"
}

// target describes an identity. Keys that belong to another provider are not for STS.
func (id identity) target(s envdetect.Scene, keysAreAWS bool) target.Target {
	var t target.Target
	if id.account == "" && id.keys.ID != "" && keysAreAWS {
		a, needed := newAsker(s), accountMatters(s, id.profile.Value)
		if !needed {
			a.silent = "STS has not been asked"
		}
		account, failure := a.begin(id).wait(s)
		if id.account = account; account != "" {
			id.source += "; confirmed by STS"
		} else if needed || !view.Known(id.keys.ID) {
			t = t.With(target.AWSAccount, accountInKey(id.keys.ID), "encoded in the access key id")
			t.Doubt = "the account behind " + id.source + " is not known: " + failure
		}
	}
	t = t.With(target.AWSAccount, id.account, id.source).With(target.AWSProfile, id.profile.Value, id.profile.Source)
	t.Label = cmp.Or(id.profile.Value, id.source)
	if id.account != "" {
		t.Label += " → " + id.account
		t.Clues = append(t.Clues, peers(s, id.account)...)
	} else if len(t.Clues) == 0 && keysAreAWS {
		t.Doubt = cmp.Or(t.Doubt, "no map lists an AWS account, and nothing names the keys in "+id.source)
	}
	return t
}

// accountMatters reports whether knowing a profile's account could tell more than its name.
func accountMatters(s envdetect.Scene, profile string) bool {
	if len(s.Map.Entries(target.AWSAccount)) > 0 {
		return true
	}
	_, mapped := s.Map.Match(target.Clue{Kind: target.AWSProfile, Value: profile})
	return !mapped && len(s.Map.Entries(target.AWSProfile)) > 0
}

// Account returns the target that an account's number describes, as in an ARN.
func Account(s envdetect.Scene, account, source string) target.Target {
	t := target.Of(target.AWSAccount, account, source)
	t.Clues = append(t.Clues, peers(s, account)...)
	return t
}

// endpoint returns the configured endpoint of a service, if there is one.
func (f *files) endpoint(p profile, service string) envdetect.Setting {
	if strings.EqualFold(cmp.Or(f.view.Getenv("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS"), p.get("ignore_configured_endpoint_urls")), "true") {
		return envdetect.Setting{}
	}
	service = strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(service), " ", "_"), "-", "_")
	configured := cmp.Or(f.config.services[p.get("services")][service+".endpoint_url"], p.get("endpoint_url"))
	fromVariable := envdetect.Scene{View: f.view}.Env("AWS_ENDPOINT_URL_"+strings.ToUpper(service), "AWS_ENDPOINT_URL")
	return fromVariable.Or(envdetect.Setting{Value: configured, Source: "the profile's endpoint_url"})
}

// EndpointTarget returns what an endpoint's URL reaches, and whether that is AWS itself.
func EndpointTarget(s envdetect.Scene, endpoint envdetect.Setting) (t target.Target, isAWS bool) {
	t = s.URL(endpoint)
	isIn := func(domain string) bool { return strings.HasSuffix(t.Label, domain) }
	return t, len(t.Via) == 0 && (isIn(".amazonaws.com") || isIn(".amazonaws.com.cn") || isIn(".api.aws"))
}
