//go:build unix

package server

import (
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"go.uber.org/zap"

	"prodgate/hookclient"
)

func TestIdleDaemonMakesWayForACallerElsewhere(t *testing.T) {
	sockets, err := os.MkdirTemp("", "pg") // the test's own folder may have too long a path
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(sockets)
	d := &daemon{socket: filepath.Join(sockets, "s"), log: zap.NewNop(), end: func() {}}
	if err := d.claim(); err != nil {
		t.Fatal(err)
	}
	defer d.listener.close()
	for _, idle := range []time.Duration{0, 2 * handOverAfter} {
		d.lastServed.Store(time.Now().Add(-idle).UnixMicro())
		hook, served := net.Pipe()
		go d.serve(&worker{buffer: make([]byte, workerBuffer)}, served, peer{elsewhere: true})
		request := hookclient.Request{Kind: hookclient.Judge}
		reply, err := hookclient.Exchange(hook, request.Encode(), nil)
		if due := idle > 0; (reply.Kind == hookclient.SteppedDown) != due || (err == nil) != due || d.ownsSocket() == due {
			t.Errorf("idle for %v, it replied %q, %v", idle, reply.Kind, err)
		}
	}
}
