package redact

import (
	"regexp"
	"strings"
	"sync"

	"prodgate/envdetect/lazy"
)

// leadIns give, for each word, the pattern of what stands between it and a secret
// that has no name. In a pattern, a space is any run of them, ARG is one argument,
// and ARGS is any number, each with the space after it.
var leadIns = map[string]string{
	"add_user change_password authenticate_user": ` ARG `, // rabbitmqctl
	"unseal obscure":                    ` ARGS`, // vault, rclone
	"htpasswd":                          ` ARGS-\w*b\w* ARGS`,
	"mysqladmin mariadb-admin":          ` ARGS\bpassword `,
	"mc mcli":                           ` alias set ARG ARG ARG `,
	"netlify":                           ` env:set ARG `,
	"redis-cli valkey-cli":              ` ARGS(?i:auth (?:ARG )?|setuser ARGS["'\\]>)`,
	"etcdctl":                           ` ARGS--user[= ]["']?[^\s:]+:`,
	"smbclient":                         ` ARGS-U\s*["']?[^\s%]+%`,
	"ssh-keygen":                        ` ARGS-[NP] `,
	"useradd usermod groupadd groupmod": ` ARGS-[a-zA-Z]*p `,
	"openssl":                           ` ARGS-[kK] `,
	"influx":                            ` ARGS-t `,
	"ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami add-generic-password add-internet-password": ` ARGS-w `,
	"machine":                `\s+\S+\s+login\s+\S+\s+password\s+`, // .netrc
	"ConvertTo-SecureString": ` (?:-String )?`,
	"db.auth HTTPBasicAuth":  `\(["'][^"']*["'],\s*`,
}

var leadInOf = sync.OnceValue(func() map[string]func() *regexp.Regexp {
	const argument = `(?:[^\s;|&<>'"]|'[^']*'|"[^"]*")+`
	expand := strings.NewReplacer("ARGS", `(?:`+argument+`[ \t]+)*`, "ARG", argument, "[= ]", "[= ]", " ", `[ \t]+`)
	byWord := map[string]func() *regexp.Regexp{}
	for words, pattern := range leadIns {
		compiled := lazy.Regexp(`^(` + expand.Replace(pattern) + `)[^\s;|&<>-]`)
		for word := range strings.FieldsSeq(words) {
			byWord[word] = compiled
		}
	}
	return byWord
})

// positional masks the secret that the word ending at end leads to, if it does.
func (s *scanner) positional(word string, end int) {
	const longest = 400
	if leadIn := leadInOf()[word]; leadIn != nil {
		if match := leadIn().FindStringSubmatch(s.text[end:min(end+longest, len(s.text))]); match != nil {
			// With no bound, an open quote would be searched again and again.
			bounded := scanner{text: s.text[:min(end+4*longest, len(s.text))], spans: s.spans}
			bounded.value(end+len(match[1]), 0)
			s.spans = bounded.spans
		}
	}
}
