package classifier_test

import (
	"path/filepath"
	"strings"
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
	"prodgate/envdetect/view"
)

// pretend makes a machine's system another, and returns its view.
func pretend(t *testing.T, machine *testbed.Machine, system string) view.View {
	current := func() view.View { return machine.Classifier.Scene(t.Context(), machine.Request(nil)).View }
	current().Pretend(system)
	return current()
}

func TestADiskThatIgnoresCase(t *testing.T) {
	machine := testbed.New(t)
	asked := []string{"rm -r DRAFTS", "rm Drafts/Idea.TXT", "echo > .Prodgate.yaml"}
	denied := []string{"rm -rf " + strings.ToUpper(machine.Home), "echo kubectl --context prod delete ns store > Go.sh; sh go.SH"}
	pretend(t, machine, "darwin")
	machine.Expect(effect.Ask, append(asked, "RM -r drafts")...)
	machine.Expect(effect.Deny, denied...)
	pretend(t, machine, "linux")
	machine.Expect(effect.Allow, asked[0], asked[1], denied[0], denied[1])
}

func TestSettingsLieWhereTheSystemKeepsThem(t *testing.T) {
	machine := testbed.New(t)
	machine.Write("~/.config/doctl/config.yaml", "context: staging\n")
	machine.Write("~/Library/Application Support/doctl/config.yaml", "context: prod\n")
	machine.Write("~/AppData/Roaming/doctl/config.yaml", "context: stranger\n")
	for system, want := range map[string]effect.Verdict{"linux": effect.Allow, "darwin": effect.Deny, "windows": effect.Ask} {
		pretend(t, machine, system)
		machine.Expect(want, "doctl databases delete carts")
	}
}

func TestGitBashPaths(t *testing.T) {
	machine := testbed.New(t)
	machine.Setenv("TEMP", "C:/Temp")
	v := pretend(t, machine, "windows")
	for typed, native := range map[string]string{
		"/c/Users/Ana/../notes": "C:/Users/notes", "/cygdrive/d/work": "D:/work", "c:/Users": "C:/Users", "/tmp/build": "C:/Temp/build",
		"/code/main": "/code/main",
	} {
		if got := filepath.ToSlash(v.Abs(typed)); got != native {
			t.Errorf("%s is %s, want %s", typed, got, native)
		}
	}
	machine.Expect(effect.Deny, "echo kubectl --context prod delete ns store > /c/work/go.sh; sh C:/Work/go.sh")
}

func TestOrbStacksNamesAreLocal(t *testing.T) {
	testbed.New(t).Expect(effect.Allow, "psql -h db.store.orb.local -c 'TRUNCATE carts'")
}
