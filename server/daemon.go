// Package server is the daemon: one request's way from an agent's event to its
// answer. It alone acts on a verdict: it logs, keeps backups and issues codes.
package server

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"go.uber.org/zap"
	"golang.org/x/sync/semaphore"

	"prodgate/hookclient"
)

// ErrRunning says that another daemon already serves the socket.
var ErrRunning = errors.New("the daemon is already running")

const (
	lockSuffix = ".lock"

	lockPatience  = 2 * time.Second
	drainPatience = 3 * time.Second
	watchInterval = time.Second
	// A request that outlives stuckAfter has escaped the classifier's budget.
	stuckAfter = 30 * time.Second
	// A daemon that has served nobody for handOverAfter makes way for a caller that it cannot serve.
	handOverAfter = time.Minute
)

type daemon struct {
	socket string
	log    *zap.Logger
	gate   *gate
	build  build
	began  time.Time

	lock     *flock.Flock
	listener *listener
	bound    os.FileInfo // the socket's file

	// room admits events that are too large for a worker's own buffer.
	room     *semaphore.Weighted
	requests atomic.Int64
	// lastServed is when the latest request that it judged was sent, in microseconds since 1970.
	lastServed atomic.Int64

	mu      sync.Mutex // guards workers and idle
	workers map[*worker]struct{}
	idle    int

	retireOnce sync.Once
	retired    atomic.Bool
	end        context.CancelFunc
}

// Run serves the socket until ctx ends, the daemon is told to stop, or a newer
// build calls. Its messages go to log.
func Run(ctx context.Context, socket string, log *zap.Logger) error {
	d := &daemon{
		socket: socket, log: log, gate: newGate(log), build: ownBuild(), began: time.Now(),
		room: semaphore.NewWeighted(roomForEvents), workers: map[*worker]struct{}{},
	}
	d.lastServed.Store(d.began.UnixMicro())
	ctx, d.end = context.WithCancel(ctx)
	defer d.end()
	if err := d.claim(); err != nil {
		log.Info("not started", zap.Error(err)) // a hook that starts the daemon hears nothing of it
		return err
	}
	d.mu.Lock()
	for range minIdle {
		d.hire()
	}
	d.mu.Unlock()
	log.Info("listening", zap.String("socket", socket), zap.Int("pid", os.Getpid()), zap.String("version", Version()))
	d.watch(ctx)
	d.settle()
	return nil
}

// claim takes the lock, which it keeps for life, and only then replaces a stale
// socket, so that racing starts leave one daemon.
func (d *daemon) claim() (err error) {
	if err := os.MkdirAll(filepath.Dir(d.socket), 0o700); err != nil {
		return fmt.Errorf("cannot make the socket's folder: %w; set PRODGATE_SOCKET to a path that you can write", err)
	}
	d.lock = flock.New(d.socket+lockSuffix, flock.SetPermissions(0o600))
	if err := d.awaitLock(); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = d.lock.Unlock() // the error that matters is on its way
		}
	}()
	if info, err := os.Lstat(d.socket); err == nil && info.Mode().Type()&os.ModeSocket == 0 {
		return fmt.Errorf("%s is not a socket; move it away, or set PRODGATE_SOCKET", d.socket)
	} else if err == nil {
		_ = os.Remove(d.socket) // if it stays, listening says so
	}
	if d.listener, err = listen(d.socket); err != nil {
		return fmt.Errorf("cannot listen on %s: %w; set PRODGATE_SOCKET to a path that you can write", d.socket, err)
	}
	d.bound, err = os.Lstat(d.socket)
	return err
}

// awaitLock waits out a holder that does not listen: it is starting or leaving.
func (d *daemon) awaitLock() error {
	for deadline := time.Now().Add(lockPatience); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if locked, err := d.lock.TryLock(); err != nil {
			return fmt.Errorf("cannot lock %s: %w; set PRODGATE_SOCKET to a path that you can write", d.lock.Path(), err)
		} else if locked {
			return nil
		}
		if conn, err := hookclient.Dial(d.socket); err == nil {
			_ = conn.Close() // nothing was written
			return ErrRunning
		}
	}
	return fmt.Errorf("a process holds %s but does not listen; end it, or set PRODGATE_SOCKET", d.lock.Path())
}

// watch returns once the daemon has retired.
func (d *daemon) watch(ctx context.Context) {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	var seen, tidied int64
	for {
		select {
		case <-ctx.Done():
			d.retire("it was told to stop")
			return
		case <-ticker.C:
		}
		switch requests := d.requests.Load(); {
		case !d.ownsSocket():
			d.retire("its socket was removed")
			return
		case d.longestRequest() > stuckAfter:
			d.retire("a request is stuck")
			return
		case requests != seen:
			seen = requests
			paceCollector()
		case requests != tidied && holdsSpareMemory():
			tidied = requests
			debug.FreeOSMemory()
		}
	}
}

func (d *daemon) ownsSocket() bool {
	info, err := os.Lstat(d.socket)
	return err == nil && os.SameFile(info, d.bound)
}

// retire makes way for the next daemon. Requests under way are still answered.
func (d *daemon) retire(why string) {
	d.retireOnce.Do(func() {
		d.log.Info("stopping", zap.String("why", why))
		d.retired.Store(true)
		if d.ownsSocket() {
			_ = os.Remove(d.socket) // the next daemon removes a stale one
		}
		d.listener.stop()
		_ = d.lock.Unlock() // exiting drops it too
	})
}

// settle waits for the requests under way, and writes out the audit log.
func (d *daemon) settle() {
	for deadline := time.Now().Add(drainPatience); d.longestRequest() > 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	d.gate.flush()
}
