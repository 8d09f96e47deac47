package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"go.uber.org/zap"

	"prodgate/hookclient"
)

// ErrNotRunning says that no daemon of the user's listens on the socket.
var ErrNotRunning = errors.New("the daemon is not running")

// A Status describes a running daemon.
type Status struct {
	PID     int    `json:"pid"`
	Version string `json:"version"`
	Program string `json:"program"`
	// Replaced says that Program is no longer the build that runs.
	Replaced   bool      `json:"replaced"`
	Began      time.Time `json:"began"`
	Requests   int64     `json:"requests"`
	Goroutines int       `json:"goroutines"`
	// Elsewhere says that it has other mounts or another network than whoever asks, whose calls it cannot judge.
	Elsewhere bool `json:"elsewhere"`
}

// Ping asks the daemon on socket to describe itself.
func Ping(socket string) (status Status, err error) {
	reply, err := command(socket, hookclient.Ping)
	if err == nil {
		err = json.Unmarshal(reply.Stdout, &status)
	}
	return status, err
}

// Stop ends the daemon on socket, and returns once it has written out its logs.
func Stop(socket string) error {
	_, err := command(socket, hookclient.Stop)
	if err != nil && !errors.Is(err, ErrNotRunning) && evictFrozen(socket) {
		return nil
	}
	return err
}

// evictFrozen takes the socket and the lock away from a daemon that does not even
// answer a ping, so that the next hook call starts another. Nothing is killed:
// should it thaw, it finds its socket gone, and leaves.
func evictFrozen(socket string) (evicted bool) {
	const patience = 400 * time.Millisecond
	bound, err := os.Lstat(socket)
	if err != nil || bound.Mode().Type()&os.ModeSocket == 0 {
		return false
	}
	answered := start(zap.NewNop(), func() { _, _ = Ping(socket) }) // a refusal is an answer too
	if within(patience, answered) {
		return false
	}
	if now, err := os.Lstat(socket); err != nil || !os.SameFile(now, bound) {
		return false
	}
	return errors.Join(os.Remove(socket+lockSuffix), os.Remove(socket)) == nil
}

func command(socket string, kind hookclient.Kind) (hookclient.Reply, error) {
	conn, err := hookclient.Dial(socket)
	if err != nil {
		return hookclient.Reply{}, fmt.Errorf("%w (%s: %w)", ErrNotRunning, socket, err)
	}
	defer conn.Close()
	request := hookclient.Request{Kind: kind}
	reply, err := hookclient.Exchange(conn, request.Encode(), nil)
	if err != nil {
		err = fmt.Errorf("the process on %s does not answer: %w; prodgate daemon stop makes way for another", socket, err)
	}
	return reply, err
}
