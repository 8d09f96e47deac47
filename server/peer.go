package server

import "prodgate/hookclient"

// A peer is what the system says of the process at the other end of a connection.
type peer struct {
	// pid is 0 where the system does not say.
	pid int
	// elsewhere says that it is not seen to have the daemon's mounts, root and network.
	elsewhere bool
}

// sharesMachine reports whether the request's hook sees the files and ports that the
// daemon does. A socket that is forwarded from another machine has a relay as its peer.
func (p peer) sharesMachine(request hookclient.Request) bool {
	return !p.elsewhere && (p.pid == 0 || p.pid == request.PID)
}
