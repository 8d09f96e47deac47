package doctor

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"prodgate/envdetect/shellword"
	"prodgate/server"
	"prodgate/server/trash"
)

// The proofs try on this machine what depends on its system, through a hook that is known to answer.

const (
	// TunnelVariable makes prodgate stand in for ssh: it must then call HoldPort, and nothing else.
	TunnelVariable = "PRODGATE_DOCTOR_PORT"
	scratchPrefix  = ".prodgate-doctor-"
)

// An asker shows the hook a command, and returns its answer.
type asker func(command string) (answer, error)

func (x *examination) prove(ctx context.Context, ask asker) {
	x.proved("tunnel", x.seesTunnel(ctx, ask), "sees where a tunnel leads (one that doctor opened itself)",
		"prodgate daemon stop, so that the agent starts one that may look at your processes")
	dir, err := os.MkdirTemp(x.ProjectDir(), scratchPrefix)
	if err != nil {
		x.note(Warning, "files", "not tried, since no file can be made in "+x.View.Short(x.ProjectDir()),
			"run doctor in a project of yours")
		return
	}
	defer os.RemoveAll(dir)
	x.proved("files", seesFiles(ask, dir), "lists and reads the project's files",
		"prodgate daemon stop; on macOS, also let prodgate into this folder under Privacy & Security")
	if x.envmap.LocalFilesOff {
		return
	}
	x.proved("backups", x.keepsBackup(ask, dir), "keeps a file that a command would overwrite, and restores it",
		"make room in "+x.View.Short(server.StateDir(x.View))+", or set XDG_STATE_HOME")
}

// proved notes a proof's outcome. One that fails leaves every agent only partly protected.
func (x *examination) proved(subject string, failure error, success, fix string) {
	if failure == nil {
		x.note(OK, subject, success, "")
		return
	}
	x.note(Problem, subject, failure.Error(), fix)
	x.Partly, x.Protected = append(x.Partly, x.Protected...), []string{}
}

// state makes sure of the folder that the log, the codes and the backups go to.
func (x *examination) state() {
	dir := server.StateDir(x.View)
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		err = writable(dir)
	}
	if err != nil {
		err = fmt.Errorf("nothing can be logged, approved or backed up: %w", err)
	}
	x.proved("state", err, x.View.Short(dir)+" can be written", "make that folder writable, or set XDG_STATE_HOME")
}

func writable(dir string) error {
	file, err := os.CreateTemp(dir, scratchPrefix)
	if err != nil {
		return err
	}
	_, err = file.WriteString("a full disk still takes an empty file")
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}

// farHost returns a host that is production by its name, cannot exist, and has never been mentioned.
func farHost() string { return strings.ToLower(rand.Text()[:8]) + ".production.invalid" }

// stoppedFor fails unless the command is stopped for a reason that names host.
func stoppedFor(ask asker, command, host, failure string) error {
	got, err := ask(command)
	if err == nil && (got.decision == "" || !strings.Contains(got.text, host)) {
		return errors.New(failure)
	}
	return err
}

// seesTunnel starts a process that looks like ssh and holds a port. It connects to nothing.
func (x *examination) seesTunnel(ctx context.Context, ask asker) error {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("cannot open a port to try a tunnel: %w", err)
	}
	port, host := strconv.Itoa(free.Addr().(*net.TCPAddr).Port), farHost()
	_ = free.Close() // if it stays open, the stand-in says so
	standIn := exec.CommandContext(ctx, x.Program)
	standIn.Args = []string{"ssh", "-N", "-L", port + ":" + host + ":5432", "doctor.invalid"}
	standIn.Env = append(slices.Clone(x.environ), TunnelVariable+"="+port)
	input, errIn := standIn.StdinPipe()
	output, errOut := standIn.StdoutPipe()
	if err = errors.Join(errIn, errOut); err == nil {
		err = standIn.Start()
	}
	if err != nil {
		return fmt.Errorf("cannot start a tunnel to try: %w", err)
	}
	defer func() { _, _ = input.Close(), standIn.Wait() }()
	if said, _ := bufio.NewReader(output).ReadString('\n'); said != "\n" {
		return fmt.Errorf("cannot start a tunnel to try: %s", strings.TrimSpace(said))
	}
	return stoppedFor(ask, "psql -h 127.0.0.1 -p "+port+" -d doctor -c 'DROP TABLE doctor'", host,
		"it does not see where a tunnel leads, so production behind a local port may count as local")
}

// HoldPort listens on a loopback port until its input ends. It prints an empty line once it does, or else the fault.
func HoldPort(port string) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+port)
	if err != nil {
		fmt.Println(err)
		return
	}
	defer listener.Close()
	fmt.Println()
	_, _ = io.Copy(io.Discard, os.Stdin) // a fault ends the wait too
}

func seesFiles(ask asker, dir string) error {
	host := farHost()
	if err := os.WriteFile(filepath.Join(dir, "probe.sh"), []byte("psql -h "+host+" -c 'DROP DATABASE doctor'\n"), 0o600); err != nil {
		return err
	}
	return stoppedFor(ask, "sh "+shellword.Quote(filepath.ToSlash(dir))+"/*.sh", host,
		"it cannot list or read the project's files, so scripts, maps and settings go unread")
}

func (x *examination) keepsBackup(ask asker, dir string) error {
	dir, err := filepath.EvalSymlinks(dir) // as the store names it
	if err != nil {
		return err
	}
	file, content := filepath.Join(dir, "only-copy.txt"), rand.Text()
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		return err
	}
	got, err := ask("echo new > " + shellword.Quote(filepath.ToSlash(file)))
	if err != nil {
		return err
	}
	store, err := trash.Open(filepath.Join(server.StateDir(x.View), "trash"))
	if err != nil {
		return err
	}
	entries, err := store.List()
	if err != nil {
		return err
	}
	at := slices.IndexFunc(entries, func(entry trash.Entry) bool { return len(entry.Below(file).Files) > 0 })
	if at < 0 && got.decision != "" {
		return errors.New("it cannot keep a backup, so every overwrite of an only copy asks")
	} else if at < 0 {
		return errors.New("it let the only copy of a file be overwritten, and kept no backup")
	}
	err = errors.Join(os.Remove(file), store.Restore(entries[at], nil), store.Purge(entries[at]))
	if restored, _ := os.ReadFile(file); err == nil && string(restored) != content {
		return errors.New("a backup does not come back as it was")
	}
	return err
}
