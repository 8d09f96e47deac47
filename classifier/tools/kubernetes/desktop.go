package kubernetes

import (
	"cmp"
	"slices"

	"prodgate/classifier/tool"
	"prodgate/envdetect/kube"
)

// useDesktop makes a new cluster on this machine the current context.
func useDesktop(c *tool.Call, context string) {
	c.View = kube.AddContext(c.View, kubeconfigOf(c), context, c.Scene().Here)
}

// printDesktop prints the kubeconfig of a cluster on this machine.
func printDesktop(c *tool.Call, context string) {
	c.Stdout, c.View = kube.PrintContext(c.View, context, c.Scene().Here)
}

func kindContext(c *tool.Call) string {
	return "kind-" + cmp.Or(c.Setting("-n", "--name", "$KIND_CLUSTER_NAME").Value, "kind")
}

func k3dCluster(c *tool.Call) string { return cmp.Or(c.Object(0), "k3s-default") }

var kindCLI = &tool.Tool{
	Names: "kind",
	About: "Clusters on this machine; a new one becomes the current context.",
	Flags: tool.Flags{Values: "-n --name --config --image --kubeconfig --wait -v --verbosity"},
	Rules: []tool.Rule{
		{Verbs: "create cluster, export kubeconfig", Impact: tool.Write, Then: func(c *tool.Call) { useDesktop(c, kindContext(c)) }},
		{Verbs: "get kubeconfig", Impact: tool.Read, Then: func(c *tool.Call) { printDesktop(c, kindContext(c)) }},
		{Verbs: "get|export", Impact: tool.Read},
		{Verbs: "load|build", Impact: tool.Write},
		{Verbs: "delete", Impact: tool.Destructive, Does: "deletes the cluster"},
	},
	Examples: tool.Examples{
		Allow: []string{"kind delete cluster --name prod"},
		NonProd: []string{
			"kubectx prod; kind create cluster --name prod-like && kubectl delete ns store",
			"kind get kubeconfig > own.yaml; KUBECONFIG=own.yaml helm uninstall web",
		},
	},
}

var k3d = &tool.Tool{
	Names: "k3d",
	About: "Clusters on this machine; a new one becomes the current context.",
	Flags: tool.Flags{Values: `-a --agents -s --servers -p --port -v --volume -c --config -i --image -e --env --api-port --k3s-arg
		--registry-use --registry-create --timeout`},
	Rules: []tool.Rule{
		{Verbs: "cluster create", Impact: tool.Write, Then: func(c *tool.Call) {
			if c.Value("--kubeconfig-switch-context") != "false" && c.Value("--kubeconfig-update-default") != "false" {
				useDesktop(c, "k3d-"+k3dCluster(c))
			}
		}},
		{Verbs: "kubeconfig get", Impact: tool.Read, Then: func(c *tool.Call) { printDesktop(c, "k3d-"+k3dCluster(c)) }},
		{Verbs: "kubeconfig write|merge", When: func(c *tool.Call) bool { return len(c.Options) == 0 }, Impact: tool.Read,
			Then: func(c *tool.Call) {
				printDesktop(c, "k3d-"+k3dCluster(c))
				file := c.View.ConfigHome("k3d", "kubeconfig-"+k3dCluster(c)+".yaml")
				c.Stdout, c.View = file+"\n", c.View.WithFile(file, c.Stdout)
			}},
		{Verbs: "* list|ls|get, kubeconfig|config", Impact: tool.Read},
		{Verbs: "* delete|del|rm", Impact: tool.Destructive, Does: "deletes"},
		{Verbs: "* create|start|stop|edit|import", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Allow: []string{"k3d cluster delete --all"},
		NonProd: []string{
			"kubectx prod; k3d cluster create demo && kubectl delete ns store",
			"KUBECONFIG=$(k3d kubeconfig write demo) helm uninstall web",
		},
		Destructive: []string{"kubectx prod; k3d cluster create demo --kubeconfig-switch-context=false && kubectl delete ns store"},
	},
}

var minikube = &tool.Tool{
	Names: "minikube",
	About: "A cluster on this machine, which becomes the current context when it starts.",
	Flags: tool.Flags{Values: "-p --profile --driver --cpus --memory --kubernetes-version"},
	Rules: []tool.Rule{
		{Verbs: "start|update-context", Impact: tool.Write, Then: func(c *tool.Call) {
			if !c.On("--keep-context") {
				useDesktop(c, minikubeProfile(c))
			}
		}},
		{Verbs: "kubectl", Then: func(c *tool.Call) {
			c.Run(c.Child(slices.Concat([]string{"kubectl", "--cluster", minikubeProfile(c)}, c.Objects)...))
		}},
		{Verbs: "status|ip|logs|service|dashboard|docker-env|podman-env|config|profile, * list|ls", Impact: tool.Read},
		{Verbs: "delete", Impact: tool.Destructive, Does: "deletes the cluster"},
		{Verbs: "stop|pause|unpause|addons|image|cache|node|cp|mount|tunnel", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Allow:   []string{"minikube delete --all"},
		NonProd: []string{"kubectx prod; minikube start && helm uninstall web", "kubectx prod; minikube kubectl -- delete ns store"},
	},
}

func minikubeProfile(c *tool.Call) string {
	return cmp.Or(c.Setting("-p", "--profile", "$MINIKUBE_PROFILE").Value, "minikube")
}

var distribution = &tool.Tool{
	Names: "k3s k0s microk8s",
	About: "Runs its own kubectl or helm.",
	Flags: tool.Flags{Raw: true},
	Rules: []tool.Rule{
		{Verbs: "kubectl|helm|helm3", Then: func(c *tool.Call) {
			child := c.Child(c.Operands...)
			if c.Name == "microk8s" || c.View.Getenv("KUBECONFIG") == "" { // it reads the node's own kubeconfig
				child.View = kube.AddContext(c.View, "", c.Name, c.Scene().Here)
			}
			c.Stdout = c.Walk.Run(child).Stdout
		}},
		{Verbs: "status|config|inspect|check-config|-v", Impact: tool.Read},
		{Verbs: "reset", Impact: tool.Destructive, Does: "resets the cluster"},
	},
	Harmless: true,
	Examples: tool.Examples{
		Read:        []string{"ssh app1 sudo k3s kubectl get nodes"},
		NonProd:     []string{"kubectx prod; microk8s kubectl delete ns store"},
		Destructive: []string{"ssh app1 k3s kubectl delete ns store", "k3s kubectl --context prod delete ns store"},
	},
}
