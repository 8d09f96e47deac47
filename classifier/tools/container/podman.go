package container

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect/docker"
	"prodgate/envdetect/target"
)

// The flags that take a value and that docker does not have: before the verb, and those of run.
const (
	podmanEngineFlags = `--url --connection --identity --ssh --tls-ca --tls-cert --tls-key --tls-details --root --runroot --imagestore --volumepath
		--storage-driver --storage-opt --runtime --runtime-flag --cgroup-manager --conmon --events-backend --hooks-dir --cdi-spec-dir
		--module --network-cmd-path --network-config-dir --out --tmpdir `
	podmanRunFlags = `--arch --authfile --cert-dir --cgroup-conf --cgroups --chrootdirs --conmon-pidfile --creds --decryption-key --env-merge
		--gidmap --group-entry --health-log-destination --health-max-log-count --health-max-log-size --health-on-failure
		--health-startup-cmd --health-startup-interval --health-startup-retries --health-startup-success --health-startup-timeout
		--hosts-file --hostuser --image-volume --init-path --os --passwd-entry --personality --pidfile --pod-id-file --preserve-fd
		--preserve-fds --rdt-class --requires --retry --retry-delay --sdnotify --seccomp-policy --shm-size-systemd --subgidname
		--subuidname --systemd --timeout --tz --uidmap --umask --unsetenv --variant`
)

var podman = &tool.Tool{
	Names:  "podman podman-remote",
	About:  "As docker, with the engine of --connection, --url, CONTAINER_CONNECTION, CONTAINER_HOST or, when remote, the default connection.",
	Flags:  tool.Flags{Values: dockerFlags + "-k --kubeconfig --ns --port --socket-path"},
	Target: engine,
	Rules:  slices.Concat(podmanRules, dockerRules),
	Examples: tool.Examples{
		Read: []string{
			"podman --url ssh://app1 pod stats", "podman --url ssh://app1 kube generate web", "podman --url ssh://app1 volume prune --dry-run",
		},
		NonProd: []string{
			"DOCKER_HOST=ssh://app1 podman restart web", "podman rm -af", "podman kube down web.yaml",
			"podman context use prod; docker restart web",
		},
		Write: []string{
			"podman --ssh native --url ssh://app1/run/podman.sock rm web", "podman kube apply --ns ledger -f web.yaml",
			"podman system connection add far core@app1 && podman system connection default far && podman -r stop web",
		},
		Destructive: []string{"podman --url ssh://app1 rm -af", "CONTAINER_HOST=ssh://app1 podman system reset"},
		Ask: []string{
			"podman machine reset -f", "podman kube down --force web.yaml", "podman rm -av", "podman unshare rm -r drafts",
			"podman run --tz local -v $PWD:/w:Z alpine rm -r /w/drafts",
		},
	},
}

var podmanRules = []tool.Rule{
	{Verbs: "system connection default", Then: useContext},
	{Verbs: "system connection add", Impact: tool.Read, Then: addConnection},
	{Verbs: "unshare", Then: func(c *tool.Call) { c.Run(c.Child(lineOf(c).Operands...)) }},
	{Verbs: "kube apply", Then: func(c *tool.Call) {
		file := cmp.Or(c.Value("--file"), c.Object(0)) // -f is a switch under other verbs
		c.Run(c.Child("kubectl", "apply", "--filename="+file, "--kubeconfig="+c.Value("-k", "--kubeconfig"), "--namespace="+c.Value("--ns")))
	}},
	{Verbs: "secret inspect", When: tool.Flag("--showsecret"), Impact: tool.Read, PrintsSecret: true, Does: "prints the secret"},
	{Verbs: "volume prune", When: tool.Flag("--dry-run"), Impact: tool.Read},
	{Verbs: `generate, container|pod|image|manifest|volume|network|secret exists, kube generate, pod stats|top, image diff|tree|search,
		image trust show, volume export, quadlet print, artifact extract, machine info, system connection`, Impact: tool.Read},
	{Verbs: "artifact push", Then: pushLast},
	{Verbs: "system reset", Impact: tool.Destructive, Does: "deletes every container, image and volume", Erases: target.Volume},
	{Verbs: "machine rm|reset", Impact: tool.Destructive, Does: "deletes, with all its volumes, the virtual machine", Erases: target.Volume},
	{Verbs: "kube down|play, play kube", When: tool.Flag("--force"), Impact: tool.Destructive,
		Does: "deletes the volumes of", Erases: target.Volume},
	{Verbs: "rm, container|pod rm", When: func(c *tool.Call) bool { return c.On("-a", "--all") && !c.On("-v", "--volumes") },
		Impact: tool.Destructive, Does: "removes every container"},
	{Verbs: `init|mount|unmount|umount|untag|auto-update, kube down|play, play kube, pod|machine init|start|stop|restart|kill|pause|unpause|clone|set,
		container checkpoint|restore|cleanup|clone|init, image scp|untag, volume import|reload, network reload, manifest add, artifact add|pull,
		quadlet install, healthcheck run, system migrate|renumber|service`, Impact: tool.Write},
}

// addConnection reads "NAME DESTINATION". A destination with no scheme is an SSH host.
func addConnection(c *tool.Call) {
	name, destination := c.Object(0), c.Object(1)
	if !strings.Contains(destination, "://") {
		destination = "ssh://" + destination
	}
	c.View = docker.Podman.WithContext(c.View, name, destination)
	if c.On("-d", "--default") {
		c.View = docker.Podman.WithCurrent(c.View, name)
	}
}
