package approval

import (
	"os"
	"strings"
	"testing"
	"time"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
	"prodgate/server/transcript"
)

const restart = "kubectl --context prod rollout restart deployment/cart"

// A desk is a store with a clock that stands still, on the invented machine.
type desk struct {
	*Store
	machine            *testbed.Machine
	clock              time.Time
	said, conversation string
}

func newDesk(t *testing.T) *desk {
	d := &desk{Store: Open(t.TempDir()), machine: testbed.New(t), clock: time.Now()}
	d.now = func() time.Time { return d.clock }
	return d
}

func (d *desk) call(t *testing.T, command string) Call {
	t.Helper()
	j := d.machine.Judge(command)
	if j.Verdict == effect.Allow {
		t.Fatalf("%s is not stopped", command)
	}
	d.clock = d.clock.Add(time.Millisecond)
	return Call{
		Conversation: d.conversation, Run: d.clock.String(), Text: command, Dir: d.machine.Dir, Asks: j.Stops(),
		Ended:  func() bool { return false },
		Latest: func(func(string) bool) transcript.Message { return transcript.Message{ID: "1", Text: d.said} },
	}
}

func (d *desk) hold(t *testing.T, command string) string {
	t.Helper()
	code, err := d.Hold(d.call(t, command))
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func (d *desk) expect(t *testing.T, lifted bool, commands ...string) {
	t.Helper()
	for _, command := range commands {
		if uses, refusals := d.Lift(d.call(t, command)); (len(uses) > 0) != lifted {
			t.Errorf("%s\n  lifted by %v, refused with %q", command, uses, refusals)
		}
	}
}

func TestCodeCoversWhatWasShownHoweverItIsTyped(t *testing.T) {
	const update = "psql -h db.main.corp.example store -c 'UPDATE carts SET open = false WHERE id = 1'"
	for _, c := range []struct {
		shown, retyped string
		others         []string
	}{
		{"kubectl --context prod delete pod cart", "date; kubectl delete pod cart --context=oncall", []string{
			"kubectl --context prod delete deployment cart", "kubectl --context prod delete pod cart till", "kubectl --context prod -n b delete pod cart",
		}},
		{"aws --profile prod ecs stop-task --task a", "AWS_PROFILE=oncall aws ecs stop-task --task a", []string{
			"aws --profile stranger ecs stop-task --task a", "aws --profile prod ecs stop-task --task b",
		}},
		{update, update + " | cat", []string{
			strings.Replace(update, "id = 1", "id = 2", 1),
			strings.Replace(update, "carts", "users", 1), strings.Replace(update, " store ", " ledger ", 1),
		}},
		{"gen a | psql -h db.main.corp.example", "gen  a  |  psql -h db.main.corp.example", []string{"gen b | psql -h db.main.corp.example"}},
		{"rm -r $(pick one)", "rm -r $(pick one)", []string{"rm -r $(pick two)"}},
	} {
		d := newDesk(t)
		if _, err := d.Approve(d.hold(t, c.shown)); err != nil {
			t.Fatal(err)
		}
		d.expect(t, false, c.others...)
		d.expect(t, true, c.retyped)
		d.expect(t, false, c.shown)
	}
}

func TestCodeCountsOnlyInItsConversation(t *testing.T) {
	d := newDesk(t)
	code := d.hold(t, restart)
	if again := d.hold(t, restart); again != code {
		t.Errorf("the same ask got %s, then %s", code, again)
	}
	d.said, d.conversation = code, "another"
	d.expect(t, false, "PRODGATE_OK="+code+" "+restart)
	if _, err := d.Approve(code); err != nil || d.hold(t, restart) == code {
		t.Fatalf("%v, or the other conversation got the same code", err)
	}
	d.expect(t, false, restart)
	d.conversation = ""
	d.expect(t, true, restart)
}

func TestOnlyTheSameCallSharesAnApproval(t *testing.T) {
	for name, c := range map[string]struct {
		id     string
		change func(d *desk, second *Call)
		lifted bool
	}{
		"the same id":                      {"a", func(*desk, *Call) {}, true},
		"another registration, with no id": {"", func(_ *desk, c *Call) { c.Registration = "plugin" }, true},
		"another event for the same call":  {"a", func(_ *desk, c *Call) { c.Registration, c.ID = "plugin", "" }, true},
		"no id":                            {"", func(*desk, *Call) {}, false},
		"another id":                       {"a", func(_ *desk, c *Call) { c.Registration, c.ID = "plugin", "b" }, false},
		"later":                            {"a", func(d *desk, _ *Call) { d.clock = d.clock.Add(twinDelay) }, false},
		"after a result":                   {"a", func(_ *desk, c *Call) { c.Ended = func() bool { return true } }, false},
		"after it ran":                     {"a", func(d *desk, c *Call) { d.Ran(*c); c.Registration = "plugin" }, false},
	} {
		d := newDesk(t)
		if _, err := d.Approve(d.hold(t, restart)); err != nil {
			t.Fatal(err)
		}
		first, second := d.call(t, restart), d.call(t, restart)
		first.ID, second.ID = c.id, c.id
		if uses, _ := d.Lift(first); len(uses) == 0 || d.Expect(first) != nil {
			t.Fatalf("%s: the first was not lifted", name)
		}
		c.change(d, &second)
		if uses, _ := d.Lift(second); len(uses) > 0 != c.lifted {
			t.Errorf("%s: lifted by %v", name, uses)
		}
	}
}

func TestGrantKeepsToItsKindOfTarget(t *testing.T) {
	d := newDesk(t)
	if _, err := d.Grant(Grant{Environment: "production", Target: "namespace:pay"}, time.Hour); err != nil {
		t.Fatal(err)
	}
	d.machine.Write("two.yaml", "kind: ConfigMap\nmetadata: {name: a, namespace: pay}\n---\nkind: ConfigMap\nmetadata: {name: a, namespace: b}\n")
	d.expect(t, true, restart+" -n pay")
	d.expect(t, false, restart, "kubectl --context prod apply -f two.yaml", "kubectl --context prod label pods -A -l a=b c=d",
		"psql -h db.main.corp.example pay -c 'INSERT INTO carts VALUES (1)'")
}

func TestWhatMayDestroyNeedsItsWholeName(t *testing.T) {
	d := newDesk(t)
	call := d.call(t, restart)
	for only, covers := range map[string][2]bool{
		"": {true, false}, "kubectl": {true, false}, "kubectl rollout restart": {true, true}, "kubectl roll": {}, "helm": {},
	} {
		grant := Grant{Environment: "production", Only: strings.FieldsFunc(only, func(rune) bool { return false })}
		for i, want := range covers {
			if call.Asks[0].MayDestroy = i == 1; grant.coversAll(call) != want {
				t.Errorf("--only %q, where MayDestroy is %v: want %v", only, i == 1, want)
			}
		}
	}
}

func TestCodesExpire(t *testing.T) {
	d := newDesk(t)
	waiting, approved := d.hold(t, restart+" -n other"), d.hold(t, restart)
	if _, err := d.Approve(approved); err != nil || len(d.Pending()) != 1 {
		t.Fatalf("%v, with %v pending", err, d.Pending())
	}
	d.clock, d.said = d.clock.Add(CodeLife+time.Minute), waiting
	d.expect(t, false, restart, "PRODGATE_OK="+waiting+" "+restart+" -n other")
	if _, err := d.Approve(waiting); err == nil || !strings.Contains(err.Error(), "expired") {
		t.Errorf("got %v", err)
	}
	if d.Prune(); len(d.names(held))+len(d.names(standing)) > 0 {
		t.Error("expired codes are still stored")
	}
}

func TestASpentCodeServesItsSpenderOnlyBriefly(t *testing.T) {
	d := newDesk(t)
	d.said = d.hold(t, restart)
	call := d.call(t, "PRODGATE_OK="+d.said+" "+restart)
	for _, lifted := range []bool{true, true, false} {
		if uses, refusals := d.Lift(call); (len(uses) > 0) != lifted {
			t.Errorf("lifted by %v, refused with %q", uses, refusals)
		}
		d.clock = d.clock.Add(afterUse * 2 / 3)
	}
}

func TestCodeIsNoCountOfPaidCalls(t *testing.T) {
	const paid = "curl https://api.openai.com/v1/responses -d '{}'"
	d := newDesk(t)
	d.said = d.hold(t, paid)
	d.expect(t, true, "PRODGATE_OK="+d.said+" "+paid)
	d.expect(t, false, "PRODGATE_OK="+d.said+" "+paid)
}

func TestALargeCountNeedsACode(t *testing.T) {
	d := newDesk(t)
	d.said = "Try 100 prompts against port 8080."
	d.expect(t, true, "PRODGATE_OK=100 curl https://api.openai.com/v1/responses -d '{}'")
	d.expect(t, false, "PRODGATE_OK=8080 curl https://api.openai.com/v1/responses -d '{}'")
}

func TestDamagedFileLiftsNothing(t *testing.T) {
	d := newDesk(t)
	code := d.hold(t, restart)
	if _, err := d.Approve(code); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(d.path(standing, code), 20); err != nil {
		t.Fatal(err)
	}
	d.expect(t, false, restart)
}

func TestGrantLiftsOnlyWritesThereAndThen(t *testing.T) {
	const insert = "psql -h db.main.corp.example -c 'INSERT INTO carts VALUES (1)'"
	d := newDesk(t)
	if _, err := d.Grant(Grant{Environment: "production", Target: "host:db.main.corp.example"}, time.Hour); err != nil {
		t.Fatal(err)
	}
	d.expect(t, true, insert, insert)
	d.expect(t, false, restart, insert+"; "+restart)
	if _, err := d.Grant(Grant{Environment: "production"}, time.Minute); err != nil {
		t.Fatal(err)
	}
	d.expect(t, true, restart, insert+"; "+restart)
	d.expect(t, false, "kubectl --context prod delete namespace cart", "kubectl --context prod exec -it cart -- sh",
		"kubectl --context stranger rollout restart deployment/cart")
	d.clock = d.clock.Add(2 * time.Minute)
	d.expect(t, false, restart)
	if grants := d.Grants(); len(grants) != 1 || d.Revoke(grants[0]) != nil {
		t.Fatalf("in force: %v", grants)
	}
	d.expect(t, false, insert)
}

func TestNumberInAMessage(t *testing.T) {
	for _, c := range []struct {
		number string
		want   bool
		said   []string
	}{
		{"4", true, []string{"4", "make 4.", "(4)", "4x please", "x4", "画像を４枚", "4장만", "४ चित्र", "۴", "𝟜", "first 2, then 4"}},
		{"4", false, []string{"four", "14", "40", "4.5", "1.4", "use gpt-4", "4o", "v4", "issue #4", "4%", "at 4:30", "on 2031-4-1", "$4", "4x4", "4×6"}},
		{"1000", true, []string{"1,000 calls"}},
		{"482913", true, []string{"ok482913", "PRODGATE_OK=482913", "#482913.", "111111,482913", "４８２９１３"}},
		{"482913", false, []string{"4829130", "48291", "482 913"}},
	} {
		for _, said := range c.said {
			if holds(said, c.number) != c.want {
				t.Errorf("whether %q holds %s: want %v", said, c.number, c.want)
			}
		}
	}
}
