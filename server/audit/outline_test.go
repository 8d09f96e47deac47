package audit

import (
	"fmt"
	"strings"
	"testing"

	"prodgate/classifier"
	"prodgate/classifier/testbed"
)

func TestPassKeepsOnlyProgramsAndVerbs(t *testing.T) {
	m := testbed.New(t)
	for command, want := range map[string]string{
		"sudo git log swordfish | xargs -n1 echo git1234": "sudo git log …; xargs … echo …",
		"ls": "ls",
		"git -C . commit -m swordfish && go test ./...": "git … commit …; go test …",
		"KEY=swordfish ./tool swordfish | base64":       "./tool …; base64",
		"echo $(kubectl get pods swordfish) >/dev/null": "echo …; kubectl get …",
		"aws ecs update-service --service swordfish":    "aws ecs update-service …",
		"heroku swordfish -a store-trial":               "heroku …",
		"redis-cli set swordfish 1":                     "redis-cli …",
		"cat <<END\nswordfish\nEND":                     "cat",
	} {
		effects := m.Judge(command).Effects
		if got := Outline(classifier.Command{Text: command}, effects); got != want {
			t.Errorf("%s\n  got %q, want %q", command, got, want)
		}
		if kept := fmt.Sprint(BriefEffects(effects)); strings.Contains(kept, "swordfish") {
			t.Errorf("%s\n  kept %s", command, kept)
		}
	}
	if got := Outline(classifier.MCPCall{Server: "notes", Tool: "add", Arguments: `{"text": "swordfish"}`}, nil); got != "notes add" {
		t.Errorf("got %q", got)
	}
}
