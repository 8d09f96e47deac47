package iac

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/ssh"
	"prodgate/envdetect/target"
)

var salt = &tool.Tool{
	Names: "salt salt-ssh salt-call salt-run",
	About: "The machine that it runs on and the names of the minions, or for salt-ssh their hosts in the roster.",
	Flags: tool.Flags{Help: "-h", Values: "-c --config-dir -t --timeout -b --batch --batch-size -l --log-level --out --output --state-output " +
		"--roster --roster-file --user --priv --file-root --pillar-root --id --subset"},
	Target: saltTarget,
	DryRun: func(c *tool.Call) bool {
		isTest := func(word string) bool { return strings.EqualFold(word, "test=true") }
		return strings.HasPrefix(c.Verb, "state.") && slices.ContainsFunc(c.Objects, isTest)
	},
	Judge: func(c *tool.Call) {
		if choosesMinions(c) && len(c.Operands) > 1 {
			c.Operands = c.Operands[1:]
		}
		if c.Name == "salt-ssh" && c.Has("-r", "--raw", "--raw-shell") {
			provider.Shell(c, c.Operands...)
		} else {
			c.ApplyRules()
		}
	},
	Rules: []tool.Rule{
		{Verbs: "cmd.run|cmd.run_*|cmd.shell|cmd.retcode", Then: func(c *tool.Call) { provider.Shell(c, c.Object(0)) }},
		{Verbs: "file.remove", Then: func(c *tool.Call) { provider.Exec(c, "rm", "-r", "--", c.Object(0)) }},
		{Verbs: "*.db_remove|disk.wipe|disk.format|lvm.lvremove|cloud.destroy", Impact: tool.Destructive, Does: "deletes",
			Resources: provider.First},
		{Verbs: "pillar.get|pillar.item*|pillar.data|pillar.raw|pillar.show_*", Impact: tool.Read, PrintsSecret: true, Does: "prints secrets"},
		{Verbs: "test.*|sys.*|status.*|state.show_*|*.item|*.items|*.ls|disk.usage|network.ip_addrs|network.interfaces|service.get_*|" +
			"manage.up|manage.down|manage.status|manage.versions|jobs.active|jobs.l*|jobs.print_job", Impact: tool.Read},
		{Verbs: "*", When: isReportingFunction, Impact: tool.Read},
		{Verbs: "system.reboot|system.halt|system.poweroff|system.shutdown|service.*start|service.stop|service.reload|" +
			"pkg.install|pkg.upgrade|pkg.remove|pkg.purge", Impact: tool.Write},
		{Verbs: "state.*", Impact: tool.Write, MayDestroy: true, Does: "applies states", Resources: provider.None},
	},
	Examples: tool.Examples{
		Read: []string{"ssh app1 salt '*' test.ping", "ssh app1 salt-call state.apply test=True", "salt 'prod-*' pkg.list_upgrades",
			"salt 'prod-*' cmd.run uptime"},
		NonProd: []string{"salt-call --local state.apply", "ssh trial1 salt '*' state.apply", "salt -G env:staging state.apply"},
		Write:   []string{"ssh trial1 salt 'prod*' service.restart nginx", "ssh app1 salt-run state.orchestrate ship"},
		Destructive: []string{
			"salt '*.main.corp.example' file.remove /srv/uploads",
			"echo 'web: {host: 10.50.0.3}' > r; salt-ssh --roster-file r 'w*' -r 'dropdb store'",
		},
		Unknown: []string{"salt '*' state.apply", "salt-ssh -L web,db system.reboot", "salt -L web,db tide.frobnicate"},
	},
}

var saltKey = &tool.Tool{
	Names: "salt-key",
	About: "Acts on the master that it runs on.",
	Flags: tool.Flags{Help: "-h", Values: "-a --accept -r --reject -d --delete -l --list -p --print -f --finger -c --config-dir --out"},
	Rules: []tool.Rule{
		{Verbs: "**", Impact: tool.Write, Does: "changes which minions are accepted",
			When: tool.Given("-a", "--accept", "-A", "--accept-all", "-r", "--reject", "-R", "--reject-all", "-d", "--delete", "-D",
				"--delete-all", "--gen-keys")},
		{Verbs: "**", Impact: tool.Read},
	},
	Examples: tool.Examples{Read: []string{"ssh app1 salt-key -L"}, Write: []string{"ssh app1 salt-key -yd web"}},
}

// isReportingFunction goes by the names that modules share. Not by "get" or "check": cp.get_file and file.check_perms write.
func isReportingFunction(c *tool.Call) bool {
	_, function, _ := strings.Cut(c.Verb, ".")
	first, _, _ := strings.Cut(function, "_")
	return lexicon.Set("list status version info show read stats revision current").Has(first) || strings.HasSuffix(function, "_exists")
}

func choosesMinions(c *tool.Call) bool { return c.Name == "salt" || c.Name == "salt-ssh" }

func saltTarget(c *tool.Call) target.Target {
	if !choosesMinions(c) {
		return c.Scene().Here()
	}
	whole := *c
	whole.Parse(c.Args[1:])
	pattern := whole.Operand(0)
	named := target.Of(target.Host, pattern, "the minions").With(target.Alias, pattern, "the minions")
	if c.Name == "salt" && c.View.Remote() != nil {
		return c.Scene().Here().Perhaps(named)
	} else if c.Name == "salt" {
		return named
	}
	defaults := loadSettings(c, "Saltfile")
	folder := cmp.Or(c.Value("-c", "--config-dir"), defaults.at("salt-ssh", "config_dir").Value, "/etc/salt")
	roster := loadSettings(c, cmp.Or(c.Value("--roster-file"), defaults.at("salt-ssh", "roster_file").Value), path.Join(folder, "roster"))
	var each []target.Target
	for _, id := range slices.Sorted(maps.Keys(roster.values)) {
		if matched, _ := path.Match(pattern, id); matched || c.Has("-E", "--pcre", "-L", "--list") {
			host := cmp.Or(roster.at(id, "host").Value, roster.at(id).Value, id)
			each = append(each, ssh.Target(c.Scene(), host).With(target.Alias, id, "the roster"))
		}
	}
	if each == nil {
		return named
	}
	return target.All(each...)
}
