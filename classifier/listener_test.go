package classifier_test

import (
	"runtime"
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

func TestWhatListensDecides(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux names a socket's owner")
	}
	machine := testbed.New(t)
	machine.Write("~/.ssh/config", "Host hidden\n HostName gateway.main.corp.example\n LocalForward 1 db:5432\n")
	port := "0"
	for _, test := range []struct {
		listener string
		want     effect.Verdict
	}{
		{"ssh -N -L PORT:db.main.corp.example:5432 jump.elsewhere.example", effect.Deny},
		{"ssh -N -L PORT:db.trial.corp.example:5432 hidden", effect.Allow},
		{"/usr/bin/ssh -fNL PORT:localhost:5432 hidden", effect.Deny},
		{"ssh: /tmp/control [mux]", effect.Ask},
		{"kubectl --context oncall port-forward svc/db PORT:5432", effect.Deny},
		{"kubectl port-forward svc/db PORT:5432", effect.Allow},
		{"cloud-sql-proxy --port PORT store-main:europe-west1:db", effect.Deny},
		{"postgres -p PORT", effect.Allow},
	} {
		var stop func()
		port, stop = machine.HoldPort(port, test.listener)
		if got := machine.Judge("psql -h localhost -p " + port + " -c 'DROP TABLE carts'"); got.Verdict != test.want {
			t.Errorf("behind %s: got %v, want %v", test.listener, got.Verdict, test.want)
		}
		stop()
	}
	machine.Expect(effect.Allow, "psql -h localhost -p "+port+" -c 'DROP TABLE carts'")
}

func TestAPortWhoseOwnerCannotBeFound(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the stand-in is handed its socket as Linux does it")
	}
	machine := testbed.New(t)
	port, stop := machine.HoldPort("0", "k9s")
	defer stop()
	named, stopNamed := machine.HoldPort("0", "ssh -N -L PORT:db.main.corp.example:5432 jump.elsewhere.example")
	defer stopNamed()
	machine.Expect(effect.Allow, "psql -h localhost -p 1 -c 'DROP TABLE carts'")
	pretend(t, machine, "darwin") // whose system calls Linux lacks
	machine.Expect(effect.Ask, "psql -h localhost -p 1 -c 'DROP TABLE carts'", "psql -h localhost -p "+port+" -c 'DROP TABLE carts'")
	machine.Expect(effect.Deny, "psql -h localhost -p "+named+" -c 'DROP TABLE carts'")
}
