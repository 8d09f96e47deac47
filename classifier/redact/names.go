package redact

import "strings"

var secretEndings = []string{
	"secret", "token", "apikey", "accesskey", "secretkey", "privatekey", "accountkey", "masterkey", "credential", "secretstring",
}

// secretName reports whether a variable, flag, header or key of that name holds a secret.
func secretName(name string) bool {
	var buffer [64]byte
	folded := buffer[:0]
	for i := max(0, len(name)-len(buffer)); i < len(name); i++ {
		switch c := name[i]; {
		case c == '-' || c == '.':
			folded = append(folded, '_')
		case 'A' <= c && c <= 'Z':
			folded = append(folded, c+'a'-'A')
		default:
			folded = append(folded, c)
		}
	}
	lower := strings.TrimRight(string(folded), "0123456789_")
	last := lower[strings.LastIndexByte(lower, '_')+1:]
	switch last {
	case "pass", "pw", "auth", "sig", "signature", "pat", "authorization", "cookie", "requirepass", "masterauth", "sshpass",
		"storepass", "keypass", "passin", "passout", "salt", "pepper", "mnemonic", "jwt", "creds":
		return true
	case "pwd":
		return name != "PWD"
	case "key", "keys": // alone, or after these, it names an object or a column
		return lower != last && !hasAnySuffix(lower[:len(lower)-len(last)-1],
			"_", "object", "s3", "partition", "sort", "primary", "foreign", "cache", "tag", "public", "kms", "state")
	case "id", "ids", "name", "names", "arn", "file", "path", "dir", "url", "uri", "endpoint", "stdin", "type", "ttl", "length",
		"tokens", "ref", "command", "helper", "policy", "version", "stage", "region", "env":
		return false
	}
	if hasAnySuffix(lower, secretEndings...) {
		return true
	}
	for _, part := range [...]string{"passw", "passphrase", "secret_", "token_", "api_key", "key_data", "key_base"} {
		if strings.Contains(lower, part) {
			return true
		}
	}
	return false
}

func hasAnySuffix(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}

const minToken = 20

// tokenPrefixes begin the tokens of well-known services.
var tokenPrefixes = [...]string{
	"sk-", "sk_live_", "sk_test_", "rk_live_", "whsec_", "ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_", "glpat-", "glsa_",
	"xoxa-", "xoxb-", "xoxp-", "xoxr-", "xoxs-", "xapp-", "AKIA", "ASIA", "AIza", "ya29.", "eyJ", "hf_", "npm_", "pypi-", "hvs.",
	"hvb.", "dop_v1_", "SG.", "r8_", "gsk_", "xai-", "pplx-", "dckr_pat_", "lin_api_", "shpat_", "sbp_", "fo1_", "AGE-SECRET-KEY-",
}

// tokenShape reports whether a word is such a token, and not a name that begins alike.
func tokenShape(word string) bool {
	for _, prefix := range tokenPrefixes {
		if rest, ok := strings.CutPrefix(word, prefix); ok {
			return strings.ToLower(rest) != rest || longestRun(rest) >= 16
		}
	}
	return false
}

func longestRun(word string) (longest int) {
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '-' || r == '_' || r == '.' }) {
		longest = max(longest, len(part))
	}
	return longest
}

// A setting is a word, usually a program's name, that changes what later flags mean.
type setting uint16

const (
	attachedP       setting = 1 << iota // mysql -pSECRET
	separateP                           // docker login -p SECRET
	capitalP                            // sqlcmd -P SECRET
	redisA                              // redis-cli -a SECRET
	userAndPassword                     // curl -u user:SECRET
	slashPassword                       // sqlplus user/SECRET@host
	secretStore                         // gh secret set NAME --body SECRET
	keyValueStore                       // vault kv put path name=SECRET
	namedValue                          // pulumi config set NAME SECRET
	readsSecret                         // echo user:SECRET | chpasswd
)

func settingOf(word string) setting {
	switch word {
	case "mysql", "mariadb", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlsh", "7z":
		return attachedP
	case "login", "sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "mongoimport", "mongoexport", "cqlsh", "cypher-shell":
		return separateP | attachedP
	case "sqlcmd", "bcp", "zip", "unzip", "ipmitool", "mosquitto_pub", "mosquitto_sub": //nolint:misspell // the MQTT broker is spelled so
		return capitalP
	case "redis-cli", "valkey-cli":
		return redisA
	case "curl", "http", "https", "xh":
		return userAndPassword
	case "sqlplus":
		return slashPassword
	case "secret", "secrets", "Secret", "put-parameter", "keyvault":
		return secretStore
	case "chpasswd", "passwd", "kinit", "vercel":
		return readsSecret
	case "pulumi":
		return namedValue
	case "kv":
		return keyValueStore
	}
	return 0
}
