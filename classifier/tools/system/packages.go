package system

import "prodgate/classifier/tool"

// packageRules returns the rules of a package manager, from its verbs other than those that remove.
func packageRules(reads, changes string) []tool.Rule {
	return []tool.Rule{
		{Verbs: reads, Impact: tool.Read},
		{Verbs: "uninstall|remove|purge|erase|del|rm", Impact: tool.Write, Does: "removes the package", Then: guardGate("removes prodgate")},
		{Verbs: changes, Impact: tool.Write},
	}
}

var apt = &tool.Tool{
	Names:  "apt apt-get apt-cache apt-mark aptitude",
	About:  "Manages Debian's packages" + where,
	Flags:  tool.Flags{Values: "-o --option -t --target-release -c"},
	DryRun: tool.Flag("-s", "--simulate", "--dry-run", "--just-print", "--no-act"),
	Rules: packageRules(
		"list|search|show*|policy|madison|depends|rdepends|changelog|check|stats|pkgnames|download",
		"update|install|reinstall|auto*|*upgrade|clean|build-dep|hold|unhold|manual|satisfy|source|edit-sources"),
	Examples: tool.Examples{
		Allow: []string{"apt-get install -y jq"}, Read: []string{"ssh app1 apt list --installed", "ssh app1 apt-get -s upgrade"},
		Write: []string{"ssh app1 apt-get -y install jq", "ssh app1 apt full-upgrade"},
	},
}

var dnf = &tool.Tool{
	Names:  "dnf yum microdnf zypper",
	About:  "Manages RPM packages" + where,
	Flags:  tool.Flags{Values: "-c --config -x --exclude --repo --enablerepo --disablerepo --releasever --installroot --setopt"},
	DryRun: tool.Flag("--assumeno", "--dry-run"),
	Rules: append([]tool.Rule{
		{Verbs: "history|hist undo|redo|rollback|replay|store|new|sync", Impact: tool.Write},
		{Verbs: "group|groups|grp|module|versionlock list|info|summary|provides|repoquery, " +
			"repo-pkgs|repository-packages * list|info|check-update", Impact: tool.Read},
	}, packageRules(
		"list*|ls|search|se|info*|if|provides|whatprovides|prov|wp|repolist|repoinfo|repoquery*|rq|repos|lr|check*|history|hist|"+
			"deplist|updateinfo|upif|advisory|grouplist|groupinfo|needs-restarting",
		"install*|in|localinstall|reinstall|rei|autoremove*|update*|up|upgrade*|up-min|downgrade|dg|distro-sync|dsync|swap|mark|clean|"+
			"makecache|mc|refresh|group*|grp|module|versionlock|config-manager|repo-pkgs|repository-packages")...),
	Examples: tool.Examples{
		Read:  []string{"ssh app1 dnf check-update", "ssh app1 dnf --enablerepo epel module list"},
		Write: []string{"ssh app1 yum -y update", "ssh app1 dnf history undo 4", "ssh app1 dnf repo-pkgs epel remove"},
	},
}

var pacman = &tool.Tool{
	Names: "pacman",
	About: "Manages Arch's packages" + where,
	Rules: append(
		[]tool.Rule{{Verbs: anyCall, When: func(c *tool.Call) bool { return c.Has("-S") && c.Has("-s", "-i", "-l") }, Impact: tool.Read}},
		readsWith("-Q --query -F --files", "changes the packages")...),
	Examples: tool.Examples{Read: []string{"ssh app1 pacman -Ss jq"}, Write: []string{"ssh app1 pacman -Rs jq"}},
}

var brew = &tool.Tool{
	Names: "brew",
	About: "Manages Homebrew's packages and services" + where,
	Rules: append([]tool.Rule{
		{Verbs: anyCall, When: has("--cache --prefix --cellar --caskroom --repository --env"), Impact: tool.Read},
		{Verbs: "services stop|kill", Impact: tool.Write, Does: "stops the service", Then: guardDaemon},
		{Verbs: "services start|restart|run|cleanup", Impact: tool.Write},
		{Verbs: "bundle check|list", Impact: tool.Read},
		{Verbs: "unlink", Impact: tool.Write, Then: guardGate("takes prodgate off the PATH")},
	}, packageRules(
		"list|ls|info|desc|search|outdated|deps|uses|leaves|missing|options|doctor|config|services|log|"+
			"cat|tap-info|shellenv|commands|formulae|casks",
		"install|reinstall|postinstall|upgrade|update*|cleanup|autoremove|link|tap|untap|pin|unpin|migrate|fetch|bundle")...),
	CacheQuestions: "--cache",
	Examples: tool.Examples{
		Allow: []string{"brew uninstall jq"}, Ask: []string{"brew uninstall prodgate", "brew services stop prodgate"},
		Read: []string{"ssh app1 brew services list"}, Write: []string{"ssh app1 brew upgrade"},
	},
}

var snap = &tool.Tool{
	Names: "snap gem",
	About: "Manages packages" + where,
	Rules: packageRules(
		"list|info|search|find|outdated|services|connections|logs|changes|get|env|environment|which|contents",
		"install|update|refresh|revert|cleanup|set|unset|start|stop|restart"),
	Examples: tool.Examples{Read: []string{"ssh app1 snap list"}, Write: []string{"ssh app1 gem install rake"}},
}

var pip = &tool.Tool{
	Names:  "pip",
	About:  "Manages Python's packages" + where,
	DryRun: tool.Flag("--dry-run"),
	Rules: packageRules("list|show|freeze|check|inspect|index|debug|download, config list|get|debug, cache dir|info|list",
		"install|wheel|cache|config"),
	CacheQuestions: "cache dir",
	Examples: tool.Examples{
		Allow: []string{"pip install -r requirements.txt"}, Read: []string{"ssh app1 pip3 freeze"},
		Write: []string{"ssh app1 pip install -U requests"},
	},
}
