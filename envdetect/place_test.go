package envdetect_test

import (
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
	"prodgate/envdetect"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

func TestEvidenceIsWeighedStrongestFirst(t *testing.T) {
	machine := testbed.New(t)
	v := view.New(view.NewCache(), machine.Project, machine.Environ)
	scene := envdetect.Scene{View: v, Map: envmap.Load(v, machine.Project)}
	host := func(name string) target.Target { return target.Of(target.Host, name, "") }
	main, trial, stranger, local := host("a.main.corp.example"), host("a.trial.corp.example"), host("a.elsewhere.example"), target.Target{Local: "here"}
	doubted := trial
	doubted.Doubt = "no answer"
	for want, cases := range map[target.Tier]map[string]target.Target{
		target.Production: {
			"mapped evidence disagrees":      trial.With(target.Database, "store_main", ""),
			"the map beats local":            local.With(target.Database, "store_main", ""),
			"through production":             stranger.Through(main),
			"an address in a network":        host("10.50.9.9"),
			"a name":                         host("db-prod.elsewhere.example"),
			"a scope's name":                 stranger.With(target.KubeNamespace, "live", ""),
			"a stage, whatever the account":  trial.With(target.Stage, "prod", ""),
			"any of several":                 target.All(trial, stranger, main),
			"a suspect":                      trial.Perhaps(stranger, main),
			"a fallback":                     stranger.Otherwise(target.Target{}).Otherwise(main),
			"a bucket's prefix":              target.Of(target.TerraformBackend, "s3://corp-main-state/net", ""),
			"a known part of an unknown one": host(view.Unknown + ".main.corp.example"),
		},
		target.NonProduction: {
			"the map knows the far end": trial.Through(main),
			"the map beats a name":      trial.With(target.Database, "prod", ""),
			"local beats a name":        local.With(target.Database, "prod", ""),
			"pre-prod":                  host("db.pre-prod.elsewhere.example"),
			"an unknown suspect":        trial.Perhaps(stranger),
			"a fallback not needed":     trial.Otherwise(main),
			"a stage as the fallback":   stranger.With(target.Stage, "uat", "").Otherwise(target.Target{}),
			"a stage alone":             target.Of(target.Stage, "qa", ""),
			"a resource's name is weak": host("qa.elsewhere.example").With(target.Resource, "prod-copy", ""),
		},
		target.Unknown: {
			"nothing":                     {},
			"a scope clears no server":    stranger.With(target.Database, "store_trial", ""),
			"a stage clears no server":    stranger.With(target.Stage, "qa", ""),
			"a route clears no server":    stranger.Through(trial),
			"words of both kinds":         host("prod-test.elsewhere.example"),
			"part of a word":              host("products.elsewhere.example"),
			"a public suffix":             host("store.pages.dev"),
			"a suspect clears nothing":    stranger.Perhaps(trial),
			"a fallback lifts no doubt":   doubted.Otherwise(trial),
			"a fallback for one of two":   target.All(stranger.Otherwise(trial), stranger),
			"a doubt":                     doubted,
			"a production values file":    trial.With(target.ValuesFile, "prod.yaml", ""),
			"an unknown part of the name": host("qa" + view.Unknown),
		},
	} {
		for name, spot := range cases {
			if got := scene.Place(spot); got.Tier != want || len(got.Evidence) == 0 {
				t.Errorf("%s: got %v because %v, want %v", name, got.Tier, got.Evidence, want)
			}
		}
	}
}

func TestTheStrictestEnvironmentHolds(t *testing.T) {
	v := view.New(view.NewCache(), "/repo", []string{"HOME=/home/me"})
	v = v.WithFile(envmap.UserPath(v), "environments: {shared: {hosts: pg.example, write: deny}, own: {databases: mine}}")
	v = v.WithFile(envmap.FileName, "environments: {lax: {hosts: lax.example, databases: scratch, kube_contexts: blue}}")
	scene := envdetect.Scene{View: v, Map: envmap.Load(v, v.Dir())}
	server := target.Of(target.Host, "pg.example", "")
	for name, c := range map[string]struct {
		spot target.Target
		want string
	}{
		"another file's scope":    {server.With(target.Database, "scratch", ""), "shared"},
		"another file's identity": {target.Of(target.KubeContext, "blue", "").With(target.Host, "pg.example", ""), "shared"},
		"the second of two spots": {target.All(target.Of(target.Host, "lax.example", ""), server), "shared"},
		"the same file's scope":   {server.With(target.Database, "mine", ""), "own"},
	} {
		if got := scene.Place(c.spot).Environment; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnAddressIsPlacedByItsHostAlone(t *testing.T) {
	scene := envdetect.Scene{View: view.New(view.NewCache(), t.TempDir(), nil), Map: &envmap.Map{}}
	for address, want := range map[string]target.Tier{
		"https://me:p^w@prod.example/50%":      target.Production,
		"https://prod.example:" + view.Unknown: target.Production,
		"https://prod.example" + view.Unknown:  target.Production,
		"prod.example/?next=https://a.example": target.Production,
		"https://qa.example" + view.Unknown:    target.Unknown,
		"https://a.example/prod@qa.example":    target.Unknown,
	} {
		if got := scene.Place(scene.URL(envdetect.Setting{Value: address})).Tier; got != want {
			t.Errorf("%s is %v, want %v", address, got, want)
		}
	}
}

func TestOneAccountHoldsSeveralEnvironments(t *testing.T) {
	m := testbed.New(t)
	m.Write(".prodgate.yaml", `environments:
  production: {production: true, resource_prefixes: [shop-a-]}
  rehearsal: {resource_prefixes: [shop-b-, p042t01], terraform_workspaces: [green, default], kube_contexts: [staging]}
`)
	m.Write("main.tf", `provider "aws" {}`)
	m.Expect(effect.Allow, "aws dynamodb delete-table --table-name shop-b-carts", "cdk destroy shop-b-web p042t01-db", "TF_WORKSPACE=green terraform destroy")
	m.Expect(effect.Ask,
		"cdk destroy shop-b-web shared", "cdk destroy --all", `cdk destroy "shop-b-$(pick)"`, "terraform destroy", "TF_WORKSPACE=dev terraform destroy",
		"kubectl --context stranger delete ns shop-b-web", `AWS_PROFILE="$(pick)" cdk destroy shop-b-web`,
	)
	m.Expect(effect.Deny, "cdk destroy shop-b-web shop-a-db")
}

func TestADatabasesOtherEndpointsFollowIt(t *testing.T) {
	const rds = "k3.eu-west-1.rds.amazonaws.com"
	v := view.New(view.NewCache(), "/repo", []string{"HOME=/home/me"}).WithFile(envmap.FileName, `environments:
  production: {production: true, hosts: [books.cluster-`+rds+`, ep-calm-1.eu.aws.neon.tech, master.carts.k3.euw1.cache.amazonaws.com]}
  rehearsal: {hosts: [copy.cluster-ro-`+rds+`]}
`)
	scene := envdetect.Scene{View: v, Map: envmap.Load(v, v.Dir())}
	for host, want := range map[string]string{
		"books.cluster-ro-" + rds:                   "production",
		"books-instance-2." + rds:                   "production",
		"ep-calm-1-pooler.eu.aws.neon.tech":         "production",
		"replica.carts.k3.euw1.cache.amazonaws.com": "production",
		"copy.cluster-" + rds:                       "rehearsal",
		"copy-1." + rds:                             "",
		"books-qa-1." + rds:                         "",
		"books-old.cluster-" + rds:                  "",
		"books.cluster-other" + rds:                 "",
	} {
		if got := scene.Place(target.Of(target.Host, host, "")).Environment; got != want {
			t.Errorf("%s is in %q, want %q", host, got, want)
		}
	}
}
