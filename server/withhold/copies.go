package withhold

import (
	"errors"
	"strings"

	"prodgate/classifier"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/shellword"
)

// Host is where withheld contexts and connection strings point. No such name can exist, and a client's error shows it.
const Host = "withheld-by-prodgate.invalid"

// The decoy's keys.
const (
	decoyID     = "WITHHELDBYPRODGATE00"
	decoySecret = "withheld-by-prodgate"
)

// otherSources are the variables, beside the key and its secret, that can supply or complete AWS credentials.
var otherSources = []string{
	"AWS_SESSION_TOKEN", "AWS_SECURITY_TOKEN", "AWS_ACCESS_KEY", "AWS_SECRET_KEY", "AMAZON_ACCESS_KEY_ID", "AMAZON_SECRET_ACCESS_KEY",
	"AMAZON_SESSION_TOKEN", "AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONTAINER_AUTHORIZATION_TOKEN",
}

// Copy writes the call's copies, afresh so that they follow their originals. It returns the variables, as NAME=value,
// under which a command lacks the credentials. program is prodgate, which the copies run for their decoys.
func (c Call) Copy(credentials classifier.Credentials, program string) (variables []string, err error) {
	v := credentials.Shell
	replace := func(variable, name, text string) {
		variables, err = append(variables, variable+"="+c.path(name)), errors.Join(err, c.write(c.path(name), text))
	}
	if len(credentials.AWS.Profiles) > 0 {
		configPath, credentialsPath := aws.Paths(v)
		// A command ends in a bare word, or some SDKs would take the quotes at its two ends for a pair.
		decoy := func(profile string) string {
			return shellword.Quote(program, Subcommand, c.fetched(), classifier.ProfileName(profile), asKeys)
		}
		relay := func(profile string) string {
			return shellword.Quote(program, Subcommand, configPath, credentialsPath, profile, asRelay)
		}
		config, keys, unread := credentials.AWS.Without(v, decoy, relay)
		if unread != nil {
			return nil, unread
		}
		replace("AWS_CONFIG_FILE", "config", config)
		replace("AWS_SHARED_CREDENTIALS_FILE", "credentials", keys)
	}
	if len(credentials.Contexts) > 0 {
		text, unread := kube.Without(v, credentials.Contexts, "https://"+Host, func(context string) []string {
			return []string{program, Subcommand, c.fetched(), classifier.ContextName(context), asToken}
		})
		if unread != nil {
			return nil, unread
		}
		replace("KUBECONFIG", "kubeconfig", string(text))
	}
	if credentials.AWS.Variables {
		variables = append(variables, "AWS_ACCESS_KEY_ID="+decoyID, "AWS_SECRET_ACCESS_KEY="+decoySecret)
		for _, name := range otherSources {
			if v.Getenv(name) != "" {
				variables = append(variables, name+"="+decoySecret)
			}
		}
	}
	for _, name := range credentials.Databases {
		variables = append(variables, name+"="+decoyConnection(v.Getenv(name)))
	}
	return variables, err
}

// decoyConnection keeps a URL's scheme, by which programs choose their driver.
func decoyConnection(text string) string {
	switch scheme, _, isURL := strings.Cut(text, "://"); {
	case isURL && !strings.ContainsAny(scheme, "= @"):
		return scheme + "://" + Host + "/0" // a name for any server, and a number for Redis
	case strings.Contains(text, "@tcp("):
		return "withheld@tcp(" + Host + ")/withheld"
	}
	return "host=" + Host
}
