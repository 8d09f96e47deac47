package hosting_test

import (
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

func TestTheTargetIsInTheToolsOwnFile(t *testing.T) {
	for file, test := range map[string]struct{ text, allow, deny string }{
		"~/.cf/config.json": {
			`{"Target": "https://api.elsewhere.example", "SpaceFields": {"Name": "shop-production"}}`, "cf t -s qa && cf ds orders", "cf ds orders",
		},
		"~/.flyrc": {
			"targets:\n  a: {api: 'https://ci.trial.corp.example'}\n  b: {api: 'https://ci.main.corp.example', team: main}\n",
			"fly -t a dp -p web; fly -t b builds", "fly -t b destroy-pipeline -p web",
		},
		"drush/sites/self.site.yml": {
			"blue: {host: app1}\nmine: {root: /srv}\n'*': {host: '${env-name}.trial.corp.example'}\n", "drush @green sql:drop; drush @mine cr", "drush @blue sql:drop",
		},
		"~/.doppler/.doppler.yaml": {
			"scoped:\n  /: {token: a, enclave.config: prd}\n", "doppler configs delete -c dev", "doppler run -- psql -c 'TRUNCATE carts'",
		},
	} {
		m := testbed.New(t)
		m.Write(file, test.text)
		m.Expect(effect.Allow, test.allow)
		m.Expect(effect.Deny, test.deny)
	}
}
