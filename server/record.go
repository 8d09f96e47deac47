package server

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"os/user"
	"sync"
	"time"

	"prodgate/classifier"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/view"
	"prodgate/server/agent"
	"prodgate/server/audit"
)

var (
	hostName = sync.OnceValue(func() string {
		name, _ := os.Hostname() // without one, the field is left out
		return name
	})
	accountName = sync.OnceValue(func() string {
		if account, err := user.Current(); err == nil {
			return account.Username
		}
		return ""
	})
	ownVersion = sync.OnceValue(Version)
)

// Sign notes on a record whose it is, and which build and map made it.
func Sign(record *audit.Record, v view.View, m *envmap.Map) {
	record.User = cmp.Or(v.Getenv("USER"), v.Getenv("LOGNAME"), v.Getenv("USERNAME"))
	if record.User == "" {
		record.User = accountName()
	}
	record.Host, record.Build, record.Map = hostName(), ownVersion(), m.Digest
}

// A recorder makes the records of one event. It reads no file, so it can be used later.
type recorder struct {
	event *agent.Event
	view  view.View
	rules *envmap.Map
}

func (c *call) recorder(m *envmap.Map) recorder { return recorder{c.event, c.view, m} }

// loadMap returns the map of the call's project and folder.
func (c *call) loadMap() *envmap.Map {
	request := c.event.Request
	return envmap.Load(c.view, cmp.Or(request.Project, request.Dir), request.Dir)
}

func (c *call) mapOf(j classifier.Judgement) *envmap.Map {
	if j.Map != nil {
		return j.Map
	}
	return c.loadMap()
}

func (r recorder) record(kind audit.Event, at time.Time) audit.Record {
	e := r.event
	record := audit.Record{
		Time: at, Event: kind, Agent: string(e.Agent), Conversation: e.Conversation, Subagent: e.Subagent, Call: e.Call,
		Dir: e.Request.Dir, Tool: e.Tool,
	}
	Sign(&record, r.view, r.rules)
	return record
}

func (r recorder) passed(j classifier.Judgement, note string, at time.Time) audit.Record {
	record := r.record(audit.Call, at)
	record.Verdict, record.Outcome, record.Class, record.Note = j.Verdict.String(), audit.Passed, string(j.Class), note
	if r.rules.Log == envmap.Full {
		record.Command, record.Effects = audit.Command(r.event.Request), audit.Effects(j.Effects)
	} else {
		record.Command, record.Effects = audit.Outline(r.event.Request.Action, j.Effects), audit.BriefEffects(j.Effects)
	}
	return record
}

// stopped leaves the outcome to be filled in.
func (r recorder) stopped(j classifier.Judgement, at time.Time) audit.Record {
	record := r.withCommand(r.record(audit.Call, at))
	record.Verdict, record.Class, record.Effects = j.Verdict.String(), string(j.Class), audit.Effects(j.Effects)
	if !r.event.Implied {
		record.Rerun = audit.NewRerun(r.event.Request, record.Command, j.Effects)
	}
	return record
}

func (r recorder) ran(at time.Time) audit.Record {
	record := r.withCommand(r.record(audit.Ran, at))
	record.Failed = r.event.Failed
	return record
}

// withCommand adds the call's text, and an id that is the same before and after it even if the agent gives none.
func (r recorder) withCommand(record audit.Record) audit.Record {
	if record.Command = audit.Command(r.event.Request); record.Call == "" {
		sum := sha256.Sum256([]byte(record.Command))
		record.Call = fmt.Sprintf("%x", sum[:8])
	}
	return record
}
