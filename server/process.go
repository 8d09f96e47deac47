package server

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"gopkg.in/natefinch/lumberjack.v2"

	"prodgate/server/private"
)

const (
	softMemoryLimit = 192 << 20
	maxStack        = 128 << 20
	// An idle daemon hands memory back once it holds more than idleMemory.
	idleMemory = 24 << 20
	// The heap grows by about garbageRoom between collections, within these percentages of what is in use.
	garbageRoom          = 16 << 20
	minGrowth, maxGrowth = 50, 300
)

// Detach readies this process to judge for others: it holds on to no folder or
// descriptor of whoever started it, and has no variable that a library could
// take for the caller's.
func Detach() {
	closeInherited()
	_ = os.Chdir(string(filepath.Separator)) // every path that is used is absolute
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if slices.ContainsFunc([]string{"AWS_", "PG", "KUBE", "TF_"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			_ = os.Unsetenv(name) // it fails only for a name that cannot be set
		}
	}
	debug.SetGCPercent(maxGrowth)
	debug.SetMemoryLimit(softMemoryLimit)
	debug.SetMaxStack(maxStack)
}

func holdsSpareMemory() bool {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()-samples[1].Value.Uint64() > idleMemory
}

// OpenLog returns the daemon's own log, in the state folder. A crash is recorded
// there too. A log that cannot be written is no reason not to serve.
func OpenLog(state string) *zap.Logger {
	path := filepath.Join(state, "daemon.log")
	if crashes, err := private.Create(path, os.O_APPEND); err == nil {
		_ = debug.SetCrashOutput(crashes, debug.CrashOptions{})
		_ = crashes.Close() // the runtime has its own copy
	}
	config := zap.NewProductionEncoderConfig()
	config.EncodeTime = zapcore.RFC3339TimeEncoder
	file := &lumberjack.Logger{Filename: path, MaxSize: 1, MaxBackups: 1}
	return zap.New(zapcore.NewCore(zapcore.NewJSONEncoder(config), zapcore.AddSync(file), zap.InfoLevel))
}

// paceCollector keeps collections rare while little is cached, and memory low once much is.
func paceCollector() {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/gogc:percent"}}
	metrics.Read(samples)
	const step = 25 // each change stops the world
	growth := min(max(100*garbageRoom/(samples[0].Value.Uint64()+1)/step*step, minGrowth), maxGrowth)
	if growth != samples[1].Value.Uint64() {
		debug.SetGCPercent(int(growth))
	}
}
