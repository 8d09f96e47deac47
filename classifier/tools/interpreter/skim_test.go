package interpreter_test

import (
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

func TestSkimmedVariablesAreGuesses(t *testing.T) {
	m := testbed.New(t)
	m.Write("tidy.rb", "folder = 'drafts'\nFileUtils.rm_rf(folder)\n")
	m.Expect(effect.Ask, "ruby tidy.rb",
		`ruby -e 'words = %w[helm --kube-context prod uninstall web]; system(*words)'`,
		"ruby -e 'c = \"ls\"; c = [\n\"helm\", \"--kube-context\",\n\"prod\", \"uninstall\", \"web\"\n] if x; system(*c)'",
		`perl -e 'my @words = ("helm", "--kube-context", "prod", "uninstall", "web"); system(@words)'`,
		`php -r '$line = "helm --kube-context prod uninstall web"; passthru($line);'`)
	m.Expect(effect.Allow, `ruby -e 'words = %w[helm --kube-context prod uninstall web]; puts words; system("ls")'`,
		`ruby -e 'folder = "/tmp/build"; FileUtils.rm_rf(folder)'`)
}
