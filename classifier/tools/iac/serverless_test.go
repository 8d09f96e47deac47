package iac_test

import (
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

func TestServerlessFollowsReferencesToFiles(t *testing.T) {
	for provider, want := range map[string]effect.Verdict{
		"{stage: '${file(shared.yml):green.stage}'}":              effect.Allow,
		"{stage: '${file(absent.yml):stage, self:custom.stage}'}": effect.Allow,
		"{stage: '${file(shared.yml):blue.stage}'}":               effect.Deny,
		"${file(shared.yml):blue}":                                effect.Deny,
		"${file(blue.json)}":                                      effect.Deny,
		"{stage: '${file(pick.js):stage}'}":                       effect.Ask,
		"${self:provider}":                                        effect.Ask,
	} {
		m := testbed.New(t)
		m.Write("shared.yml", "green:\n  stage: ${opt:stage, 'dev'}\nblue: {profile: oncall, stage: prod}\n")
		m.Write("blue.json", `{"profile": "oncall", "stage": "prod"}`)
		m.Write("serverless.yml", "custom: ${file(shared.yml):green}\nprovider: "+provider+"\n")
		command := "sls remove # " + provider
		if provider == "{stage: '${file(shared.yml):blue.stage}'}" {
			command = "AWS_PROD_PROFILE=oncall " + command
		}
		m.Expect(want, command)
	}
}
