package library

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
)

const (
	dockerKinds lexicon.Set = "container volume image network service secret config node plugin swarm build builder"
	dockerVerbs lexicon.Set = `remove prune stop kill restart start pause unpause update scale create run push exec rename leave
		connect disconnect put`
	// dockerLookalikes have such a verb, and change nothing by themselves.
	dockerLookalikes lexicon.Set = `exec_start exec_inspect exec_resize getExec create_host_config create_container_config
		create_networking_config create_endpoint_config create_swarm_spec`
)

// docker says the changes of docker-py and dockerode as those of the docker command. Both name
// the kind of thing in the method or on the way to it: prune_volumes(), getVolume(name).remove().
func docker(c *Call) value {
	method := strings.Split(Kebab(c.method()), "-")
	at := slices.IndexFunc(method, dockerVerbs.Has)
	isOfExec := c.passes(".exec()", ".getExec()")
	if at < 0 || isOfExec || dockerLookalikes.Has(c.method()) || !c.isOnResult() {
		return c.handle()
	}
	verb := method[at]
	name, rest := c.dockerObject()
	words := append(dockerClient(c.Callee), dockerKind(c.Callee, verb))
	switch verb {
	case "put":
		words = append(words, "cp", "-", name+":"+rest.Text(0, "path"))
	case "prune":
		words = append(words, verb)
		if all := script.Field(c.Option("filters"), "all"); script.MayHold(all) && all != "false" {
			words = append(words, "--all")
		}
	case "remove":
		words = append(words, "rm", name)
		if script.TruthOf(cmp.Or(c.Option("v"), rest.Arg(0))) == script.Yes && slices.Contains(words, "container") {
			words = append(words, "--volumes")
		}
	case "exec", "run", "create":
		words = append(words, verb, name)
		if command := cmp.Or(c.Option("cmd", "Cmd", "command"), rest.Arg(0)); script.Is[*list](command) {
			words = append(words, script.Texts(command)...)
		} else if script.Is[string](command) {
			words = append(words, "sh", "-c", script.Text(command))
		}
	default:
		words = append(words, verb, name)
	}
	c.runs(words...)
	return c.handle()
}

// dockerClient returns the program, and the flag that chooses the client's daemon.
func dockerClient(x *external) []string {
	made := x.FirstCall()
	switch host := cmp.Or(made.Option("base_url", "host"), made.Arg(0, "name")); {
	case host == nil || script.Is[*object](host):
		return []string{"docker"}
	case x.MadeBy("from_context") != nil:
		return []string{"docker", "--context=" + script.Text(host)}
	default:
		return []string{"docker", "--host=" + script.Text(host)}
	}
}

// dockerKind returns the last that is named, as in network.containers[0].stop().
func dockerKind(x *external, verb string) string {
	if only := map[string]string{"push": "image", "scale": "service", "exec": "container", "run": "container"}[verb]; only != "" {
		return only
	}
	for _, word := range slices.Backward(wordsIn(Kebab(x.Name))) {
		switch word = strings.TrimSuffix(word, "s"); {
		case word == "build" && verb == "prune":
			return "builder"
		case word != "build" && dockerKinds.Has(word):
			return word
		}
	}
	return "container"
}

// dockerObject returns the name of what the call acts on, and the arguments besides it.
func (c *Call) dockerObject() (name string, rest *arguments) {
	switch owner := c.Callee.Parent; {
	case owner.Method() == "[]":
		return unknown, c.Arguments
	case owner.Args != nil && owner.Args != c.client():
		return script.Text(script.OrUnknown(owner.Args.Arg(0, "container_id", "volume_id", "name"))), c.Arguments
	}
	return script.Text(script.OrUnknown(c.Arg(0, "container", "name", "image", "repository", "service"))), c.From(1)
}
