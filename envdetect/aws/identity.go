package aws

import (
	"cmp"
	"encoding/base32"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/view"
	"prodgate/envdetect/wordset"
)

// Keys are static credentials.
type Keys struct{ ID, Secret, Token string }

// An identity is who signs a request, as far as configuration alone says.
type identity struct {
	// profile is empty when the credentials belong to none.
	profile envdetect.Setting
	// account is empty if it takes STS, or a program, to tell.
	account string
	keys    Keys
	// source names the profile or variable behind the account or the keys.
	source string
	region string
}

// identity follows the client's credential chain.
func (f *files) identity(q Query) identity {
	selected := SelectedProfile(f.view, q.Profile)
	p := f.profile(selected.Value)
	id := identity{keys: q.Keys, source: "the configured access key"}
	if q.Profile.Value == "" && id.keys.ID == "" {
		id = f.fromEnvironment(p)
	}
	if id.account == "" && id.keys.ID == "" {
		id = f.fromProfile(p, 0)
		id.profile = selected
	} else if issued, ok := f.issued(id.keys.ID); ok {
		id = issued
	}
	id.region = cmp.Or(f.view.Getenv("AWS_REGION"), f.view.Getenv("AWS_DEFAULT_REGION"), p.get("region"))
	return id
}

// SelectedProfile returns the profile in use, given the one that a flag or an argument names, if any.
func SelectedProfile(v view.View, explicit envdetect.Setting) envdetect.Setting {
	ambient := envdetect.Scene{View: v}.Env("AWS_PROFILE", "AWS_DEFAULT_PROFILE")
	return explicit.Or(ambient).Or(envdetect.Setting{Value: "default"})
}

func (f *files) fromEnvironment(p profile) identity {
	v := f.view
	token := cmp.Or(v.Getenv("AWS_SESSION_TOKEN"), v.Getenv("AWS_SECURITY_TOKEN"))
	keys := Keys{v.Getenv("AWS_ACCESS_KEY_ID"), v.Getenv("AWS_SECRET_ACCESS_KEY"), token}
	if f.client == GoSDK {
		keys.ID, keys.Secret = cmp.Or(keys.ID, v.Getenv("AWS_ACCESS_KEY")), cmp.Or(keys.Secret, v.Getenv("AWS_SECRET_KEY"))
	}
	if keys.ID != "" && (keys.Secret != "" || f.client == CLI) {
		id := identity{keys: keys, source: "AWS_ACCESS_KEY_ID"}
		// The shell was opened by aws-vault, and the line has left its keys alone.
		if name := v.Getenv("AWS_VAULT"); name != "" && keys.ID == v.Original().Getenv("AWS_ACCESS_KEY_ID") {
			id.profile = envdetect.Setting{Value: name, Source: "AWS_VAULT"}
			if vaulted := f.fromProfile(f.profile(name), 0); vaulted.account != "" {
				id.account, id.source = vaulted.account, vaulted.source
			}
		}
		return id
	}
	profileAssumes := f.client == CLI && p.get(keyRole) != "" && p.get(keyTokenFile) == ""
	if v.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE") != "" && !profileAssumes {
		return identity{account: AccountOfARN(v.Getenv("AWS_ROLE_ARN")), source: "AWS_ROLE_ARN"}
	}
	return identity{}
}

// maxDelegation bounds profiles whose credential_process names another.
const maxDelegation = 4

func (f *files) fromProfile(p profile, depth int) identity {
	id := identity{source: `profile "` + p.name + `"`}
	keys := Keys{p.get(keyID), p.get(keySecret), p.get(keyToken)}
	// The CLI puts SSO before all keys, and a login or a process before the config file's.
	keysFirst := f.client == GoSDK || f.view.Getenv(keysComeFirst) != ""
	keysLead := keys.ID != "" && (keysFirst || p.get(keySSO) == "" && cmp.Or(p.edited[keyID], p.credentials[keyID]) != "")
	switch {
	case p.get(keyRole) != "":
		id.account = AccountOfARN(p.get(keyRole))
	case keysLead:
		id.keys = keys
	case p.get(keySSO) != "":
		id.account = p.get(keySSO)
	case p.get(keyLogin) != "":
		id.account = AccountOfARN(p.get(keyLogin))
	case p.get("granted_sso_account_id") != "":
		id.account = p.get("granted_sso_account_id")
	case p.get(keyProcess) != "":
		account, delegate := readProcess(p.get(keyProcess))
		if id.account = account; account == "" && delegate != "" && depth < maxDelegation {
			delegated := f.fromProfile(f.profile(delegate), depth+1)
			id.account, id.keys = delegated.account, delegated.keys
		}
	default:
		id.keys = keys
	}
	return id
}

// readProcess reads, without running it, the role's account or the other profile
// that a credential_process names.
func readProcess(command string) (account, delegate string) {
	words := strings.Fields(strings.NewReplacer("=", " ", `"`, "", "'", "").Replace(command))
	for _, word := range words {
		if strings.Contains(word, ":role/") {
			account = AccountOfARN(word)
		}
	}
	switch at := slices.Index(words, "--profile"); {
	case strings.Contains(command, "aws-vault"):
		delegate = words[len(words)-1]
		if verb := slices.IndexFunc(words, wordset.Set("exec export").Has); verb >= 0 && verb+1 < len(words) && words[verb+1][0] != '-' {
			delegate = words[verb+1]
		}
	case at >= 0 && at+1 < len(words) && wordset.Set("export-credentials credential-process").HasAny(words...):
		delegate = words[at+1]
	}
	return account, delegate
}

// A key that the line has yet to obtain is stood in for by text that says whose it will be.
const standInPrefix = "key-of:"

var issuedFact = view.TextFact("aws keys issued")

// Issue returns a stand-in for the access key id that a command obtains for a
// profile or for a role's ARN, and v once it has done so. Wherever the stand-in
// ends up as AWS_ACCESS_KEY_ID, the target is that profile's or that role's.
func Issue(v view.View, profileOrRole string) (string, view.View) {
	standIn := standInPrefix + profileOrRole
	if earlier, ok := issuedFact.Get(v, ""); ok && earlier != standIn {
		return standIn, issuedFact.Set(v, "", view.Unknown)
	}
	return standIn, issuedFact.Set(v, "", standIn)
}

// issued returns the identity behind a stand-in. A key that was lost on its way
// through a pipeline is taken for the one that the line obtained.
func (f *files) issued(key string) (identity, bool) {
	if key == view.Unknown {
		key, _ = issuedFact.Get(f.view, "")
	}
	owner, ok := strings.CutPrefix(key, standInPrefix)
	if !ok {
		return identity{}, false
	}
	if strings.HasPrefix(owner, "arn:") {
		return identity{account: AccountOfARN(owner), source: "the role that this line assumes"}, true
	}
	id := f.fromProfile(f.profile(owner), 0)
	id.profile = envdetect.Setting{Value: owner, Source: "its keys, which this line exports"}
	return id, true
}

// AccountOfARN returns the account that an ARN names, which may be partly
// unknown, or "" if it names none.
func AccountOfARN(arn string) string {
	fields := strings.SplitN(arn, ":", 6)
	switch {
	case len(fields) == 6 && fields[0] == "arn" && (isAccount(fields[4]) || !view.Known(fields[4])):
		return fields[4]
	case len(fields) < 6 && !view.Known(arn):
		return view.Unknown
	}
	return ""
}

func isAccount(text string) bool { return len(text) == 12 && strings.Trim(text, "0123456789") == "" }

// accountInKey returns the account that a modern access key id encodes, or "".
// AWS does not document the encoding, so it may mark production but clears nothing.
func accountInKey(id string) string {
	if len(id) != 20 || !strings.HasPrefix(id, "AKIA") && !strings.HasPrefix(id, "ASIA") {
		return ""
	}
	raw, err := base32.StdEncoding.DecodeString(id[4:])
	if err != nil || len(raw) < 8 || raw[0]&0x80 == 0 {
		return ""
	}
	return fmt.Sprintf("%012d", binary.BigEndian.Uint64(raw)>>23&(1<<40-1))
}
