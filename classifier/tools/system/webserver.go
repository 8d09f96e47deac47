package system

import "prodgate/classifier/tool"

var nginx = &tool.Tool{
	Names:    "nginx openresty",
	About:    "Tests, starts or signals the web server" + where,
	Flags:    tool.Flags{Values: "-s -c -p -g"},
	Rules:    readsWith("-t -T -v -V", "starts or signals the web server"),
	Examples: tool.Examples{Read: []string{"ssh app1 nginx -t"}, Write: []string{"ssh app1 nginx -s reload"}},
}

var apachectl = &tool.Tool{
	Names: "apachectl apache2ctl httpd",
	About: "Tests, starts or signals the web server" + where,
	Rules: append(
		[]tool.Rule{{Verbs: "configtest|status|fullstatus", Impact: tool.Read}},
		readsWith("-t -S -M -v -V", "starts or signals the web server")...),
	Examples: tool.Examples{Read: []string{"ssh app1 apachectl configtest"}, Write: []string{"ssh app1 apachectl graceful"}},
}

var phpFPM = &tool.Tool{
	Names:    "php-fpm",
	About:    "Tests or starts PHP's server" + where,
	Rules:    readsWith("-t --test -v -i -m", "starts PHP's server"),
	Examples: tool.Examples{Read: []string{"ssh app1 php-fpm -t"}, Write: []string{"ssh app1 php-fpm -D"}},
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
