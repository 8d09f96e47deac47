package lexicon

import (
	"strings"
	"testing"
)

// A flag that deletes makes a change of any line, wherever "--" has not ended the flags.
func FuzzIntentOf(f *testing.F) {
	for _, seed := range []string{"queue list --env=prod", "db:drop -f", "backup list-all x=1", "run build", "--action get \uFFFC"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		IsSQL(line)
		args := strings.Fields(line)
		if Set("--").HasAny(args...) || strings.Contains(line, "--=") {
			return
		}
		if got := IntentOf(Words(append(args, "--delete"))); !got.Sense.Alters() {
			t.Errorf("%q with --delete gives %+v", line, got)
		}
	})
}
