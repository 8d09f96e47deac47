package aws

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"
	"golang.org/x/net/http/httpproxy"

	"prodgate/envdetect"
	"prodgate/envdetect/view"
)

const (
	// patience is how long after a question began anyone waits for its answer.
	patience = 1500 * time.Millisecond
	// callLimit lets a slow answer still arrive for the next command.
	callLimit = 10 * time.Second
	// failureMemory keeps a dead key or network from costing every command a call.
	failureMemory = 15 * time.Second
	// diskMemory only clears out expired session keys: a key never changes account.
	diskMemory = 90 * 24 * time.Hour
	maxLookups = 1024
)

// A question is what one call of GetCallerIdentity is about.
type question struct {
	keyID, endpoint, region string
	// secret is a digest, so that a mistyped secret's failure is not the right one's.
	secret [sha256.Size]byte
}

// A lookup is one question, asked or answered. Its results are set before done is closed.
type lookup struct {
	began, ended     time.Time
	done             chan struct{}
	account, failure string
}

type directory struct {
	mu      sync.Mutex // guards lookups
	lookups map[question]*lookup
}

var directories = view.Shared[directory]{New: func() *directory { return &directory{lookups: map[question]*lookup{}} }}

func settled(account, failure string) *lookup {
	l := &lookup{done: make(chan struct{}), account: account, failure: failure}
	close(l.done)
	return l
}

func (l *lookup) finished() bool {
	select {
	case <-l.done:
		return true
	default:
		return false
	}
}

func (l *lookup) stale() bool {
	return l.finished() && l.account == "" && time.Since(l.ended) > failureMemory
}

// wait returns the account, or else why there is none.
func (l *lookup) wait(s envdetect.Scene) (account, failure string) {
	if l.finished() && l.account != "" {
		return l.account, ""
	}
	s.View.Volatile()
	if l.finished() {
		return "", l.failure
	}
	if s.NoWait {
		return "", "STS has not answered yet"
	}
	ctx, cancel := context.WithDeadline(s.Context, l.began.Add(patience))
	defer cancel()
	select {
	case <-l.done:
		return l.account, l.failure
	case <-ctx.Done():
		return "", "STS did not answer in time"
	}
}

// An asker puts questions to STS. All that says where they go comes from the
// caller's own environment and files, so the judged line cannot choose its answer.
type asker struct {
	own *files
	// silent, if set, says why no new question may be asked.
	silent string
}

func newAsker(s envdetect.Scene) asker {
	a := asker{own: loadFiles(s.View.Original(), CLI)}
	if s.Offline {
		a.silent = "STS is not asked offline"
	}
	return a
}

// begin returns the lookup of an identity's keys, starting it if need be.
func (a asker) begin(id identity) *lookup {
	if !view.Known(id.keys.ID) {
		return settled("", "the access key cannot be worked out without running something")
	}
	v := a.own.view
	q := question{
		keyID: id.keys.ID, region: homeRegion(id.region), secret: sha256.Sum256([]byte(id.keys.Secret + id.keys.Token)),
		endpoint: a.own.endpoint(a.own.profile(SelectedProfile(v, id.profile).Value), "STS").Value,
	}
	d := directories.Get(v)
	d.mu.Lock()
	defer d.mu.Unlock()
	if l, ok := d.lookups[q]; ok && !l.stale() {
		return l
	}
	name := sha256.Sum256([]byte(q.keyID + " " + cmp.Or(q.endpoint, q.region)))
	path := v.StateHome("prodgate", "sts", hex.EncodeToString(name[:16]))
	var l *lookup
	switch remembered, _ := v.ReadFile(path); {
	case isAccount(remembered):
		l = settled(remembered, "")
	case a.silent != "":
		return settled("", a.silent)
	case id.keys.Secret == "" || !view.Known(id.keys.Secret+id.keys.Token):
		return settled("", "STS cannot be asked without the secret key")
	default:
		l = &lookup{began: time.Now(), done: make(chan struct{})}
		go l.run(v, q, id.keys, path)
	}
	if len(d.lookups) >= maxLookups {
		clear(d.lookups)
	}
	d.lookups[q] = l
	return l
}

// run asks STS, and remembers its answer at path.
func (l *lookup) run(v view.View, q question, keys Keys, path string) {
	defer func() {
		if recover() != nil {
			l.account, l.failure = "", "asking STS met a fault in prodgate"
		}
		l.ended = time.Now()
		close(l.done)
	}()
	if l.account, l.failure = callerAccount(v, q, keys); l.account != "" {
		remember(path, l.account)
	}
}

// homeRegion returns a region that is always enabled in the partition of region.
func homeRegion(region string) string {
	switch {
	case strings.HasPrefix(region, "cn-"):
		return "cn-north-1"
	case strings.HasPrefix(region, "us-gov-"):
		return "us-gov-west-1"
	}
	return "us-east-1"
}

func callerAccount(v view.View, q question, keys Keys) (account, failure string) {
	ctx, cancel := context.WithTimeout(context.Background(), callLimit)
	defer cancel()
	options := sts.Options{
		Region: q.region, Retryer: sdk.NopRetryer{}, HTTPClient: httpClient(v),
		Credentials: sdk.CredentialsProviderFunc(func(context.Context) (sdk.Credentials, error) {
			return sdk.Credentials{AccessKeyID: keys.ID, SecretAccessKey: keys.Secret, SessionToken: keys.Token}, nil
		}),
	}
	if q.endpoint != "" {
		options.BaseEndpoint = &q.endpoint
	}
	caller, err := sts.New(options).GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	switch refusal, refused := errors.AsType[smithy.APIError](err); {
	case refused:
		return "", "STS refused (" + refusal.ErrorCode() + ")"
	case errors.Is(err, context.DeadlineExceeded):
		return "", "STS did not answer in time"
	case err != nil:
		return "", "STS could not be reached"
	case !isAccount(sdk.ToString(caller.Account)):
		return "", "STS answered with no account"
	}
	return *caller.Account, ""
}

func httpClient(v view.View) *http.Client {
	env := envdetect.Scene{View: v}.Env
	proxy := (&httpproxy.Config{
		HTTPSProxy: env("HTTPS_PROXY", "https_proxy").Value, NoProxy: env("NO_PROXY", "no_proxy").Value,
	}).ProxyFunc()
	return &http.Client{
		Transport:     &http.Transport{DisableKeepAlives: true, Proxy: func(r *http.Request) (*url.URL, error) { return proxy(r.URL) }},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// remember keeps an answer for later processes. If it cannot, they ask again.
func remember(path, account string) {
	dir := filepath.Dir(path)
	if !filepath.IsAbs(dir) || os.MkdirAll(dir, 0o700) != nil {
		return
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > diskMemory {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	_ = os.WriteFile(path, []byte(account), 0o600)
}
