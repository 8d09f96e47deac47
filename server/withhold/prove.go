package withhold

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/aws/aws-sdk-go-v2/config"

	"prodgate/classifier"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/view"
)

// Prove withholds an invented profile from a real shell, which is started as Claude Code starts one. It then
// has the AWS SDK ask that shell's copy for keys, and expects the decoy and a note of the attempt.
func Prove(ctx context.Context, v view.View, state, shell, program string) (err error) {
	const profile, command = "prodgate-doctor", `echo "it's only a test"`
	conversation := Open(state, rand.Text())
	defer func() { err = errors.Join(err, conversation.End()) }()
	call := conversation.Call("", "", command)
	v = v.Setenv("AWS_CONFIG_FILE", os.DevNull).Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
	variables, err := call.Copy(classifier.Credentials{Shell: v, AWS: aws.Selection{Profiles: []string{profile}}}, program)
	if err = errors.Join(err, call.Announce(variables)); err != nil {
		return err
	}
	line := conversation.ShellLine(`printf '\n%s' "$AWS_SHARED_CREDENTIALS_FILE" && exit`, command)
	output, err := exec.CommandContext(ctx, shell, "-c", line).Output()
	copied := call.path("credentials")
	if err != nil || !strings.HasSuffix(string(output), "\n"+copied) || !exists(call.began(call.id)) {
		return because(shell+" does not pick up the copies", err)
	}
	settings, err := config.LoadDefaultConfig(ctx, config.WithSharedConfigProfile(profile),
		config.WithSharedConfigFiles([]string{}), config.WithSharedCredentialsFiles([]string{copied}))
	if err != nil {
		return fmt.Errorf("the copies cannot be read: %w", err)
	}
	if keys, err := settings.Credentials.Retrieve(ctx); keys.AccessKeyID != decoyID || !exists(call.fetched()) {
		return because("the copies give no decoy, or do not note the attempt", err)
	}
	return nil
}

func because(problem string, cause error) error {
	if cause == nil {
		return errors.New(problem)
	}
	return fmt.Errorf("%s: %w", problem, cause)
}
