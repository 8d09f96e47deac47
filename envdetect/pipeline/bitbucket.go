package pipeline

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

const bitbucketFile = "bitbucket-pipelines.yml"

type bitbucketConfig struct {
	Pipelines struct {
		Default        []bitbucketItem
		Branches, Tags map[string][]bitbucketItem
	}
}

type bitbucketItem struct{ Step, Stage bitbucketStep }

type bitbucketStep struct {
	Name, Deployment, Trigger string
	Script                    list
}

var bitbucketFormat = view.Decoded[bitbucketConfig](yaml.Unmarshal)

func bitbucketDeployments(v view.View, p Push) (spots []target.Target) {
	config, _ := bitbucketFormat.Load(v, bitbucketFile) // Bitbucket does not run one that is broken
	for _, items := range config.started(p) {
		for _, item := range items {
			step := item.Step
			if item.Stage.Name+item.Stage.Deployment != "" {
				step = item.Stage
			}
			if step.Trigger == "manual" { // those after it wait too
				break
			}
			j := job{step.Name, step.Deployment, shippingLines(strings.Join(step.Script, "\n")), "a step in " + bitbucketFile}
			spots = append(spots, j.deployment(p)...)
		}
	}
	return spots
}

// started returns the pipeline of the very name, or else those whose pattern fits, or else a branch's default one.
func (c bitbucketConfig) started(p Push) (pipelines [][]bitbucketItem) {
	byPattern := c.Pipelines.Branches
	if p.isTag() {
		byPattern = c.Pipelines.Tags
	}
	if own, ok := byPattern[p.Name]; ok {
		return append(pipelines, own)
	}
	for _, pattern := range slices.Sorted(maps.Keys(byPattern)) {
		if matches(list{pattern}, p.Name) {
			pipelines = append(pipelines, byPattern[pattern])
		}
	}
	if pipelines == nil && !p.isTag() {
		return append(pipelines, c.Pipelines.Default)
	}
	return pipelines
}
