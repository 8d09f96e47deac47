package server_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// apart returns the rig with its hook in namespaces of its own, in which prepare has run.
func (r *rig) apart(namespace, prepare string) *rig {
	r.t.Helper()
	unshare := []string{"unshare", "--map-root-user", namespace, "sh", "-ec", prepare + "\nexec \"$@\"", "-"}
	trial := exec.CommandContext(r.t.Context(), unshare[0], append(unshare[1:], "true")...)
	trial.Dir = r.Dir
	if output, err := trial.CombinedOutput(); err != nil {
		r.t.Skipf("this machine does not allow it: %v: %s", err, output)
	}
	inside := *r
	inside.wrapper = unshare
	return &inside
}

func TestCallerWithOtherMountsIsJudgedByItsOwnFiles(t *testing.T) {
	r := newRig(t)
	r.Write("jobs/tidy.sh", "ls\n")
	before := r.daemon()
	inside := r.apart("--mount", "mount -t tmpfs none jobs; echo '"+danger+"' >jobs/tidy.sh")
	inside.expect(deny, "sh jobs/tidy.sh")
	r.expect(pass, "sh jobs/tidy.sh")
	if status := inside.prodgate("daemon", "status"); !strings.Contains(status, "other mounts") {
		t.Error(status)
	}
	if after := r.daemon(); after.PID != before.PID || after.Elsewhere {
		t.Errorf("the daemon was %+v, and is %+v", before, after)
	}
}

func TestCallerOnAnotherNetworkIsJudgedByItsOwnPorts(t *testing.T) {
	r := newRig(t)
	port, stop := r.HoldPort("0", "ssh -N -L PORT:db.main.corp.example:5432 jump.corp.example")
	defer stop()
	drop := "psql -h localhost -p " + port + " store -c 'DROP TABLE carts'"
	r.daemon()
	r.expect(deny, drop)
	r.apart("--net", "").expect(pass, drop)
}

func TestHookAnswersOnAHungMount(t *testing.T) {
	// Nothing reads the file system's requests, so they wait until the hook has exited.
	const hang = "exec 9<>/dev/fuse; mount -i -t fuse -o fd=9,rootmode=40000,user_id=0,group_id=0 none hung"
	for name, c := range map[string]struct {
		variable, socket, want string
	}{
		"a script":                 {want: ask},
		"a script, with no daemon": {socket: ".env/s", want: ask},
		"the agent's settings":     {variable: "CLAUDE_PROJECT_DIR", want: deny},
		"the socket":               {variable: "PRODGATE_SOCKET", want: deny},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			t.Parallel()
			must(t, os.Mkdir(r.Path("hung"), 0o700))
			if c.socket != "" {
				r.useSocket(r.Path(c.socket))
			}
			if c.variable != "" {
				r.Setenv(c.variable, r.Path("hung/s"))
			}
			inside, began := r.apart("--mount", hang), time.Now()
			got := inside.hook(r.event("sh hung/job.sh"))
			if took := time.Since(began); got.verdict != c.want || !strings.Contains(got.reason, "file system") || took > 14*time.Second {
				t.Errorf("after %v: %v", took, got)
			}
		})
	}
}
