//go:build unix

package hookclient

import (
	"syscall"
	_ "unsafe" // for go:linkname
)

const (
	stdout = 1
	stderr = 2
)

// commandLine is what the runtime gives package os for os.Args.
//
//go:linkname commandLine os.runtime_args
func commandLine() []string

// environment is what syscall.Environ would first build a map of.
//
//go:linkname environment syscall.runtime_envs
func environment() []string

func arguments() []string { return commandLine()[1:] }
func processID() int      { return syscall.Getpid() }
func exit(status int)     { syscall.Exit(status) }

func absolute(path string) bool { return path != "" && path[0] == '/' }

func workingFolder() string {
	dir, _ := syscall.Getwd() // without one, the path is from the root, and fails where it is used
	return dir
}

// shortFolder holds the sockets whose own paths are too long.
func shortFolder() string {
	return string(appendNumber([]byte("/tmp/prodgate-"), int64(syscall.Geteuid())))
}

// folderOf returns path up to and with its last slash.
func folderOf(path string) string {
	end := len(path)
	for end > 0 && path[end-1] != '/' {
		end--
	}
	return path[:end]
}

// programBeside returns the absolute path of the prodgate that came with this hook.
func programBeside() string {
	folder := folderOf(executable())
	if folder == "" {
		folder = folderOf(commandLine()[0])
	}
	if folder == "" {
		folder = folderOnPath(commandLine()[0])
	}
	if !absolute(folder) {
		folder = workingFolder() + "/" + folder
	}
	return folder + "prodgate"
}

func folderOnPath(name string) string {
	folders := getenv(environment(), "PATH")
	for start, end := 0, 0; end <= len(folders); end++ {
		if end == len(folders) || folders[end] == ':' {
			const executableBit = 1
			if folder := folders[start:end] + "/"; syscall.Access(folder+name, executableBit) == nil {
				return folder
			}
			start = end + 1
		}
	}
	return "/" // never the working folder, whose programs nobody has approved
}

// retry repeats a read or a write that a signal or a non-blocking stream put off.
func retry(transfer func(int, []byte) (int, error), fd int, b []byte) (int, error) {
	for {
		n, err := transfer(fd, b)
		if is(err, syscall.EAGAIN) {
			pause(pollInterval)
		} else if !is(err, syscall.EINTR) {
			return n, err
		}
	}
}

// readInput returns 0 at the end of standard input.
func readInput(b []byte) (int, error) { return retry(syscall.Read, 0, b) }

func emit(stream int, text []byte) bool {
	for len(text) > 0 {
		n, err := retry(syscall.Write, stream, text)
		if err != nil {
			return false
		}
		text = text[n:]
	}
	return true
}

func pause(microseconds int64) {
	wait := syscall.NsecToTimeval(1000 * microseconds)
	sleepFor(&wait)
}

// claimStart reports whether no other hook is starting the daemon. The claim
// ends with this process. It only saves work: the daemon has a lock of its own.
func claimStart(socket string) bool {
	fd, err := syscall.Open(socket+".start", syscall.O_RDWR|syscall.O_CREAT|syscall.O_CLOEXEC|syscall.O_NOFOLLOW, 0o600)
	return err != nil || !is(syscall.Flock(fd, syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// spawn runs "prodgate daemon verb" in a session of its own, reading and writing
// stream. It gets none of the hook's streams, since the agent waits for their end.
func spawn(program, verb string, stream int) (pid int, err error) {
	null, err := syscall.Open("/dev/null", syscall.O_RDWR|syscall.O_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	if stream < 0 {
		stream = null
	}
	return syscall.ForkExec(program, []string{program, "daemon", verb}, &syscall.ProcAttr{
		Env: environment(), Files: []uintptr{uintptr(stream), uintptr(stream), uintptr(null)}, Sys: &syscall.SysProcAttr{Setsid: true},
	})
}

func spawnDaemon(program string) (failed func() bool, err error) {
	pid, err := spawn(program, "run", -1)
	return func() bool {
		var status syscall.WaitStatus
		ended, _ := syscall.Wait4(pid, &status, syscall.WNOHANG, nil)
		return ended == pid && status != 0
	}, err
}

// once has a process of its own answer the message, as the daemon would.
func once(program string, message []byte) (Reply, error) {
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		err = limitWaits(ends[0], oncePatience)
	}
	if err != nil {
		return Reply{}, err
	}
	syscall.CloseOnExec(ends[0])
	syscall.CloseOnExec(ends[1])
	pid, err := spawn(program, "once", ends[1])
	if err != nil {
		return Reply{}, err
	}
	_ = syscall.Close(ends[1])
	reply, err := Exchange(socket(ends[0]), message, nil)
	_ = syscall.Kill(pid, syscall.SIGKILL) // it has logged by now, or it hangs
	reap(pid)
	return reply, err
}

// reap collects a killed child, unless a hung mount keeps it from dying.
func reap(pid int) {
	const patience, interval = 200_000, 100
	for deadline := now() + patience; now() < deadline; pause(interval) {
		if ended, _ := syscall.Wait4(pid, nil, syscall.WNOHANG, nil); ended != 0 {
			return
		}
	}
}
