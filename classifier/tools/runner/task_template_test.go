package runner_test

import (
	"strings"
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

func TestTemplateThatGrowsWithoutEndHidesNothing(t *testing.T) {
	m := testbed.New(t)
	for _, growth := range []string{
		`{{template "" .}}{{template "" .}}`,
		`{{if true}}{{range 99999999999}}{{end}}{{end}}`,
		`{{$a := "x"}}` + strings.Repeat(`{{$a = print $a $a}}`, 50),
		`{{$a := "x"}}` + strings.Repeat(`{{$a = printf "%[1]s%[1]s" $a}}`, 50),
		`{{$a := "$"}}` + strings.Repeat(`{{$a = q $a}}`, 50),
	} {
		m.Write("Taskfile.yml", "tasks:\n  wipe:\n    cmd: |\n      echo "+growth+"; kubectl --context prod delete ns cart\n")
		m.Expect(effect.Deny, "task wipe")
	}
}
