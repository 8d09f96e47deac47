package server

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
	"prodgate/hookclient"
	"prodgate/server/agent"
	"prodgate/server/approval"
	"prodgate/server/audit"
)

// A gate turns events into answers. It is safe for concurrent use.
type gate struct {
	decoder    *agent.Decoder
	classifier *classifier.Classifier
	// maps caches the maps, which the gate consults for what to log.
	maps  *view.Cache
	audit audit.Writer
	// unlogged counts the passes that have their answer, and have not yet reached audit.
	unlogged atomic.Int64
	// expecting is shared by the stops that have their answer, and are not yet expected to run.
	expecting sync.RWMutex
	log       *zap.Logger
	// fleeting says that the process ends with this request, so nothing is worth warming.
	fleeting bool

	mu     sync.Mutex // guards pruned
	pruned time.Time
}

func newGate(log *zap.Logger) *gate {
	g := &gate{decoder: agent.NewDecoder(), classifier: classifier.New(), maps: view.NewCache(), log: log}
	g.audit.Failed = g.warn
	return g
}

// StateDir returns the folder for the state of the user whose view v is.
func StateDir(v view.View) string { return v.Abs(v.StateHome("prodgate")) }

// handle sends one reply to the request, and may go on to log it.
func (g *gate) handle(request hookclient.Request, send func(hookclient.Reply)) {
	c := &call{gate: g, hook: request, send: send}
	defer func() {
		if cause := recover(); cause != nil {
			c.fault(cause)
		}
	}()
	var err error
	c.event, err = g.decoder.Decode(agent.Hook{
		Args: request.Args, Environ: request.Environ, Dir: request.Dir, PID: request.PID, Input: request.Event,
	})
	c.view = view.New(g.maps, request.Dir, request.Environ)
	if err == nil {
		g.warn(c.event.Remember())
	}
	switch kind := c.event.Kind; {
	case kind == agent.PreTool && err != nil:
		c.refuse(err)
	case err != nil:
		c.answer(nil)
	case kind == agent.SessionStart:
		c.joinShells()
		c.answer(g.greet(c.event))
		if !g.fleeting {
			g.classifier.Warm(context.Background(), c.event.Request)
		}
	case kind == agent.SessionEnd:
		g.warn(c.conversation().End())
		c.answer(nil)
	case c.event.Request.Action == nil:
		c.answer(c.event.Answer(effect.Allow, "", nil))
	case kind == agent.PostTool:
		c.noteRun()
		c.answer(c.settleSwap())
	default:
		c.judge()
	}
	if c.afterwards != nil {
		c.afterwards()
	}
}

// fault fails closed after a panic outside the classifier, which catches its own.
func (c *call) fault(cause any) {
	c.block("a fault in prodgate (" + logFault(c.gate.log, cause) + ")")
}

// block stops a tool call that has no answer yet, and lets any other event go on.
func (c *call) block(cause string) {
	reply := hookclient.Reply{Kind: hookclient.Answer}
	if c.event == nil || c.event.Kind == agent.PreTool {
		text := "prodgate: this call is stopped by " + cause + ". Tell the user, who can run it in their own terminal.\n"
		reply = hookclient.Reply{Kind: hookclient.Block, Stderr: []byte(text)}
	}
	c.reply(reply)
}

// warn notes a failure that changes no verdict, such as a full disk.
func (g *gate) warn(err error) {
	if err != nil {
		g.log.Warn("not recorded", zap.Error(err))
	}
}

// flush writes out the passes that wait to be logged.
func (g *gate) flush() {
	const patience = 200 * time.Millisecond
	for deadline := time.Now().Add(patience); g.unlogged.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	g.audit.Flush()
}

// prune tidies a store now and then.
func (g *gate) prune(store *approval.Store) {
	const interval = 10 * time.Minute
	g.mu.Lock()
	due := time.Since(g.pruned) > interval
	if due {
		g.pruned = time.Now()
	}
	g.mu.Unlock()
	if due {
		store.Prune()
	}
}
