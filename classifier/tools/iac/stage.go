package iac

import (
	"slices"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/target"
)

// account returns the AWS account of a profile, or of the environment if none is named.
func account(c *tool.Call, profile envdetect.Setting) target.Target {
	return aws.Target(c.Scene(), aws.Query{Profile: profile})
}

// stageParameters are the parameters that commonly say which environment is meant.
var stageParameters = []string{"env", "environment", "stage"}

// staged adds the stage that a command names to its credentials. Where all that
// is known of those is that they are the default ones, the stage decides alone.
func staged(credentials target.Target, stage envdetect.Setting) target.Target {
	if stage.Value == "" {
		return credentials
	}
	t := credentials.With(target.Stage, stage.Value, stage.Source)
	isNamed := func(clue target.Clue) bool { return clue.Kind != target.AWSProfile || clue.Value != "default" }
	if slices.ContainsFunc(credentials.Clues, isNamed) {
		return t
	}
	return t.Otherwise(target.Target{Label: stage.Value})
}
