package server

import (
	"fmt"
	"time"

	"go.uber.org/zap"

	"prodgate/classifier/redact"
)

// start does work on a goroutine that a panic ends alone. The channel closes with it.
func start(log *zap.Logger, work func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer survive(log)
		work()
	}()
	return done
}

// within reports whether done closes in time.
func within(patience time.Duration, done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(patience):
		return false
	}
}

// survive is deferred, and turns a panic into a line of the log.
func survive(log *zap.Logger) {
	if cause := recover(); cause != nil {
		logFault(log, cause)
	}
}

// logFault records a panic, and returns its cause in a form fit to show.
func logFault(log *zap.Logger, cause any) string {
	problem := redact.Visible(redact.Secrets(fmt.Sprint(cause)))
	log.Error("fault", zap.String("cause", problem), zap.Stack("stack"))
	return problem
}
