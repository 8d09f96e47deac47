package library

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
)

// docker says the changes of docker-py and dockerode as those of the docker command. Both name
// the kind of thing in the method or on the way to it: prune_volumes(), getVolume(name).remove().
func docker(c *Call) value {
	const (
		kinds lexicon.Set = "container volume image network service secret config"
		verbs lexicon.Set = "remove prune stop kill restart start pause unpause update scale create run push exec"
	)
	verb, _, _ := strings.Cut(Kebab(c.Callee.Method()), "-")
	if !verbs.Has(verb) || !strings.Contains(c.Callee.Name, "().") || strings.Contains(c.Callee.Name, ".exec()") {
		return c.handle()
	}
	words, made := []string{"docker"}, c.Callee.FirstCall()
	if host := script.Text(cmp.Or(made.Arg(-1, "base_url"), made.Option("host"))); host != "" {
		words = append(words, "--host="+host)
	} else if script.Is[string](made.Arg(0)) {
		words = append(words, "--host="+script.Text(made.Arg(0)))
	}
	kind := map[string]string{"push": "image", "scale": "service"}[verb]
	for _, word := range wordsIn(Kebab(c.Callee.Name)) {
		if word = strings.TrimSuffix(word, "s"); kind == "" && kinds.Has(word) {
			kind = word
		}
	}
	words = append(words, cmp.Or(kind, "container"), strings.Replace(verb, "remove", "rm", 1))
	if c.Option("v") == true {
		words = append(words, "--volumes")
	}
	if script.Field(c.Option("filters"), "all") != nil {
		words = append(words, "--all")
	}
	name := script.OrUnknown(c.Arg(0, "name", "image", "repository"))
	if owner := c.Callee.Parent; owner.Method() == "[]" {
		name = unknown
	} else if owner.Args != nil && owner.Args != made {
		name = script.OrUnknown(owner.Args.Arg(0))
	}
	if verb != "prune" {
		words = append(words, script.Text(name))
	}
	switch command := cmp.Or(c.Option("cmd", "Cmd", "command"), c.Arg(slices.Index([]string{"exec", "run"}, verb))); {
	case script.Is[*list](command):
		words = append(words, script.Texts(command)...)
	case command != nil:
		words = append(words, "sh", "-c", script.Text(command))
	}
	c.Run(c.Node, words...)
	return c.handle()
}
