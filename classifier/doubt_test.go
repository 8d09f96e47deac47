package classifier_test

import (
	"slices"
	"strings"
	"testing"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
	"prodgate/envdetect/view"
)

func TestSizeHidesNothing(t *testing.T) {
	m := testbed.New(t)
	padding := func(size int) string { return strings.Repeat("# "+strings.Repeat("x", 1021)+"\n", size>>10+1) }
	m.Write("long", "#!/bin/sh\n"+padding(1<<20)+"kubectl --context prod delete ns store\n")
	m.Expect(effect.Deny, "./long")
	m.Write("longer", "#!/bin/sh\n"+padding(view.MaxFileSize)+"true\n")
	m.Write("huge.yaml", padding(view.MaxFileSize)+"kind: Pod\nmetadata: {name: a, namespace: ledger}\n")
	m.Expect(effect.Ask, "./longer", "kubectl apply -f huge.yaml")
	m.Expect(effect.Allow, "kubectl diff -f huge.yaml", "cat huge.yaml; kubectl delete pod a")
}

func TestQueriesThatCallUnknownFunctions(t *testing.T) {
	m := testbed.New(t)
	query := func(text string) string { return `psql -h db.main.corp.example -c "` + text + `"` }
	m.Expect(effect.Ask, query("SELECT scramble(id) FROM people"), query("SELECT * FROM ops.settle()"), query("SELECT 1 FROM a WHERE touch(a.id)"))
	m.Expect(effect.Allow,
		query("WITH a(n) AS (VALUES (1)), b(m) AS (SELECT 2) SELECT rank() OVER (ORDER BY n), count(*) FILTER (WHERE m > 1) FROM a JOIN b ON (true) GROUP BY ROLLUP (n)"),
		query("SELECT DISTINCT ON (a) x::numeric(4,2), percentile_cont(0.5) WITHIN GROUP (ORDER BY b) FROM generate_series(1, 3) g(a), LATERAL (SELECT 1) l"),
		query("BEGIN READ ONLY; SELECT scramble(id) FROM people; COMMIT"),
	)
}

func TestPatchesMoveObjects(t *testing.T) {
	m := testbed.New(t)
	m.Write("k/claim.yaml", "kind: PersistentVolumeClaim\nmetadata: {name: a}\n")
	m.Write("k/kustomization.yaml", "resources: [claim.yaml]\npatchesJson6902:\n- path: edit.yaml\n")
	m.Write("k/edit.yaml", "- {op: add, path: /spec/size, value: 2}\n")
	m.Expect(effect.Allow, "kubectl delete -k k")
	m.Write("k/edit.yaml", "- {op: replace, path: /metadata/namespace, value: ledger}\n")
	m.Expect(effect.Deny, "kubectl delete -k k")
}

func TestExplainTellsReadFromNotRead(t *testing.T) {
	m := testbed.New(t)
	for line, want := range map[string][]string{"ls; kubectl get pods": nil, "ls; report --all": {"report"}} {
		request := m.Request(classifier.Command{Text: line})
		request.Explain = true
		got := m.Classifier.Judge(t.Context(), request)
		if got.Verdict != effect.Allow || !slices.Equal(got.NotRead, want) || (got.Class == effect.ClassNotRead) != (want != nil) {
			t.Errorf("%s: got %v %s %v, want %v", line, got.Verdict, got.Class, got.NotRead, want)
		}
	}
}
