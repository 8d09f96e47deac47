// Package tunnel finds the process behind a loopback port.
package tunnel

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"prodgate/envdetect/view"
)

// programs are those whose listening ports lead to another machine.
var programs = []string{
	"ssh", "autossh", "plink", "putty", "kubectl", "oc", "k9s", "kubefwd", "session-manager-plugin", "cloud-sql-proxy",
	"cloud_sql_proxy", "alloydb-auth-proxy", "gcloud", "fly", "flyctl", "pscale", "tsh", "tbot", "boundary", "cloudflared", "socat",
	"stunnel", "chisel",
}

// A Process is a running program that may hold a tunnel.
type Process struct {
	Args, Environ []string
	Dir           string
	Started       time.Time
	Hold          Hold
}

// A Hold is what is known of whether a process listens on a port.
type Hold uint8

const (
	// MayHold is for a port whose owner cannot be found.
	MayHold Hold = iota
	// Holds is for its owner.
	Holds
	// HoldsIfNamed is for a process that seems not to be its owner, unless its arguments name the port.
	HoldsIfNamed
)

// Listeners returns the processes that may hold a tunnel on a port.
func Listeners(ctx context.Context, v view.View, port uint16) []Process {
	if v.OS() == runtime.GOOS {
		if found, err := owners(ctx, v, port); err == nil && ctx.Err() == nil {
			return found
		}
	}
	pids, err := process.PidsWithContext(ctx)
	if err != nil || ctx.Err() != nil {
		return []Process{{Args: []string{"a process that cannot be seen"}}}
	}
	return describeAll(ctx, pids, MayHold)
}

func describeAll(ctx context.Context, pids []int32, hold Hold) (all []Process) {
	for _, pid := range pids {
		if found, ok := describe(ctx, pid); ok {
			found.Hold = hold
			all = append(all, found)
		}
	}
	return all
}

// describe returns a process if it is one of programs.
func describe(ctx context.Context, pid int32) (Process, bool) {
	running := &process.Process{Pid: pid}
	args, err := running.CmdlineSliceWithContext(ctx)
	if err != nil { // macOS and Windows show only the name of another user's
		name, _ := running.NameWithContext(ctx)
		args = []string{name}
	}
	if args = tunnelCommand(args); args == nil {
		return Process{}, false
	}
	found := Process{Args: args}
	found.Environ, _ = running.EnvironWithContext(ctx)
	found.Dir, _ = running.CwdWithContext(ctx)
	if started, err := running.CreateTimeWithContext(ctx); err == nil {
		found.Started = time.UnixMilli(started)
	}
	return found, true
}

// tunnelCommand returns a process's arguments with the program as it is typed, or nil if that is none of programs.
func tunnelCommand(args []string) []string {
	if len(args) > 0 && strings.HasPrefix(programName(args[0]), "python") { // gcloud is a Python script
		args = args[max(slices.IndexFunc(args, func(arg string) bool { return strings.HasSuffix(arg, "gcloud.py") }), 0):]
	}
	if len(args) == 0 {
		return nil
	}
	name := programName(args[0])
	// As a service, cloudflared only carries traffic inwards.
	if !slices.Contains(programs, name) || name == "cloudflared" && !slices.Contains(args, "access") {
		return nil
	}
	return append([]string{name}, args[1:]...)
}

func programName(program string) string {
	name, _, _ := strings.Cut(program+" ", ": ") // a shared ssh connection renames itself "ssh: SOCKET [mux]"
	name = strings.ToLower(strings.TrimSpace(name[strings.LastIndexAny(name, `/\`)+1:]))
	return strings.TrimSuffix(strings.TrimSuffix(name, ".py"), ".exe")
}
