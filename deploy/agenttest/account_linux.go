package agenttest

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
)

const nobody = 65534

// setLoginShell makes a shell the account's, for the programs that this goroutine starts from now
// on. They get a mount namespace of their own, in which passwd is a file in home.
func setLoginShell(home, shell string) error {
	uid, gid := os.Geteuid(), os.Getegid()
	if uid == 0 {
		uid, gid = nobody, nobody
	}
	passwd := filepath.Join(home, ".passwd")
	if err := os.WriteFile(passwd, fmt.Appendf(nil, "engineer:x:%d:%d::%s:%s\n", uid, gid, home, shell), 0o644); err != nil {
		return err
	}
	runtime.LockOSThread() // never unlocked, so that the thread ends with the test
	if err := syscall.Unshare(syscall.CLONE_NEWNS); err != nil {
		return err
	}
	if err := syscall.Mount("", "/", "", syscall.MS_REC|syscall.MS_PRIVATE, ""); err != nil {
		return err
	}
	return syscall.Mount(passwd, "/etc/passwd", "", syscall.MS_BIND, "")
}

// confine gives a command a process group of its own. Started by root, it runs as
// nobody, who is given home: an agent needs no privilege, and Claude Code has no
// bypass mode for root.
func confine(cmd *exec.Cmd, home string) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if os.Geteuid() != 0 {
		return nil
	}
	cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	return filepath.WalkDir(home, func(path string, _ fs.DirEntry, _ error) error {
		_ = os.Lchown(path, nobody, nobody) // the daemon's own files come and go
		return nil
	})
}
