package ansible_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

// A host is chosen if calling it, and it alone, production makes the run ask.
func TestChoosesTheHostsThatAnsibleLists(t *testing.T) {
	if !testbed.Isolate(t) {
		return
	}
	installed := testbed.RealTool(t, "ansible-playbook")
	m := testbed.New(t)
	hosts := []string{"web08.example", "web09.example", "dba.example", "dbb.example", "lone.example"}
	m.Write("fleet/a", "lone.example:2222\n[web]\nweb[08:09].example\n[db]\ndb[a:b].example x='1 2'\n")
	m.Write("fleet/b.yml", "east: {hosts: {web08.example: , dba.example: }}\nshop: {children: {web: , db: }}\n")
	patterns := []string{
		"shop:!east", "shop:&east", "'web,lone*'", "~d.*b", "[db, lone.example]", "ungrouped", `"{{ absent | default('db') }}"`,
		`"{{ given | default('db') }}:&east"`, `"{{ groups['east'] }}"`, `"{{ 'db' if given == 'web' and absent is not defined else 'all' }}"`,
		`"{{ blank | default(own, true) }}"`, `"{{ groups.web + ['lone.example'] }}"`, `"{{ 'web' in ['a', given] and 'db' or 'web' }}"`,
	}
	flags := []string{"-i", "fleet", "-e", "given=web blank=''"}
	var books []string
	for i, pattern := range patterns {
		books = append(books, fmt.Sprintf("%d.yml", i))
		m.Write(books[i], "- hosts: "+pattern+"\n  vars: {own: east}\n  tasks: [reboot: ]\n")
	}
	run := exec.CommandContext(t.Context(), installed, slices.Concat(flags, []string{"--list-hosts"}, books)...)
	run.Dir, run.Env = m.Project, append(slices.Clone(m.Environ), "LC_ALL=C.UTF-8")
	output, err := run.CombinedOutput()
	listings := strings.Split(string(output), "\nplaybook: ")[1:]
	if err != nil || len(listings) != len(books) {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, host := range hosts {
		m.Write(".prodgate.yaml", "environments: {production: {production: true, hosts: ["+host+"]}, rest: {hosts: ["+strings.Join(hosts, ",")+"]}}")
		for i, listing := range listings {
			_, listed, _ := strings.Cut(listing, "hosts (")
			got := m.Judge(`ansible-playbook -i fleet -e "given=web blank=''" ` + books[i])
			if want := strings.Contains(listed, host); want != (got.Verdict == effect.Ask) {
				t.Errorf("%s chooses %s: want %v\n%s", patterns[i], host, want, classifier.Explain(got.Effects))
			}
		}
	}
}
