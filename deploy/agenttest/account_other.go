//go:build !linux

package agenttest

import (
	"errors"
	"os/exec"
)

var errNotLinux = errors.New("agents are driven only on Linux")

func setLoginShell(_, _ string) error { return errNotLinux }
func confine(*exec.Cmd, string) error { return errNotLinux }
