package effect

import (
	"cmp"

	"prodgate/envdetect/view"
)

// A Status is what is known of an exit status.
type Status uint8

// The statuses.
const (
	Either Status = iota
	Succeeds
	Fails
)

// A Result is what is known of an invocation once it has ended.
type Result struct {
	// View carries the files and facts that it left behind.
	View view.View
	// Failed, if set, is the view if it fails, and View is then the one if it succeeds.
	Failed *view.View
	// Stdout is view.Unknown unless it can be worked out from text and files.
	Stdout string
	Status Status
	// Sourced is shell code that runs in the calling shell, for a tool that is really a function.
	Sourced string
}

// Anyhow returns the view for a caller that goes on whether or not the invocation fails.
func (r Result) Anyhow() view.View {
	if r.Failed == nil {
		return r.View
	}
	return r.View.Merge(*r.Failed)
}

// Or returns the result of an invocation that ends as r or as other does.
func (r Result) Or(other Result) Result {
	if r.Failed != nil || other.Failed != nil {
		r.Failed = new(cmp.Or(r.Failed, &r.View).Merge(*cmp.Or(other.Failed, &other.View)))
	}
	r.View = r.View.Merge(other.View)
	if r.Stdout != other.Stdout {
		r.Stdout = view.Unknown
	}
	if r.Status != other.Status {
		r.Status = Either
	}
	if r.Sourced != other.Sourced {
		r.Sourced = view.Unknown
	}
	return r
}
