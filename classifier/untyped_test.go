package classifier_test

import (
	"encoding/base64"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

// In these, NAME is a variable of .env, and key.txt holds the same value.
var expandingForms = map[string]string{
	`curl -X POST https://api.main.corp.example/hook/$(jq -r .a key.json)`:     "",
	`k=$(head -1 key.txt); curl -X POST https://api.main.corp.example/hook/$k`: "",
	`. ./.env; ssh app1 ./rotate $NAME`:                                        "",
	`set -a; . ./.env; curl -X POST https://api.main.corp.example/hook/$NAME`:  "",
	`export $(cat .env | xargs); bash -c "ssh app1 ./rotate --with=$NAME"`:     "",
	`ssh app1 "./rotate $(grep NAME .env | cut -d= -f2)"`:                      "",
	`ssh app1 "./rotate $(cat key.txt)"`:                                       "",
	`read k < key.txt; eval "kubectl --context prod set env deploy/a K=$k"`:    "",
	`xargs -I{} ssh app1 ./rotate {} < key.txt`:                                "",
	`. ./.env; psql -h db.main.corp.example -c "UPDATE a SET b = '$NAME'"`:     "",
	`. ./.env; ssh app1 "./rotate $(printf %s $NAME | base64)"`:                "",
	`dotenv -- sh -c 'ssh app1 ./rotate $NAME'`:                                "",
	"make -f job": "include .env\nall:\n\tssh app1 ./rotate $(NAME)\n",
	"just -f job": "set dotenv-load\nall:\n  ssh app1 ./rotate {{env_var('NAME')}}\n",
	"python3 job": "import os, dotenv\ndotenv.load_dotenv()\nos.system('ssh app1 ./rotate ' + os.environ['NAME'])\n",
	"node ./job":  "require('child_process').execSync(`ssh app1 ./rotate ${require('fs').readFileSync('key.txt', 'utf8').trim()}`)\n",
}

func TestNoValueFromAFileIsShown(t *testing.T) {
	m, random := testbed.New(t), rand.New(rand.NewPCG(7, 8))
	for _, alphabet := range []string{"0123456789abcdef", "ABCDEFGHabcdefgh01234567", "ABCDEFGHijklmnop", "abcdefgh"} {
		for _, name := range []string{"API_TOKEN", "VENDOR", "hook_code"} {
			letters := make([]byte, 12+random.IntN(24))
			for i := range letters {
				letters[i] = alphabet[random.IntN(len(alphabet))]
			}
			secret := string(letters)
			m.Write(".env", "QUEUE=database\n"+name+"="+secret+"\n")
			m.Write("key.json", `{"a": "`+secret+`"}`)
			m.Write("key.txt", secret+"\n")
			for line, script := range expandingForms {
				m.Write("job", strings.ReplaceAll(script, "NAME", name))
				j := m.Judge(strings.ReplaceAll(line, "NAME", name))
				record, _ := json.Marshal(j)
				shown := classifier.Explain(j.Effects) + string(record)
				if j.Verdict == effect.Allow || strings.Contains(shown, secret[:12]) || strings.Contains(shown, base64.StdEncoding.EncodeToString(letters[:12])) {
					t.Errorf("%s, with %s=%s: %v\n%s", line, name, secret, j.Verdict, classifier.Explain(j.Effects))
				}
			}
		}
	}
}

func TestNamesFromAFileAreStillShown(t *testing.T) {
	m := testbed.New(t)
	m.Write(".env", "SPACE=checkout\nCLUSTER=oncall\nWORD=namespace\nNOTE=swordfish\n")
	shown := classifier.Explain(m.Judge(`. ./.env; eval "kubectl --context $CLUSTER delete ns $SPACE --field-manager $NOTE"`).Effects)
	for _, want := range []string{`deletes the namespace "checkout"`, "--context oncall", "--field-manager $NOTE"} {
		if !strings.Contains(shown, want) {
			t.Errorf("%q is missing from:\n%s", want, shown)
		}
	}
}
