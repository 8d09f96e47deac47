package server

import (
	"os"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

// Surroundings identify a process's mounts, network and root, each by its device and inode.
// One that /proc does not show is zero.
type surroundings [3][2]uint64

func surroundingsOf(process string) (s surroundings) {
	for i, link := range [...]string{"/ns/mnt", "/ns/net", "/root"} {
		var stat unix.Stat_t
		if unix.Stat("/proc/"+process+link, &stat) == nil {
			s[i] = [2]uint64{stat.Dev, stat.Ino}
		}
	}
	return s
}

var (
	ownSurroundings = sync.OnceValue(func() surroundings { return surroundingsOf("self") })
	ownPID          = sync.OnceValue(os.Getpid)
)

func peerOn(fd int) peer {
	credentials, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil || credentials.Pid == 0 { // 0 is a process outside the daemon's container
		return peer{elsewhere: true}
	}
	pid := int(credentials.Pid)
	if pid == ownPID() { // some sandboxes' kernels answer with whoever asks
		return peer{}
	}
	return peer{pid, surroundingsOf(strconv.Itoa(pid)) != ownSurroundings()}
}
