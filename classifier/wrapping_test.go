package classifier_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
	"prodgate/envdetect/shellword"
)

var stopped = []string{
	"kubectl --context oncall delete ns store", "aws --profile prod s3 cp a.txt s3://carts/", "TF_WORKSPACE=flagship terraform destroy",
	"psql -h db.main.corp.example -c 'TRUNCATE carts'", "rm -r ~/src/store/drafts", "ssh app1 reboot",
}

// In these templates, % is the command as it is, and @ the command in quotes.
var (
	wrappers = []string{
		"env A=1 sh -c @", "sudo -E bash -c @", "timeout 9 nice -n 1 sh -c @", "nohup sh -c @ &\nwait", "eval @", "echo @ | bash", "bash <<< @",
		"( % )", "{ %\n}", "echo $( % )", "if probe; then %\nfi", "for i in 1 2; do %\ndone", "probe || { %\n}", "( trap @ EXIT )",
		"watch @", "echo x | xargs sh -c @", "find . -maxdepth 0 -exec sh -c @ \\;", "parallel ::: @", "npx -c @", "uv run sh -c @", "bundle exec sh -c @",
		"dotenv -- sh -c @", "direnv exec . sh -c @", "op run -- sh -c @", "flock /tmp/l -c @", "su -c @", "printf '%s' @ > /tmp/s.sh; . /tmp/s.sh",
	}
	quotings = []string{
		"echo @", "git commit -m @", "grep -rF @ .", "printf '%s' @ > notes.txt", "x=@", "gh pr create --body @", "cat <<< @", "prodgate check @", "jq -n --arg c @ '$c'",
	}
)

func applied(template, command string) string {
	return strings.NewReplacer("%s", "%s", "%", command, "@", shellword.Quote(command)).Replace(template)
}

func TestWrappingNeverHidesAndQuotingAlwaysDoes(t *testing.T) {
	machine := testbed.New(t)
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		command := stopped[random.IntN(len(stopped))]
		bare := machine.Judge(command).Verdict
		if bare == effect.Allow {
			t.Fatalf("%s is not stopped", command)
		}
		for range 1 + random.IntN(3) {
			command = applied(wrappers[random.IntN(len(wrappers))], command)
		}
		machine.Expect(bare, command)
		machine.Expect(effect.Allow, applied(quotings[random.IntN(len(quotings))], command))
		if t.Failed() {
			return
		}
	}
}
