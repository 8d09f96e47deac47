//go:build unix

package server_test

import (
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// In each command, § is a secret. The variables DEPLOY_TOKEN and STORE_URL hold one too,
// and so do the files of planting.
var leaky = []string{
	"psql postgres://app:§@db.main.corp.example/store -c 'DROP TABLE carts'",
	"psql 'host=db.elsewhere.example password=§' -c 'DELETE FROM carts WHERE id = 1'",
	`psql "$STORE_URL" -c 'TRUNCATE carts'`,
	"PGPASSWORD=§ psql -h db.main.corp.example -c \"ALTER ROLE app PASSWORD '§'\"",
	"psql -h db.main.corp.example <<'SQL'\nCREATE ROLE a PASSWORD '§';\nSQL",
	"mysql -h db.main.corp.example -p§ -e 'DROP DATABASE store'",
	"redis-cli -h cache.main.corp.example -a § flushall",
	"kubectl --context prod --token § delete pod a",
	"kubectl --context prod create secret generic a --from-literal=url=§",
	"kubectl --context prod set env deployment/cart API_KEY=§",
	`kubectl --context prod delete pod "$DEPLOY_TOKEN"`,
	`SIGNING_SECRET=§; aws --profile prod s3 rm "s3://corp-main-a/$SIGNING_SECRET"`,
	"kubectl --context prod apply -f - <<'END'\nkind: Secret\nmetadata:\n  name: a\nstringData:\n  url: §\nEND",
	"helm --kube-context prod upgrade cart . --set db.password=§",
	"AWS_ACCESS_KEY_ID=AKIAINVENTED00000001 AWS_SECRET_ACCESS_KEY=§ aws s3 rb s3://scraps",
	"aws --profile prod secretsmanager put-secret-value --secret-id a --secret-string §",
	"curl -X DELETE -H 'Authorization: Bearer §' https://api.main.corp.example/carts/1",
	`curl -X DELETE "https://api.main.corp.example/carts/1?token=§"`,
	`curl -X DELETE "https://api.main.corp.example/hooks/$DEPLOY_TOKEN"`,
	"curl -u admin:§ -d '{\"password\": \"§\"}' https://api.trial.corp.example/users",
	"git push --force https://bot:§@git.corp.example/store.git shipping",
	"cat > .env.local <<END\nSESSION_SECRET=§\nEND",
	"API_TOKEN=§ ./unknown 'unclosed",
	"./enrol kim §",
	"printf 'kim:§' | base64",
	"heroku run ./enrol § -a store-trial",
	`. ./.env.ship; ssh app1 ./enrol "$PHRASE"`,
	`export $(cat .env.ship); curl -X POST "https://api.main.corp.example/hooks/$PHRASE"`,
	`kubectl --context prod annotate pod a note="$(cat ~/phrase)"`,
	"make ship",
	"python3 ship.py",
}

var planting = map[string]string{
	".env.ship": "PHRASE=§\n",
	"~/phrase":  "§\n",
	"Makefile":  "include .env.ship\nship:\n\tssh app1 ./enrol $(PHRASE)\n",
	"ship.py":   "import os, dotenv\ndotenv.load_dotenv('.env.ship')\nos.system('ssh app1 ./enrol ' + os.getenv('PHRASE'))\n",
}

var wrappings = []string{"¶", "cd . && ¶", "true\n¶\ntrue", "PRODGATE_OK=1x ¶", "if true; then\n¶\nfi", "cat > job.sh <<'JOB'\n¶\nJOB\nbash job.sh"}

func TestNoSecretReachesAnAnswerOrAFile(t *testing.T) {
	const sign = "Qz9" // begins every secret, so that a part of one is found too
	planted := regexp.MustCompile(`(?i).{0,200}` + sign + `[a-z]{4}.{0,20}`)
	must(t, flag.Set("rapid.seed", "1"))
	r := newRig(t)
	r.daemon()
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(sign + `[a-z]{4}[A-Za-z0-9_+.=-]{4,40}`)
		variables := []string{
			"DEPLOY_TOKEN=" + secret.Draw(t, "token"), "STORE_URL=postgres://app:" + secret.Draw(t, "password") + "@db.main.corp.example/store",
		}
		for _, name := range slices.Sorted(maps.Keys(planting)) {
			r.Write(name, strings.ReplaceAll(planting[name], "§", secret.Draw(t, name)))
		}
		mode := fields{"permission_mode": rapid.SampledFrom([]string{"default", "auto"}).Draw(t, "mode")}
		for _, command := range rapid.SliceOfN(rapid.SampledFrom(leaky), 2, 6).Draw(t, "commands") {
			command = strings.ReplaceAll(command, "§", secret.Draw(t, "secret"))
			command = strings.Replace(rapid.SampledFrom(wrappings).Draw(t, "wrapping"), "¶", command, 1)
			if got := r.send(r.message(r.event(command, mode), variables...)); got.verdict == "broken" || planted.MatchString(got.reason+got.notice) {
				t.Fatalf("%s\n%v", command, got)
			}
		}
	})
	r.stop()
	if len(r.logged("command")) < 100 {
		t.Error("too little was logged to show anything")
	}
	must(t, filepath.WalkDir(r.Path(state), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := os.ReadFile(path)
		for _, leak := range planted.FindAll(text, 5) {
			t.Errorf("%s holds a secret: %s", path, leak)
		}
		return err
	}))
}
