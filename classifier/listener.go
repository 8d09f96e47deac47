package classifier

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"prodgate/classifier/effect"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/tunnel"
	"prodgate/envdetect/view"
)

// startPrecision allows for the system telling a start time only to the second.
const startPrecision = 2 * time.Second

// listener reads the process behind a loopback port as if the line had started it.
func (w *walk) listener(port string) *envdetect.Spot {
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil {
		return nil
	}
	owners := view.Once(w.start, number, func() []tunnel.Process { return w.owners(uint16(number)) })
	if slices.Contains(w.following, port) {
		return nil
	}
	var doubt *envdetect.Spot
	for _, process := range owners {
		environ, name := process.Environ, process.Args[0]
		if len(environ) == 0 { // not every system shows it
			environ = w.request.Environ
		}
		v := w.start.Process(cmp.Or(process.Dir, w.request.Dir), environ)
		after := w.Quietly(effect.Invocation{Args: process.Args, View: v}).View
		opened := envdetect.TunnelIn(after, port)
		switch named := opened != envdetect.TunnelIn(after, view.Unknown); {
		case named, opened != nil && process.Hold == tunnel.Holds:
			return &envdetect.Spot{Locate: func() target.Target { return w.farEnd(port, opened, process, v) }}
		case process.Hold == tunnel.Holds:
			return doubtfulPort(name, "port "+port+" is a tunnel of "+name+", whose far end cannot be worked out")
		case process.Hold == tunnel.MayHold:
			doubt = doubtfulPort(name, "the owner of port "+port+" cannot be found, and it may be a tunnel of "+name)
		}
	}
	return doubt
}

// owners returns the processes that may hold a tunnel on a port. An answer lasts only while there is none.
func (w *walk) owners(port uint16) []tunnel.Process {
	found := tunnel.Listeners(w.shared.Context, w.start, port)
	if len(found) > 0 {
		w.start.Volatile()
	} else {
		w.start.Assume(hasNoTunnel(port))
	}
	return found
}

func hasNoTunnel(port uint16) view.Check {
	return func(v view.View) bool {
		ctx, cancel := context.WithTimeout(context.Background(), MaxTime)
		defer cancel()
		return len(tunnel.Listeners(ctx, v, port)) == 0
	}
}

func doubtfulPort(program, why string) *envdetect.Spot {
	return &envdetect.Spot{Locate: func() target.Target { return target.Target{Label: program, Doubt: why} }}
}

func (w *walk) farEnd(port string, opened *envdetect.Spot, process tunnel.Process, v view.View) target.Target {
	w.following = append(w.following, port)
	defer func() { w.following = w.following[:len(w.following)-1] }()
	far := opened.Locate()
	if mayHaveSwitched(process, v) {
		far.Doubt = "port " + port + " is forwarded from the kube context that was current when it opened, and the kubeconfig has changed since"
	}
	return far
}

// mayHaveSwitched reports whether a port forward took a current context that may since have changed.
func mayHaveSwitched(process tunnel.Process, v view.View) bool {
	named := slices.ContainsFunc(process.Args, func(arg string) bool { return strings.HasPrefix(arg, "--context") })
	if named || !slices.Contains(process.Args, "port-forward") {
		return false
	}
	return slices.ContainsFunc(filepath.SplitList(cmp.Or(v.Getenv("KUBECONFIG"), v.Home(".kube", "config"))), func(file string) bool {
		info, err := os.Stat(v.Abs(file))
		return err != nil && !view.Absent(err) || err == nil && info.ModTime().After(process.Started.Add(startPrecision))
	})
}
