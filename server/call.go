package server

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/redact"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/view"
	"prodgate/hookclient"
	"prodgate/server/agent"
	"prodgate/server/approval"
	"prodgate/server/audit"
	"prodgate/server/transcript"
)

// A call is one event on its way to an answer.
type call struct {
	gate  *gate
	hook  hookclient.Request
	event *agent.Event
	// view is the hook's own.
	view    view.View
	send    func(hookclient.Reply)
	replied sync.Once
	// afterwards, if set, is housekeeping for when the call has been answered.
	afterwards func()
}

// reply sends the call's one reply. Any later one is dropped.
func (c *call) reply(reply hookclient.Reply) { c.replied.Do(func() { c.send(reply) }) }

func (c *call) answer(stdout []byte) {
	c.reply(hookclient.Reply{Kind: hookclient.Answer, Stdout: stdout})
}

// refuse stops input that cannot be read.
func (c *call) refuse(cause error) {
	problem := redact.Visible(redact.Secrets(cause.Error()))
	record := newRecord(c.event, audit.Call, time.Now())
	record.Verdict, record.Outcome, record.Class, record.Note = effect.Deny.String(), audit.Denied, effect.Unread.String(), problem
	c.write(record)
	c.answer(c.event.Answer(effect.Deny, "prodgate: "+problem+".\nWhat cannot be judged is stopped. If it happens again, ask the user to run prodgate doctor.", nil))
}

func (c *call) judge() {
	event, v := c.event, c.view
	event.Request.Began = sync.OnceValue(func() time.Time { return transcript.Began(event, v) })
	j, inTime := c.judgeInTime()
	if !inTime {
		return
	}
	if j.Mode == envmap.Observe {
		j.Notices = nil
	} else if j.Verdict != effect.Deny {
		c.keepBackups(&j)
	}
	if j.Verdict == effect.Allow {
		c.pass(j)
	} else {
		c.stop(j)
	}
}

// pass answers first, and logs afterwards.
func (c *call) pass(j classifier.Judgement) {
	// A record that waits keeps its whole event alive.
	const maxWaitingEvent = 32 << 10
	event := c.event
	c.answer(event.Answer(effect.Allow, "", j.Notices))
	now := time.Now()
	record := func() audit.Record { return judged(event, j, audit.Passed, now) }
	if len(c.hook.Event) > maxWaitingEvent {
		c.write(record())
	} else {
		c.gate.audit.Later(StateDir(c.view), record)
	}
}

// stop logs first, and answers afterwards.
func (c *call) stop(j classifier.Judgement) {
	store := approval.Open(StateDir(c.view))
	record := judged(c.event, j, audit.Denied, time.Now())
	verdict, next := j.Verdict, classifier.NextStep(j.Verdict)
	if j.Mode == envmap.Observe {
		verdict, record.Outcome = effect.Allow, audit.Observed
	} else if verdict == effect.Ask {
		verdict, next = c.ask(store, j.Stops(), &record)
	}
	c.write(record)
	var reason string
	if verdict != effect.Allow {
		reason = classifier.Explain(j.Stops()) + "\n" + strings.TrimSpace(record.Note+"\n"+next)
	}
	c.answer(c.event.Answer(verdict, reason, j.Notices))
	if verdict != effect.Deny {
		c.gate.warn(store.Expect(record.Conversation + record.Call))
	}
	c.gate.prune(store)
}

// ask lifts, shows or holds a call's asks. It returns the verdict to send and what to do next.
func (c *call) ask(store *approval.Store, asks []effect.Effect, record *audit.Record) (effect.Verdict, string) {
	pending := approval.Call{
		Spender: strconv.Itoa(c.hook.PID) + "-" + strconv.FormatInt(c.hook.Sent, 10),
		Text:    audit.Text(c.event.Request.Action), Dir: c.event.Request.Dir, Asks: asks,
		Latest: func(wanted func(string) bool) transcript.Message { return transcript.Latest(c.event, wanted) },
	}
	uses, refusals := store.Lift(pending)
	record.Approvals, record.Note = uses, strings.Join(refusals, "\n")
	switch {
	case len(uses) > 0:
		record.Outcome = audit.Lifted
		return effect.Allow, ""
	case !c.event.Held():
		record.Outcome = audit.Asked
		return effect.Ask, classifier.NextStep(effect.Ask)
	}
	record.Outcome = audit.Held
	code, err := store.Hold(pending)
	if err != nil {
		c.gate.warn(err)
		return effect.Deny, "This needs the user's approval, but no code could be issued (" + redact.Visible(err.Error()) + "). Ask them to run it in their own terminal."
	}
	record.Code = code
	return effect.Deny, c.heldStep(asks, code)
}

// heldStep tells the model how the person can lift a held ask.
func (c *call) heldStep(asks []effect.Effect, code string) string {
	const opening = "This needs the user's approval: show them the above, and wait. Do not try another way.\n"
	_, isCommand := c.event.Request.Action.(classifier.Command)
	unmarkable := func(e effect.Effect) bool { return e.Origin == nil || e.Kind == effect.Unread }
	if !isCommand || slices.ContainsFunc(asks, unmarkable) || !transcript.ShowsSpeaker(c.event) {
		return opening + "Once they have run `prodgate approve " + code + "` in their own terminal, make the same call again."
	}
	step := fmt.Sprintf("%sIf they reply with the code %s, run it again with PRODGATE_OK=%[2]s before each stopped command. "+
		"If they run `prodgate approve %[2]s` in their own terminal, run it again as it is.", opening, code)
	if !slices.ContainsFunc(asks, func(e effect.Effect) bool { return !e.IsPaidCall() }) {
		step += "\nIf their latest message asks for a number of these calls, that number serves as PRODGATE_OK."
	}
	return step
}

// noteRun logs that a call has run, if it had been stopped.
func (c *call) noteRun() {
	if approval.Open(StateDir(c.view)).Ran(c.event.Conversation + callID(c.event)) {
		record := newRecord(c.event, audit.Ran, time.Now())
		record.Failed = c.event.Failed
		c.write(record)
	}
}

func (c *call) write(record audit.Record) { c.gate.warn(c.gate.audit.Write(StateDir(c.view), record)) }

func newRecord(event *agent.Event, kind audit.Event, at time.Time) audit.Record {
	return audit.Record{
		Time: at, Event: kind, Agent: string(event.Agent), Conversation: event.Conversation, Subagent: event.Subagent, Call: callID(event),
		Dir: event.Request.Dir, Tool: event.Tool, Command: audit.Command(event.Request),
	}
}

func judged(event *agent.Event, j classifier.Judgement, outcome audit.Outcome, at time.Time) audit.Record {
	record := newRecord(event, audit.Call, at)
	record.Verdict, record.Outcome, record.Class, record.Effects = j.Verdict.String(), outcome, string(j.Class), audit.Effects(j.Effects)
	return record
}

// callID is the same before a call and after it, even for an agent that gives it no id.
func callID(event *agent.Event) string {
	if event.Call != "" || event.Request.Action == nil {
		return event.Call
	}
	sum := sha256.Sum256([]byte(audit.Command(event.Request)))
	return fmt.Sprintf("%x", sum[:8])
}
