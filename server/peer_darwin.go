package server

import "golang.org/x/sys/unix"

// peerOn need not compare mounts: on macOS a container is in another machine, behind a relay.
func peerOn(fd int) peer {
	pid, err := unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID)
	return peer{pid, err != nil}
}
