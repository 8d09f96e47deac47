//go:build unix

package server_test

import (
	"bytes"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"prodgate/deploy/agenttest"
	"prodgate/hookclient"
	"prodgate/server"
)

func TestColdStartsLeaveOneDaemon(t *testing.T) {
	r := newRig(t)
	together(32, func(i int) {
		if i%4 == 0 { // these do not take turns as the hooks do
			cmd := r.command("prodgate", "daemon", "run")
			if cmd.Start() == nil {
				go func() { _ = cmd.Wait() }()
			}
		}
		r.expect([]string{deny, pass}[i%2], []string{danger, "ls"}[i%2])
	})
	r.daemon()
	log, err := os.ReadFile(r.Path("~/.local/state/prodgate/daemon.log"))
	must(t, err)
	if n := bytes.Count(log, []byte("listening")); n != 1 {
		t.Errorf("%d daemons listened:\n%s", n, log)
	}
}

func TestKilledDaemonChangesNoAnswer(t *testing.T) {
	r := newRig(t)
	first := r.daemon()
	together(8, func(client int) {
		for i := range 10 {
			if client == 0 && i == 3 {
				_ = syscall.Kill(first.PID, syscall.SIGKILL)
			}
			if got := r.expect(deny, danger); !strings.Contains(got.reason, "cannot be undone") {
				t.Errorf("it was not judged: %s", got.reason)
			}
		}
	})
	if r.daemon().PID == first.PID {
		t.Error("the daemon was not killed")
	}
}

func TestFrozenDaemonIsReplacedAndActsOnNothing(t *testing.T) {
	r := newRig(t)
	code := r.code(r.expect(deny, restart, held))
	r.prodgate("approve", code)
	pid := r.daemon().PID
	must(t, syscall.Kill(pid, syscall.SIGSTOP))
	together(2, func(i int) { r.expect([]string{deny, pass}[i], []string{danger, restart}[i], held) })
	if r.daemon().PID == pid {
		t.Error("no other daemon took over")
	}
	must(t, syscall.Kill(pid, syscall.SIGCONT))
	eventually(t, "the thawed daemon has left", func() bool {
		log, _ := os.ReadFile(r.Path(state + "/daemon.log")) // the wait says if it is missing
		return bytes.Contains(log, []byte("its socket was removed"))
	})
	r.expect(deny, restart, held)
	if outcomes := r.logged("outcome"); strings.Count(strings.Join(outcomes, " "), "lifted") != 1 {
		t.Errorf("logged %q", outcomes)
	}
}

func TestRequestThatWasRelayedIsLeftToTheStandIn(t *testing.T) {
	r := newRig(t)
	r.daemon()
	request := hookclient.Request{Kind: hookclient.Judge, PID: os.Getpid() + 1, Sent: time.Now().UnixMicro(), Event: r.event("ls")}
	if got := r.send(request.Encode()); !strings.Contains(got.reason, "closed early") {
		t.Errorf("got %v", got)
	}
}

func TestImpostorIsNotBelieved(t *testing.T) {
	whole := hookclient.Reply{Kind: hookclient.Answer, Stdout: []byte("{}")}.Encode()
	for _, reply := range [][]byte{nil, []byte("{}\n"), bytes.Repeat([]byte{0}, 64), whole[:len(whole)-1], hookclient.Reply{Kind: '?'}.Encode()} {
		r := newRig(t)
		impostor, err := net.Listen("unix", r.socket)
		must(t, err)
		go func() {
			if conn, err := impostor.Accept(); err == nil {
				_, _ = hookclient.ReadRequest(conn, nil, func(int) {})
				_, _ = conn.Write(reply)
				_ = conn.Close()
			}
		}()
		r.expect(deny, danger)
		must(t, impostor.Close())
	}
}

func TestAnotherUsersDaemonAndTheHookRefuseEachOther(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can start a process as another user")
	}
	const nobody = 65534
	r := newRig(t)
	theirs := filepath.Dir(r.socket)
	must(t, os.Link(filepath.Join(programs, "prodgate"), filepath.Join(theirs, "prodgate")))
	must(t, os.Chown(theirs, nobody, nobody))
	cmd := r.command("prodgate", "daemon", "run")
	cmd.Path, cmd.Dir = filepath.Join(theirs, "prodgate"), theirs
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	must(t, cmd.Start())
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	var conn net.Conn
	eventually(t, "their daemon listens", func() bool {
		conn, _ = net.Dial("unix", r.socket)
		return conn != nil
	})
	defer conn.Close()
	if reply, err := hookclient.Exchange(conn, r.message(r.event("ls")), nil); err == nil {
		t.Errorf("their daemon answered: %v", reply)
	}
	if _, err := hookclient.Dial(r.socket); err == nil || !strings.Contains(err.Error(), "another user") {
		t.Errorf("dialling gave %v", err)
	}
	r.expect(deny, danger)
	r.expect(pass, "ls")
	// One that still waited for the lock would take the socket over, and outlive the test.
	eventually(t, "both daemons that the hook started have given up", func() bool {
		log, _ := os.ReadFile(r.Path("~/.local/state/prodgate/daemon.log")) // there may be none yet
		return strings.Count(string(log), "not started") == 2
	})
}

func TestStaleSocketIsReplacedByAPrivateOne(t *testing.T) {
	r := newRig(t)
	stale, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: r.socket})
	must(t, err)
	stale.SetUnlinkOnClose(false)
	must(t, stale.Close())
	r.daemon()
	info, err := os.Stat(r.socket)
	must(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("the socket's mode is %v", info.Mode())
	}
}

func TestFileAtTheSocketsPathIsLeftAlone(t *testing.T) {
	r := newRig(t)
	must(t, os.WriteFile(r.socket, []byte("mine"), 0o600))
	r.expect(deny, danger)
	r.expect(pass, "ls")
	if text, _ := os.ReadFile(r.socket); string(text) != "mine" {
		t.Errorf("the file now holds %q", text)
	}
}

func TestVeryLongSocketPath(t *testing.T) {
	r := newRig(t)
	r.useSocket(r.Path("~/" + strings.Repeat("long/", 60) + "s"))
	r.daemon()
	if output := r.prodgate("daemon", "stop"); !strings.Contains(output, "Stopped") {
		t.Error(output)
	}
	_, _ = os.Remove(r.socket+".lock"), os.Remove(r.socket+".start")
}

func TestDaemonLeavesWhenItsSocketIsRemoved(t *testing.T) {
	r := newRig(t)
	first := r.daemon()
	must(t, os.Remove(r.socket))
	if r.daemon().PID == first.PID {
		t.Error("no new daemon took over")
	}
}

func TestDaemonKeepsNoDescriptorOfTheAgents(t *testing.T) {
	r := newRig(t)
	reader, writer, err := os.Pipe()
	must(t, err)
	defer reader.Close()
	cmd := r.command("prodgate-hook")
	cmd.Stdin, cmd.ExtraFiles = bytes.NewReader(r.event("ls")), []*os.File{writer}
	must(t, cmd.Run())
	must(t, writer.Close())
	must(t, reader.SetReadDeadline(time.Now().Add(30*time.Second)))
	if _, err := io.ReadAll(reader); err != nil {
		t.Errorf("the pipe never ended: %v", err)
	}
	r.daemon()
}

func TestReplacedProgramsServeTheNextCall(t *testing.T) {
	r := newRig(t)
	r.bin = t.TempDir()
	agenttest.Build(t, r.bin)
	for _, age := range []time.Duration{-time.Hour, 24 * time.Hour} { // an upgrade, then a rollback
		old := r.daemon()
		next := t.TempDir()
		agenttest.Build(t, next)
		must(t, os.Chtimes(filepath.Join(next, "prodgate"), time.Time{}, time.Now().Add(-age)))
		var replaced atomic.Bool
		together(4, func(client int) {
			if client == 0 {
				for _, name := range []string{"prodgate", "prodgate-hook"} {
					if err := os.Rename(filepath.Join(next, name), filepath.Join(r.bin, name)); err != nil {
						t.Error(err)
					}
				}
				replaced.Store(true)
			}
			for again := true; again; again = !replaced.Load() {
				r.expect(deny, danger)
				r.expect(pass, "ls")
			}
		})
		if now := r.daemon(); now.PID == old.PID || now.Replaced {
			t.Errorf("the daemon was %+v, and is %+v", old, now)
		}
	}
}

func TestOlderInstallationIsServedByTheNewer(t *testing.T) {
	r := newRig(t)
	newer := r.daemon()
	r.bin = t.TempDir()
	agenttest.Build(t, r.bin)
	must(t, os.Chtimes(filepath.Join(r.bin, "prodgate"), time.Time{}, time.Now().Add(-24*time.Hour)))
	if r.daemon().PID != newer.PID {
		t.Error("the newer daemon stepped down")
	}
}

func TestDaemonServesEachCallerByItsOwnEnvironment(t *testing.T) {
	first := newRig(t)
	first.Setenv("AWS_PROFILE", "prod")
	first.Setenv("PGHOST", "db.main.corp.example")
	first.daemon()
	second := newRig(t)
	second.useSocket(first.socket)
	for _, command := range []string{"aws s3 rb s3://scraps", "psql store_trial -c 'DROP TABLE carts'"} {
		first.expect(deny, command)
		second.expect(pass, command)
	}
	if got := second.logged("verdict"); !slices.Equal(got, []string{"allow", "allow"}) {
		t.Errorf("the second home's log has %q", got)
	}
}

func TestSilentSTSHoldsUpOnlyTheWrite(t *testing.T) {
	r := newRig(t)
	sts, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer sts.Close()
	r.Setenv("AWS_ENDPOINT_URL_STS", "http://"+sts.Addr().String())
	r.Write("~/.aws/credentials", "[keyed]\naws_access_key_id = AKIAINVENTED00000001\naws_secret_access_key = invented\n")
	r.daemon()
	together(2, func(i int) {
		r.expect([]string{ask, pass}[i], "aws --profile keyed s3 "+[]string{"rb s3://scraps", "ls"}[i])
	})
}

func TestStopWithNoDaemon(t *testing.T) {
	if err := server.Stop(filepath.Join(t.TempDir(), "s")); err == nil || !strings.Contains(err.Error(), "not running") {
		t.Errorf("got %v", err)
	}
}
