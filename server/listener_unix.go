//go:build unix

package server

import (
	"errors"
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"prodgate/hookclient"
)

// A listener is a socket in blocking mode: the kernel wakes the very thread that
// answers, where package net would go through its poller.
type listener struct{ fd int }

func listen(path string) (*listener, error) {
	fd, err := hookclient.NewSocket()
	if err != nil {
		return nil, err
	}
	// Nobody can connect before the listen, so the mode is set in time.
	if err = unix.Bind(fd, &unix.SockaddrUnix{Name: path}); err == nil {
		err = os.Chmod(path, 0o600)
	}
	if err == nil {
		err = unix.Listen(fd, unix.SOMAXCONN)
	}
	if err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	return &listener{fd}, nil
}

// accept returns the next connection, or an error for another user's.
func (l *listener) accept() (hookclient.Conn, peer, error) {
	for {
		// The daemon starts no program, so no descriptor needs close-on-exec.
		if fd, _, err := unix.Accept(l.fd); err == nil {
			conn, err := hookclient.Accepted(fd)
			if err != nil {
				return nil, peer{}, err
			}
			return conn, peerOn(fd), nil
		} else if !errors.Is(err, unix.EINTR) {
			return nil, peer{}, err
		}
	}
}

// stop refuses new connections. On Linux it also ends the waits in accept, once
// the queue is empty; elsewhere they end with the process.
func (l *listener) stop() { _ = unix.Shutdown(l.fd, unix.SHUT_RDWR) }

// close must wait until no worker can use the descriptor's number again.
func (l *listener) close() { _ = unix.Close(l.fd) }

// closeInherited closes the descriptors that leaked from the agent through the
// hook: whoever waits for the end of such a pipe would wait for the daemon's.
// All that Go opens is close-on-exec, and nothing inherited is.
func closeInherited() {
	entries, _ := os.ReadDir("/dev/fd") // where they cannot be listed, they stay
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); fd > 2 && err == nil && flags&unix.FD_CLOEXEC == 0 {
			_ = unix.Close(fd)
		}
	}
}
