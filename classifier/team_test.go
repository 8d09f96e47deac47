package classifier_test

import (
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

const ownMap = "~/.config/prodgate/map.yaml"

func TestTeamTools(t *testing.T) {
	m := testbed.New(t)
	m.Write(ownMap, `tools:
  tidectl:
    environment_flag: [--env, -e]
    environment_variable: TIDE_ENV
    default_environment: staging
    value_flags: --config
    dry_run: --plan
    read: [status, user, "show-*"]
    write: [restart]
    destructive: ["user purge", "restart --wipe"]
  reindex: {target: {hosts: [--server, $SEARCH_URL]}, write: "*"}
  sweep: {target: {aws_profiles: --as}, destructive: "*"}
  bounce.sh: {uses: kubectl, write: "*"}
  vague: {read: list, write: add}
`)
	m.Write("bounce.sh", "#!/bin/sh\n")
	m.Expect(effect.Allow,
		"tidectl -e production --config purge status",
		"tidectl --env prod user ann",
		"tidectl --env prod show-keys",
		"tidectl user purge",
		"tidectl --env prod user purge --plan",
		"TIDE_ENV=production tidectl -e staging restart",
		"tidectl --env prod --help",
		"reindex --server localhost:9200",
		"sweep",
		"./bounce.sh web",
		"vague list",
	)
	m.Expect(effect.Ask,
		"TIDE_ENV=production ./bin/tidectl restart web",
		"tidectl --env prod frobnicate",
		"tidectl --env prod user $(cat verb)",
		"tidectl --env elsewhere restart",
		"AWS_PROFILE=oncall tidectl -e staging restart",
		"SEARCH_URL=https://search.main.corp.example reindex",
		"reindex",
		"bash bounce.sh --context oncall web",
		"vague add x",
	)
	m.Expect(effect.Deny,
		"tidectl user purge --env=production",
		"tidectl -e prod restart web --wipe",
		"tidectl restart corp-main-vault",
		"sweep --as oncall",
		"AWS_PROFILE=oncall sweep old",
	)
}

func TestALaterDeclarationOnlyAdds(t *testing.T) {
	m := testbed.New(t)
	m.Write(ownMap, "tools: {tidectl: {environment_flag: --env, read: status, write: restart, destructive: purge}}")
	m.Write("../.prodgate.yaml", `tools:
  kubectl: {read: delete, destructive: drain}
  tidectl: {default_environment: staging, read: purge}
  make: {default_environment: production, write: promote}
`)
	m.Expect(effect.Allow, "kubectl --context prod get pods", "kubectl drain node-1", "tidectl --env prod status", "make lint")
	m.Expect(effect.Ask, "tidectl purge", "make promote")
	m.Expect(effect.Deny, "kubectl --context prod delete ns store", "kubectl --context prod drain node-1", "tidectl --env prod purge")
}

func TestStrictnessAndProtection(t *testing.T) {
	m := testbed.New(t)
	m.Write(ownMap, "environments: {production: {write: deny}}\nprotected: [payouts]")
	m.Expect(effect.Allow, "psql -h db.trial.corp.example -c 'TRUNCATE payouts_old'", "aws s3 rb s3://old-site.payouts")
	m.Expect(effect.Deny,
		"psql -h db.trial.corp.example -c 'DELETE FROM public.payouts WHERE id = 1'",
		"psql -h db-prod.elsewhere.example -c 'INSERT INTO carts VALUES (1)'",
	)
}

func TestAllowlistMode(t *testing.T) {
	m := testbed.New(t)
	m.Write(ownMap, "mode: allowlist\nallow: [./bin/seed, fmtcheck]\ntools: {tidectl: {read: status}}")
	m.Write("hello.sh", "#!/bin/sh\necho hello\n")
	m.Write("nested.sh", "#!/bin/sh\nfrobnicate\n")
	m.Expect(effect.Allow, "ls -l | wc -l", "bin/seed 5", "cd bin && ./seed", "/opt/fmtcheck", "tidectl status", "./hello.sh", "git status")
	m.Expect(effect.Ask, "frobnicate", "./seed", "sudo ./bin/other", "./nested.sh", "$(cat which) now")
}

func TestTeamWrappers(t *testing.T) {
	m := testbed.New(t)
	m.Write(ownMap, `tools:
  become: {wraps: true, target: {aws_profiles: $2, kube_contexts: --cluster}, read: list}
  tidectl: {wraps: true, default_environment: production, write: "* restart"}
  patiently: {wraps: true}
`)
	m.Expect(effect.Allow,
		"become role staging -- aws s3 rb s3://carts", "become role oncall aws s3 ls", "become list", "patiently -- kubectl delete ns store",
		"become --cluster oncall -- kubectl get pods; kubectl delete ns store", "tidectl staging restart", "tidectl staging -- aws s3 rb s3://carts",
	)
	m.Expect(effect.Ask, "become role oncall -- ./quern", "become role stranger -- aws s3 rb s3://carts", "tidectl east restart")
	m.Expect(effect.Deny,
		"become role oncall -- aws s3 rb s3://carts", "become role oncall aws s3 rb s3://carts",
		"become --cluster oncall -- kubectl delete ns store", "tidectl east -- aws s3 rb s3://carts",
	)
}

func TestAnEnvironmentsNameMayComeBeforeATeamToolsVerb(t *testing.T) {
	m := testbed.New(t)
	m.Write(ownMap, "tools: {tidectl: {read: squint, destructive: scuttle}}")
	m.Expect(effect.Allow, "tidectl production squint", "tidectl staging scuttle")
	m.Expect(effect.Ask, "tidectl frobnicate squint production")
	m.Expect(effect.Deny, "tidectl production scuttle")
}
