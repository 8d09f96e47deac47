package withhold

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/config"

	"prodgate/envdetect/kube"
	"prodgate/server/private"
)

// Subcommand is that of prodgate which the copies run. It must call Supply.
const Subcommand = "withheld"

// The last of its arguments.
const (
	asKeys  = "keys"
	asToken = "token"
	asRelay = "relay"
)

type document = map[string]any

// Supply returns, to be printed as JSON, what a client asks a copy's credential_process or exec plugin for.
func Supply(ctx context.Context, args []string) (any, error) {
	switch {
	case len(args) == 3 && args[2] == asKeys: // a decoy, and not an error, so that stubbed tests pass
		note(args[0], args[1])
		return document{"Version": 1, "AccessKeyId": decoyID, "SecretAccessKey": decoySecret}, nil
	case len(args) == 3 && args[2] == asToken:
		note(args[0], args[1])
		return document{"apiVersion": kube.ExecVersion, "kind": "ExecCredential", "status": document{"token": decoySecret}}, nil
	case len(args) == 4 && args[3] == asRelay:
		return relay(ctx, args[0], args[1], args[2])
	}
	return nil, errors.New("only prodgate's copies of credential files run this command")
}

// note may be forbidden by a sandbox. The command's output then has to tell.
func note(path, name string) { _ = private.Append(path, name+"\n") }

// relay assumes a profile's role by the original files, so that its source's keys stay out of the caller's hands.
func relay(ctx context.Context, configPath, credentialsPath, profile string) (any, error) {
	// The source's own credential_process needs them too.
	err := errors.Join(os.Setenv("AWS_CONFIG_FILE", configPath), os.Setenv("AWS_SHARED_CREDENTIALS_FILE", credentialsPath))
	settings, loadErr := config.LoadDefaultConfig(ctx, config.WithSharedConfigProfile(profile), config.WithDefaultRegion("us-east-1"))
	if err = errors.Join(err, loadErr); err != nil {
		return nil, fmt.Errorf("cannot load profile %q, whose source is withheld (%s): %w", profile, Host, err)
	}
	keys, err := settings.Credentials.Retrieve(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot assume the role of profile %q, whose source is withheld (%s): %w", profile, Host, err)
	}
	supplied := document{
		"Version": 1, "AccessKeyId": keys.AccessKeyID, "SecretAccessKey": keys.SecretAccessKey, "SessionToken": keys.SessionToken,
	}
	if keys.CanExpire {
		supplied["Expiration"] = keys.Expires.UTC().Format(time.RFC3339)
	}
	return supplied, nil
}
