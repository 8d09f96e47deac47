package iac

import (
	"cmp"
	"path/filepath"
	"strings"
	"sync"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/ansible"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var ansibleFlags = tool.Flags{
	Values: "-i --inventory --inventory-file -l --limit -e --extra-vars -m --module-name -a --args -u --user -c --connection -f --forks " +
		"-t --tags --tree --skip-tags --start-at-task -T --timeout -M --module-path -B --background -P --poll --become-method --become-user " +
		"--private-key --key-file --vault-id --vault-password-file --vault-pass-file --ssh-common-args --ssh-extra-args --scp-extra-args " +
		"--sftp-extra-args --playbook-dir --become-password-file --connection-password-file --task-timeout",
	Switches:    "--check --diff --list-hosts --list-tasks --list-tags --syntax-check --become --step --verbose",
	Abbreviates: true,
}

var onlyLooks = tool.Flag("-C", "--check", "--list-hosts", "--list-tasks", "--list-tags", "--syntax-check", "-h")

var ansibleAdHoc = &tool.Tool{
	Names: "ansible ansible-console",
	About: "The hosts that the pattern and --limit choose from the inventory; a command is judged as on each.",
	Flags: ansibleFlags,
	Target: func(c *tool.Call) target.Target {
		return ansible.Open(c.Scene(), ansibleCommand(c)).Locate(cmp.Or(c.Operand(0), "all"))
	},
	Judge: judgeAdHoc,
	Examples: tool.Examples{
		Read: []string{
			"ansible prod -m ping", "ansible all -i db.main.corp.example, -a uptime", "ansible prod -m shell -a 'df -h | grep /srv'",
			"ansible prod -m apt -a name=nginx --check", "ansible prod --list-hosts", "ansible prod -m uri -a url=http://localhost/health",
			`ansible prod -m postgresql_query -a "db=store query='select 1'"`,
		},
		NonProd: []string{"ansible all -i app.trial.corp.example, -m service -a 'name=nginx state=restarted'"},
		Write: []string{
			"ansible web -i inventory/prod.ini -b -m ansible.builtin.service -a 'name=nginx state=restarted'", "ansible prod -a ./fix.sh",
			"ansible-console -i 10.50.0.7,", "ansible prod -m file -a 'path=/tmp/build state=absent'",
			"ansible prod -m keycloak_user_rolemapping -a state=absent",
		},
		Destructive: []string{
			"ansible all -i app.trial.corp.example,10.50.0.7 -m shell -a 'rm -rf /srv/uploads'",
			"ansible prod -m community.postgresql.postgresql_db -a 'name=store state=absent'",
			"ansible prod -m file -a 'path=/srv/uploads state=absent'",
			`ansible prod -m file -a '{"path": "/srv/uploads", "state": "absent"}'`,
			"ansible prod -m ufw -a state=disabled", "ansible prod -m service -a 'name=auditd state=stopped'",
			`ansible prod -m mysql_query -a "query='drop table carts'"`,
		},
		Unknown: []string{"ansible web -m reboot"},
	},
}

func ansibleCommand(c *tool.Call, playbooks ...string) ansible.Command {
	return ansible.Command{
		Inventories: c.Values("-i", "--inventory", "--inventory-file"), ExtraVars: c.Values("-e", "--extra-vars"),
		Limit: c.Value("-l", "--limit"), Connection: c.Value("-c", "--connection"), Playbooks: playbooks,
		Tags: c.Values("-t", "--tags"),
	}
}

func judgeAdHoc(c *tool.Call) {
	module := cmp.Or(c.Value("-m", "--module-name"), "command")
	module = module[strings.LastIndex(module, ".")+1:]
	arguments := c.Value("-a", "--args")
	parameters := ansible.Parameters(arguments)
	onHosts := c.View.On(&view.Remote{Locate: c.Locate})
	switch equivalent := commandOfModule(module, parameters); {
	case c.Name == "ansible-console":
		c.Report(tool.CannotTell, "opens an interactive client")
	case len(c.Operands) == 0 || onlyLooks(c) || ansible.OnlyReads(module, parameters):
		c.Report(tool.Read, "")
	case module == "command" || module == "shell" || module == "raw":
		c.Shell(onHosts, strings.TrimPrefix(arguments, "cmd="))
	case equivalent != nil:
		c.RunIn(onHosts, equivalent...)
	case parameters.Text("state") == "absent" && managesData(module):
		name := parameters.Text("name", "db")
		c.Report(tool.Destructive, tool.Phrase("deletes the "+module, name), name)
	case module == "script" || !view.Known(module):
		c.Report(tool.CannotTell, "runs a script")
	default:
		c.Emit(effect.Effect{Impact: tool.Write, Operation: "ansible " + module, Does: "runs the module " + module})
	}
}

func managesData(module string) bool {
	return strings.HasSuffix(module, "_db") || holdsData(module) || lexicon.Set("lvol rds_instance ec2_instance").Has(module)
}

// commandOfModule returns the command that does what a module is asked to, where its impact depends on that.
func commandOfModule(module string, parameters ansible.Variables) []string {
	value := func(names ...string) string { return cmp.Or(parameters.Text(names...), view.Unknown) }
	switch state := parameters.Text("state"); {
	case module == "file" && state == "absent":
		return []string{"rm", "-r", "--", value("path", "dest", "name")}
	case module == "postgresql_query":
		return []string{"psql", "-c", value("query")}
	case module == "mysql_query":
		return []string{"mysql", "-e", value("query")}
	case module == "ufw" && (state == "disabled" || state == "reset"):
		return []string{"ufw", "disable"}
	case lexicon.Set("service systemd systemd_service").Has(module) && state == "stopped":
		return []string{"systemctl", "stop", value("name")}
	}
	return nil
}

var ansiblePlaybook = &tool.Tool{
	Names:  "ansible-playbook",
	About:  "The hosts that the plays and --limit choose from the inventory, and those that their tasks are delegated to or name.",
	Flags:  ansibleFlags,
	Target: locatePlays,
	Judge:  judgePlaybook,
	Examples: tool.Examples{
		Read:    []string{"ansible-playbook -i production site.yml -CD", "ansible-playbook -i production site.yml --syntax"},
		NonProd: []string{"ansible-playbook -i inventories/staging/hosts.yml product.yml", "ansible-playbook -i localhost, -c local setup.yml"},
		Write: []string{
			"ansible-playbook site.yml --limit prod-db", "ANSIBLE_INVENTORY=hosts.prod ansible-playbook site.yml -t deploy",
			"ansible-playbook site.yml -e env=prod",
		},
		Unknown: []string{"ansible-playbook site.yml", "ansible-playbook -i staging site.yml -e @vars/production.yml"},
	},
}

func locatePlays(c *tool.Call) target.Target {
	return ansible.LocatePlays(c.Scene(), ansibleCommand(c, c.Operands...))
}

// judgePlaybook takes a playbook for a change, unless all its tasks read or are commands, which are judged as such.
// On this machine its commands always are, as they may reach elsewhere with the caller's credentials.
func judgePlaybook(c *tool.Call) {
	if len(c.Operands) == 0 || onlyLooks(c) {
		c.Report(tool.Read, "makes a dry run")
		return
	}
	locate := sync.OnceValue(func() target.Target { return locatePlays(c) })
	plays := ansible.Read(c.Scene(), ansibleCommand(c, c.Operands...))
	if plays.Changes {
		c.Emit(effect.Effect{Impact: tool.Write, MayDestroy: true, Does: tool.Phrase("runs the playbook", c.Operands...), Locate: locate})
		c.Opaque() // its tasks can use whatever credentials the line hands it
	} else {
		c.Emit(effect.Effect{Impact: tool.Read, Locate: locate})
	}
	for _, command := range plays.Commands {
		if plays.AreLocal { // each sees what those before it left, such as a login
			c.Shell(c.View.Chdir(filepath.Dir(c.Operand(0))), command)
		} else {
			c.Shell(c.View.On(&view.Remote{Locate: locate}), command)
		}
	}
}

var ansibleLocal = &tool.Tool{
	Names: "ansible-inventory ansible-config ansible-doc ansible-galaxy ansible-vault ansible-lint ansible-test ansible-pull",
	About: "Ansible's programs that act only where they run.",
	Judge: func(c *tool.Call) {
		if c.Name == "ansible-pull" {
			c.Opaque()
		} else if c.View.Remote() != nil && lexicon.Set("install remove create edit encrypt decrypt rekey").HasAny(c.Operands...) {
			c.Report(tool.Write, "changes files with "+c.Name)
		}
	},
	Harmless: true,
	Examples: tool.Examples{
		Allow: []string{
			"ansible-inventory -i production --graph", "ansible-vault view group_vars/prod/vault.yml",
			"ansible-pull -U https://git.corp.example/site",
		},
		Ask: []string{"ssh app1 ansible-pull -U https://git.corp.example/site", "ssh app1 ansible-galaxy collection install corp.web"},
	},
}
