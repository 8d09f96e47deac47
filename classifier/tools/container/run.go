package container

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/compose"
	"prodgate/envdetect/view"
)

// afterVerb reads the line of run, create and exec, whose flags end at the image or container.
var afterVerb = &tool.Tool{Flags: tool.Flags{Leading: true, Values: `--add-host --annotation -a --attach --blkio-weight
	--blkio-weight-device --cap-add --cap-drop --cgroup-parent --cgroupns --cidfile --cpu-count --cpu-percent --cpu-period
	--cpu-quota --cpu-rt-period --cpu-rt-runtime -c --cpu-shares --cpus --cpuset-cpus --cpuset-mems --detach-keys --device
	--device-cgroup-rule --device-read-bps --device-read-iops --device-write-bps --device-write-iops --dns --dns-option
	--dns-search --domainname --entrypoint -e --env --env-file --env-from-file --expose --gpus --group-add --health-cmd
	--health-interval --health-retries --health-start-interval --health-start-period --health-timeout -h --hostname --index
	--io-maxbandwidth --io-maxiops --ip --ip6 --ipc --isolation --kernel-memory -l --label --label-file --link --link-local-ip
	--log-driver --log-opt --mac-address -m --memory --memory-reservation --memory-swap --memory-swappiness --mount --name --net
	--network --network-alias --oom-score-adj --pid --pids-limit --platform --pod -p --publish --pull --restart --runtime --secret
	--security-opt --shm-size --stop-signal --stop-timeout --storage-opt --sysctl --tmpfs --ulimit -u --user --userns --uts
	-v --volume --volume-driver --volumes-from -w --workdir ` + podmanRunFlags}}

// lineOf parses what follows the call's verb.
func lineOf(c *tool.Call) *tool.Call {
	rest, verb := globals(c).Operands, c.Verb[strings.LastIndexByte(c.Verb, ' ')+1:]
	return afterVerb.NewCall(c.Walk, c.Child(append([]string{c.Name}, rest[slices.Index(rest, verb)+1:]...)...))
}

func imageOfRun(c *tool.Call) []string { return []string{lineOf(c).Operand(0)} }

// startedFact, with a name, holds a container that the line itself has made.
var startedFact = view.Fact[*compose.Container]{Name: "started container", Merge: func(a, b *compose.Container) *compose.Container {
	either := *cmp.Or(a, b)
	if a != nil && b != nil {
		either.Mounts = slices.Concat(a.Mounts, b.Mounts)
	}
	either.Unread = "the line may start that container in more than one way"
	return &either
}}

// builtFact, with an image's name, holds the folder that the line has built it from.
var builtFact = view.TextFact("folder of a built image")

func build(c *tool.Call) {
	if context := provider.Last(c); c.View.IsDir(context) && context != "" {
		for _, image := range c.Values("-t", "--tag") {
			c.View = builtFact.Set(c.View, image, c.View.Abs(context))
		}
	}
	pushBuilt(c)
}

func runImage(c *tool.Call) {
	line := lineOf(c)
	context, _ := builtFact.Get(c.View, line.Operand(0))
	container := amend(compose.Container{Image: line.Operand(0), Context: context}, line)
	start(c, container, line.On("-i", "--interactive"))
	if name := line.Value("--name"); name != "" && view.Known(name) {
		c.View = startedFact.Set(c.View, name, &container)
	}
}

func execInContainer(c *tool.Call) {
	line := lineOf(c)
	execute(c, line, containerNamed(c, line.Operand(0)), line.On("-i", "--interactive"))
}

// containerNamed returns what the line or the project's Compose files say of a running container.
func containerNamed(c *tool.Call, name string) compose.Container {
	if started, ok := startedFact.Get(c.View, name); ok {
		return *started
	}
	project := compose.Load(c.View, compose.Options{})
	service := project.ServiceOf(name)
	container := project.Container(service)
	if !slices.Contains(project.Services(), service) {
		container.Stranger = name
	}
	return container
}

// execute judges a command in a running container, which bypasses its entrypoint.
func execute(c, line *tool.Call, container compose.Container, attached bool) {
	container.Image, container.Entrypoint = "", nil
	if container = amend(container, line); len(line.Operands) > 1 {
		start(c, container, attached)
	} else if slices.ContainsFunc(line.Args, func(arg string) bool { return !view.Known(arg) }) {
		c.Report(tool.CannotTell, "runs a command that cannot be worked out")
	}
}

// amend applies a line's flags to a container, and replaces its command with the line's.
func amend(container compose.Container, line *tool.Call) compose.Container {
	for _, file := range line.Values("--env-file", "--env-from-file") {
		container.AddVariables(line.View, file)
	}
	for _, variable := range line.Values("-e", "--env") {
		container.AddVariable(line.View, variable)
	}
	for _, mount := range line.Values("-v", "--volume") {
		container.AddMount(line.View, mount)
	}
	for _, mount := range line.Values("--mount") {
		container.AddMount(line.View, shortMount(mount))
	}
	if line.Has("--entrypoint") {
		container.Image, container.Command, container.Entrypoint = "", nil, strings.Fields(line.Value("--entrypoint"))
	}
	if len(line.Operands) > 1 {
		container.Command = line.Operands[1:]
	}
	container.Dir = cmp.Or(line.Value("-w", "--workdir"), container.Dir)
	container.HostNetwork = container.HostNetwork || line.Value("--network", "--net") == "host"
	return container
}

// shortMount returns the value of --mount as that of --volume.
func shortMount(mount string) string {
	short := subfield(mount, "source", "src") + ":" + subfield(mount, "target", "destination", "dst")
	if lexicon.Set("ro ro=true readonly readonly=true").HasAny(strings.Split(mount, ",")...) {
		return short + ":ro"
	}
	return short
}

// subfield returns the value of one of keys in "key=value,key=value".
func subfield(list string, keys ...string) string {
	for pair := range strings.SplitSeq(list, ",") {
		if key, value, _ := strings.Cut(pair, "="); slices.Contains(keys, key) {
			return value
		}
	}
	return ""
}
