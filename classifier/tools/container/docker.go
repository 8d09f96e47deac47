package container

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/view"
)

const dockerFlags = engineFlags + `--builder --filter --format -t --tag --time --timeout -s --signal -o --output --platform
	--file --build-arg --docker --description --from --name -e --env --image --replicas --compose-file --set `

var dockerTool = &tool.Tool{
	Names: "docker nerdctl",
	About: "The engine: --context or -H, DOCKER_HOST, DOCKER_CONTEXT, then the current context. " +
		"Commands in containers are judged there, and what they change in a mount as on this machine. " +
		"A push goes to its registry, and is gated only if that is production.",
	Flags:  tool.Flags{Values: dockerFlags},
	Target: engine,
	Status: "docker",
	Rules:  dockerRules,
	Examples: tool.Examples{
		Read: []string{
			"docker -H ssh://app1 ps -a --filter name=rm",
			"docker -H tcp://10.50.0.9:2376 logs -f --tail 20 restart",
			"DOCKER_HOST=ssh://app1 docker volume ls",
			"docker -H ssh://app1 exec web cat /etc/hostname",
			"docker -H ssh://app1 cp web:/var/log/app.log .",
			"docker context use default",
			"ssh app1 docker container inspect web",
		},
		NonProd: []string{
			"docker rm -f $(docker ps -aq)",
			"docker system prune -af",
			"docker run -d --name probe postgres && docker rm -fv probe",
			"docker -H ssh://trial1 volume rm uploads",
			"docker volume rm store_test_data",
			"docker run -c 512 --rm alpine rm -rf /var/lib/apt",
			"docker exec db psql -h pooler -c 'TRUNCATE carts'",
			"docker build -t registry.main.corp.example/store:9 .",
			"docker push ghcr.io/corp/store:9",
			"docker push localhost:5000/store:prod",
			"docker run --mount type=bind,src=$PWD,dst=/w,readonly alpine rm -rf /w/drafts",
			"docker run -e NODE_ENV=production store",
			"docker run -v $PWD:/w alpine mv /w/drafts /w/sketches",
			"docker run -v $PWD:/w:ro alpine rm -rf /w/drafts",
			"docker run -v $PWD:/w -v /w/drafts alpine rm -rf /w/drafts /w/node_modules",
			"docker run -v uploads:/data -v wheels:/root/.cache alpine rm -rf /data/one.jpg /root/.cache",
		},
		Write: []string{
			"docker --host=ssh://deploy@app1 restart web",
			"docker -H ssh://app1 restart logs",
			"docker context create far --docker host=ssh://app1 && docker context use far && docker stop web",
			"docker --context prod service scale web=0",
			"docker -H ssh://app1 exec -it web sh",
			"docker -H ssh://app1 run -d nginx",
			"docker -H ssh://app1 image prune -f",
			"docker push 500000000001.dkr.ecr.eu-west-1.amazonaws.com/store:9",
			"docker buildx build --push -t europe-docker.pkg.dev/store-main/images/web .",
			"docker push corp/store:production",
			"docker buildx bake --push --set web.tags=corp/store:production",
			"docker run --rm --env-file .env.main store",
		},
		Destructive: []string{
			"docker -H ssh://app1 volume prune -f",
			"ssh app1 docker system prune -af",
			"ssh app1 docker image prune --all",
			"docker -H ssh://app1 stack rm store",
			"docker -H ssh://app1 exec -u postgres db psql -c 'DROP TABLE carts'",
			"echo 'TRUNCATE carts' | docker run -i -e PGHOST=db.main.corp.example postgres:17 psql",
			"docker run --entrypoint dropdb postgres -h db.main.corp.example store",
			"docker run -v ~/.aws:/root/.aws:ro amazon/aws-cli --profile oncall s3 rb s3://invoices",
			"echo 'DROP TABLE carts' > x.sql; docker run -v $PWD:/w postgres psql -h db.main.corp.example -f /w/x.sql",
			"ssh -fNL 6543:localhost:5432 app1; docker run postgres psql -h host.docker.internal -p 6543 -c 'DROP TABLE carts'",
			"ssh -fNL 6543:localhost:5432 app1; docker run --network host postgres psql -h localhost -p 6543 -c 'DROP TABLE carts'",
		},
		Unknown: []string{"docker -H tcp://engine.elsewhere.example kill web", "docker --context $(cat which) rm web"},
		Ask: []string{
			"docker volume remove uploads",
			"docker volume rm $(docker volume ls -q)",
			"docker system prune --volumes",
			"docker rm -fv ledger-db",
			"docker run -d --name box -v $PWD:/w alpine sleep 99 && docker exec box rm -r /w/drafts",
			"docker run -v ./drafts:/srv/drafts store rm -r drafts",
			"docker cp web:/etc/map.yaml .prodgate.yaml",
			"docker exec db dropdb research",
			"docker run --rm -v $PWD:/w alpine rm -rf /w/.env.main /var/cache",
			"docker run -v $PWD:/w alpine sh -c 'cd /w && rm -r drafts'",
			"docker run -v $PWD:/w alpine mv /w/drafts /tmp/",
			"docker run -v ./drafts:/d alpine sh -c 'rm /d/*'",
			"docker run -v $PWD:/w alpine sh -c 'echo > /w/.prodgate.yaml'",
			"docker run -v uploads:/data alpine sh -c 'rm -rf /data/*'",
		},
	},
}

var dockerRules = []tool.Rule{
	{Verbs: "compose", Then: runCompose},
	{Verbs: "run|create, container run|create", Impact: tool.Write, Does: "starts a container of", Resources: imageOfRun, Then: runImage},
	{Verbs: "exec, container exec", Then: execInContainer},
	{Verbs: "attach|debug, container attach", Impact: tool.CannotTell, Does: "attaches to the container"},
	{Verbs: "context use", Then: useContext},
	{Verbs: "context create|update", Impact: tool.Read, Then: saveContext},
	{Verbs: "cp, container cp", When: copiesOut, Impact: tool.Read, Then: saveCopy},
	{Verbs: "swarm join-token|unlock-key|ca", When: tool.Flag("--rotate"), Impact: tool.Write, Does: "rotates a secret of the swarm"},
	{Verbs: "swarm join-token|unlock-key", Impact: tool.Read, PrintsSecret: true, Does: "prints a secret of the swarm"},
	{Verbs: "ps, container ls|ps", When: tool.Flag("-q", "--quiet"), Impact: tool.Read, Then: printFiltered},
	{Verbs: `ps|images|logs|inspect|info|events|stats|top|port|diff|history|search|wait|export|save|login|logout|context|scout|init|sbom,
			container diff|export|port|stats|top|wait, image history|save,
			system df|events|info, stack config|services, swarm ca, manifest create|annotate|rm, trust key,
			buildx|builder du|version|use|dap|policy|history, buildx imagetools inspect`, Impact: tool.Read},
	{Verbs: "push, image|manifest|plugin push, trust sign|revoke|signer", Then: pushLast},
	{Verbs: "buildx imagetools create", Then: pushTagged},
	{Verbs: "build|bake, image|builder|buildx build|b|bake", Impact: tool.Write, Does: "builds an image",
		Resources: provider.None, Then: build},
	{Verbs: "volume rm|remove", Then: removeVolumes},
	{Verbs: "volume prune", Then: pruneVolumes},
	{Verbs: "system prune", When: tool.Flag("--volumes"), Then: pruneVolumes},
	{Verbs: "rm, container rm|remove", When: tool.Flag("-v", "--volumes"), Then: removeWithVolumes},
	{Verbs: "system prune", When: tool.Flag("-a", "--all"), Impact: tool.Destructive, Does: "deletes every stopped container and unused image"},
	{Verbs: "rmi, image rm|prune", When: tool.Flag("-a", "--all"), Impact: tool.Destructive, Does: "deletes every unused image"},
	{Verbs: "stack rm|remove|down", Impact: tool.Destructive, Does: "removes the stack"},
	{Verbs: "swarm leave", When: tool.Flag("-f", "--force"), Impact: tool.Destructive, Does: "forces a node out, which can end the swarm,"},
	{Verbs: "rm, container rm|remove", Impact: tool.Write, Does: "removes the container"},
	{Verbs: "stop|kill|pause, container stop|kill|pause", Impact: tool.Write, Does: "stops the container"},
	{Verbs: "start|restart|unpause, container start|restart|unpause", Impact: tool.Write, Does: "starts or restarts the container"},
	{Verbs: `pull|tag|rmi|load|import|commit|cp|rename|update, * create|rm|remove|prune|update, container commit|cp|rename,
			image pull|tag|load|import|rmi, network connect|disconnect, plugin install|enable|disable|set|upgrade, service scale|rollback,
			stack deploy|up, node promote|demote, swarm init|join|leave|unlock, buildx stop|dial-stdio`, Impact: tool.Write},
	// This comes after the verbs that take a name, since a container may be called "logs".
	{Verbs: "* ls|list|inspect|logs|ps|help", Impact: tool.Read},
	// A group that stands alone prints its help.
	{Verbs: "builder|buildx|checkpoint|config|container|image|manifest|network|node|plugin|secret|service|stack|swarm|system|trust|volume",
		When: provider.NoObjects, Impact: tool.Read},
}

// runCompose hands the line, with the engine's flags, to Compose.
func runCompose(c *tool.Call) {
	rest := globals(c).Operands
	if len(rest) > 0 {
		args := slices.Concat([]string{c.Name + "-compose"}, c.Args[1:len(c.Args)-len(rest)], rest[1:])
		c.Adopt(composeTool.Run(c.Walk, c.Child(args...)))
	}
}

// printFiltered lets the name that is searched for stand for the container's ID.
func printFiltered(c *tool.Call) {
	filters := slices.Concat(c.Objects, c.Values("--filter")) // -f is a switch under other verbs
	if len(filters) == 1 && strings.HasPrefix(filters[0], "name=") {
		c.Stdout = strings.Trim(filters[0][len("name="):], "^/$") + "\n"
	}
}

func useContext(c *tool.Call) {
	c.View = clientOf(c).WithCurrent(c.View, c.Object(0))
	c.Emit(effect.Effect{Impact: tool.Read, Switches: true, Does: tool.Phrase("switches "+c.Name+" to the context", c.Object(0))})
}

func saveContext(c *tool.Call) {
	if endpoint := subfield(c.Value("--docker"), "host"); endpoint != "" {
		c.View = clientOf(c).WithContext(c.View, c.Object(0), endpoint)
	}
}

// copiesOut reads "SOURCE DESTINATION", of which one is CONTAINER:PATH.
func copiesOut(c *tool.Call) bool {
	return view.Known(c.Object(1)) && !strings.Contains(c.Object(1), ":")
}

// saveCopy judges the file of this machine that a copy out of a container replaces.
func saveCopy(c *tool.Call) {
	_, from, _ := strings.Cut(c.Object(0), ":")
	local.Of(c).Download(from, c.Object(1))
}
