package kube_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
	"prodgate/envdetect"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// kubeconfig writes one context, with a cluster of the same name, for each "NAME SERVER [NAMESPACE]".
func kubeconfig(entries ...string) string {
	var clusters, contexts strings.Builder
	for _, entry := range entries {
		fields := append(strings.Fields(entry), "")
		fmt.Fprintf(&clusters, "- {name: %q, cluster: {server: %q}}\n", fields[0], fields[1])
		fmt.Fprintf(&contexts, "- {name: %q, context: {cluster: %[1]q, namespace: %q}}\n", fields[0], fields[2])
	}
	return "apiVersion: v1\nkind: Config\nclusters:\n" + clusters.String() + "contexts:\n" + contexts.String()
}

func deleting(flags string) string { return "kubectl delete pvc data " + flags }

func TestNamesDecideOnAFreshMachine(t *testing.T) {
	m := testbed.New(t)
	m.Dir, m.Project, m.Environ = t.TempDir(), "", []string{"HOME=" + t.TempDir()}
	m.Expect(effect.Deny, deleting("--context prod"), deleting("-n production"), deleting("--kubeconfig ~/.kube/config --context eu-live"))
	m.Expect(effect.Allow, deleting("--context staging"), deleting("--context kind-prod"), deleting("--context docker-desktop"))
	m.Expect(effect.Ask, deleting(""), deleting("-n dev"), deleting("--context products"), deleting("--context admin@cluster.local"))
}

func TestEveryNameForAServerGetsOneAnswer(t *testing.T) {
	m := testbed.New(t)
	m.Write("~/.kube/config", kubeconfig(
		"prod https://a.example", "test HTTPS://A.example:443/", "other-port https://a.example:8443",
		"eu-live https://b.example", "calm https://b.example",
		"first https://rancher.example/k8s/clusters/one", "us-prod https://rancher.example/k8s/clusters/two",
	))
	m.Expect(effect.Deny, deleting("--context test"), deleting("--context calm"), deleting("--server a.example"), deleting("--cluster test"))
	m.Expect(effect.Ask, deleting("--context other-port"), deleting("--context first"))
	if got := classifier.Explain(m.Judge(deleting("--context test")).Effects); !strings.Contains(got, `context prod (same server as context "test") is production`) {
		t.Errorf("the evidence does not link the two names:\n%s", got)
	}
}

func TestNamespacesSplitASharedServer(t *testing.T) {
	m := testbed.New(t)
	m.Write(".prodgate.yaml", "version: 1\nenvironments:\n  main: {production: true, kube_contexts: [shop, solo]}\n  trial: {kube_contexts: [play]}\n")
	m.Write("~/.kube/config", kubeconfig(
		"shop https://a.example store", "play https://a.example sand", "admin https://a.example",
		"solo https://b.example store", "root https://b.example",
	))
	m.Expect(effect.Allow, deleting("--context play"), deleting("--context admin -n sand"), deleting("--context play -n other"))
	m.Expect(effect.Deny,
		deleting("--context shop"), deleting("--context play -n store"), "kubectl --context play delete pvc -l a=b -A",
		"kubectl --context play delete ns store", "kubectl --context play delete crd carts.corp.example", deleting("--context root -n other"),
	)
}

func TestAllNamespacesReachOnlyTheirOwnServer(t *testing.T) {
	m := testbed.New(t)
	m.Write("~/.kube/config", kubeconfig("books https://a.trial.corp.example ledger", "a https://a.trial.corp.example", "b https://b.trial.corp.example"))
	m.Expect(effect.Deny, "kubectl --context a delete pvc --all -A", "kubectl --context a delete ns --all")
	m.Expect(effect.Ask, deleting(`--context a -n "$(pick)"`), deleting(`--context a -n "led$(pick)"`))
	m.Expect(effect.Allow, "kubectl --context b delete pvc --all -A", deleting(`--context b -n "$(pick)"`), deleting(`--context a -n "pr-$(pick)"`))
}

func TestCloudsAndDesktops(t *testing.T) {
	m := testbed.New(t)
	m.Write("~/.kube/config", kubeconfig(
		"arn:aws:eks:eu-west-1:500000000001:cluster/test https://1.eks.example", "arn:aws:eks:eu-west-1:500000000002:cluster/prod https://2.eks.example",
		"renamed https://1.eks.example", "gke_store-main_europe-west1_a https://198.51.100.1", "gke_store-trial_europe-west1_a https://198.51.100.2",
		"minikube https://192.168.49.2:8443", "kind-of-public https://198.51.100.3", "forwarded https://localhost:16443",
	))
	m.Write("signin.yaml", `
current-context: role
clusters: [{name: a, cluster: {server: "https://a.example"}}, {name: gate, cluster: {server: "https://gate.example"}}]
contexts:
- {name: role, context: {cluster: a, user: role}}
- {name: profile, context: {cluster: a, user: profile}}
- {name: prod, context: {cluster: gate, user: one}}
- {name: other, context: {cluster: gate, user: two}}
users:
- {name: role, user: {exec: {command: aws, args: [eks, get-token, --role-arn, "arn:aws:iam::500000000001:role/Admin"]}}}
- {name: profile, user: {exec: {command: aws, env: [{name: AWS_PROFILE, value: oncall}]}}}
- {name: one, user: {exec: {command: tsh, args: [--kube-cluster=one]}}}
- {name: two, user: {exec: {command: tsh, args: [--kube-cluster=two-dev]}}}
`)
	m.Expect(effect.Deny,
		deleting("--context arn:aws:eks:eu-west-1:500000000001:cluster/test"), deleting("--context renamed"),
		deleting("--context gke_store-main_europe-west1_a"), deleting("--kubeconfig signin.yaml"), deleting("--kubeconfig signin.yaml --context profile"),
		"ssh -fNL 16443:localhost:6443 app1; "+deleting("--context forwarded"),
	)
	m.Expect(effect.Allow,
		deleting("--context arn:aws:eks:eu-west-1:500000000002:cluster/prod"), deleting("--context gke_store-trial_europe-west1_a"),
		deleting("--context minikube"), deleting("--context forwarded"), deleting("--kubeconfig signin.yaml --context other"),
	)
	m.Expect(effect.Ask, deleting("--context kind-of-public"))
}

func TestAChangedFileChangesTheNextAnswer(t *testing.T) {
	m := testbed.New(t)
	for _, step := range []struct {
		server string
		want   effect.Verdict
	}{{"a.main.corp.example", effect.Deny}, {"a.trial.corp.example", effect.Allow}, {"ab.main.corp.example", effect.Deny}} {
		m.Write("~/.kube/config", kubeconfig("blue https://"+step.server))
		m.Expect(step.want, deleting("--context blue"))
	}
}

func TestABrokenKubeconfigClearsNothingAndLeaksNothing(t *testing.T) {
	m := testbed.New(t)
	m.Write("~/.kube/config", "users: [{name: a, user: {token: [hunter2}}]\n")
	got := m.Judge(deleting("--context staging"))
	if text := classifier.Explain(got.Effects); got.Verdict != effect.Ask || !strings.Contains(text, "~/.kube/config cannot be read") || strings.Contains(text, "hunter2") {
		t.Errorf("got %v:\n%s", got.Verdict, text)
	}
}

func TestASwitchToAMissingContextLeavesTheOldOne(t *testing.T) {
	m := testbed.New(t)
	m.Write("~/.kube/config", kubeconfig("prod https://a.example", "staging https://b.example")+"current-context: prod\n")
	m.Expect(effect.Deny, "kubectl config use-context dev; "+deleting(""))
	m.Expect(effect.Allow, "kubectl config use-context staging; "+deleting(""))
}

func TestACopiedKubeconfigKeepsItsCurrentContext(t *testing.T) {
	m := testbed.New(t)
	m.Write("east.yaml", kubeconfig("east https://a.main.corp.example")+"current-context: east\n")
	m.Expect(effect.Deny, "cp east.yaml ~/.kube/config && "+deleting(""))
}

func TestAnEditStaysInItsOwnFile(t *testing.T) {
	m := testbed.New(t)
	m.Write("own.yaml", kubeconfig("staging https://a.trial.corp.example"))
	const edit = "kubectl --kubeconfig own.yaml config set-context staging -n ledger && "
	m.Expect(effect.Allow, edit+deleting(""))
	m.Expect(effect.Deny, edit+deleting("--kubeconfig own.yaml --context staging"))
}

func TestOnlyASharedSwitchToProductionGivesNotice(t *testing.T) {
	m := testbed.New(t)
	m.Write("own.yaml", kubeconfig("prod https://a.example"))
	for command, want := range map[string]int{
		"kubectl config use-context oncall": 1, "kubectx prod": 1, "kubens ledger": 1, "kubectl config set-context --current -n ledger": 1,
		"kubectl config use-context staging": 0, "KUBECONFIG=own.yaml kubectl config use-context prod": 0, "kubectl config set-context stranger -n ledger": 0,
	} {
		if got := m.Judge(command); got.Verdict != effect.Allow || len(got.Notices) != want {
			t.Errorf("%s: got %v with the notices %q, want %d", command, got.Verdict, got.Notices, want)
		}
	}
}

func sceneOf(tb testing.TB, m *testbed.Machine) envdetect.Scene {
	v := view.New(view.NewCache(), m.Dir, m.Environ)
	return envdetect.Scene{View: v, Map: envmap.Load(v, m.Dir), Request: &envdetect.Request{
		Context: tb.Context(), Offline: true, Listener: func(string) *envdetect.Spot { return nil },
	}}
}

func FuzzKubeconfig(f *testing.F) {
	f.Add(kubeconfig("a https://a.example ns", "b [::1]:1"))
	f.Add("contexts: [{name: a}]\nusers: [{name: '', user: {exec: {args: [-r]}}}]")
	scene := sceneOf(f, testbed.New(f))
	f.Fuzz(func(t *testing.T, text string) {
		s := scene.In(scene.View.WithFile(scene.View.Home(".kube", "config"), text))
		for _, context := range append(kube.Contexts(s.View), kube.Context{}) {
			settings := kube.Settings{Context: envdetect.Setting{Value: context.Name}, Namespace: envdetect.Setting{Value: "ledger"}}
			if tier := s.Place(kube.Target(s, settings)).Tier; tier != target.Production {
				t.Errorf("a production namespace is %v in the context %q", tier, context.Name)
			}
		}
	})
}

func BenchmarkFiveHundredContexts(b *testing.B) {
	for name, servers := range map[string]int{"a server each": 500, "one server": 1} {
		b.Run(name, func(b *testing.B) {
			m := testbed.New(b)
			entries := make([]string, 500)
			for i := range entries {
				entries[i] = fmt.Sprintf("c%d https://k%d.main.corp.example team-%[1]d", i, i%servers)
			}
			m.Write("~/.kube/config", kubeconfig(entries...))
			m.Expect(effect.Deny, deleting("--context c499"))
			time.Sleep(2 * time.Second) // a newer file is compared by content on each use
			b.ReportAllocs()
			for b.Loop() {
				m.Judge(deleting("--context c499"))
			}
		})
	}
}
