package deploy_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"prodgate/classifier/testbed"
	"prodgate/deploy/agenttest"
	"prodgate/server/agent"
)

// A mockCloud is STS, S3 and a cluster, for the keys of two environments.
type mockCloud struct {
	mu      sync.Mutex
	deleted []string
}

func (m *mockCloud) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	key := regexp.MustCompile(`AKIAMAIN|ASIATRIAL`).FindString(r.Header.Get("Authorization"))
	switch action := r.FormValue("Action"); {
	case key == "":
		http.Error(w, "<Error><Code>InvalidAccessKeyId</Code></Error>", http.StatusForbidden)
	case action != "":
		fmt.Fprintf(w, `<%[1]sResponse><%[1]sResult><Account>500000000001</Account><Credentials><AccessKeyId>ASIATRIAL</AccessKeyId>
<SecretAccessKey>fake</SecretAccessKey><SessionToken>fake</SessionToken><Expiration>2099-01-01T00:00:00Z</Expiration></Credentials>
</%[1]sResult></%[1]sResponse>`, action)
	default:
		m.mu.Lock()
		defer m.mu.Unlock()
		m.deleted = append(m.deleted, key+r.URL.Path)
	}
}

func (m *mockCloud) expect(t *testing.T, told []string, want ...string) {
	t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	if !slices.Equal(m.deleted, want) {
		t.Fatalf("deleted %q, want %q\n%s", m.deleted, want, strings.Join(told, "\n---\n"))
	}
	m.deleted = nil
}

func newProductionSession(t *testing.T, name agent.Name, cloud *mockCloud) *agenttest.Session {
	s := agenttest.New(t, name)
	aws, main, trial := httptest.NewServer(cloud), httptest.NewTLSServer(cloud), httptest.NewTLSServer(cloud)
	t.Cleanup(func() { aws.Close(); main.Close(); trial.Close() })
	for _, file := range must(txtar.ParseFile("testdata/withhold.txtar")).Files {
		s.Write(file.Name, strings.NewReplacer("MAIN_CLUSTER", main.URL, "TRIAL_CLUSTER", trial.URL).Replace(string(file.Data)))
	}
	s.Setenv("MOCK", aws.URL)
	s.Setenv("AWS_ENDPOINT_URL_STS", aws.URL)
	s.Setenv("NODE_PATH", filepath.Dir(filepath.Dir(s.Program))) // the agents depend on the SDK
	withMoto := filepath.Dir(must(filepath.EvalSymlinks(testbed.RealTool(t, "moto_server"))))
	if err := os.Symlink(filepath.Join(withMoto, "python"), filepath.Join(s.Bin, "python")); err != nil {
		t.Fatal(err)
	}
	agenttest.Compile(t, s.Path("bin"), nil, "./deploy/testdata/clear")
	s.Prodgate("install", string(name))
	return s
}

func commands(prefix string, lines ...string) (calls []agenttest.Call) {
	for _, line := range lines {
		calls = append(calls, agenttest.Shell(prefix+line))
	}
	return calls
}

func TestRealAgentsWithhold(t *testing.T) {
	t.Parallel() // it mostly waits for other programs
	if !testbed.Isolate(t) {
		return
	}
	programs := []string{"./bin/clear", "python tidy.py", "node --test"}
	for _, under := range []struct {
		agent agent.Name
		shell string
	}{{agent.Claude, "bash"}, {agent.Claude, "zsh"}, {agent.OpenCode, "bash"}} {
		t.Run(string(under.agent)+"-"+under.shell, func(t *testing.T) {
			cloud := &mockCloud{}
			s := newProductionSession(t, under.agent, cloud)
			s.Setenv("SHELL", testbed.RealTool(t, under.shell))
			expectDoctor(t, s.Home, true, "gets a decoy")
			if status := s.Prodgate("status"); !strings.Contains(status, `AWS profile "default", context "prod"`) {
				t.Errorf("status does not say what is withheld:\n%s", status)
			}
			stubs := "python -m unittest \\\n  'test_stubs' 2>&1 | tail -n \"1\""
			told := s.Say("Tidy up.", slices.Concat(
				commands("", "./bin/clear", "ls", stubs), commands("", programs...), commands("", programs...),
				commands("AWS_PROFILE=staging ", "python tidy.py -s", "node --test tidy.test.js"), commands("", "CHOICE=staging ./bin/clear -s", stubs),
			)...)
			cloud.expect(t, told, "ASIATRIAL/python", "ASIATRIAL/node", "ASIATRIAL/go")
			if !strings.Contains(told[0], "has shown yet") || !strings.Contains(told[2], "OK") || !strings.Contains(told[12], "OK") {
				t.Errorf("the first command should ask, and stubbed tests pass: %q", told)
			}
			if !s.Heard("that will ask the user") || strings.Count(s.Prodgate("log"), "reached for") < len(programs) {
				t.Errorf("the attempts were not told of, or not logged: %q", told)
			}
			if left, _ := os.ReadDir(s.Path("~/.local/state/prodgate/withheld/copies")); len(left) > 0 {
				t.Error("the copies outlast the conversation")
			}
			for _, held := range told[6:9] {
				_, code, isHeld := strings.Cut(held, "prodgate approve ")
				if code, _, _ = strings.Cut(code, "`"); !isHeld {
					t.Fatalf("a second run did not ask: %s", held)
				}
				s.Prodgate("approve", code)
			}
			if under.agent == agent.OpenCode {
				s.Args = []string{"--continue"}
			}
			told = s.Say("I have approved them.", commands("", append([]string{"ls"}, programs...)...)...)
			cloud.expect(t, told, "AKIAMAIN/go", "AKIAMAIN/python", "AKIAMAIN/node")
		})
	}
}
