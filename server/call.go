package server

import (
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
	const advice = "What cannot be judged is stopped. If it happens again, ask the user to run prodgate doctor."
	c.turnAway(redact.Visible(redact.Secrets(cause.Error())), advice)
}

// turnAway denies a call for a reason other than what it does.
func (c *call) turnAway(problem, advice string) {
	record := c.recorder(c.loadMap()).record(audit.Call, time.Now())
	record.Verdict, record.Outcome, record.Class, record.Note = effect.Deny.String(), audit.Denied, effect.Unread.String(), problem
	c.write(record)
	c.answer(c.event.Answer(effect.Deny, "prodgate: "+problem+".\n"+advice, nil))
}

func (c *call) judge() {
	event, v := c.event, c.view
	event.Request.Began = sync.OnceValue(func() time.Time { return transcript.Began(event, v) })
	c.recallCreated()
	swap := c.findWayIn()
	j, inTime := c.judgeInTime()
	if !inTime {
		return
	}
	if j.Mode == envmap.Observe {
		j.Notices = nil
	} else if j.Verdict != effect.Deny {
		if c.keepBackups(&j); !swap.decide(&j) {
			c.turnAway(crowded, crowdedAdvice)
			return
		}
	}
	if j.Verdict == effect.Allow {
		c.pass(j, swap)
	} else {
		c.stop(j)
	}
}

// pass answers first, and logs afterwards.
func (c *call) pass(j classifier.Judgement, swap *swap) {
	// A record that waits keeps its whole event alive.
	const maxWaitingEvent = 32 << 10
	c.gate.unlogged.Add(1)
	defer c.gate.unlogged.Add(-1)
	answer, note := swap.passing(j.Notices)
	c.answer(answer)
	j = j.Outcome()
	now, recorder := time.Now(), c.recorder(c.mapOf(j))
	if len(c.hook.Event) > maxWaitingEvent {
		c.write(recorder.passed(j, note, now))
	} else {
		c.gate.audit.Later(StateDir(c.view), func() audit.Record { return recorder.passed(j, note, now) })
	}
}

// noteRun logs that a call has run, if it had been stopped.
func (c *call) noteRun() {
	c.gate.expecting.Lock()
	wasStopped := approval.Open(StateDir(c.view)).Ran(c.pending(nil))
	c.gate.expecting.Unlock()
	if wasStopped {
		c.write(c.recorder(c.loadMap()).ran(time.Now()))
	}
}

func (c *call) write(record audit.Record) { c.gate.warn(c.gate.audit.Write(StateDir(c.view), record)) }
