package server

import (
	"time"

	"go.uber.org/zap"

	"prodgate/hookclient"
)

// tidyPatience is how long the stand-in keeps an answer back while it logs and prunes.
const tidyPatience = 1500 * time.Millisecond

// Once answers one request as the daemon would. The hook ends the process as
// soon as it has the reply, so everything else is done first.
func Once(conn hookclient.Conn) error {
	request, err := hookclient.ReadRequest(conn, nil, func(int) {})
	if err != nil {
		return err
	}
	g := newGate(zap.NewNop())
	g.fleeting = true
	evicted := start(g.log, func() {
		if abandoned(request) {
			evictFrozen(hookclient.SocketPath(request.Environ))
		}
	})
	replies := make(chan hookclient.Reply, 1)
	tidied := start(g.log, func() {
		defer close(replies)
		g.handle(request, func(reply hookclient.Reply) { replies <- reply })
		g.flush()
		<-evicted
	})
	reply := <-replies
	within(tidyPatience, tidied)
	_, err = conn.Write(reply.Encode())
	return err
}
