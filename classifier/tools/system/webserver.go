package system

import "prodgate/classifier/tool"

var apachectl = &tool.Tool{
	Names: "apachectl apache2ctl httpd",
	About: "Tests, starts or signals the web server" + where,
	Rules: append(
		[]tool.Rule{{Verbs: "configtest|status|fullstatus", Impact: tool.Read}},
		readsWith("-t -S -M -v -V", "starts or signals the web server")...),
	Examples: tool.Examples{Read: []string{"ssh app1 apachectl configtest"}, Write: []string{"ssh app1 apachectl graceful"}},
}

var certbot = &tool.Tool{
	Names:  "certbot",
	About:  "Manages certificates" + where,
	Flags:  tool.Flags{Values: "-d --domain --cert-name -m --email -w"},
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		{Verbs: "certificates|plugins|show_account", Impact: tool.Read},
		{Verbs: "revoke|delete|unregister", Impact: tool.Destructive, Does: "revokes or deletes a certificate"},
		{Verbs: anyCall, Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read:  []string{"ssh app1 certbot renew --dry-run"},
		Write: []string{"ssh app1 certbot --nginx -d store.example"}, Destructive: []string{"ssh app1 certbot revoke --cert-name store"},
	},
}
