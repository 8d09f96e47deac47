//go:build unix

package server_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"

	"prodgate/deploy/agenttest"
)

var soakRequests = flag.Int("soak", 4000, "how many requests TestSoak sends")

// In each command, # differs from call to call.
var varied = []struct{ want, command, variable string }{
	{pass, "git log --oneline -# && go vet ./... 2>&1 | head -#", ""},
	{pass, "grep -rn 'order #' . | wc -l", ""},
	{pass, "ls -la part# && cat README.md", ""},
	{pass, "kubectl --context prod logs cart-# --tail #", ""},
	{pass, "kubectl delete namespace try-#", ""},
	{pass, "aws s3 rb s3://scraps-#", "AWS_PROFILE=staging"},
	{deny, "aws s3 rb s3://scraps-#", "AWS_PROFILE=prod"},
	{ask, "aws s3 rb s3://scraps-#", "AWS_PROFILE=stranger"},
	{deny, "kubectl --context oncall delete namespace cart-#", ""},
	{ask, "psql -h db.main.corp.example -c 'UPDATE carts SET open = false WHERE id = #'", ""},
	{pass, "psql -h db.main.corp.example -c 'SELECT * FROM carts WHERE id = #'", ""},
	{pass, "cat > note-#.md <<'END'\n" + strings.Repeat("Nothing to judge here.\n", 40) + "END", ""},
}

// load sends n varied requests from some clients at once, each of which rests
// between its own, and returns how long each took.
func (r *rig) load(clients, n int, rest time.Duration) []time.Duration {
	var next atomic.Int64
	times := make([]time.Duration, n)
	together(clients, func(int) {
		for i := int(next.Add(1) - 1); i < n && !r.t.Failed(); i = int(next.Add(1) - 1) {
			call := varied[i%len(varied)]
			command := strings.ReplaceAll(call.command, "#", strconv.Itoa(i))
			message := r.message(r.event(command), call.variable)
			pause(rest)
			began := time.Now()
			got := r.send(message)
			if times[i] = time.Since(began); got.verdict != call.want {
				r.t.Errorf("%s %s: got %v, want %s", call.variable, command, got, call.want)
			}
		}
	})
	return times
}

// pause sleeps for a random time around mean. Go's own timers fire together, and
// would make clients arrive in step, as separate agents do not.
func pause(mean time.Duration) {
	if mean > 0 {
		wait := unix.NsecToTimeval(rand.N(2 * mean).Nanoseconds())
		_, _ = unix.Select(0, nil, nil, nil, &wait) // a signal only shortens it
	}
}

func TestSoak(t *testing.T) {
	const (
		clients, rounds = 32, 4
		// The idle workers, and the runtime's and the logs' own.
		maxGoroutines, maxFiles = 24, 16
	)
	r := newRig(t)
	daemon := &process.Process{Pid: int32(r.daemon().PID)}
	resident := func() uint64 {
		if agenttest.Racing() { // the detector's own memory is several times the daemon's
			return 0
		}
		memory, err := daemon.MemoryInfo()
		must(t, err)
		return memory.RSS >> 20
	}
	for round := range rounds {
		r.load(clients, *soakRequests/rounds, 0)
		if megabytes := resident(); megabytes >= 100 {
			t.Errorf("the daemon holds %d MB", megabytes)
		}
		eventually(t, "goroutines and open files are back to their usual counts", func() bool {
			files, _ := daemon.NumFDs() // not every system can count them
			status := r.daemon()
			t.Logf("round %d: %d requests, %d MB, %d goroutines, %d files", round, status.Requests, resident(), status.Goroutines, files)
			return status.PID == int(daemon.Pid) && status.Goroutines <= maxGoroutines && files <= maxFiles
		})
	}
	eventually(t, "the idle daemon holds under 50 MB", func() bool { return resident() < 50 })
}

// BenchmarkAnswer times the daemon's answer over the socket, from the dial to the last byte.
// Clients that never rest saturate a small machine; real ones each have a process to start.
func BenchmarkAnswer(b *testing.B) {
	for _, load := range []struct {
		clients int
		rest    time.Duration
	}{{1, 0}, {8, 7500 * time.Microsecond}, {8, 2 * time.Millisecond}, {8, 0}} {
		b.Run(fmt.Sprintf("clients=%d/rest=%v", load.clients, load.rest), func(b *testing.B) {
			// A client waits in a system call, and must not hold up the others here.
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(load.clients + 1))
			defer debug.SetGCPercent(debug.SetGCPercent(-1)) // the clients' own pauses are not the daemon's
			r := newRig(b)
			r.daemon()
			time.Sleep(2 * time.Second) // until then, the machine's new files are compared by content
			r.load(load.clients, 10*len(varied), 0)
			b.ResetTimer()
			times := r.load(load.clients, b.N, load.rest)
			b.StopTimer()
			slices.Sort(times)
			b.ReportMetric(float64(times[len(times)/2].Microseconds()), "p50-µs")
			b.ReportMetric(float64(times[len(times)*99/100].Microseconds()), "p99-µs")
		})
	}
}
