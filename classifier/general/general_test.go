package general_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
	"prodgate/classifier/tools"
)

func TestTheLineSaysWhereAndTheVerbSaysWhat(t *testing.T) {
	m := testbed.New(t)
	m.Expect(effect.Allow,
		"tidectl --env prod queue list", "tidectl logs -a carts-prod", "tidectl --stage production backup list", "tidectl prod deploy-diff",
		"tidectl --env prod get restart-policy", "tidectl --env prod --list", "tidectl --env prod nodes", "tidectl --env prod help purge",
		"tidectl restart carts", "tidectl purge --env staging", "tidectl deploy --host localhost:8080", "tidectl deploy --to trial1",
		"tidectl destroy --env prod --dry-run", "tidectl build --env production", "tidectl frobnicate carts-prod",
		"tidectl note add --title prod 'restart prod at noon'", "tidectl copy --from production --to staging", "tidectl fix store/production.py",
		"tidectl restart --env staging --image carts:prod-7", "tidectl release create", "NODE_ENV=production tidectl start",
		"tidectl restore --repo s3://corp-main-backups --target /tmp/out", "tide-status --host app1",
	)
	m.Expect(effect.Ask,
		"tidectl --env prod queue pause", "tidectl restart carts-prod", "tidectl ps:restart --app store-main", "tidectl apply -f envs/production.yaml",
		"tidectl --env prod list delete 3", "tidectl --env prod list --prune-old", "tidectl --env prod shred-all logs", "tidectl --env prod frobnicate logs",
		"tidectl --env prod frobnicate --output list", "tidectl --env prod $(cat verb) status", "tidectl destroy --env prod --dry-run=false",
		"tidectl frobnicate --env production", "tidectl production frobnicate", "tidectl frobnicate ops@app1", "tidectl frobnicate store_main",
		"tidectl state frobnicate --env prod", "kubectx oncall; tidectl restart",
		"tidectl wipe --prod", "REGION=eu-prod tidectl restart", "tidectl copy --from staging --to production", "tide-purge carts-prod",
		"dotenv -e .env.main -- tidectl purge", "tidectl deploy", "tidectl app rollback 7", "tidectl --context oncall destroy all",
	)
}

func TestConventionsThatOnlyLook(t *testing.T) {
	m := testbed.New(t)
	m.Expect(effect.Allow,
		"tidectl --env prod describe job purge", "tidectl --env prod restart --mode dry-run", "tide_isready --host app1",
		"tidecopy -r app1:/var/log .", "ssh app1 tide_q -held", "ssh app1 tidectl config 41", "tidessh app1 'tail /var/log/tide'",
		"echo 'SELECT 1' | tidectl connect store_main", "tidectl frobnicate tide@production",
	)
	m.Expect(effect.Ask,
		"tidectl --env prod describe job --purge", "tidectl --env prod restart --title dry-run", "tide_isready --host app1 --repair",
		"tidecopy . app1:/srv/", "tidecopy frobnicate app1:/var/log .", "tide-move app1:/var/log .", "ssh app1 tidectl config workers 41",
		"tidessh app1 'systemctl stop tide'", "tidectl connect store_main", "tidectl frobnicate root@web-prod-1",
		"tide-purge carts-prod --progress", "tidectl --env prod mark-ready", "tidectl -e 'USE store_main; DELETE FROM carts'",
	)
}

func TestOnAnotherMachine(t *testing.T) {
	m := testbed.New(t)
	m.Expect(effect.Allow, "ssh app1 tidectl osd tree", "ssh app1 /usr/local/bin/tidectl -c /etc/tide.yml list", "ssh trial1 tidectl deploy")
	m.Expect(effect.Ask, "ssh app1 nano logs",
		"ssh app1 tidectl build", "ssh app1 tidectl", "ssh app1 ./tidectl status", "ssh app1 /srv/tide/ctl status")
}

func TestSQLInAnArgument(t *testing.T) {
	m := testbed.New(t)
	m.Write("wipe.sql", "TRUNCATE carts;")
	m.Expect(effect.Allow, "tidectl --host app1 exec 'select count(*) from carts'", "tidectl query 'DROP TABLE carts'")
	m.Expect(effect.Ask,
		"tidectl --host app1 query 'select 1; drop table carts'", "tidectl --host app1 query wipe.sql", `tidectl --host app1 query "$(gen)"`,
		"echo 'DELETE FROM carts' | tidectl --host app1 show",
	)
}

func TestAReadingWordSaysNothingOfTheProjectsOwnPrograms(t *testing.T) {
	m := testbed.New(t)
	m.Expect(effect.Allow, "AWS_PROFILE=prod ./bin/quern --dry-run", "./bin/quern build --env production")
	m.Expect(effect.Ask, "AWS_PROFILE=prod ./bin/quern list", "AWS_PROFILE=prod ./bin/quern build", "./bin/quern status --env production")
}

func TestAVariableThatTheShellHadCountsIfNamedAfterTheProgram(t *testing.T) {
	m := testbed.New(t)
	m.Setenv("TIDE_ADDR", "https://tide.main.corp.example")
	m.Expect(effect.Allow, "tidectl queue list", "moonctl queue purge")
	m.Expect(effect.Ask, "tidectl queue purge", "tide frobnicate")
}

func TestAnSSHBlockForEveryHostMakesNoAliasOfEveryWord(t *testing.T) {
	m := testbed.New(t)
	m.Write("~/.ssh/config", "Host edge1\n HostName 10.50.0.7\nHost *\n ProxyJump gateway.main.corp.example\n")
	m.Expect(effect.Allow, "tidectl restart worker-1")
	m.Expect(effect.Ask, "tidectl restart edge1")
}

func TestWrappers(t *testing.T) {
	m := testbed.New(t)
	m.Expect(effect.Allow,
		"become admin -- kubectl --context prod get pods", "become aws prod-admin aws s3 ls", "become staging-admin -- aws s3 rb s3://carts",
		"become prod-admin -- git status", "tidectl plugin install terraform apply", "retry -- kubectl delete ns store",
		"tidectl ssh web-prod-1 -- uptime", "tidectl exec web-prod-1 cat /etc/hosts", "incus exec box -- rm -rf /var/lib",
		"tidectl exec prod -c 'kubectl get pods'",
	)
	m.Expect(effect.Ask,
		"become admin -- kubectl delete ns store", "become admin aws s3 rb s3://carts", "tidectl exec prod-admin -- ./quern",
		"tidectl exec web-prod-1 systemctl stop store",
		"tidectl ssh box -- reboot", "tidectl on web-prod-1 -- systemctl restart store", "tidectl ssh web-prod-1 'apt-get -y upgrade'",
	)
	m.Expect(effect.Deny, "become admin -- kubectl --context prod delete ns store", "become aws prod-admin aws s3 rb s3://carts")
}

func TestALoginOrATunnelPointsLaterCommandsAtProduction(t *testing.T) {
	m := testbed.New(t)
	m.Expect(effect.Allow, "tidectl context switch prod; tidectl queue list", "tidectl use prod; moonctl restart", "tidectl tunnel carts-prod")
	m.Expect(effect.Allow, `eval "$(become prod-admin)"; aws s3 ls`, `eval "$(become staging-admin)"; aws s3 rb s3://carts`)
	m.Expect(effect.Ask, `eval "$(become prod-admin)"; ./quern`, "tidectl exec prod-admin -- $(cat command)")
	m.Expect(effect.Ask, "tidectl use prod; tidectl restart", "tidectl console carts-prod")
	m.Expect(effect.Deny,
		"tidectl k8s login east-prod && kubectl delete ns store", "tidectl tunnel carts-prod 7001 & psql -h localhost -p 7001 -c 'DROP TABLE carts'",
	)
}

func TestAChangeByAProvidersClientIsToAnUnknownTarget(t *testing.T) {
	m := testbed.New(t)
	m.Expect(effect.Allow, "scw instance server list", "scw config set default-zone=fr-par-1", "koyeb app delete carts-staging", "civo update")
	m.Expect(effect.Ask, "scw instance server delete 12ab", "dnscontrol push", "echo 'update delete a.example A' | nsupdate")
}

func TestAnUndeclaredOptionsValueHidesNothing(t *testing.T) {
	m := testbed.New(t)
	m.Expect(effect.Allow, "helm --novel 5m --kube-context prod list", "helm --debug --kube-context prod status uninstall")
	m.Expect(effect.Ask, "helm --kube-context prod --novel list uninstall web", "helm --kube-context prod --novel frobnicate web")
	m.Expect(effect.Deny, "helm --novel 5m --kube-context prod uninstall web", "s3cmd --novel a.pem --other fast rb s3://corp-main-assets")
}

func TestAVerbInAURLsQuery(t *testing.T) {
	m := testbed.New(t)
	m.Expect(effect.Allow, "curl 'https://search.main.corp.example/admin?action=STATUS&q=delete'")
	const solr = "curl https://search.main.corp.example/solr/"
	m.Expect(effect.Allow, solr+"admin/collections?action=LISTALIASES", solr+"admin/collections?action=CLUSTERSTATUS")
	m.Expect(effect.Ask, solr+"admin/collections?action=SPLITSHARD", solr+"carts/update?stream.body=a")
	m.Expect(effect.Ask, "curl 'https://search.main.corp.example/admin?action=DELETE&name=carts'")
}

func TestDevelopmentToolsNeverStop(t *testing.T) {
	text, err := os.ReadFile("testdata/workbench.txt")
	if err != nil {
		t.Fatal(err)
	}
	commands := strings.Split(strings.TrimSpace(string(text)), "\n")[1:]
	undeclared := slices.DeleteFunc(slices.Clone(commands), func(command string) bool { return tools.Lookup(strings.Fields(command)[0]) != nil })
	if len(undeclared) < 200 {
		t.Errorf("only %d of the tools have no declaration", len(undeclared))
	}
	m := testbed.New(t)
	m.Expect(effect.Allow, commands...)
	m.Setenv("AWS_PROFILE", "prod")
	m.Write("~/.kube/config", "current-context: prod\ncontexts: [{name: prod, context: {cluster: alpha}}]\n")
	m.Expect(effect.Allow, commands...)
}

func BenchmarkALineThatNamesNothing(b *testing.B) {
	m := testbed.New(b)
	for _, line := range []string{"true", "tidectl queue list", "tidectl frobnicate --into out src/main.c"} {
		b.Run(line, func(b *testing.B) {
			for b.Loop() {
				m.Judge(line)
			}
		})
	}
}

func TestAProgramsOwnVariableMayChooseItsServerByAddress(t *testing.T) {
	m := testbed.New(t)
	m.Setenv("TIDE_ENVIRONMENT", "director.main.corp.example")
	m.Setenv("MOON_DEPLOYMENT", "prod-east")
	m.Expect(effect.Allow, "tide queue list", "TIDE_ENVIRONMENT=director.trial.corp.example tide restart web", "moon-admin frobnicate")
	m.Expect(effect.Ask, "tide restart web", "moon-admin restart web")
}

func TestRenderersAndTheClientsOfASharedServer(t *testing.T) {
	m := testbed.New(t)
	m.Expect(effect.Allow, "STAGE=prod j2 web.yaml.j2", "bosh create-release", "bosh -e staging restart web", "bosh vms")
	m.Expect(effect.Ask, "bosh restart web", "credhub delete -n /db/password")
}

func TestAnHTTPMethodIsAVerb(t *testing.T) {
	m := testbed.New(t)
	m.Expect(effect.Allow, "tidecurl -XGET https://api.main.corp.example/a", "curl 'https://api.main.corp.example/a?deleted=true&purge=0'")
	m.Expect(effect.Ask,
		"tidecurl -XPUT https://api.main.corp.example/a", "oci raw-request --http-method POST",
		"curl 'https://api.main.corp.example/a?action=ADDREPLICA'", "curl 'https://api.main.corp.example/a?purgeAll=true'",
	)
}

func TestAMachinesFullNameIsAnIdentity(t *testing.T) {
	m := testbed.New(t)
	m.Expect(effect.Allow, "tidectl status db1.prod.tide.org", "tidectl frobnicate db1.staging.tide.org", "tidectl frobnicate app.prod.yaml")
	m.Expect(effect.Ask, "tidectl frobnicate -l db1.prod.tide.org", "./bin/quern -l db-prod1.tide.internal")
}

func TestVerbsThatAreMadeOfOthers(t *testing.T) {
	m := testbed.New(t)
	m.Expect(effect.Allow, "ssh app1 showmount -e", "ssh app1 tidectl listusers", "tidectl recall carts-prod", "ssh app1 tidectl search-index x")
	m.Expect(effect.Ask,
		"tidectl republish carts-prod", "tidectl unfreeze carts-prod", "tidectl reimport carts-prod", "tidectl setpassword carts-prod",
		"ssh app1 tidectl search-index -q -o reindex", "ssh app1 tidectl showdown",
	)
}

func TestABuildChangesTheServerThatItRunsOn(t *testing.T) {
	m := testbed.New(t)
	m.Expect(effect.Allow, "RAILS_ENV=production rails assets:precompile", "ssh trial1 rails assets:precompile", "ssh app1 rails routes")
	m.Expect(effect.Ask, "ssh app1 rails assets:precompile", "ssh app1 php bin/console cache:clear", "ssh app1 ./manage.py collectstatic")
}

func TestATaskThatWasNotReadIsJudgedByItsVerb(t *testing.T) {
	m := testbed.New(t)
	m.Write("Rakefile", "require 'tide'\nTide.install_tasks\n")
	m.Write("ops.py", "import tide\ntide.main()\n")
	m.Expect(effect.Ask,
		"rake deploy", "gradle appengineDeploy", "python ops.py destroy", "go run . deploy", "go run . restart carts-prod",
		"cargo xtask deploy", "cargo lambda deploy",
	)
	m.Expect(effect.Deny, "python -m tide with admin -- aws --profile oncall s3 rb s3://corp-main-files --force")
	m.Expect(effect.Allow,
		"rake deploy:staging", "python ops.py deploy --dry-run", "python ops.py deploy status", "python ops.py search deploy",
		"python ops.py db rollback", "pytest -k deploy", "cargo test deploy", "cargo doc deploy", "cargo lambda deploy --profile staging",
	)
}

func TestADownloadChangesTheServerThatItLandsOn(t *testing.T) {
	m := testbed.New(t)
	for _, download := range []string{
		"docker cp cart:/a /etc/a", "scp -r trial1:/a /etc/", "gh release download v1", "glab repo clone a/b", "helm pull repo/cart",
	} {
		m.Expect(effect.Ask, "ssh app1 "+download)
		m.Expect(effect.Allow, "ssh trial1 "+download)
	}
	m.Expect(effect.Allow, "ssh app1 docker cp cart:/a -")
}

func TestAScriptsFirstOperandMayChooseItsEnvironment(t *testing.T) {
	m := testbed.New(t)
	m.Write("report.py", "import tide\ntide.main()\n")
	m.Write("tools/build/site.py", "import tide\ntide.main()\n")
	m.Write("plain.py", "import sys\nprint(sys.argv[1])\n")
	m.Expect(effect.Ask, "python report.py production")
	m.Expect(effect.Allow, "python report.py staging", "python plain.py production", "python report.py production --dry-run",
		"python tools/build/site.py production")
}

func TestAnyConnectionStringCountsInAProgramsOwnVariables(t *testing.T) {
	m := testbed.New(t)
	m.Setenv("TIDE__STORE__CONN", "postgres://db.main.corp.example/store")
	m.Expect(effect.Ask, "tide jobs pause nightly")
	m.Expect(effect.Allow, "tide jobs list", "ebb jobs pause nightly", "TIDE__STORE__CONN=postgres://localhost/a tide jobs pause nightly")
}

func TestDokkusAccountRunsDokku(t *testing.T) {
	m := testbed.New(t)
	m.Expect(effect.Allow, "ssh dokku@app1 logs cart -n 20")
	m.Expect(effect.Ask, "ssh dokku@app1 ps:restart cart")
}

func TestAVerbThatADeclarationLacksIsReadAsAnyOtherProgramsIs(t *testing.T) {
	m := testbed.New(t)
	m.Expect(effect.Ask, "drush tide:deploy prod v2", "helm tide deploy --env production")
	m.Expect(effect.Allow, "drush tide:deploy staging v2", "helm tide list --env production", "poetry tide set production")
}

func TestAVariableThatIsNamedForAnEnvironmentChoosesNone(t *testing.T) {
	m := testbed.New(t)
	m.Expect(effect.Allow, "BUCKET_PROD=carts-prod BUCKET_DEV=carts-dev tidectl restart")
	m.Expect(effect.Ask, "BUCKET=carts-prod tidectl restart", "PROD_URL=postgres://db.main.corp.example/store tidectl restart")
}
