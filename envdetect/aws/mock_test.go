package aws_test

import (
	"crypto/sha1"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"prodgate/classifier/testbed"
	"prodgate/envdetect"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

const (
	production = "500000000001"
	staging    = "500000000002"
)

// A mock plays STS and SSO. The key "KEY<account>" belongs to that account, and any other is refused.
type mock struct {
	*httptest.Server
	questions atomic.Int32
	// gate, if set, holds every answer until it is closed.
	gate chan struct{}
}

var signer = regexp.MustCompile(`Credential=(\w+)/`)

func newMock(t testing.TB, gate chan struct{}) *mock {
	m := &mock{gate: gate}
	m.Server = httptest.NewServer(m)
	t.Cleanup(m.Close)
	return m
}

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.questions.Add(1)
	if m.gate != nil {
		<-m.gate
	}
	key := ""
	if match := signer.FindStringSubmatch(r.Header.Get("Authorization")); match != nil {
		key = match[1]
	}
	reply := func(action, result string) {
		_, _ = fmt.Fprintf(w, "<%[1]sResponse><%[1]sResult>%s</%[1]sResult></%[1]sResponse>", action, result)
	}
	switch action := r.FormValue("Action"); {
	case r.FormValue("account_id") != "":
		_, _ = fmt.Fprintf(w, `{"roleCredentials": {"accessKeyId": "KEY%s", "secretAccessKey": "s", "sessionToken": "t", "expiration": 4102444800000}}`, r.FormValue("account_id"))
	case strings.HasPrefix(action, "AssumeRole"):
		reply(action, "<Credentials><AccessKeyId>KEY"+strings.Split(r.FormValue("RoleArn"), ":")[4]+"</AccessKeyId><SecretAccessKey>s</SecretAccessKey>"+
			"<SessionToken>t</SessionToken><Expiration>2100-01-01T00:00:00Z</Expiration></Credentials>")
	case strings.HasPrefix(key, "KEY"):
		reply(action, "<Account>"+key[3:]+"</Account>")
	default:
		w.WriteHeader(http.StatusBadRequest)
		_, _ = fmt.Fprintf(w, "<ErrorResponse><Error><Code>%s</Code></Error></ErrorResponse>", key)
	}
}

// newMachine returns the test machine, logged in to SSO, with m as its STS.
func newMachine(t testing.TB, m *mock) *testbed.Machine {
	machine := testbed.New(t)
	for _, service := range []string{"STS", "SSO", "SSO_OIDC"} {
		machine.Setenv("AWS_ENDPOINT_URL_"+service, m.URL)
	}
	machine.Write(fmt.Sprintf("~/.aws/sso/cache/%x.json", sha1.Sum([]byte("corp"))), `{"accessToken": "t", "expiresAt": "2100-01-01T00:00:00Z"}`)
	return machine
}

func keys(id string) string {
	return "aws_access_key_id = " + id + "\naws_secret_access_key = never-stored\n"
}

// newScene is the machine as a process that has just started sees it.
func newScene(t testing.TB, machine *testbed.Machine) envdetect.Scene {
	v := view.New(view.NewCache(), machine.Dir, machine.Environ)
	return envdetect.Scene{View: v, Map: envmap.Load(v, machine.Dir), Request: &envdetect.Request{
		Context: t.Context(), Listener: func(string) *envdetect.Spot { return nil },
	}}
}

func accountOf(t target.Target) string {
	for _, clue := range t.Clues {
		if clue.Kind == target.AWSAccount {
			return clue.Value
		}
	}
	return ""
}

func named(profile string) envdetect.Setting {
	return envdetect.Setting{Value: profile, Source: "--profile"}
}
