package server

import (
	"context"
	"time"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/envdetect/envmap"
)

// Together these end before the hook's patience does.
const (
	// judgingPatience is past the classifier's own deadline, which cannot end a system call.
	judgingPatience = classifier.MaxTime + 400*time.Millisecond
	stopPatience    = 200 * time.Millisecond
)

// judgeInTime returns the judgement, unless it came so late that the call was answered without it.
func (c *call) judgeInTime() (j classifier.Judgement, inTime bool) {
	answered := make(chan struct{})
	overdue := time.AfterFunc(judgingPatience, func() {
		defer close(answered)
		defer survive(c.gate.log)
		c.stopUnjudged()
	})
	defer func() {
		if inTime = overdue.Stop(); !inTime {
			<-answered // the connection must stay open until then
		}
	}()
	return c.gate.classifier.Judge(context.Background(), c.event.Request), true
}

// stopUnjudged asks about a call whose judgement is stuck. Asking reads and writes
// files too, so if that is stuck as well, it blocks the call.
func (c *call) stopUnjudged() {
	within(stopPatience, start(c.gate.log, func() {
		e := effect.Unreadable("could not be read in " + judgingPatience.String() + " (a file system may be hung)")
		e.Verdict = effect.Ask
		m := envmap.Load(c.view) // without the project's map, which may be on that file system
		c.stop(classifier.Judgement{Verdict: e.Verdict, Class: e.Class(), Effects: []effect.Effect{e}, Mode: m.Mode, Map: m})
	}))
	c.block("a file system that does not answer, so it could not be judged")
}
