package container

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect/compose"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
)

const projectFlags = "-f --file -p --project-name --project-directory --env-file --profile --progress --ansi --parallel "

var composeTool = &tool.Tool{
	Names: "docker-compose podman-compose",
	About: "The engine, as for docker; also typed as docker compose. A command in a service is judged with that service's " +
		"variables and mounts, and down --volumes by the project's volumes.",
	Flags:  tool.Flags{Values: "-t --timeout --rmi --scale --pull --index --signal --exit-code-from --wait-timeout --build-arg"},
	Target: engineWithFiles,
	DryRun: isDryRun,
	Judge: func(c *tool.Call) {
		c.Parse(globals(c).Operands) // after the verb, -f is no longer a file
		c.ApplyRules()
	},
	Rules: []tool.Rule{
		{Verbs: "ps", When: tool.Flag("-q", "--quiet"), Impact: tool.Read, Then: printContainer},
		{Verbs: "ps|ls|logs|config|convert|images|port|top|stats|events|volumes|export|wait|bridge", Impact: tool.Read},
		{Verbs: "cp", When: copiesOut, Impact: tool.Read, Then: saveCopy},
		{Verbs: "exec", Then: execInService},
		{Verbs: "run", Impact: tool.Write, Does: "starts a container of the service", Resources: imageOfRun, Then: runService},
		{Verbs: "attach", Impact: tool.CannotTell, Does: "attaches to the service"},
		{Verbs: "down|rm", When: tool.Flag("-v", "--volumes"), Then: removeProjectVolumes},
		{Verbs: "down|rm|stop|kill|pause", Impact: tool.Write, Does: "stops services"},
		{Verbs: "up", Impact: tool.Write, Does: "starts or replaces services", Then: startServices},
		{Verbs: "push", Then: pushServices},
		{Verbs: "build", When: tool.Flag("--push"), Impact: tool.Write, Then: pushServices},
		{Verbs: "publish", Then: pushLast},
		{Verbs: "start|restart|unpause|create|scale|build|pull|commit|cp|watch", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read: []string{
			"docker -H ssh://app1 compose logs -f down",
			"DOCKER_HOST=ssh://app1 docker compose --dry-run down -v",
			"ssh app1 docker-compose -f /srv/store.yml ps",
			"docker -H ssh://app1 compose run --dry-run db dropdb store",
		},
		NonProd: []string{
			"docker compose -f compose.prod.yaml up -d --build",
			"docker compose down --remove-orphans",
			"docker compose run web rake db:reset RAILS_ENV=test",
			"docker compose -p store-test down -v",
			"docker compose -f compose.test.yaml down --volumes",
			"docker compose exec -T db psql -U store -c 'TRUNCATE carts'",
		},
		Write: []string{
			"docker --context prod compose up -d", "docker-compose -H ssh://app1 restart web",
			"ssh app1 'cd /srv && docker compose down'",
		},
		Destructive: []string{
			"DOCKER_HOST=ssh://app1 docker compose down -v",
			"echo 'DROP TABLE carts' | docker -H ssh://app1 compose exec -T db psql",
			"docker compose run --rm -e PGHOST=db.main.corp.example web psql -c 'DROP TABLE carts'",
		},
		Unknown: []string{"docker -H ssh://trial1 compose -f compose.prod.yaml up -d"},
		Ask:     []string{"docker compose down -v", "podman compose down --volumes", "docker compose rm -fsv db"},
	},
}

// isDryRun leaves out the flags of the command that a container runs.
func isDryRun(c *tool.Call) bool {
	own := c
	if c.Verb == "run" || c.Verb == "exec" {
		own = lineOf(c)
	}
	return globals(c).On("--dry-run") || own.On("--dry-run")
}

// printContainer lets a service's name stand for its container's ID, as in docker exec $(docker compose ps -q web).
func printContainer(c *tool.Call) {
	if len(c.Objects) == 1 {
		c.Stdout = c.Object(0) + "\n"
	}
}

func projectOf(c *tool.Call) *compose.Project {
	global := globals(c)
	return compose.Load(c.View, compose.Options{
		Files: global.Values("-f", "--file"), EnvFiles: global.Values("--env-file"),
		Name: global.Value("-p", "--project-name"), Dir: global.Value("--project-directory"),
	})
}

func engineWithFiles(c *tool.Call) target.Target {
	t := engine(c)
	for _, file := range globals(c).Values("-f", "--file", "--env-file") {
		t = t.With(target.ValuesFile, filepath.Base(file), "")
	}
	// These verbs are judged by the databases or volumes that the files name.
	if c.Verb == "up" || c.Verb == "down" && c.On("-v", "--volumes") {
		t.Doubt = cmp.Or(t.Doubt, projectOf(c).Unread)
	}
	return t
}

func execInService(c *tool.Call) {
	line := lineOf(c)
	execute(c, line, projectOf(c).Container(line.Operand(0)), true)
}

func runService(c *tool.Call) {
	if line := lineOf(c); !isDryRun(c) {
		start(c, amend(projectOf(c).Container(line.Operand(0)), line), true)
	}
}

// namedServices returns the services that the call names, or else those that start by default.
func namedServices(c *tool.Call, project *compose.Project) []compose.Container {
	var containers []compose.Container
	for _, name := range project.Services() {
		container := project.Container(name)
		if slices.Contains(c.Objects, name) || len(c.Objects) == 0 && (!container.Optional || globals(c).Has("--profile")) {
			containers = append(containers, container)
		}
	}
	return containers
}

// startServices judges each service as an application that is given its servers.
// Its other settings, such as an API's address, are not handed over: every start would ask.
func startServices(c *tool.Call) {
	for _, container := range namedServices(c, projectOf(c)) {
		container.Entrypoint, container.Command = nil, nil
		sources := map[string]string{}
		for _, variable := range container.Variables {
			_, value, _ := strings.Cut(variable, "=")
			sources[variable] = container.Sources[variable]
			if !database.IsConnectionString(value) {
				sources[variable] = cmp.Or(sources[variable], "the Compose file")
			}
		}
		container.Sources = sources
		if len(container.Variables)+len(container.Mounts) > 0 && !isDryRun(c) && !c.On("--no-start") {
			start(c, container, false)
		}
	}
}

func pushServices(c *tool.Call) {
	for _, container := range namedServices(c, projectOf(c)) {
		if container.Image != "" {
			push(c, container.Image)
		}
	}
}
