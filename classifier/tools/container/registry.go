package container

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
)

// changeImage reports a change to an image in its registry.
func changeImage(c *tool.Call, does, image string) {
	name := parseImage(image)
	c.Emit(effect.Effect{
		Impact: tool.Write, Does: tool.Phrase(does, image), Resources: []string{name.repository}, OnlyProduction: true,
		Locate: func() target.Target { return registry(c, name) },
	})
}

func push(c *tool.Call, images ...string) {
	for _, image := range images {
		changeImage(c, "pushes the image", image)
	}
}

func deleteImage(c *tool.Call) { changeImage(c, "deletes the image", c.Object(0)) }

type imageName struct{ registry, repository, tag string }

func parseImage(image string) imageName {
	image, _, _ = strings.Cut(strings.TrimPrefix(image, "docker://"), "@")
	name := imageName{registry: "docker.io"}
	if first, rest, ok := strings.Cut(image, "/"); ok && (strings.ContainsAny(first, ".:") || first == "localhost") {
		name.registry, image = first, rest
	}
	name.repository, name.tag, _ = strings.Cut(image, ":")
	return name
}

func registry(c *tool.Call, image imageName) target.Target {
	host, port := target.SplitAddress(image.registry, "443")
	t := c.Scene().Host(host, port, "the image's registry")
	if account, _, ok := strings.Cut(host, ".dkr.ecr"); ok {
		t = t.With(target.AWSAccount, account, "the image's registry")
	} else if strings.HasSuffix(host, "gcr.io") || strings.HasSuffix(host, ".pkg.dev") {
		project, _, _ := strings.Cut(image.repository, "/")
		t = t.With(target.GCPProject, project, "the image's path")
	}
	return t.With(target.Alias, image.tag, "the image's tag")
}

// pushTagged also reads bake's --set TARGET.tags=IMAGE.
func pushTagged(c *tool.Call) {
	push(c, c.Values("-t", "--tag")...)
	for _, setting := range c.Values("--set") {
		if _, image, ok := strings.Cut(setting, ".tags="); ok {
			push(c, image)
		}
	}
}

// pushLast reads "IMAGE" or "SOURCE DESTINATION".
func pushLast(c *tool.Call) { push(c, cmp.Or(c.Object(1), c.Object(0))) }

func pushBuilt(c *tool.Call) {
	if c.On("--push") || slices.ContainsFunc(c.Values("-o", "--output"), func(output string) bool {
		return strings.Contains(output, "type=registry") || strings.Contains(output, "push=true")
	}) {
		pushTagged(c)
	}
}
