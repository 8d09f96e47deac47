package aws

import (
	"strings"
	"testing"

	"prodgate/classifier/lexicon"
)

func TestEveryRowIsFound(t *testing.T) {
	for row := range strings.Lines(table) {
		key, want, _ := strings.Cut(strings.TrimSuffix(row, "\n"), "\t")
		if got, ok := lookUp(key); key[0] != '#' && (!ok || got != want) {
			t.Fatalf("%q gives %q, %v", key, got, ok)
		}
	}
	for _, absent := range []string{"", "ec2 describe", "zzz"} {
		if _, ok := lookUp(absent); ok {
			t.Errorf("%q is found", absent)
		}
	}
}

func TestOverridesNameRealOperations(t *testing.T) {
	for _, set := range []lexicon.Set{reads, writes, losses, defencesOff, secrets} {
		for name := range strings.FieldsSeq(string(set)) {
			if _, ok := lookUp(strings.Replace(name, ":", " ", 1)); !ok {
				t.Errorf("%s is not in the table", name)
			}
		}
	}
}

func TestSDKSpellingsAreFound(t *testing.T) {
	for spelled, want := range map[[2]string]string{
		{"s3", "list-objects-v-2"}:                   "s3api list-objects-v2",
		{"secrets-manager", "get-secret-value"}:      "secretsmanager get-secret-value",
		{"cognito-identity-provider", "list-users"}:  "cognito-idp list-users",
		{"elastic-load-balancing-v2", "delete-rule"}: "elbv2 delete-rule",
		{"sfn", "list-executions"}:                   "stepfunctions list-executions",
		{"ec2", "describe-frobnicators"}:             "",
		{"frobnicator", "describe-instances"}:        "",
	} {
		if got, _, _ := find(spelled[0], spelled[1]); got != want {
			t.Errorf("%v gives %q, want %q", spelled, got, want)
		}
	}
}

func BenchmarkLookUp(b *testing.B) {
	for b.Loop() {
		lookUp("rds delete-db-instance")
	}
}
