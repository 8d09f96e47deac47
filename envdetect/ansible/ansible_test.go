package ansible_test

import (
	"slices"
	"testing"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
	"prodgate/envdetect"
	"prodgate/envdetect/ansible"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/view"
)

// fleet has two environments in one inventory, whose groups are spread over files.
func fleet(t testing.TB) *testbed.Machine {
	m := testbed.New(t)
	m.Write("ansible.cfg", "[defaults]\ninventory = fleet ; all of it\n")
	m.Write("fleet/shop", "[shop_blue]\nweb[a:c].main.corp.example\n[shop_green]\nweb[1:2].trial.corp.example\n[db_blue]\nledger\n")
	m.Write("fleet/tiers.yml", "green: {children: {shop_green: }}\n")
	m.Write("fleet/host_vars/ledger.yml", "ansible_host: 10.50.0.9\n")
	m.Write("fleet/group_vars/green/main.yml", "store: db.trial.corp.example\nstore: db2.trial.corp.example\n")
	return m
}

func TestPlaysChooseHostsThroughVariables(t *testing.T) {
	m := fleet(t)
	m.Write("side.yml", "side: blue\n")
	m.Write("a.yml", "- hosts: shop_{{ side | default('green') }}\n  tasks: [reboot: ]\n")
	m.Write("b.yml", "- hosts: \"{{ 'shop_' ~ (lookup('env', 'SIDE') or side) }}\"\n  vars: {side: green}\n  tasks: [reboot: ]\n")
	m.Write("c.yml", "- hosts: '{{ chosen }}'\n  tasks: [reboot: ]\n")
	for want, commands := range map[effect.Class][]string{
		effect.ClassNonProdWrite: {
			"ansible-playbook a.yml", "ansible-playbook b.yml", "ansible-playbook c.yml -e chosen=green", "ansible-playbook c.yml -l green",
		},
		effect.ClassProdWrite: {
			"ansible-playbook a.yml -e side=blue", `ansible-playbook a.yml -e '{"side": "blue"}'`, "ansible-playbook a.yml -e @side.yml",
			"SIDE=blue ansible-playbook b.yml", "ansible-playbook c.yml -e chosen=ledger", "ansible-playbook c.yml -l webb.main.corp.example",
		},
		effect.ClassUnknownTarget: {"ansible-playbook c.yml", `ansible-playbook a.yml -e "side=$(pick)"`, `ansible "$(pick)" -m reboot`},
	} {
		for _, command := range commands {
			if got := m.Judge(command); got.Class != want {
				t.Errorf("%s: got %v, want %v\n%s", command, got.Class, want, classifier.Explain(got.Effects))
			}
		}
	}
}

func TestTasksReachBeyondTheirPlay(t *testing.T) {
	for task, want := range map[string]effect.Verdict{
		"{postgresql_db: {state: absent}, delegate_to: ledger}":                                          effect.Ask,
		`{block: [reboot: ], delegate_to: "{{ groups[other][0] }}"}`:                                     effect.Ask,
		`{reboot: , delegate_to: "{{ item }}", loop: "{{ groups.db_blue }}"}`:                            effect.Ask,
		`{reboot: , delegate_to: "{{ hostvars.ledger.ansible_host }}"}`:                                  effect.Ask,
		`{reboot: , delegate_to: "{{ a | odd }}"}`:                                                       effect.Ask,
		"mysql_db: name=a state=absent login_host=db.main.corp.example":                                  effect.Ask,
		"{amazon.aws.rds_instance: {profile: oncall}, delegate_to: localhost}":                           effect.Ask,
		"{local_action: {module: k8s, context: oncall}}":                                                 effect.Ask,
		`{postgresql_db: {state: absent}, delegate_to: "{{ store }}"}`:                                   effect.Allow,
		`{reboot: , delegate_to: "{{ item }}", loop: "{{ groups.shop_green }}"}`:                         effect.Allow,
		`{reboot: , delegate_to: ledger, when: ["'shop_blue' in group_names or other is undefined", a]}`: effect.Allow,
		"{stat: {path: /srv}, delegate_to: ledger}":                                                      effect.Allow,
		"{amazon.aws.rds_instance: {name: a}, delegate_to: localhost}":                                   effect.Allow,
	} {
		m := fleet(t)
		m.Write("site.yml", "- hosts: green\n  tasks: [apt: ]\n  roles: [shop]\n")
		m.Write("roles/shop/meta/main.yml", "dependencies: [{role: store}]\n")
		m.Write("roles/store/defaults/main.yml", "other: db_blue\nstore: ledger\n")
		m.Write("roles/store/tasks/main.yml", "- include_tasks: on-{{ ansible_os_family }}.yml\n")
		m.Write("roles/store/tasks/on-Debian.yml", "- "+task+"\n")
		m.Expect(want, "ansible-playbook site.yml # "+task)
	}
}

func TestAPlaybookOfReadsAndCommandsIsJudgedByThem(t *testing.T) {
	m := fleet(t)
	m.Write("look.yml", "- hosts: all\n  tasks:\n  - command: df -h {{ path | default('/') }}\n    register: free\n  - debug: var=free\n")
	m.Write("drop.yml", "- hosts: db_blue\n  tasks: [shell: dropdb store]\n")
	m.Write("more.yml", "- hosts: all\n  tasks: [debug: , import_tasks: absent.yml]\n")
	m.Expect(effect.Allow, "ansible-playbook look.yml")
	m.Expect(effect.Ask, "ansible-playbook more.yml")
	m.Expect(effect.Deny, "ansible-playbook drop.yml")
}

func TestHostsAreListedWithTheirGroups(t *testing.T) {
	m := fleet(t)
	v := view.New(view.NewCache(), m.Dir, m.Environ)
	scene := envdetect.Scene{View: v, Map: envmap.Load(v, m.Dir), Request: &envdetect.Request{Context: t.Context()}}
	hosts := ansible.Open(scene, ansible.Command{}).Hosts()
	if len(hosts) != 6 || hosts[0].Target.Clues[0].Value != "10.50.0.9" || !slices.Equal(hosts[1].Groups, []string{"shop_green", "green", "all"}) {
		t.Errorf("got %+v", hosts)
	}
}

func FuzzPlaybook(f *testing.F) {
	for _, seed := range []string{
		"- hosts: '{{ a.b[0] | d(c if d is defined else [1] + e) }}'\n  vars: {a: '{{ a }}'}\n  roles: [.]",
		"- hosts: green\n  tasks: [&a {block: [*a], <<: *a}, include: book.yml, {action: a b=c, delegate_to: '{{', when: not (a in b)}]",
		"- import_playbook: book.yml",
	} {
		f.Add(seed)
	}
	m := fleet(f)
	m.Write("last.yml", "- hosts: ledger\n  tasks: [reboot: ]\n")
	f.Fuzz(func(t *testing.T, text string) {
		judge := func(command string) classifier.Judgement {
			return m.Classifier.Judge(t.Context(), m.Request(classifier.Command{Text: testbed.Writing("book.yml", text) + command}))
		}
		if got := judge("ansible-playbook book.yml last.yml"); got.Verdict == effect.Allow {
			t.Errorf("production passes\n%s", classifier.Explain(got.Effects))
		}
		for _, e := range judge("ansible-playbook book.yml").Effects {
			if e.Kind == effect.Unread {
				t.Errorf("%s", e.Does)
			}
		}
	})
}

func TestCommandsOnThisMachineReachWhatTheyName(t *testing.T) {
	m := testbed.New(t)
	m.Write("vars/blue.yml", "api: https://api.main.corp.example:6443\n")
	m.Write("vars/green.yml", "api: https://api.trial.corp.example:6443\n")
	const play = `- hosts: localhost
  tasks:
  - {set_fact: {folder: vars}, when: builder is not defined}
  - {set_fact: {folder: /builds}, when: builder is defined}
  - include_vars: "{{ folder }}/{{ lookup('env', 'SIDE') }}.yml"
`
	const login = "  - command: oc login {{ api }}\n  - command: oc rollout restart deploy/web\n"
	m.Write("login.yml", play+login)
	m.Write("mixed.yml", play+"  - copy: {src: a, dest: b}\n"+login)
	m.Write("module.yml", play+"  - k8s: {host: '{{ api }}', src: web.yml}\n")
	m.Write("given.yml", play+"  - {command: aws ec2 reboot-instances, environment: {AWS_PROFILE: oncall}, when: \"'main' in api\"}\n")
	for _, file := range []string{"login.yml", "mixed.yml", "module.yml", "given.yml"} {
		m.Expect(effect.Ask, "SIDE=blue ansible-playbook -i localhost, -c local "+file)
		m.Expect(effect.Allow, "SIDE=green ansible-playbook -i localhost, -c local "+file)
	}
	m.Write("tagged.yml", "- {hosts: localhost, tasks: [{command: kubectl --context prod delete pod a, tags: [web]}]}\n")
	m.Expect(effect.Ask, "ansible-playbook tagged.yml -t db,web", "ansible-playbook tagged.yml -t all")
	m.Expect(effect.Allow, "ansible-playbook tagged.yml -t db")
	m.Write("boxes", "box ansible_host=127.0.0.1 ansible_port=2222\n")
	m.Write("box.yml", "- {hosts: box, tasks: [reboot: , command: rm -rf /srv]}\n")
	m.Expect(effect.Allow, "ansible-playbook -i boxes box.yml")
}
