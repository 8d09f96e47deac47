package testbed

import (
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

const standInVariable = "PRODGATE_TEST_STAND_IN"

// Started by HoldPort, a test binary only waits, whatever its arguments.
func init() {
	if os.Getenv(standInVariable) != "" {
		_ = os.Stdout.Close()
		_, _ = os.Stdin.Read(make([]byte, 1))
		os.Exit(0)
	}
}

// HoldPort starts a process that looks like command and listens on a loopback
// port, or on any if that is "0". PORT in command stands for the port, which it returns.
func (m *Machine) HoldPort(port, command string) (held string, stop func()) {
	m.t.Helper()
	must := func(err error) {
		if err != nil {
			m.t.Fatal(err)
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:"+port)
	must(err)
	defer listener.Close()
	socket, err := listener.(*net.TCPListener).File()
	must(err)
	defer socket.Close()
	self, err := os.Executable()
	must(err)
	port = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	process := &exec.Cmd{
		Path: self, Args: strings.Fields(strings.ReplaceAll(command, "PORT", port)), Dir: m.Project,
		Env: append([]string{standInVariable + "=1"}, m.Environ...), ExtraFiles: []*os.File{socket},
	}
	input, err := process.StdinPipe()
	must(err)
	output, err := process.StdoutPipe()
	must(err)
	must(process.Start())
	_, _ = output.Read(make([]byte, 1)) // until then the system may not show its arguments
	return port, func() { _, _ = input.Close(), process.Wait() }
}
