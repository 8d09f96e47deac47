package server

import (
	"context"
	"encoding/json"
	"os"
	"runtime"
	"time"

	"go.uber.org/zap"

	"prodgate/hookclient"
)

// Each worker waits in accept and answers what it gets, so that no request is
// handed from one goroutine to another.
const (
	minIdle    = 2
	maxIdle    = 8
	maxWorkers = 128

	workerBuffer  = 64 << 10
	roomForEvents = 24 << 20
)

type worker struct {
	buffer []byte
	// busySince is when its request came, or zero. The daemon's mu guards it.
	busySince time.Time
}

// hire adds an idle worker. The caller holds mu.
func (d *daemon) hire() {
	w := &worker{}
	d.workers[w] = struct{}{}
	d.idle++
	go d.work(w)
}

func (d *daemon) work(w *worker) {
	defer survive(d.log) // the worker then counts as stuck, and the daemon is replaced
	w.buffer = make([]byte, workerBuffer)
	for {
		conn, caller, err := d.listener.accept()
		d.engage(w)
		if err == nil {
			d.serve(w, conn, caller)
		} else if !d.retired.Load() {
			d.log.Warn("connection refused", zap.Error(err))
			time.Sleep(10 * time.Millisecond) // the cause, such as too many open files, may last
		}
		if !d.release(w, err != nil && d.retired.Load()) {
			return
		}
	}
}

func (d *daemon) engage(w *worker) {
	d.mu.Lock()
	defer d.mu.Unlock()
	w.busySince = time.Now()
	if d.idle--; d.idle == 0 && len(d.workers) < maxWorkers && !d.retired.Load() {
		d.hire()
	}
}

// release reports whether the worker is still needed.
func (d *daemon) release(w *worker, dismissed bool) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if dismissed || d.idle >= maxIdle {
		if delete(d.workers, w); len(d.workers) == 0 {
			d.listener.close()
		}
		return false
	}
	w.busySince = time.Time{}
	d.idle++
	return true
}

// longestRequest returns the age of the oldest request under way, or 0.
func (d *daemon) longestRequest() (longest time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for w := range d.workers {
		if !w.busySince.IsZero() {
			longest = max(longest, time.Since(w.busySince), 1)
		}
	}
	return longest
}

// serve answers one connection. Where it closes with no reply, the hook judges
// the event without the daemon.
func (d *daemon) serve(w *worker, conn hookclient.Conn, caller peer) {
	var taken int64
	defer survive(d.log)
	defer func() {
		_ = conn.Close() // the reply has been written, or cannot be
		if taken > 0 {
			d.room.Release(taken)
		}
	}()
	request, err := hookclient.ReadRequest(conn, w.buffer, func(size int) {
		taken = min(int64(size), roomForEvents)
		_ = d.room.Acquire(context.Background(), taken) // it fails only when the context ends
	})
	if err != nil {
		return
	}
	d.requests.Add(1)
	send := func(reply hookclient.Reply) { _, _ = conn.Write(reply.Encode()) } // the hook may have left
	switch {
	case request.Kind == hookclient.Ping:
		d.gate.flush()                              // whoever asks may be about to read the log
		status, _ := json.Marshal(d.status(caller)) // a Status always encodes
		send(hookclient.Reply{Kind: hookclient.Answer, Stdout: status})
	case request.Kind == hookclient.Stop:
		d.retire("it was told to stop")
		d.mu.Lock()
		w.busySince = time.Time{}
		d.mu.Unlock()
		d.settle()
		send(hookclient.Reply{Kind: hookclient.Answer})
		d.end()
	case !caller.sharesMachine(request):
		if time.Since(time.UnixMicro(d.lastServed.Load())) > handOverAfter {
			d.stepDown("its only callers have other mounts or another network", send)
		}
	case request.Kind != hookclient.Judge || d.build.yieldsTo(request.Program):
		d.stepDown("a newer build called", send)
	case abandoned(request):
		d.log.Warn("dropped a request that the hook had given up on", zap.Int("hook", request.PID))
	default:
		d.lastServed.Store(request.Sent)
		d.gate.handle(request, send)
	}
}

// stepDown has the hook start a daemon in this one's place.
func (d *daemon) stepDown(why string, send func(hookclient.Reply)) {
	d.retire(why)
	send(hookclient.Reply{Kind: hookclient.SteppedDown})
	d.end()
}

// abandoned reports whether the hook has turned to its stand-in, as after the daemon was frozen.
func abandoned(request hookclient.Request) bool {
	return time.Now().UnixMicro()-request.Sent > hookclient.Patience
}

func (d *daemon) status(caller peer) Status {
	return Status{
		PID: os.Getpid(), Version: Version(), Program: d.build.path, Replaced: d.build.replaced(),
		Began: d.began, Requests: d.requests.Load(), Goroutines: runtime.NumGoroutine(), Elsewhere: caller.elsewhere,
	}
}
