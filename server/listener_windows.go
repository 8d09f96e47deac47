package server

import (
	"net"
	"time"

	"prodgate/hookclient"
)

type listener struct{ socket *net.UnixListener }

func listen(path string) (*listener, error) {
	socket, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: path})
	if err != nil {
		return nil, err
	}
	socket.SetUnlinkOnClose(false) // by then the path may be another daemon's
	return &listener{socket}, nil
}

func (l *listener) accept() (hookclient.Conn, peer, error) {
	conn, err := l.socket.Accept()
	if err != nil {
		return nil, peer{}, err
	}
	_ = conn.SetDeadline(time.Now().Add(hookclient.Patience * time.Microsecond)) // it fails only once closed
	return conn, peer{}, nil                                                     // Windows does not name a socket's peer
}

func (l *listener) stop()  { _ = l.socket.Close() }
func (l *listener) close() {}

// closeInherited has nothing to do: Go hands a child only the handles that it names.
func closeInherited() {}
