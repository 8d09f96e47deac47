// Package envdetect says which environment a target belongs to, and why.
// Its subpackages find the target of each family of tools, as the real tool would.
package envdetect

import (
	"context"
	"fmt"
	"time"

	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Scene is all that can be consulted to find and place one command's target.
type Scene struct {
	View view.View
	Map  *envmap.Map
	*Request
}

// A Request is what holds for the whole of one question to the gate.
type Request struct {
	// Context ends when the answer is due.
	Context context.Context
	// Project is the agent's project folder.
	Project string
	// Began returns when the conversation began, or the zero time if that is not known.
	Began func() time.Time
	// Offline forbids asking STS; answers that it gave before still count.
	Offline bool
	// NoWait is set while the target of a read is found, which must not wait for STS.
	NoWait bool
	// MayHaveBuilt is set once a program has run that may write files unseen.
	MayHaveBuilt bool
	// Created lists the absolute paths that the line writes afresh.
	Created []string
	// WasCreated, if set, reports whether an earlier command of the conversation so wrote a path, or a folder above it.
	WasCreated func(path string) bool
	// Mentioned lists the paths outside the working folder that the line has handed to programs.
	Mentioned []string
	// Swept holds the searches for only copies that the request has made already.
	Swept map[string]bool
	// Listener returns the tunnel, if any, of the process that holds a loopback port.
	Listener func(port string) *Spot
}

// In returns the scene as seen from another view.
func (s Scene) In(v view.View) Scene {
	s.View = v
	return s
}

// Recall returns what compute finds for a command, which is plain data. It is kept
// between requests, for as long as the scene and the files that it read are the same.
func Recall[T any](s Scene, memo *view.Memo[T], command any, compute func() T) T {
	type key struct {
		command, project string
		rules            *envmap.Map
	}
	return memo.Get(s.View, key{fmt.Sprintf("%#v", command), s.Project, s.Map}, func() T {
		value := compute()
		// It may have been cut short, and a broken map is new on every load.
		if s.Context.Err() != nil || len(s.Map.Problems) > 0 {
			s.View.Volatile()
		}
		return value
	})
}

// Here returns the machine that the command runs on.
func (s Scene) Here() target.Target {
	if remote := s.View.Remote(); remote != nil {
		return remote.Locate()
	}
	return target.Target{Label: "this machine", Local: "it is on this machine"}
}

// A Setting is a value that chooses a target, and where it came from.
type Setting struct {
	Value string
	// Source is the flag, variable or file: "--context", "AWS_PROFILE".
	Source string
}

// Or returns s, or fallback if only that has a value.
func (s Setting) Or(fallback Setting) Setting {
	if s.Value != "" || fallback.Value == "" {
		return s
	}
	return fallback
}

// Env returns the first of the variables that is set and not empty.
func (s Scene) Env(names ...string) Setting {
	for _, name := range names {
		if value := s.View.Getenv(name); value != "" {
			return Setting{value, name}
		}
	}
	return Setting{}
}
