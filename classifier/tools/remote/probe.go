package remote

import (
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var probes = tool.Tool{
	Names:    "ssh-keyscan ssh-audit testssl testssl.sh fping nping arping tcping tcptraceroute",
	About:    "only looks at a host",
	Harmless: true,
	Examples: tool.Examples{Allow: []string{"ssh-keyscan gateway.main.corp.example", "ssh app1 fping db.main.corp.example"}},
}

const lookingScripts lexicon.Set = `default safe version banner ssl-cert ssl-enum-ciphers ssh-hostkey ssh2-enum-algos
	http-title http-headers`

var nmap = tool.Tool{
	Names:    "nmap",
	About:    "only looks at a host, unless --script chooses scripts that may do more",
	Flags:    tool.Flags{Values: "-script -oN -oX -oG", SingleDash: true},
	Harmless: true,
	Judge: func(c *tool.Call) {
		for _, file := range c.Values("-oN", "-oX", "-oG") {
			if file != "-" {
				c.WriteFile(file, view.Unknown)
			}
		}
		for script := range strings.SplitSeq(c.Value("-script"), ",") {
			if script != "" && !lookingScripts.Has(script) {
				c.Opaque()
				return
			}
		}
	},
	Examples: tool.Examples{
		Allow: []string{"nmap -Pn -sV -p 5432 db.main.corp.example", "nmap --script ssl-cert,ssl-enum-ciphers -oG - shop.main.corp.example"},
		Write: []string{"nmap --script intrusive db.main.corp.example"},
	},
}
