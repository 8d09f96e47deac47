package lexicon

import (
	"strings"
	"testing"
)

func TestNoWordIsListedTwice(t *testing.T) {
	for _, sets := range [][]Set{{shown, reading, building, Jobs, changing, deleting, destroying}, {stores, holders, defences, lookalikes}} {
		seen := map[string]bool{}
		for _, set := range sets {
			for word := range strings.FieldsSeq(string(set)) {
				if seen[word] {
					t.Errorf("%s is listed twice", word)
				}
				seen[word] = true
			}
		}
	}
}

func TestDeletionIsTheSameInEverySpelling(t *testing.T) {
	for kind, want := range map[string]Loss{
		"resource group": Store, "resourcegroups": Store, "aws db instance": Store, "db snapshots": Store, "instances": Holder,
		"security groups": Defence, "route table": Settings, "api keys": Settings, "tags for domain": Settings, "role": Settings, "": Settings,
	} {
		if got := Deletion(strings.Fields(kind)...); got != want {
			t.Errorf("%q gives %v, want %v", kind, got, want)
		}
	}
}
