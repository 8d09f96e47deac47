package container

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/owncode"
	"prodgate/classifier/tool"
	"prodgate/envdetect/compose"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// entrypoints are the programs that well-known images start, by repository or by its last part.
var entrypoints = map[string]string{
	"aws-cli": "aws", "terraform": "terraform", "opentofu": "tofu", "kubectl": "kubectl", "helm": "helm", "flyway": "flyway",
	"liquibase": "liquibase", "migrate/migrate": "migrate", "dbmate": "dbmate", "arigaio/atlas": "atlas", "minio/mc": "mc",
	"rclone": "rclone", "s5cmd": "s5cmd", "curl": "curl", "alpine/psql": "psql", "postgresql-client": "psql", "doctl": "doctl",
	"pulumi": "pulumi", "flyctl": "flyctl", "eksctl": "eksctl", "alpine/git": "git",
}

// commandOf returns what a new container runs. If that is its image's own
// secret, the program is named after the image and known is false.
func commandOf(container compose.Container) (args []string, known bool) {
	repository := parseImage(container.Image).repository
	program := cmp.Or(entrypoints[repository], entrypoints[path.Base(repository)])
	switch command := container.Command; {
	case len(container.Entrypoint) > 0:
		return slices.Concat(container.Entrypoint, command), true
	case program != "" && (len(command) == 0 || command[0] != program):
		return append([]string{program}, command...), true
	case len(command) > 0 && !strings.HasPrefix(command[0], "-"):
		return command, true
	}
	return append([]string{path.Base(cmp.Or(container.Image, "a container"))}, container.Command...), false
}

// inside returns the invocation of args in a container on the call's engine.
func inside(c *tool.Call, container compose.Container, args []string) effect.Invocation {
	outside, host := c.View, c.Locate()
	remote := &view.Remote{Locate: func() target.Target { return host }, SharesNetwork: container.HostNetwork}
	v := outside.On(remote)
	if host.Local != "" {
		remote.Outside, remote.Mounts, remote.Stranger = &outside, container.Mounts, container.Stranger
		if isMounted(container.ImageDir, container.Mounts) {
			container.Dir = cmp.Or(container.Dir, container.ImageDir)
		}
		showsContext := func(mount view.Mount) bool { return mount.From != "" && within(container.Context, mount.From) }
		if container.Context != "" && !slices.ContainsFunc(container.Mounts, showsContext) {
			top := cmp.Or(strings.TrimSuffix(projectInside(container.Context, container.Mounts), "/"), container.Dir, "/app")
			container.Dir = cmp.Or(container.Dir, top)
			v = withCopy(v, outside, container.Context, top)
		}
		for _, mount := range container.Mounts {
			if mount.From == "" {
				continue
			}
			v = v.WithMount(outside, mount.From, mount.To)
			if home, _, ok := strings.Cut(mount.To, "/."); ok && strings.HasPrefix(mount.From, outside.Home()+"/.") {
				v = v.Setenv("HOME", cmp.Or(home, "/")) // credentials are mounted where the program looks for them
			}
		}
		top := projectInside(outside.Dir(), container.Mounts)
		if top == "" || top == "/" { // ./data:/data says little
			top = cmp.Or(partInside(outside, container.Mounts), top)
		}
		container.Dir = cmp.Or(container.Dir, top)
	}
	for _, variable := range container.Variables {
		name, value, _ := strings.Cut(variable, "=")
		v = v.SetenvFrom(name, value, container.Sources[variable])
	}
	if container.Unread != "" {
		v = v.WithUnreadVariables(container.Unread + ", so its variables and mounts are not known")
	}
	child := c.Child(args...)
	child.View = v.Chdir(container.Dir)
	return child
}

// withCopy shows at dir the folder that an image is built from, which as a rule is copied to its working folder.
func withCopy(v, outside view.View, context, dir string) view.View {
	v = v.WithMount(outside, context, dir)
	ignored := strings.Fields(outside.Text(path.Join(context, ".dockerignore")))
	for _, name := range []string{".env", ".env.local"} {
		hides := func(pattern string) bool {
			matches, _ := path.Match(path.Base(pattern), name)
			return matches && pattern[0] != '!'
		}
		if slices.ContainsFunc(ignored, hides) {
			v = v.WithFile(path.Join(dir, name), "")
		}
	}
	return v
}

// projectInside returns where mounts of the project, or else of a part of it, put
// the project, or "". As a rule, that is the image's working folder.
func projectInside(project string, mounts []view.Mount) string {
	byPart := ""
	for _, mount := range mounts {
		if mount.From != "" && within(project, mount.From) {
			return mount.To
		}
		if part, ok := strings.CutPrefix(mount.From, project+"/"); ok && strings.HasSuffix(mount.To, "/"+part) {
			byPart = cmp.Or(byPart, strings.TrimSuffix(mount.To, part))
		}
	}
	return byPart
}

// isMounted reports whether a folder of the container shows one of this machine.
func isMounted(dir string, mounts []view.Mount) bool {
	return view.Known(dir) && slices.ContainsFunc(mounts, func(mount view.Mount) bool { return mount.From != "" && within(dir, mount.To) })
}

func within(path, dir string) bool { return strings.HasPrefix(path+"/", dir+"/") }

// partInside returns where the first mount that holds a manifest lies, or "": ./backend at /code.
func partInside(outside view.View, mounts []view.Mount) string {
	for _, mount := range mounts {
		if mount.From != "" && reach.HasManifest(outside, mount.From) {
			return mount.To
		}
	}
	return ""
}

// start judges what a new container runs.
func start(c *tool.Call, container compose.Container, attached bool) {
	args, known := commandOf(container)
	isBuiltHere := container.Context != ""
	if !known {
		container.Context = "" // with no command to go by, every variable that it is given counts
	}
	child := inside(c, container, args)
	if !attached {
		child.Stdin, child.HasStdin = "", false
	}
	if known {
		c.Run(child)
		judgeUnseenTask(c, container.Image, isBuiltHere, child)
	} else if child.View.Remote().Outside != nil { // elsewhere, starting it has been reported as a write
		judgeImage(c, container.Image, isBuiltHere, child)
	}
}

// stockImages are servers that run no project's code, beside those of databases, caches and queues.
const stockImages lexicon.Set = `nginx caddy traefik httpd haproxy envoy varnish minio azurite localstack fake-gcs-server wiremock
	mailhog mailpit mailcatcher maildev smtp4dev inbucket zookeeper redpanda solr kibana adminer pgadmin4 phpmyadmin
	grafana prometheus loki tempo jaeger all-in-one zipkin swagger-ui gotenberg tika clamav postgis timescaledb citus dragonfly keydb`

func isStock(image string) bool {
	name := path.Base(parseImage(image).repository)
	return stockImages.Has(name) || reach.IsClient(name) || strings.HasPrefix(name, "pg")
}

// judgeImage takes any other image for an application, which reaches what its variables name.
func judgeImage(c *tool.Call, image string, isBuiltHere bool, child effect.Invocation) {
	code := owncode.Code{Operation: c.Operation(), What: "a container"}
	if !isBuiltHere && isStock(image) || !owncode.Judge(c.Walk, child, code) {
		c.Walk.Opaque(child)
	}
}

// judgeUnseenTask judges a package's script, or a program such as /start, that lies only in the image,
// by its name and the container's variables.
func judgeUnseenTask(c *tool.Call, image string, isBuiltHere bool, child effect.Invocation) {
	args, v := child.Args, child.View
	runsTask := len(args) > 2 && lexicon.Set("npm pnpm yarn bun composer").Has(args[0]) && args[1] == "run"
	isOwn := path.IsAbs(args[0]) && !strings.HasSuffix(path.Dir(args[0]), "bin") && (isBuiltHere || !isStock(image))
	switch {
	case v.Remote().Outside == nil:
	case runsTask && !v.IsFile("package.json") && !v.IsFile("composer.json"):
		owncode.Judge(c.Walk, child, owncode.Program(reach.Any, args[2:]))
	case isOwn && !v.IsFile(args[0]) && !c.Walk.Declares(child):
		owncode.Judge(c.Walk, child, owncode.Program(reach.Any, args))
	}
}
