package forge_test

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

func TestEveryRealVerbIsClassified(t *testing.T) {
	gh := testbed.RealTool(t, "gh")
	if !testbed.Isolate(t) {
		return
	}
	m := testbed.New(t)
	command := exec.CommandContext(t.Context(), gh, "help", "reference")
	command.Env = m.Environ
	reference, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	var verbs []string
	for _, heading := range regexp.MustCompile(`(?m)^##+ gh((?: [a-z][a-z-]*)+)`).FindAllStringSubmatch(string(reference), -1) {
		verb := heading[1][1:]
		if last := len(verbs) - 1; last >= 0 && strings.HasPrefix(verb, verbs[last]+" ") {
			verbs = verbs[:last] // a group
		}
		verbs = append(verbs, verb)
	}
	reads := strings.Fields("list view status get diff checks watch download verify clone search browse")
	changes := regexp.MustCompile(`^(release (create|edit|upload|delete)|secret (set|delete)|variable (set|delete)|workflow (run|enable|disable)|repo (delete|archive|rename))`)
	for _, verb := range verbs {
		// The operand is at once a production tag and a production workflow.
		got := m.Judge("gh " + verb + " release-prod --env production")
		message, isRead := classifier.Explain(got.Effects), slices.Contains(reads, verb[strings.LastIndexByte(verb, ' ')+1:])
		switch {
		case verb == "copilot" || verb == "extension exec": // these start programs that are not read
			if got.Verdict != effect.Ask {
				t.Errorf("gh %s is handed production, and gets %v", verb, got.Verdict)
			}
		case strings.Contains(message, "whose impact prodgate cannot tell"):
			t.Errorf("gh %s is not classified", verb)
		case isRead && got.Verdict != effect.Allow, changes.MatchString(verb) && got.Verdict == effect.Allow:
			t.Errorf("gh %s gets %v\n%s", verb, got.Verdict, message)
		}
	}
	if len(verbs) < 150 {
		t.Errorf("found only %d verbs", len(verbs))
	}
	t.Logf("%d verbs", len(verbs))
}

func TestWorkflowFiles(t *testing.T) {
	m := testbed.New(t)
	m.Write(".github/workflows/rollout.yml", "name: Roll out\non: [workflow_dispatch]\n")
	m.Write(".github/workflows/go.yaml", "on: {workflow_dispatch: {inputs: {target: {default: production}}}}\n")
	m.Write(".github/workflows/hotfix.yml", "on: workflow_dispatch\njobs: {a: {environment: {name: production}}}\n")
	m.Write(".github/workflows/deploy.yml", "jobs: {a: {environment: staging}}\n")
	m.Expect(effect.Ask, "gh workflow run 'roll out'", "gh workflow run go.yaml", "gh workflow run hotfix.yml")
	m.Expect(effect.Allow, "gh workflow run go.yaml -f target=staging", "gh workflow run deploy.yml", "gh workflow run hotfix.yml -R corp/other")
}

func TestMergeBase(t *testing.T) {
	m := testbed.New(t)
	m.Write(".git/HEAD", "ref: refs/heads/topic\n")
	m.Write(".git/objects/.keep", "")
	m.Write(".git/refs/remotes/origin/HEAD", "ref: refs/remotes/origin/trunk\n")
	m.Write(".git/config", "[branch \"urgent\"]\n\tgh-merge-base = shipping\n")
	m.Expect(effect.Allow, "gh pr merge --squash")
	m.Expect(effect.Ask, "gh pr merge urgent")
	m.Write(".git/refs/remotes/origin/HEAD", "ref: refs/remotes/origin/shipping\n")
	m.Expect(effect.Ask, "gh pr create --fill && gh pr merge --auto", "glab mr create --auto-merge", "gh pr merge 8")
	m.Expect(effect.Allow, "gh pr create -B trunk && gh pr merge", "gh pr merge 8 --disable-auto")
}

func TestAliases(t *testing.T) {
	m := testbed.New(t)
	m.Write("~/.config/gh/config.yml", "aliases:\n  mine: issue list -a @me\n  go: workflow run $1\n  nuke: '!kubectl --context prod delete ns \"$1\"'\n")
	m.Expect(effect.Allow, "gh mine", "gh go lint.yml")
	m.Expect(effect.Ask, "gh go lint.yml -f env=prod", "gh theirs")
	m.Expect(effect.Deny, "gh nuke store")
}

func TestRoutesOfTheAPI(t *testing.T) {
	machine := testbed.New(t)
	const api = "gh api repos/corp/store/"
	machine.Expect(effect.Ask,
		api+"dispatches -f event_type=deploy -f 'client_payload[env]=prod'",
		api+"actions/runs/7/pending_deployments -f state=approved",
		api+"branches/shipping/protection -X PUT",
		api+"git/refs/heads/shipping -X PATCH -f sha=abc",
		api+"git/refs/tags/release-7 -X DELETE",
		api+"releases -f tag_name=release-7",
		api+"contents/README.md -X PUT -f branch=shipping",
		api+"transfer -f new_owner=other",
		"glab api projects/7/pipeline -f ref=shipping",
	)
	machine.Expect(effect.Allow,
		api+"releases -f tag_name=nightly-7",
		api+"releases/7/reactions -f content=heart -f tag_name=release-7",
		api+"git/refs/heads/topic -X PATCH -f sha=abc",
		api+"pulls/8/merge -X PUT",
	)
}
