package envmap_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

const (
	userMap = ".config/prodgate/map.yaml"
	repoMap = "repo/.prodgate.yaml"
)

// files holds texts by their path under the home folder.
type files map[string]string

func (f files) write(t testing.TB, home string) {
	t.Helper()
	for name, text := range f {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func (f files) view(t testing.TB) view.View {
	t.Helper()
	home := t.TempDir()
	f.write(t, home)
	return view.New(view.NewCache(), filepath.Join(home, "repo"), []string{"HOME=" + home})
}

func (f files) load(t testing.TB) *envmap.Map {
	t.Helper()
	v := f.view(t)
	return envmap.Load(v, v.Dir())
}

func placed(m *envmap.Map, kind target.Kind, value string) string {
	if entry, ok := m.Match(target.Clue{Kind: kind, Value: value}); ok {
		return entry.Environment.Name
	}
	return ""
}

func TestMatch(t *testing.T) {
	m := files{repoMap: "\uFEFF" + strings.ReplaceAll(`version: 1
environments:
  trial: &trial
    hosts: ["*.corp.example", "https://me:pw@Trial.Example:8443/path"]
    aws_accounts: 0000-1111-2222
  copy:
    <<: *trial
    hosts: copy.example
  main:
    production: true
    aws_accounts: [012345678901, 000000000017]
    hosts: [" DB.Corp.Example. ", "[2001:DB8::1]"]
    networks: [10.8.0.0/16, 192.0.2.7]
    terraform_backends: s3://state/main/*
    resource_prefixes: main-
    git_tags: "v[0-9]*"
`, "\n", "\r\n")}.load(t)
	if len(m.Problems) > 0 {
		t.Fatal(m.Problems)
	}
	for _, c := range []struct {
		kind        target.Kind
		value, want string
	}{
		{target.AWSAccount, "012345678901", "main"},
		{target.AWSAccount, "000000000017", "main"},
		{target.AWSAccount, "000011112222", "trial"},
		{target.Host, "db.corp.example", "main"},
		{target.Host, "a.b.corp.example", "trial"},
		{target.Host, "corp.example", ""},
		{target.Host, "trial.example", "trial"},
		{target.Host, "copy.example", "copy"},
		{target.Host, "2001:db8::1", "main"},
		{target.Host, "10.8.200.1", "main"},
		{target.Host, "::ffff:10.8.0.1", "main"},
		{target.Host, "192.0.2.7", "main"},
		{target.Host, "10.9.0.1", ""},
		{target.TerraformBackend, "s3://state/main/net/state", "main"},
		{target.Resource, "s3://main-assets/logo", "main"},
		{target.Resource, "domain-assets", ""},
		{target.GitTag, "v2.1", "main"},
		{target.GitTag, "vendor", ""},
		{target.Stage, "MAIN", "main"},
		{target.Database, "main", ""},
	} {
		if got := placed(m, c.kind, c.value); got != c.want {
			t.Errorf("%s %s is in %q, want %q", c.kind, c.value, got, c.want)
		}
	}
}

func TestANameCanMakeAnEnvironmentProduction(t *testing.T) {
	m := files{repoMap: "environments: {prod-eu: {}, pre-prod: {}, live: {production: false}}"}.load(t)
	for name, want := range map[string]bool{"prod-eu": true, "pre-prod": false, "live": false} {
		if got := m.Environment(name).Production; got != want {
			t.Errorf("%s: production is %v", name, got)
		}
	}
}

func TestMistakes(t *testing.T) {
	const head = "environments:\n  main:\n    production: true\n    hosts: db.example\n"
	bomb := "  e0: &e0 {apps: [a]}\n"
	for i := range 12 {
		bomb += fmt.Sprintf("  e%d: &e%[1]d {<<: [%s]}\n", i+1, strings.Repeat(fmt.Sprintf("*e%d,", i), 9))
	}
	for tail, want := range map[string]string{
		"    aws_acounts: [1]\n":         `:5: unknown key "aws_acounts": did you mean "aws_accounts"?`,
		"    namespaces: [a]\n":          `did you mean "kube_namespaces"?`,
		"protect: [a]\n":                 `:5: unknown key "protect": did you mean "protected"?`,
		"    apps: [a,\n":                ":5: not valid YAML",
		"    apps:\n    - *.example\n":   ":6: not valid YAML",
		"\tapps: a\n    databases: b\n":  ":5: not valid YAML",
		"    aws_accounts: [ops]\n":      ":5: \"ops\" is not an AWS account",
		"    networks: [10.0.0.0/40]\n":  "is not a network",
		"    write: allow\n":             `"allow" is not one of [ask deny]`,
		"    apps: [{a: b}]\n":           "expected a plain value",
		"    apps: ['a[']\n":             "not a valid pattern",
		"    hosts: other.example\n":     `:5: "hosts" is given twice`,
		"  trial: [a]\n":                 ":5: expected keys",
		"version: 2\n":                   "reads version 1",
		"---\nmode: enforce\n":           "a second YAML document",
		"include: absent.yaml\n":         ":5: cannot include",
		"tools: {x: {dry_run: check}}\n": `"check" must begin with -`,
		"  loop: &loop {<<: [*loop]}\n":  "past the limit",
		bomb:                             "past the limit",
	} {
		m := files{repoMap: head + tail}.load(t)
		if len(m.Problems) == 0 || !strings.Contains(m.Problems[0].Error(), want) {
			t.Errorf("%q: got %v, want %s", tail, m.Problems, want)
		}
		if placed(m, target.Host, "db.example") != "main" {
			t.Errorf("%q: the readable part no longer marks production", tail)
		}
	}
}

func TestWhatFollowsASyntaxErrorStillCounts(t *testing.T) {
	const tail = "  main:\n    hosts: db.example\nprotected: ledger\n"
	long := strings.Repeat("    # a long map\n", 5000)
	for _, slip := range []string{
		"    hosts:\n      - *.example\n",
		"    hosts: [a, b\n",
		"    hosts: 'a\n",
		"  other\n    apps: stray\n",
		"<<<<<<< HEAD\n    hosts: a\n=======\n    hosts: b\n>>>>>>> theirs\n",
		"    hosts: *.example\n" + long,
	} {
		m := files{repoMap: "environments:\n  trial:\n    databases: a\n" + slip + tail}.load(t)
		if len(m.Problems) == 0 || placed(m, target.Host, "db.example") != "main" || len(m.Protected) != 1 || placed(m, target.App, "stray") != "" {
			t.Errorf("%.60q: got %+v", slip, m)
		}
	}
}

func TestOnlyASoundTrustedMapLoosens(t *testing.T) {
	const loose = "mode: observe\nguards: {local_files: off, paid_apis: off}\n"
	for name, c := range map[string]struct {
		files   files
		loosens bool
		ignored int
	}{
		"user":                   {files{userMap: loose}, true, 0},
		"included by user":       {files{userMap: "include: ~/team.yaml", "team.yaml": loose}, true, 0},
		"repository":             {files{repoMap: loose}, false, 3},
		"included by repository": {files{repoMap: "include: ../team.yaml", "team.yaml": loose}, false, 3},
		"broken":                 {files{userMap: loose + "typo: 1"}, false, 3},
		"overruled":              {files{userMap: loose, repoMap: "mode: enforce\nguards: {local_files: on, paid_apis: on}"}, false, 0},
	} {
		m := c.files.load(t)
		if m.Mode == envmap.Observe != c.loosens || m.LocalFilesOff != c.loosens || m.PaidAPIsOff != c.loosens || len(m.Ignored) != c.ignored {
			t.Errorf("%s: got %+v", name, m)
		}
	}
}

func TestARepositoryCannotUndoTheUser(t *testing.T) {
	v := files{
		userMap: "mode: allowlist\nallow: [./bin/mine, jq]\nenvironments: {main: {production: true, apps: a}, shared: {write: deny, apps: b}}",
		repoMap: "mode: enforce\nallow: ['*']\nenvironments: {main: {production: false}, shared: {write: ask}, mine: {apps: [a, b, 'cart*']}}",
	}.view(t)
	m := envmap.Load(v, v.Dir())
	if m.Mode != envmap.Allowlist || !m.Environment("main").Production || m.Environment("shared").Write != envmap.Deny || len(m.Problems) > 0 {
		t.Errorf("got %+v", m)
	}
	if a, b := placed(m, target.App, "a"), placed(m, target.App, "b"); a != "main" || b != "shared" {
		t.Errorf("a is in %s and b in %s", a, b)
	}
	if entry, _ := m.Match(target.Clue{Kind: target.App, Value: "cart"}); !entry.Weak {
		t.Error("a repository's wildcard is not weak")
	}
	for program, want := range map[string]bool{"./mine": true, "/usr/bin/jq": true, "./theirs": false, "../mine": false} {
		if got := m.Allows(v.Chdir("bin"), program); got != want {
			t.Errorf("Allows(%s) = %v", program, got)
		}
	}
}

func TestLayersAddUp(t *testing.T) {
	v := files{
		".prodgate.yaml":       "protected: [Vault]",
		repoMap:                "include: [a.yaml]",
		"repo/a.yaml":          "include: [.prodgate.yaml, a.yaml]\npaid_apis: '*.meter.example'",
		"other/.prodgate.yaml": "environments: {prod: {apps: far}}",
	}.view(t)
	m := envmap.Load(v, v.Dir(), v.Home("other", "absent"))
	_, protected := m.Protects("s3://vault/key")
	_, neighbour := m.Protects("vault2")
	if len(m.Problems) > 0 || len(m.Files) != 4 || !protected || neighbour || !m.Bills("API.meter.example") || placed(m, target.App, "far") != "prod" {
		t.Errorf("got %+v", m)
	}
}

func TestAChangeShowsInTheNextLoad(t *testing.T) {
	v := files{repoMap: "include: a.yaml", "repo/a.yaml": "environments: {one: {apps: a}}"}.view(t)
	if first := envmap.Load(v, v.Dir()); first != envmap.Load(v, v.Dir()) {
		t.Error("an unchanged map was merged again")
	}
	files{"repo/a.yaml": "environments: {two: {apps: a}}"}.write(t, v.Home())
	if got := placed(envmap.Load(v, v.Dir()), target.App, "a"); got != "two" {
		t.Errorf("a is in %q", got)
	}
}

func TestAFrozenMapIsReadOnceForItsFolders(t *testing.T) {
	v := files{repoMap: "environments: {one: {apps: a}}"}.view(t)
	envmap.Freeze(v)
	first := envmap.Load(v, v.Dir())
	files{repoMap: "environments: {two: {apps: a}}"}.write(t, v.Home())
	if envmap.Load(v, v.Dir()) != first || placed(envmap.Load(v, v.Home()), target.App, "a") != "" {
		t.Error("a map was read again, or holds outside its folder")
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("environments:\n  a: &a {hosts: ['*.b', '[::1]:1'], networks: 10.0.0.0/8}\n  c: {<<: *a}\ntools: {x: {target: {hosts: -h}}}")
	f.Add("mode: observe\nguards: {local_files: off}\n---\n[")
	v := files{}.view(f)
	f.Fuzz(func(t *testing.T, text string) {
		m := envmap.Load(v.WithFile(envmap.FileName, text), v.Dir())
		if m.Mode == envmap.Observe || m.LocalFilesOff || m.PaidAPIsOff {
			t.Errorf("a repository's map loosened the gate: %q", text)
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	v := files{repoMap: "environments: {prod: {hosts: '*.example'}}"}.view(b)
	for b.Loop() {
		envmap.Load(v, v.Dir())
	}
}

func TestOnlyATrustedMapChoosesTheFullLog(t *testing.T) {
	if m := (files{userMap: "log: full", repoMap: "log: brief"}).load(t); m.Log != envmap.Full {
		t.Errorf("the user's choice gave %q", m.Log)
	}
	if m := (files{repoMap: "log: full"}).load(t); m.Log == envmap.Full || len(m.Ignored) != 1 {
		t.Errorf("a repository's choice gave %+v", m)
	}
}

func TestDigestFollowsTheTextAndNotItsPlace(t *testing.T) {
	digest := func(team string) string {
		return files{userMap: "include: ~/team.yaml", "team.yaml": team}.load(t).Digest
	}
	if lf := digest("protected: a\n"); lf == "" || lf != digest("protected: a\r\n") || lf == digest("protected: b\n") {
		t.Errorf("the digest %q does not follow the text", lf)
	}
}
