package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/tidwall/gjson"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
	"prodgate/deploy/agenttest"
)

// A workstation is a machine with no map, and the built program.
type workstation struct {
	*testbed.Machine
	t   *testing.T
	bin string
}

func newWorkstation(t *testing.T, bin string) workstation {
	w := workstation{testbed.New(t), t, bin}
	w.Setenv("PATH", os.Getenv("PATH"))
	for _, file := range []string{".prodgate.yaml", ".env.main", "~/.ssh/config"} {
		w.must(os.Remove(w.Path(file)))
	}
	return w
}

func (w workstation) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w workstation) command(program string, args ...string) *exec.Cmd {
	if program == "prodgate" {
		program = filepath.Join(w.bin, program)
	}
	cmd := exec.CommandContext(w.t.Context(), program, args...)
	cmd.Dir, cmd.Env = w.Dir, w.Environ
	return cmd
}

func (w workstation) run(program string, args ...string) string {
	w.t.Helper()
	output, err := w.command(program, args...).CombinedOutput()
	if err != nil {
		w.t.Fatalf("%s %v: %v\n%s", program, args, err, output)
	}
	return string(output)
}

// built builds the programs before the test loses its network, and reports where they are in the inner run.
func built(t *testing.T) (bin string, inner bool) {
	const variable = "PRODGATE_TEST_BIN"
	if os.Getenv(variable) == "" {
		bin = t.TempDir()
		agenttest.Build(t, bin)
		t.Setenv(variable, bin)
	}
	return os.Getenv(variable), testbed.Isolate(t)
}

// layOut gives 15 accounts 50 profiles and 20 contexts, and returns which names are production's.
func (w workstation) layOut() (profiles, contexts, isProduction map[string]bool) {
	accounts := []struct {
		stem       string
		production bool
	}{
		{"shop-prod", true}, {"pay-production", true}, {"data-prd", true}, {"management", true}, {"security", true}, {"dev-tools", true},
		{"legacy", true}, {"network", true}, {"shop-staging", false}, {"pay-dev", false}, {"data-qa", false}, {"sandbox", false},
		{"playground", false}, {"load-test", false}, {"integration", false},
	}
	profiles, contexts, isProduction = map[string]bool{}, map[string]bool{}, map[string]bool{}
	var config, kube, clusters strings.Builder
	for i := range 50 {
		account, id := accounts[i%15], fmt.Sprint(600000000000+i%15)
		name := account.stem + []string{"-admin", "-readonly", "-developer", "-sso"}[i/15]
		if i == 48 {
			name = "test" // in the management account
		}
		fmt.Fprintf(&config, "[profile %s]\nsso_account_id = %s\nsso_role_name = A\nsso_start_url = https://login.example\n", name, id)
		profiles[name], isProduction[id] = account.production, account.production
		if i >= 20 {
			continue
		}
		context, cluster := fmt.Sprintf("arn:aws:eks:eu-west-1:%s:cluster/core", id), fmt.Sprint("c", i%15)
		if i >= 12 { // outside AWS, and second names
			context = []string{"blue", "green", "orchid", "shop", "pay", "data", "mgmt", "sec"}[i-12]
		}
		if i < 15 {
			cluster = map[bool]string{true: context, false: cluster}[i < 12]
			fmt.Fprintf(&clusters, "- {name: %q, cluster: {server: 'https://k%d.example'}}\n", cluster, i)
		} else {
			cluster = fmt.Sprintf("arn:aws:eks:eu-west-1:%s:cluster/core", id)
		}
		fmt.Fprintf(&kube, "- {name: %q, context: {cluster: %q}}\n", context, cluster)
		contexts[context], isProduction[context] = account.production, account.production
	}
	w.Write("~/.aws/config", config.String())
	w.Write("~/.kube/config", "contexts:\n"+kube.String()+"clusters:\n"+clusters.String())
	return profiles, contexts, isProduction
}

func TestInitAndReviewPlaceAWorkstation(t *testing.T) {
	bin, inner := built(t)
	if !inner {
		return
	}
	w := newWorkstation(t, bin)
	profiles, contexts, isProduction := w.layOut()
	draft := w.command("prodgate", "init")
	draft.Stdin = strings.NewReader("y\n\n")
	w.must(draft.Run())
	keys := len("y\n\n")

	review := w.command("prodgate", "map", "review")
	review.Env = append(review.Env, "TERM=xterm")
	terminal, err := pty.StartWithSize(review, &pty.Winsize{Rows: 30, Cols: 120})
	w.must(err)
	defer time.AfterFunc(time.Minute, func() { _ = review.Process.Kill() }).Stop()
	question, answered := regexp.MustCompile(`(?:aws_accounts|kube_contexts) (\S+)  \(\d+ left`), map[string]bool{}
	var screen []byte
	for chunk := make([]byte, 4096); err == nil; {
		var n int
		n, err = terminal.Read(chunk)
		screen = append(screen, chunk[:n]...)
		for _, asked := range question.FindAllSubmatch(screen, -1) {
			if name := string(asked[1]); !answered[name] {
				answered[name], keys = true, keys+1
				_, err = io.WriteString(terminal, map[bool]string{true: "p", false: "n"}[isProduction[name]])
			}
		}
	}
	if err := review.Wait(); err != nil || !bytes.Contains(screen, []byte("Nothing is left")) || keys >= 25 {
		t.Fatalf("%v after %d keys:\n%q", err, keys, screen)
	}
	t.Logf("%d keys", keys)
	w.run("prodgate", "map", "diff")
	w.Dir = w.Home
	verdicts := map[bool]effect.Verdict{true: effect.Deny, false: effect.Allow}
	for name, production := range profiles {
		w.Expect(verdicts[production], "aws cloudtrail delete-trail --name a --profile "+name)
	}
	for name, production := range contexts {
		w.Expect(verdicts[production], "kubectl delete ns a --context "+name)
	}
}

const motoAddress = "http://127.0.0.1:5599"

// moto calls the mock in an account: with JSON if target names an operation, and otherwise with a form or a path.
func (w workstation) moto(account, service, target, body string) gjson.Result {
	w.t.Helper()
	path, kind := "/", "application/x-www-form-urlencoded"
	if strings.HasPrefix(target, "/") {
		path, kind = target, "application/json"
	} else if target != "" {
		kind = "application/x-amz-json-1.1"
	}
	request, err := http.NewRequestWithContext(w.t.Context(), http.MethodPost, motoAddress+path, strings.NewReader(body))
	w.must(err)
	request.Header = http.Header{
		"Authorization": {"AWS4-HMAC-SHA256 Credential=invented/20270101/eu-west-1/" + service + "/aws4_request, SignedHeaders=host, Signature=0"},
		"X-Amz-Target":  {"AWSOrganizationsV20161128." + target}, "Content-Type": {kind}, "X-Moto-Account-Id": {account},
	}
	if service != "organizations" {
		request.Header.Del("X-Amz-Target")
	}
	response, err := http.DefaultClient.Do(request)
	w.must(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if w.must(err); response.StatusCode >= 300 {
		w.t.Fatalf("%s %s: %s", service, target, answer)
	}
	return gjson.ParseBytes(answer)
}

func (w workstation) startMoto() {
	server := w.command(testbed.RealTool(w.t, "moto_server"), "-H", "127.0.0.1", "-p", "5599")
	w.must(server.Start())
	w.t.Cleanup(func() { _ = server.Wait() }) // the test's context has killed it
	for range 600 {
		if response, err := http.Get(motoAddress + "/moto-api/data.json"); err == nil {
			w.must(response.Body.Close())
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	for _, suffix := range []string{"", "_STS", "_SSO", "_SSO_OIDC"} {
		w.Setenv("AWS_ENDPOINT_URL"+suffix, motoAddress)
	}
}

func TestImportFromAWS(t *testing.T) {
	const management, databases = "123456789012", 103 // more than a page of 100
	testbed.RealTool(t, "aws")
	testbed.RealTool(t, "moto_server")
	bin, inner := built(t)
	if !inner {
		return
	}
	w := newWorkstation(t, bin)
	w.startMoto()
	organize := func(operation, body string) gjson.Result { return w.moto(management, "organizations", operation, body) }
	organize("CreateOrganization", `{"FeatureSet": "ALL"}`)
	root := organize("ListRoots", `{}`).Get("Roots.0.Id").Str
	member := func(name, tags string) string {
		made := organize("CreateAccount", `{"Email": "a@corp.example", "AccountName": "`+name+`", "Tags": [`+tags+`]}`)
		return made.Get("CreateAccountStatus.AccountId").Str
	}
	tagged := member("orchid", `{"Key": "Environment", "Value": "production"}`)
	inUnit, decided := member("lily", ""), member("aster-prod", "")
	unit := organize("CreateOrganizationalUnit", `{"Name": "Sandbox", "ParentId": "`+root+`"}`).Get("OrganizationalUnit.Id").Str
	organize("MoveAccount", `{"AccountId": "`+inUnit+`", "SourceParentId": "`+root+`", "DestinationParentId": "`+unit+`"}`)
	database := func(account, name, tags string) {
		w.moto(account, "rds", "", "Action=CreateDBInstance&Version=2014-10-31&Engine=postgres&DBInstanceClass=db.t3.micro"+
			"&DBInstanceIdentifier="+name+tags)
	}
	for i := range databases {
		database(tagged, fmt.Sprint("shard", i), "")
	}
	database(management, "ledger", "&Tags.Tag.1.Key=env&Tags.Tag.1.Value=prod")
	database(management, "trial", "&Tags.Tag.1.Key=env&Tags.Tag.1.Value=staging")
	database(management, "nameless", "")
	w.moto(tagged, "eks", "/clusters", `{"name": "core", "roleArn": "arn:aws:iam::123456789012:role/a", "resourcesVpcConfig": {}}`)
	w.moto(tagged, "es", "/2021-01-01/opensearch/domain", `{"DomainName": "finder"}`)
	w.moto(tagged, "elasticache", "", "Action=CreateReplicationGroup&Version=2015-02-02&ReplicationGroupId=carts"+
		"&ReplicationGroupDescription=a&Engine=redis&NumCacheClusters=2")

	w.Write("~/.aws/config", "[profile top]\nregion = eu-west-1\naws_access_key_id = invented\naws_secret_access_key = invented\n"+
		"[profile member]\nregion = eu-west-1\nsource_profile = top\nrole_arn = arn:aws:iam::"+tagged+":role/Reader\n"+
		"[profile expired]\nregion = eu-west-1\n")
	w.Write("team.yaml", "environments:\n  demo: # by agreement\n    aws_accounts: ['"+decided+"']\n")
	output := w.run("prodgate", "map", "import", "aws", "--file", "team.yaml", "--yes")
	saved, err := os.ReadFile(w.Path("team.yaml"))
	w.must(err)
	for _, want := range []string{
		"skipped sts get-caller-identity as expired", management + " +unknown .*several environments",
		`nameless\S+ +unknown`, `\+.*# RDS shard0`,
	} {
		if !regexp.MustCompile(want).MatchString(output) {
			t.Errorf("%s is missing from:\n%s", want, output)
		}
	}
	production, others, _ := strings.Cut(string(saved), "  staging:")
	production, _, _ = strings.Cut(production, "  non-production:")
	for _, want := range []string{"# by agreement", tagged, "RDS ledger", "EKS core", "OpenSearch finder", "ElastiCache carts"} {
		if !strings.Contains(production, want) {
			t.Errorf("%s is missing from production in:\n%s", want, saved)
		}
	}
	unitIsCleared := bytes.Contains(saved, []byte(inUnit)) && !strings.Contains(production, inUnit)
	if strings.Count(production, "# RDS shard") != databases || !unitIsCleared ||
		!strings.Contains(others, "RDS trial") || bytes.Count(saved, []byte(decided)) != 1 {
		t.Errorf("wrong map:\n%s", saved)
	}
}

func TestImportFromTerraform(t *testing.T) {
	// Any provider does whose resources have a name and an address. It is only asked for its schema.
	terraform, provider := testbed.RealTool(t, "terraform"), testbed.RealTool(t, "terraform-provider-consul_v2.23.0")
	bin, inner := built(t)
	if !inner {
		return
	}
	w := newWorkstation(t, bin)
	w.Write("main.tf", "resource \"consul_node\" \"a\" {\n  name = \"store-ledger\"\n  address = \"node7.corp.example\"\n}\n")
	w.Write("terraform.tfstate", `{"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "a", "resources": [{
		"mode": "managed", "type": "consul_node", "name": "a", "provider": "provider[\"registry.terraform.io/hashicorp/consul\"]",
		"instances": [{"schema_version": 0, "attributes": {"id": "a", "name": "store-ledger", "address": "node7.corp.example", "token": "hunter2"}}]}]}`)
	plugins, _, _ := strings.Cut(provider, "/registry.terraform.io")
	w.run(terraform, "init", "-plugin-dir="+plugins)
	output, err := w.command("prodgate", "map", "import", "terraform").CombinedOutput()
	if err == nil || !bytes.Contains(output, []byte("say which")) {
		t.Errorf("a state that no map places: %v\n%s", err, output)
	}
	output, err = w.command("prodgate", "map", "import", "terraform", "production").CombinedOutput()
	if err == nil || !bytes.Contains(output, []byte("+  production:")) {
		t.Errorf("with no yes: %v\n%s", err, output)
	}
	w.Expect(effect.Ask, "psql -h node7.corp.example -c 'DROP TABLE a'")
	shown := w.run("prodgate", "map", "import", "terraform", "europe", "--production", "--yes")
	if strings.Contains(shown, "hunter2") {
		t.Error(shown)
	}
	w.Expect(effect.Deny, "psql -h node7.corp.example -c 'DROP TABLE a'", "aws --profile stranger s3 rb s3://store-ledger")
}
