package kubernetes_test

import (
	"strings"
	"testing"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

const (
	service = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n"
	claim   = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\n"
)

func TestManifestsGiveKindsAndNamespaces(t *testing.T) {
	m := testbed.New(t)
	m.Write("k8s/web.yaml", service)
	m.Write("k8s/notes.txt", claim)
	m.Write("k8s/db/all.yml", "\ufeff"+strings.ReplaceAll("---\n# empty\n---\n"+service+"---\n"+claim, "\n", "\r\n"))
	m.Write("list.json", "{\n\t\"kind\": \"List\",\n\t\"items\": [{\"kind\": \"Namespace\", \"metadata\": {\"name\": \"ledger\"}}]\n}")
	m.Write("template.yaml", "kind: {{ .kind }}\n")
	m.Expect(effect.Ask, "kubectl --context prod delete -f k8s", "kubectl --context prod delete -f template.yaml", "kubectl apply -f list.json")
	m.Expect(effect.Deny,
		"kubectl --context prod delete -Rf k8s", "kubectl --context prod delete -f k8s/web.yaml,k8s/db", "kubectl --context prod delete -f - < k8s/db/all.yml",
		"cat k8s/db/all.yml | kubectl --context prod delete -f -", "kubectl delete -f list.json",
		"cat > new.yaml <<END\n"+claim+"END\nkubectl --context prod delete -f new.yaml",
	)
	m.Expect(effect.Allow, "kubectl delete -R -f k8s", "kubectl apply -f template.yaml")
}

func TestKustomizations(t *testing.T) {
	m := testbed.New(t)
	m.Write("base/kustomization.yaml", "resources: [web.yaml, data.yaml]\n")
	m.Write("base/web.yaml", service)
	m.Write("base/data.yaml", claim)
	m.Write("books/kustomization.yaml", "namespace: ledger\nresources: [../base]\n")
	m.Write("copy/kustomization.yml", "namespace: play\nresources: [../books]\n")
	m.Write("loop/kustomization.yaml", "resources: [../loop, 'https://git.elsewhere.example/base']\n")
	m.Expect(effect.Deny, "kubectl delete -k books", "kustomize build books | kubectl delete -f -", "cd books && kubectl kustomize | kubectl delete -f -")
	m.Expect(effect.Ask, "kubectl apply -k books", "kubectl --context prod delete -k loop", "cd copy && kustomize edit set namespace ledger && kubectl apply -k .")
	m.Expect(effect.Allow, "kubectl delete -k copy", "kubectl delete -k base", "kubectl delete -k loop")
}

func TestAComponentMovesTheObjectsOfItsUser(t *testing.T) {
	m := testbed.New(t)
	m.Write("app/web.yaml", service)
	m.Write("app/kustomization.yaml", "resources: [web.yaml]\ncomponents: [../books]\n")
	m.Write("books/kustomization.yaml", "kind: Component\nnamespace: ledger\n")
	m.Write("copy/kustomization.yaml", "namespace: play\nresources: [../app]\n")
	m.Expect(effect.Ask, "kubectl apply -k app")
	m.Expect(effect.Allow, "kubectl apply -k copy")
}

func TestAChartsTemplatesMayChooseANamespace(t *testing.T) {
	m := testbed.New(t)
	for chart, rest := range map[string]string{
		"fixed": "  namespace: ledger\n", "valued": "  namespace: {{ .Values.db.space | quote }}\n",
		"plain": "  namespace: {{ .Release.Namespace }}\n  labels:\n    namespace: ledger\nsubjects:\n  namespace: ledger\n",
	} {
		m.Write(chart+"/Chart.yaml", "name: a\n")
		m.Write(chart+"/values.yaml", "db: {space: ledger}\n")
		m.Write(chart+"/templates/web.yaml", service+rest)
	}
	m.Write("brief/Chart.yaml", "name: a\n")
	m.Write("brief/templates/db/a.yaml", "metadata: {name: a, namespace: ledger}\n")
	m.Expect(effect.Ask, "helm upgrade web brief", "helm upgrade web ./fixed", "helm install web valued", "helm template web fixed | kubectl apply -f -")
	m.Expect(effect.Allow, "helm upgrade web plain", "helm upgrade web valued --set a=1,db.space=play", "helm lint fixed")
}

func TestKuberc(t *testing.T) {
	m := testbed.New(t)
	m.Write("~/.kube/kuberc", `
aliases:
- {name: nuke, command: delete, prependArgs: [namespace], options: [{name: context, default: oncall}]}
- {name: get, command: delete}
defaults:
- {command: rollout restart, options: [{name: context, default: prod}]}
`)
	m.Expect(effect.Deny, "kubectl nuke store")
	m.Expect(effect.Ask, "kubectl rollout restart deploy/web")
	m.Expect(effect.Allow,
		"kubectl nuke store --context staging", "kubectl --context prod get ns store", "kubectl rollout undo deploy/web",
		"KUBERC=off kubectl rollout restart deploy/web", "kubectl rollout restart deploy/web --context staging",
	)
}

func TestSecretsAreGatedOnlyWhereTheyAreShown(t *testing.T) {
	m := testbed.New(t)
	m.Write(".prodgate.yaml", "version: 1\nenvironments:\n  main: {production: true, kube_contexts: [prod], networks: [10.50.0.0/16], secrets: ask}\n")
	m.Expect(effect.Ask,
		"kubectl --context prod get secret/db -ojson", "kubectl --context prod get cm,secrets -o yaml", "kubectl --context prod config view --raw --minify",
		"kubectl --context prod get secret db -o jsonpath='{.data.key}' | base64 -d", "kubectl --context prod get --raw /api/v1/namespaces/a/secrets/db",
		"kubectl --context prod exec web -- env", "kubectl --context prod exec web -- sh -c 'printenv | sort'", "oc --context prod rsh web cat /vault/secrets/db",
		"kubectl --context prod set env deploy/web --list --resolve", "kubectl --context prod exec web -- sh -c 'cd /srv && (env)'", "ssh 10.50.0.9 env",
	)
	m.Expect(effect.Allow,
		"kubectl --context prod get secrets -o wide", "kubectl --context prod describe secret db", "kubectl --context prod get cm secret -o yaml",
		"kubectl --context prod get secrets -o jsonpath='{.items[*].metadata.name}'",
		"key=$(kubectl --context prod get secret db -o json)", "kubectl get secret db -o yaml",
		"kubectl exec web -- env", "kubectl --context prod exec web -- env LANG=C ls /run/secrets/",
	)
}

func TestWhatIsReachedThroughACluster(t *testing.T) {
	m := testbed.New(t)
	m.Expect(effect.Deny,
		"kubectl --context oncall port-forward svc/db 6543:5432 & psql -h localhost -p 6543 -c 'DROP TABLE carts'",
		"kubectl --context prod exec -i db-0 -- psql <<< 'TRUNCATE carts'",
		"kubectl -n ledger exec deploy/web -- sh -c 'rm -rf /srv/uploads'",
		"kubectl run once --rm -i --image postgres --env PGHOST=db.main.corp.example -- psql -c 'DROP TABLE carts'",
	)
	m.Expect(effect.Ask, "kubectl --context prod proxy & curl -X POST localhost:8001/api/v1/namespaces/a/pods -d @pod.json")
	m.Expect(effect.Allow,
		"kubectl --context prod port-forward svc/db 6543:5432 & psql -h localhost -p 5432 -c 'DROP TABLE carts'",
		"kubectl --context prod exec db-0 -- psql -c 'SELECT 1'",
	)
}

func TestOtherToolsReadTheirOwnFiles(t *testing.T) {
	m := testbed.New(t)
	m.Write("helmfile.yaml", `
environments:
  blue: {kubeContext: oncall}
  green: {}
---
{{ $version := "1" }}
releases:
- {name: web, namespace: "web-{{ .Environment.Name }}", chart: ./web}
`)
	m.Write("books.yaml", "helmDefaults:\n  kubeContext: staging\nreleases:\n- name: a\n- name: b\n  namespace: ledger\n")
	m.Write("skaffold.yaml", "profiles:\n- {name: blue, deploy: {kubeContext: oncall}}\n")
	m.Write("~/.config/argocd/config", "current-context: hq\ncontexts:\n- {name: hq, server: cd.main.corp.example}\n- {name: lab, server: cd.trial.corp.example}\n")
	m.Expect(effect.Deny, "helmfile -e blue destroy", "helmfile -f books.yaml destroy", "skaffold delete -p blue", "argocd app delete web")
	m.Expect(effect.Allow, "helmfile -e green destroy", "skaffold delete", "argocd context lab && argocd app delete web")
}

func TestADeletionSaysWhatIsLost(t *testing.T) {
	got := classifier.Explain(testbed.New(t).Judge("kubectl --context prod delete ns/store pod/web").Stops())
	for _, want := range []string{`deletes the namespace "store" in production, which cannot be undone`, `deletes "pod/web" in production`} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

func FuzzManifest(f *testing.F) {
	for _, seed := range []string{service, claim + "---\n" + service, `{"kind": "List", "items": [null, 1]}`, "resources: [., x]\nnamespace: a", "a: &a [*a]"} {
		f.Add(seed)
	}
	m := testbed.New(f)
	f.Fuzz(func(t *testing.T, text string) {
		for file, command := range map[string]string{
			"input.yaml":         "kubectl --context prod delete -f input.yaml",
			"kustomization.yaml": "kubectl --context prod delete -k .",
			"helmfile.yaml":      "helmfile --kube-context prod sync",
		} {
			line := testbed.Writing(file, text) + command
			got := m.Classifier.Judge(t.Context(), m.Request(classifier.Command{Text: line}))
			if stops := got.Stops(); len(stops) == 0 || stops[0].Kind != effect.Remote {
				t.Errorf("%s: %v\n%s", command, got.Verdict, classifier.Explain(got.Effects))
			}
		}
	})
}
