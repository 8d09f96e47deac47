package tunnel

import (
	"slices"
	"testing"
)

func TestTunnelCommand(t *testing.T) {
	for _, test := range []struct{ args, want []string }{
		{[]string{`C:\Windows\System32\OpenSSH\SSH.EXE`, "-N"}, []string{"ssh", "-N"}},
		{[]string{"/Library/Frameworks/Python.app/Contents/MacOS/Python", "-S", "/opt/sdk/gcloud.py", "compute"}, []string{"gcloud", "compute"}},
		{[]string{"ssh: /tmp/control [mux]"}, []string{"ssh"}},
		{[]string{"cloudflared", "access", "tcp"}, []string{"cloudflared", "access", "tcp"}},
		{[]string{"cloudflared", "tunnel", "run"}, nil},
		{[]string{"python3", "serve.py"}, nil},
		{nil, nil},
	} {
		if got := tunnelCommand(test.args); !slices.Equal(got, test.want) {
			t.Errorf("%q: got %q, want %q", test.args, got, test.want)
		}
	}
}
